"""The files that a match's games go to. They are the user's, and are only ever appended to."""

from __future__ import annotations

import os
from pathlib import Path

from pyengines.errors import InputError
from pyengines.games import GAMES
from pyengines.match.journal import Entry, Journal
from pyengines.match.settings import MatchSettings
from pyengines.records.board import Board
from pyengines.records.record import Record
from pyengines.records.text_file import check_text_name
from pyengines.storage.journal import restore

_RECORDS = "records"
_MINIMAL_TAGS = (
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "SetUp",
    "FEN",
    "Variant",
)


class Outputs:
    def __init__(self, settings: MatchSettings, journal: Journal) -> None:
        folder = journal.folder
        suffix = GAMES[settings.game].board_class().RECORD_FORMAT
        self.records = folder / f"games.{suffix}"
        self._asked = {"pgnout": settings.pgnout, "epdout": settings.epdout}
        #: By flag.
        self.paths = {_RECORDS: self.records} | {
            flag: Path(out.file) if out.file else folder / f"games.{flag[:3]}"
            for flag, out in self._asked.items()
            if out
        }
        if self.paths.get("pgnout", Path()).resolve() == self.records.resolve():
            self.paths["pgnout"] = self.paths.pop(_RECORDS)
        self._journal = journal
        books = [settings.openings.file, *(each.book for each in settings.engines)]
        self._inputs = [journal.path, *map(Path, books)]

    def check_unused(self, flag: str, path: Path) -> None:
        """Whether that flag can write there, and spoil nothing that the match needs."""
        others = [each for name, each in self.paths.items() if name != flag]
        if path.resolve() in [each.resolve() for each in (*others, *self._inputs)]:
            raise InputError(f"--{flag} names {path}, which the match uses for something else")
        check_text_name(path)

    def check_new(self) -> None:
        """Before a match's first game."""
        if self.records.exists() and self.records.stat().st_size:
            raise InputError(f"{self.records} is there without its journal; give another --out")
        for flag, path in self.paths.items():
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                raise InputError(f"--{flag} cannot write to {path}, which has to be a file")
            self.check_unused(flag, path)

    def create(self) -> None:
        for flag, path in self.paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            asked = self._asked.get(flag)
            path.open("wb" if asked and not asked.append else "ab").close()

    def mend(self, *, only_records: bool) -> None:
        """Writes what a crash kept from the files, and each file that has been deleted."""
        self._journal.recover(self.paths.values())
        for path in [self.records] if only_records else self.paths.values():
            restore(path, (self.texts(entry)[path] for entry in self._journal.entries()))

    def texts(self, entry: Entry) -> dict[Path, str]:
        return {path: entry.copies.get(flag, entry.record) for flag, path in self.paths.items()}


def copies(settings: MatchSettings, record: Record, board: Board) -> dict[str, str]:
    """A game's `Entry.copies`. The board is at its end."""
    texts = {}
    if settings.epdout:
        *position, clock, number = board.position_text.split()
        texts["epdout"] = f"{' '.join(position)} hmvc {clock}; fmvn {number};\n"
    if (out := settings.pgnout) and (out.min or out.notation != "san"):
        from pyengines.records import pgn_writer

        tags = _MINIMAL_TAGS if out.min else None
        texts["pgnout"] = pgn_writer.write(
            record, type(board), out.notation, tags, comments=not out.min
        )
    return texts
