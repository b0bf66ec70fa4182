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

from pyengines._storage import Header, staged
from pyengines.errors import InputError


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

    def entries(self, warn: Callable[[str], None]) -> Iterator[dict[str, Any]]:
        """Without a last one that is torn."""
        with self.path.open("rb") as file:
            for number, line in islice(enumerate(file, 1), 2, None):
                if not line.endswith(b"\n"):
                    return
                if (fields := _decode(line)) is None:
                    warn(f"{self.path} is damaged at line {number}, whose game is done again")
                else:
                    yield fields

    def start(self, header: Header, *, keep_entries: bool) -> None:
        with staged(self.path) as partial, partial.open("wb") as new:
            new.write(b"%s %d\n%s" % (self.magic, self.version, _encode(header)))
            if keep_entries and self.path.exists():
                with self.path.open("rb") as old:
                    new.writelines(line for line in islice(old, 2, None) if line.endswith(b"\n"))

    def add(self, fields: Mapping[str, Any]) -> None:
        append(self.path, _encode(fields))

    def drop_last(self) -> None:
        with self.path.open("r+b") as file:
            file.truncate(sum([len(line) for line in file if line.endswith(b"\n")][:-1]))


class Bookmark(NamedTuple):
    """Where a file stood when the work last started."""

    size: int = 0
    entries: int = 0


def append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def catch_up(path: Path, texts: Callable[[], Iterable[bytes]], bookmark: Bookmark) -> bool:
    """Appends what a crash kept from the file, or everything if the file is gone. `texts` gives
    one for each of the journal's entries. Returns whether the file now holds those and no more."""
    path.open("ab").close()
    if _continue(path, 0, texts()):
        return True
    _continue(path, bookmark.size, islice(texts(), bookmark.entries, None))
    return False


def bookmark(path: Path, entries: int, ending: bytes) -> Bookmark:
    """First gives the file its `ending` of line breaks, which an editor may have taken off."""
    with path.open("a+b") as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(max(0, size - 2 * len(ending)))
            tail = file.read().replace(b"\r", b"")
            file.write(ending[len(tail) - len(tail.rstrip(b"\n")) :])
        return Bookmark(file.seek(0, os.SEEK_END), entries)


def _continue(path: Path, offset: int, texts: Iterable[bytes]) -> bool:
    """If the file from `offset` on is how the texts begin, appends the rest of them."""
    if offset > path.stat().st_size:
        return False
    texts = iter(texts)
    with path.open("rb") as file:
        file.seek(offset)
        for text in texts:
            if (found := file.read(len(text))) != text:
                break
        else:
            return not file.read(1)
    if not text.startswith(found):
        return False
    with path.open("ab") as file:
        file.write(text[len(found) :])
        file.writelines(texts)
    return True


def _encode(fields: Mapping[str, Any]) -> bytes:
    text = json.dumps(fields).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _decode(line: bytes) -> dict[str, Any] | None:
    checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
    return dict(json.loads(text)) if text and checksum == b"%08x" % zlib.crc32(text) else None


def differences(stored: Mapping[str, str], given: Mapping[str, str]) -> str:
    """The first few settings that differ, for a message; empty if none does."""
    changes = [
        f"{name} was {stored.get(name, 'not set')} and is now {given.get(name, 'not set')}"
        for name in {**stored, **given}
        if stored.get(name) != given.get(name)
    ]
    return "; ".join(changes[:4])
