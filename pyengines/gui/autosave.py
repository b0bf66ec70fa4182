"""Where games are kept without being asked for, so that none is lost."""

from __future__ import annotations

import itertools
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from pyengines.games.game import Game
from pyengines.records.game_file import record_text
from pyengines.records.record import Record
from pyengines.storage.files import write_file
from pyengines.storage.journal import raw


def folder(name: str) -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data, "pyengines", name)


def keep(game: str, suffix: str, text: str) -> Path:
    games, stem = folder("games"), f"{game}-{datetime.now():%Y-%m-%d-%H%M%S}"
    stems = itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))
    path = next(each for name in stems if not (each := games / f"{name}.{suffix}").exists())
    games.mkdir(parents=True, exist_ok=True)
    write_file(path, raw(text))
    return path


def as_file(game: Game, record: Record) -> tuple[str, str]:
    """A suffix and a text."""
    return game.board_class().RECORD_FORMAT, record_text(game, record)
