"""A match's journal, which is the truth about what has been played."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyengines.errors import InputError
from pyengines.storage.files import locked
from pyengines.storage.journal import JournalFile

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
    #: Its opening's place in the book's order of play.
    opening: int
    #: By flag, its text for `--pgnout` and `--epdout`, where that is not the record.
    copies: Mapping[str, str]


@dataclass(frozen=True)
class Header:
    #: By name, those that a resumed match must share.
    settings: Mapping[str, str]
    names: Sequence[str]
    #: The command, and the folder in which it was given.
    flags: Flags
    folder: str
    #: For each engine, its files' checksums. It is empty if they are not known.
    files: Sequence[Mapping[str, str]]


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "match.journal"
        self._file = JournalFile(self.path, b"PYENGJNL", 2)

    def header(self) -> Header | None:
        """None if no match is here."""
        if not self.path.exists():
            if self.folder.exists() and not self.folder.is_dir():
                raise InputError(f"{self.folder} is not a folder")
            return None
        version, fields = self._file.header()
        return Header(**fields) if version > 1 else _header_from_version_1(**fields)

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.folder / "match.lock", f"another match is running in {self.folder}")

    def entries(self, warn: Callable[[str], None] = lambda _: None) -> Iterator[Entry]:
        if not self.path.exists():
            return
        (version, header), seen = self._file.header(), set()
        for fields in self._file.entries(warn):
            if fields["number"] not in seen:
                seen.add(fields["number"])
                yield Entry(**fields) if version > 1 else _entry_from_version_1(fields, header)

    def start(self, header: Header) -> None:
        """Keeps the games so far."""
        self._file.start(vars(header), map(vars, self.entries()))

    def add(self, entry: Entry, texts: Mapping[Path, str]) -> None:
        """The game counts once it is here. It is then appended to each file."""
        self._file.add(vars(entry), texts)

    def recover(self, paths: Iterable[Path]) -> None:
        self._file.recover(paths)


def _header_from_version_1(settings: dict[str, str], names: list[str]) -> Header:
    """It has no command, so one is made from the settings. They do not name the book."""
    if "--openings random" in settings:  # these were accepted beside it, and did nothing
        dead = [f"--openings {key}" for key in ("format", "order", "plies", "start")]
        settings = {name: value for name, value in settings.items() if name not in dead}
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
    return Header(settings, names, flags, folder=".", files=[])


def _entry_from_version_1(fields: dict[str, Any], header: dict[str, Any]) -> Entry:
    """No opening was passed over, and each round had the next."""
    engines = len(header["names"])
    is_gauntlet = header["settings"].get("--tournament") == "gauntlet"
    games_per_round = (engines - 1) * (2 if is_gauntlet else engines)
    return Entry(**fields, opening=fields["number"] // games_per_round, copies={})
