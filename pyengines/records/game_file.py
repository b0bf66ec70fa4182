"""Files of games or openings, as users save them."""

from __future__ import annotations

import math
import re
import weakref
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from importlib import import_module
from itertools import count, takewhile
from pathlib import Path
from tempfile import SpooledTemporaryFile
from types import ModuleType

from pyengines.errors import InputError
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.records.charsets import decode, detect_charset, is_utf8
from pyengines.records.record import Heading, Record, TextError, result_text
from pyengines.records.text_file import BINARY_SUFFIXES, BLOCK_BYTES, read_blocks

#: Each format's module has `split` and `read`, and PGN and SGF have `heading` and `write`.
FORMATS = {
    "pgn": "pgn",
    "sgf": "sgf",
    "psq": "psq",
    "lib": "renlib",
    "pos": "pos",
    "epd": "position_lines",
    "moves": "position_lines",
}
#: These are read as bytes, and a place in them is an offset.
BINARY_FORMATS = tuple(suffix[1:] for suffix in BINARY_SUFFIXES)
RECORD_FORMATS = ("pgn", "sgf", "psq", *BINARY_FORMATS)
_LARGEST_GAME_MIB = 16
#: Past this, what has been read waits in a temporary file.
_BYTES_IN_MEMORY = 8 << 20
#: An SGF file's first games may be bad ones, which do not say what was played.
_GAMES_TO_GUESS_FROM = 20
GAMES_FOR_A_CHARSET = 300


class GameFile:
    """Reads only as far as the last game that was asked for, and keeps only where each starts.
    `len` reads to the end. Use it from one thread at a time."""

    def __init__(
        self, path: Path, game: Game | None, file_format: str = "", variant: str = ""
    ) -> None:
        """Without a `game`, the file has to be a record, which says what was played."""
        self.path = path
        self._blocks = read_blocks(path)
        suffix, head = next(self._blocks, ("", b""))
        self.is_binary = suffix in BINARY_SUFFIXES
        named = suffix[1:] if self.is_binary else file_format or _guess_format(suffix, head)
        self.shows_format = bool(named)
        self.format = named or ("moves" if game else "pgn")
        self._reader = _module(self.format)
        self._spool = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (closed below)
        weakref.finalize(self, self._spool.close)
        #: How many bytes the spool has, and how many of those have been searched for games.
        self._spooled, self._searched = self._spool.write(head), 0
        #: Offsets in the spool: where each game starts, and then where the last one ends.
        self._starts = array("I", [0])
        #: Some offsets, each with its line's number.
        self._lines = [(0, 1)]
        #: Of the games that are not UTF-8 and declare no charset, once one has been read.
        self.guessed_charset = ""
        self._has_ended = False
        self._failure: InputError | None = None
        if not self.has(0):
            raise InputError(f"{path} holds no game or position")
        self.game = game or self._find_game()
        self.variant = self.game.board_class().read_variant(variant)
        if self.format in RECORD_FORMATS and not self.game.board_class().reads(self.format):
            raise InputError(f"{path} is {self.format.upper()}, which is not for {self.game.name}")

    def __len__(self) -> int:
        self._spool_past(math.inf)  # the quick part first, in case the file is too large
        while not self._has_ended:
            self._read_on()
        return len(self._starts) - 1

    def __bool__(self) -> bool:
        return True

    def has(self, index: int) -> bool:
        while index + 1 >= len(self._starts) and not self._has_ended:
            self._read_on()
        return index + 1 < len(self._starts)

    def indices(self) -> Iterator[int]:
        return takewhile(self.has, count())

    def source(self, index: int) -> bytes:
        """A game as the file has it."""
        if not self.has(index):
            raise IndexError(index)
        return self._between(self._starts[index], self._starts[index + 1])

    def text(self, index: int) -> str:
        source = self.source(index)
        return decode(source, self._own_charset(source) or self._files_charset(index))

    def read(self, index: int) -> Record:
        """An InputError is about this game alone, if `has` has found it."""
        text = "" if self.is_binary else self.text(index)
        content = self.source(index) if self.is_binary else text
        try:
            record: Record = self._reader.read(content, self.game.board_class(), self.variant)
        except TextError as error:
            place = self.place(
                index, error.offset if self.is_binary else text.count("\n", 0, error.offset)
            )
            raise InputError(f"{place}: {error}") from None
        record.notes = [
            f"{self.path if self.is_binary else self.place(index)}: {note}" for note in record.notes
        ]
        return record

    def heading(self, index: int) -> Heading:
        """Even of a bad game, as far as that can be told."""
        if hasattr(self._reader, "heading"):
            found: Heading = self._reader.heading(self.text(index))
            return found
        try:
            record = self.read(index) if self.format == "psq" else Record()
        except InputError:
            return Heading()
        return Heading(*record.players, result_text(record.points))

    def place(self, index: int, later: int | None = None) -> str:
        """For a message: the game's first line that is not blank, or its first byte; or so many
        lines or bytes `later` than its start."""
        if self.is_binary:
            return f"{self.path}, offset {self._starts[index] + (later or 0)}"
        if later is None:
            source = self.source(index)
            later = source.count(b"\n", 0, len(source) - len(source.lstrip()))
        start = self._starts[index]
        offset, line = self._lines[bisect_right(self._lines, start, key=lambda at: at[0]) - 1]
        return f"{self.path}, line {line + self._between(offset, start).count(10) + later}"

    def _own_charset(self, source: bytes) -> str:
        """Files get joined, so a game may differ from the rest: it declares one, or is UTF-8."""
        declared: str = self._reader.charset(source) if self.format == "sgf" else ""
        return declared or "utf-8" * is_utf8(source)

    def _files_charset(self, index: int) -> str:
        """That of the other games. One game's few letters are too little to go on."""
        if not self.guessed_charset:
            games = map(self.source, filter(self.has, range(index, index + GAMES_FOR_A_CHARSET)))
            sample = b"".join(game for game in games if not self._own_charset(game))
            self.guessed_charset = detect_charset(sample)
        return self.guessed_charset

    def _between(self, start: int, end: int) -> bytes:
        self._spool.seek(start)
        return self._spool.read(end - start)

    def _spool_past(self, offset: float) -> None:
        if self._failure and self._spooled <= offset:  # or a part would pass for the whole
            raise self._failure
        self._spool.seek(self._spooled)
        try:
            while self._spooled <= offset and (block := next(self._blocks, None)):
                self._spooled += self._spool.write(block[1])
        except InputError as error:
            self._failure = error
            raise

    def _read_on(self) -> None:
        """Whatever comes before the first game is a part of it."""
        offset, line = self._lines[-1]
        unsplit = self._searched - offset
        if unsplit >= 2 * _LARGEST_GAME_MIB << 20:
            place = f"{self.path}, {f'offset {offset}' if self.is_binary else f'line {line}'}"
            raise InputError(f"{place}: a game may have at most {_LARGEST_GAME_MIB} MiB")
        # At least doubles what is unsplit, so that a long game is not searched again and again.
        end = self._searched + max(unsplit, BLOCK_BYTES)
        self._spool_past(end)
        self._searched, self._has_ended = end, self._spooled <= end
        data = self._between(offset, end)
        ends: list[int] = self._reader.split(data)
        # The last start may be only how a word looks when it is cut in two.
        ends = [*ends, len(data)][1:] if self._has_ended else ends[1:-1]
        if ends:
            self._starts.extend(map(offset.__add__, ends))
            self._lines.append((offset + ends[-1], line + data.count(10, 0, ends[-1])))

    def _find_game(self) -> Game:
        for index in filter(self.has, range(_GAMES_TO_GUESS_FROM)):
            # Several games may fit a board's size, so one that the rules name goes first.
            named = self._reader.rules_of(self.text(index)).lower() if self.format == "sgf" else ""
            for game in sorted(GAMES.values(), key=lambda game: game.name not in named):
                board_class = game.board_class()
                if board_class.reads(self.format) and (
                    self.format != "sgf" or self._reader.seems_of(self.text(index), board_class)
                ):
                    return game
        raise InputError(f"{self.place(0)}: this is not a record of {' or '.join(GAMES)}")


def record_text(game: Game, record: Record) -> str:
    board_class = game.board_class()
    return str(_module(board_class.RECORD_FORMAT).write(record, board_class))


def _module(file_format: str) -> ModuleType:
    return import_module(f"pyengines.records.{FORMATS[file_format]}")


def _guess_format(suffix: str, head: bytes) -> str:
    if re.match(rb"\s*\(\s*;", head):
        return "sgf"
    if re.match(rb"(?i)\s*piskvor", head):
        return "psq"
    if re.search(rb'(?m)^[ \t]*\[\w+\s+"', head[:100_000]):
        return "pgn"
    return suffix[1:] if suffix[1:] in FORMATS else ""
