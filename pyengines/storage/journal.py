"""Work that is stored game by game: a journal, and the text files that follow it.

The journal is written first, and is the truth. The files are the user's to edit, so they are only
ever appended to.
"""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pyengines.errors import InputError
from pyengines.storage.envelope import Header
from pyengines.storage.files import staged


class JournalFile(NamedTuple):
    """A line with the magic and the version, a header, and then a line for each entry."""

    path: Path
    magic: bytes
    version: int

    def header(self) -> tuple[int, Header]:
        """With the file's version."""
        with self.path.open("rb") as file:
            magic, _, version = file.readline(100).strip().partition(b" ")
            if magic != self.magic or not version.isdigit():
                raise InputError(f"{self.path} is not a pyengines journal")
            if int(version) > self.version:
                raise InputError(
                    f"{self.path} has format {int(version)}: it needs a newer pyengines"
                )
            if (header := _decode(file.readline())) is None:
                raise InputError(f"{self.path} is damaged at line 2, which holds the settings")
        return int(version), header

    def entries(self, warn: Callable[[str], None] = lambda _: None) -> Iterator[dict[str, Any]]:
        """Without a last one that is torn."""
        with self.path.open("rb") as file:
            for number, line in islice(enumerate(file, 1), 2, None):
                if not line.endswith(b"\n"):
                    return
                if (fields := _decode(line)) is None:
                    warn(f"{self.path} is damaged at line {number}, whose game is done again")
                else:
                    yield fields

    def start(self, header: Header, entries: Iterable[Mapping[str, Any]] = ()) -> None:
        """Writes it afresh."""
        with staged(self.path) as partial, partial.open("wb") as file:
            file.write(b"%s %d\n%s" % (self.magic, self.version, _encode(header)))
            file.writelines(map(_encode, entries))

    def add(self, fields: Mapping[str, Any], texts: Mapping[Path, str]) -> None:
        """Stores an entry, and then appends its text to each file. Until that is done, a note says
        what is under way, so that a crash and the user's edit are never taken for each other."""
        line = _encode(fields)
        writes = [(_end_of(path, text), text) for path, text in texts.items()]
        end = self.path.stat().st_size + len(line)
        self._note.write_bytes(_encode({"journal_size": end, "writes": writes}))
        _append(self.path, line)
        for path, text in texts.items():
            _append(path, raw(text))
        self._note.unlink()

    def recover(self, paths: Iterable[Path]) -> None:
        """Finishes an `add` that was cut short. `paths` are in the order of its texts."""
        note = _decode(self._note.read_bytes()) if self._note.exists() else None
        if note and note["journal_size"] == self.path.stat().st_size:
            for path, (offset, text) in zip(paths, note["writes"], strict=False):
                if path.exists():
                    _complete(path, offset, text)
        self._note.unlink(missing_ok=True)

    @property
    def _note(self) -> Path:
        return self.path.with_suffix(".writing")


def restore(path: Path, texts: Iterable[str]) -> None:
    """Writes a file again if it has been deleted."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with staged(path) as partial, partial.open("wb") as file:
            file.writelines(map(raw, texts))


def raw(text: str) -> bytes:
    """A text may carry bytes that are not UTF-8."""
    return text.encode(errors="surrogateescape")


def differences(stored: Mapping[str, str], given: Mapping[str, str]) -> str:
    """The first few settings that differ, for a message; empty if none does."""
    changes = [
        f"{name} was {stored.get(name, 'not set')} and is now {given.get(name, 'not set')}"
        for name in {**stored, **given}
        if stored.get(name) != given.get(name)
    ]
    return "; ".join(changes[:4])


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _end_of(path: Path, text: str) -> int:
    """Where the text will go. An editor may have taken off the line breaks that come before it."""
    wanted = len(text) - len(text.rstrip("\n"))
    with path.open("a+b") as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(max(0, size - 2 * wanted))
            tail = file.read().replace(b"\r", b"")
            file.write(b"\n" * (wanted - (len(tail) - len(tail.rstrip(b"\n")))))
        return file.seek(0, os.SEEK_END)


def _complete(path: Path, offset: int, text: str) -> None:
    content, whole = path.read_bytes(), raw(text)
    if offset <= len(content) and whole.startswith(content[offset:]):
        _append(path, whole[len(content) - offset :])
    elif whole not in content:  # it has been edited since
        _end_of(path, text)
        _append(path, whole)


def _encode(fields: Mapping[str, Any]) -> bytes:
    text = json.dumps(fields).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _decode(line: bytes) -> dict[str, Any] | None:
    checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
    return dict(json.loads(text)) if text and checksum == b"%08x" % zlib.crc32(text) else None
