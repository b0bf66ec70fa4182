"""Files of games or openings, as users save them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from pyengines.errors import InputError
from pyengines.games import GAMES, sgf
from pyengines.games.game import Game
from pyengines.games.record import Record, TextError

LARGEST_FILE_MIB = 256
#: Each format's module has `split` and `read`, and PGN and SGF have `write`.
FORMATS = {
    "pgn": "pgn",
    "sgf": "sgf",
    "psq": "psq",
    "epd": "position_lines",
    "moves": "position_lines",
}
_RECORD_FORMATS = ("pgn", "sgf", "psq")


class GameFile:
    """Finds the games at once and reads each on demand, so that a large book opens quickly."""

    def __init__(
        self, path: Path, game: Game | None, file_format: str = "", variant: str = ""
    ) -> None:
        """Without a `game`, the file has to be a record, which says what was played."""
        self.path = path
        self._text = read_text(path)
        file_format = file_format or _guess_format(path, self._text) or ("moves" if game else "pgn")
        self._format = _module(file_format)
        with self._naming_the_line():
            self._starts: list[int] = self._format.split(self._text)
        if not self._starts:
            raise InputError(f"{path} holds no game or position")
        self.game = game or self._find_game(file_format)
        self._variant = self.game.board_class().read_variant(variant)
        if file_format in _RECORD_FORMATS and not self.game.board_class().reads(file_format):
            raise InputError(f"{path} is {file_format.upper()}, which is not for {self.game.name}")

    def __len__(self) -> int:
        return len(self._starts)

    def read(self, index: int) -> Record:
        start, end = self._starts[index], [*self._starts[index + 1 : index + 2], len(self._text)][0]
        with self._naming_the_line():
            record: Record = self._format.read(
                self._text, start, end, self.game.board_class(), self._variant
            )
        return record

    def place(self, index: int) -> str:
        return self._place(self._starts[index])

    def _find_game(self, file_format: str) -> Game:
        for game in GAMES.values():
            board_class = game.board_class()
            if file_format == "sgf" and sgf.empty_board(self._text, self._starts[0], board_class):
                return game
            if file_format != "sgf" and board_class.reads(file_format):
                return game
        raise InputError(f"{self.place(0)}: this is not a record of {' or '.join(GAMES)}")

    def _place(self, offset: int) -> str:
        return f"{self.path}, line {self._text.count(chr(10), 0, offset) + 1}"

    @contextmanager
    def _naming_the_line(self) -> Iterator[None]:
        try:
            yield
        except TextError as error:
            raise InputError(f"{self._place(error.offset)}: {error}") from None


def record_text(game: Game, record: Record) -> str:
    board_class = game.board_class()
    return str(_module(board_class.RECORD_FORMAT).write(record, board_class))


def _module(file_format: str) -> ModuleType:
    return import_module(f"pyengines.games.{FORMATS[file_format]}")


def _guess_format(path: Path, text: str) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if re.match(r"\s*\(\s*;", text):
        return "sgf"
    if re.match(r"(?i)\s*piskvor", text):
        return "psq"
    if re.search(r'(?m)^[ \t]*\[\w+\s+"', text[:100_000]):
        return "pgn"
    return suffix if suffix in FORMATS else ""


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read((LARGEST_FILE_MIB << 20) + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > LARGEST_FILE_MIB << 20:
        raise InputError(f"{path} is larger than {LARGEST_FILE_MIB} MiB; split it")
    text = decode_text(data)
    if "\0" in text:
        raise InputError(f"{path} is not a text file; if it is compressed, unpack it")
    # Files that were joined together have a byte order mark in the middle.
    return re.sub(r"\r{1,2}\n|\r", "\n", text).replace("\ufeff", "").replace("\x1a", "")


def decode_text(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    return data.decode("utf-8", errors=_WESTERN)


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are Latin-1, in the form that Windows writes."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


_WESTERN = "pyengines.western"
codecs.register_error(_WESTERN, _as_western)
