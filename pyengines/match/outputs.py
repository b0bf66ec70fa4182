"""The files that a match's games go to. They are the user's, and are only ever appended to."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from pyengines._journal import Bookmark, append, bookmark, catch_up
from pyengines.errors import InputError
from pyengines.games import GAMES
from pyengines.games.board import Board
from pyengines.games.record import Ply, Record
from pyengines.match.journal import Entry
from pyengines.match.settings import MatchSettings, PgnOut

_RECORDS = "records"
#: By setting, which is also UCI's word, the key that fastchess writes in a move's comment.
_INFO_KEYS = {
    "nodes": "n",
    "seldepth": "sd",
    "nps": "nps",
    "hashfull": "hashfull",
    "tbhits": "tbhits",
}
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
    def __init__(self, settings: MatchSettings, folder: Path) -> None:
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
            self.paths = {flag: path for flag, path in self.paths.items() if flag != _RECORDS}
        self._inputs = [Path(settings.openings.file), folder / "match.journal"]

    def check_new(self) -> None:
        """Before a match's first game."""
        if self.records.exists() and self.records.stat().st_size:
            raise InputError(f"{self.records} is there without its journal; give another --out")
        taken = {path.resolve() for path in self._inputs}
        for flag, path in self.paths.items():
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                raise InputError(f"--{flag} cannot write to {path}, which has to be a file")
            if path.resolve() in taken:
                raise InputError(f"--{flag} names {path}, which the match uses for something else")
            taken.add(path.resolve())

    def create(self) -> None:
        for flag, path in self.paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            asked = self._asked.get(flag)
            path.open("wb" if asked and not asked.append else "ab").close()

    def catch_up(
        self,
        entries: Callable[[], Iterable[Entry]],
        bookmarks: Mapping[str, Sequence[int]],
        *,
        only_records: bool,
    ) -> None:
        for flag, path in self.paths.items():
            if path == self.records or not only_records:
                path.parent.mkdir(parents=True, exist_ok=True)
                catch_up(path, partial(_texts, flag, entries), Bookmark(*bookmarks.get(flag, ())))

    def bookmarks(self, entries: int) -> dict[str, Bookmark]:
        return {
            flag: bookmark(path, entries, b"\n" if flag == "epdout" else b"\n\n")
            for flag, path in self.paths.items()
        }

    def add(self, entry: Entry) -> None:
        for flag, path in self.paths.items():
            append(path, _text(flag, entry))


def _texts(flag: str, entries: Callable[[], Iterable[Entry]]) -> Iterator[bytes]:
    return (_text(flag, entry) for entry in entries())


def _text(flag: str, entry: Entry) -> bytes:
    return entry.copies.get(flag, entry.record).encode()


def copies(settings: MatchSettings, record: Record, board: Board) -> dict[str, str]:
    """A game's `Entry.copies`. The board is at its end."""
    texts = {}
    if settings.epdout:
        *position, clock, number = board.position_text.split()
        texts["epdout"] = f"{' '.join(position)} hmvc {clock}; fmvn {number};\n"
    if (out := settings.pgnout) and (out.min or out.notation != "san"):
        from pyengines.games import pgn

        tags = _MINIMAL_TAGS if out.min else None
        texts["pgnout"] = pgn.export(record, out.notation, tags, comments=not out.min)
    return texts


def remarks(out: PgnOut, ply: Ply, info: str, lines: Iterable[str]) -> str:
    """What `--pgnout` adds to a move's comment. `info` is the UCI line that gave its score."""
    figures, _, line = info.partition(" pv ")
    said = dict(re.findall(r"\b(\w+) ([0-9]{1,18})\b", figures))
    parts = [
        f"{key}={said[word]}"
        for word, key in _INFO_KEYS.items()
        if getattr(out, word) and word in said
    ]
    if out.timeleft and ply.clock is not None:
        parts.append(f"tl={ply.clock:.3f}s")
    if out.latency and "time" in said:
        parts.append(f"latency={(ply.seconds or 0) - int(said['time']) / 1000:.3f}s")
    if out.pv and line:
        parts.append(f'pv="{line}"')
    if out.match_line:
        parts += [f'line="{each}"' for each in lines if re.search(out.match_line, each)]
    return ", ".join(parts)
