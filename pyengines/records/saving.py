"""Saves a game in a file that may hold others."""

from __future__ import annotations

import codecs
import itertools
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.records.charsets import detect_charset
from pyengines.records.game_file import FORMATS, GAMES_FOR_A_CHARSET, GameFile, record_text
from pyengines.records.record import Record
from pyengines.records.text_file import check_text_name
from pyengines.storage.files import staged


class Origin(NamedTuple):
    """Where a game stood when it was read or saved. The file may have changed since."""

    path: Path
    position: int
    source: bytes

    @classmethod
    def of(cls, file: GameFile, index: int) -> Origin:
        return cls(file.path, index, file.source(index).strip())


def check_record_name(path: Path, game: Game) -> None:
    """For a file that is about to be written, so that other programs can open it too."""
    check_text_name(path)
    own, named = game.board_class().RECORD_FORMAT, path.suffix[1:].lower()
    if named in (*FORMATS, "fen") and named != own:
        raise InputError(f"{path} would be {own.upper()}, so its name cannot end in {path.suffix}")


def save_game(
    path: Path, game: Game, record: Record, origin: Origin | None
) -> tuple[GameFile, int]:
    """In place of its origin if the file still has that, and otherwise after the file's games,
    which stay as they are. Returns the file as it is then, and the game's index."""
    check_record_name(path, game)
    sources = _sources(path, game)
    index = len(sources)
    if origin:
        places = (at for at, source in enumerate(sources) if source.strip() == origin.source)
        index = min(places, key=lambda at: abs(at - origin.position), default=index)
    if index and not sources[index - 1].endswith(b"\n\n"):
        sources[index - 1] = sources[index - 1].rstrip() + b"\n\n"
    names_charset = game.board_class().RECORD_FORMAT == "sgf"
    text = record_text(game, record)
    sources[index : index + 1] = [text.encode() if names_charset else _encoded_like(sources, text)]
    _rewrite(path.resolve(), b"".join(sources))
    return GameFile(path, game), index


def _sources(path: Path, game: Game) -> list[bytes]:
    if not (path.exists() and path.stat().st_size):
        return []
    if not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only")
    file, own = GameFile(path, game), game.board_class().RECORD_FORMAT
    if file.format != own:
        raise InputError(f"{path} is not {own.upper()}, so a game cannot be added to it")
    *others, last = map(file.source, file.indices())
    return [*others, last.removesuffix(b"\n")]  # which reading has added


def _encoded_like(sources: list[bytes], text: str) -> bytes:
    """Other programs read a whole file in one charset. UTF-8 is for a text that this lacks."""
    sample = itertools.islice((each for each in sources if not each.isascii()), GAMES_FOR_A_CHARSET)
    try:
        return text.encode(detect_charset(b"".join(sample)))
    except UnicodeEncodeError:
        return text.encode()


def _rewrite(path: Path, content: bytes) -> None:
    """It keeps the file's line endings, its byte order mark and its permissions."""
    with staged(path) as partial:
        partial.touch()
        if path.exists():
            shutil.copymode(path, partial)
            with path.open("rb") as file:
                first_line = file.readline(1 << 16)
            content = content.replace(b"\n", b"\r\n") if b"\r" in first_line else content
            if first_line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                content = content.decode().encode("utf-16")
            content = codecs.BOM_UTF8 * first_line.startswith(codecs.BOM_UTF8) + content
        partial.write_bytes(content)
