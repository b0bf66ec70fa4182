"""A review's annotated copy, and the journal beside it from which the same command goes on."""

from __future__ import annotations

import hashlib
import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pyengines import InputError
from pyengines.cli import arguments as shared
from pyengines.nets.model import SHIPPED
from pyengines.records.game_file import GameFile
from pyengines.records.saving import check_record_name
from pyengines.records.text_file import PACKED_SUFFIXES
from pyengines.storage.envelope import Header
from pyengines.storage.files import locked
from pyengines.storage.journal import JournalFile, differences, raw, restore

#: What `--json` says of one game.
Summary = dict[str, Any]

NET_CHECKSUM = "the net's checksum"


class ReviewCopy:
    """An entry of the journal has a checksum of the game that was read, the text that was written,
    and its summary. One without a summary is a game that Ctrl-C left half done."""

    def __init__(
        self, path: Path, source: GameFile, indices: Sequence[int], settings: Mapping[str, str]
    ) -> None:
        """`indices` are those of the games to review."""
        self.path = path
        self._source, self._indices = source, indices
        self._settings = settings
        self._journal = JournalFile(path.with_name(f".{path.name}.journal"), b"PYENGREV", 1)

    @classmethod
    def find(
        cls,
        given: Path | None,
        source: GameFile,
        indices: Sequence[int],
        settings: Mapping[str, str],
    ) -> ReviewCopy:
        """Without a given name, the first that is free or holds this review unfinished."""
        if given:
            return cls(given, source, indices, settings)
        path, suffix = source.path, source.game.board_class().RECORD_FORMAT
        stem = Path(path.stem).stem if path.suffix.lower() in PACKED_SUFFIXES else path.stem
        numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        names = (path.with_name(f"{stem}-reviewed{number}.{suffix}") for number in numbers)
        copies = (cls(name, source, indices, settings) for name in names)
        return next(copy for copy in copies if not copy.path.exists() or copy._can_go_on())

    @contextmanager
    def opened(self) -> Iterator[list[Summary]]:
        """Yields the games that are done."""
        if self.path.exists() and self.path.samefile(self._source.path):
            raise InputError("--out is the file under review; give the copy another name")
        shared.check_writable(self.path)
        check_record_name(self.path, self._source.game)
        lock = self._journal.path.with_suffix(".lock")
        with locked(lock, f"another review is writing {self.path}"):
            try:
                yield self._resume() if self._can_go_on() else self._begin()
            finally:
                with suppress(OSError):  # Windows cannot while it is held
                    lock.unlink()

    def add(self, index: int, text: str, summary: Summary | None) -> None:
        fields = {"source": self._checksum(index), "text": text, "summary": summary}
        self._journal.add(fields, {self.path: text})

    def finish(self) -> None:
        """All that is kept is what shows whether the user has changed the copy."""
        written = hashlib.sha256()
        for entry in self._journal.entries():
            written.update(raw(entry["text"]))
        self._journal.start({"finished": written.hexdigest()})

    def _header(self) -> Header:
        return self._journal.header()[1] if self._journal.path.exists() else {}

    def _can_go_on(self) -> bool:
        return "settings" in self._header() and not self._obstacle()

    def _obstacle(self) -> str:
        """Why an unfinished review is not this one."""
        stored = self._header()["settings"]
        if self._settings["Model"] in ("", SHIPPED):  # which an upgrade may have replaced
            stored = stored | {NET_CHECKSUM: self._settings[NET_CHECKSUM]}
        if changes := differences(stored, self._settings):
            return changes
        wanted = iter(self._indices)
        for entry in self._done():
            index = entry["summary"]["number"] - 1
            if index != next(wanted, None):
                return "it is of other games"
            if entry["source"] != self._checksum(index):
                return f"its game {index + 1} is not that of {self._source.path}"
        return ""

    def _begin(self) -> list[Summary]:
        header = self._header()
        if self.path.exists() and self.path.stat().st_size:
            problem = "exists and is not an earlier review"
            if "settings" in header:
                problem = f"holds another review, unfinished: {self._obstacle()}"
            elif "finished" in header:
                unchanged = header["finished"] == hashlib.sha256(self.path.read_bytes()).hexdigest()
                problem = "" if unchanged else "has been changed since its review"
            if problem:
                raise InputError(f"{self.path} {problem}; delete it, or give the copy another name")
        self.path.write_bytes(b"")
        self._journal.start({"settings": dict(self._settings)})
        return []

    def _resume(self) -> list[Summary]:
        self._journal.recover([self.path])
        entries = list(self._journal.entries(shared.warn))
        restore(self.path, (entry["text"] for entry in entries))
        if entries and not entries[-1]["summary"]:
            content, half_done = self.path.read_bytes(), raw(entries.pop()["text"]).rstrip()
            if content.rstrip().endswith(half_done):
                os.truncate(self.path, len(content.rstrip()) - len(half_done))
            else:
                shared.warn(
                    "the last game was changed while half done, "
                    "so it stays, and its review follows it"
                )
        self._journal.start(self._header(), entries)
        return [entry["summary"] for entry in entries]

    def _done(self) -> Iterator[dict[str, Any]]:
        return (entry for entry in self._journal.entries() if entry["summary"])

    def _checksum(self, index: int) -> str:
        return hashlib.sha256(self._source.source(index).strip()).hexdigest()[:16]
