"""A match's journal, which is the truth about what has been played."""

from __future__ import annotations

import dataclasses
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengines._journal import JournalFile
from pyengines._storage import locked
from pyengines.errors import InputError

#: The command line, by flag, as the parser gives it.
Flags = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """One finished game."""

    #: Its place in the schedule, from 0.
    number: int
    #: The engines, by side.
    players: Sequence[int]
    #: The first side's.
    points: float
    text: str
    fault: str | None
    offender: int | None
    #: A hash of the start and the moves.
    key: str
    #: The moves that the engines made, and by side the seconds that the slowest took.
    plies: int
    slowest: Sequence[float]
    record: str
    #: Its opening's place in the order of play.
    opening: int
    #: By flag, its text for `--pgnout` and `--epdout`, where that is not the record.
    copies: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Header:
    #: By name, those that a resumed match must share.
    settings: Mapping[str, str]
    names: Sequence[str]
    #: The command, and the folder in which it was given.
    flags: Flags
    folder: str
    #: The checksums of the engines' files; None if they are not known.
    files: Mapping[str, str] | None
    #: For each file of games, its size and the journal's entries when play last started.
    bookmarks: Mapping[str, Sequence[int]] = field(default_factory=dict)


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = JournalFile(folder / "match.journal", b"PYENGJNL", 2)

    def header(self) -> Header | None:
        """None if no match is here."""
        if not self._file.path.exists():
            if self.folder.exists() and not self.folder.is_dir():
                raise InputError(f"{self.folder} is not a folder")
            return None
        version, fields = self._file.header()
        return Header(**fields) if version > 1 else _header_from_version_1(**fields)

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.folder / "match.lock", f"another match is running in {self.folder}")

    def entries(
        self, pairings: int, warn: Callable[[str], None] = lambda _: None
    ) -> Iterator[Entry]:
        seen = set()
        for fields in self._file.entries(warn) if self._file.path.exists() else ():
            if (number := fields["number"]) not in seen:
                seen.add(number)
                # In version 1 no opening was passed over, and each round had the next.
                yield Entry(**{"opening": number // (2 * pairings), **fields})

    def start(self, header: Header) -> None:
        self._file.start(vars(header), keep_entries=True)

    def add(self, entry: Entry) -> None:
        """The game counts once this has returned."""
        self._file.add(dataclasses.asdict(entry))


def _header_from_version_1(settings: dict[str, str], names: list[str]) -> Header:
    """It has no command, so one is made from the settings. They do not name the book."""
    # Any limit that an engine has comes after this, and replaces it.
    flags: Flags = {"game": settings["the game"], "each": ["tc=inf"], "engine": [[] for _ in names]}
    for name, value in settings.items():
        if own := re.fullmatch(r"engine (\d+)'s (.*)", name):
            values = shlex.split(value) if own[2] == "arg" else [value]
            flags["engine"][int(own[1]) - 1] += [f"{own[2]}={each}" for each in values]
        elif grouped := re.fullmatch(r"--(\w+) (\w+)", name):
            flags.setdefault(grouped[1], []).append(f"{grouped[2]}={value}")
        elif name.startswith("--"):
            flags[name[2:]] = int(value) if name[2:] in ("games", "srand", "maxmoves") else value
    return Header(settings, names, flags, folder="", files=None)
