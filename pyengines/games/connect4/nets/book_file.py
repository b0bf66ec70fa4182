"""A solver's opening book: 64-bit entries in ascending order, stored as compressed differences."""

from __future__ import annotations

import functools
import itertools
import zlib
from array import array
from collections.abc import Iterable
from pathlib import Path

from pyengines.games import weights_folder
from pyengines.storage.envelope import Format, Header

BOOK = Format("book", b"PYENGBOK", 1)


@functools.cache
def shipped_entries() -> bytes:
    return read_book(weights_folder("connect4") / "connect4.book")[1].tobytes()


def write_book(path: Path, header: Header, entries: Iterable[int]) -> None:
    steps = array("Q", (high - low for low, high in itertools.pairwise([0, *sorted(entries)])))
    BOOK.write(path, header, zlib.compress(steps, 9))


def read_book(path: Path) -> tuple[Header, array[int]]:
    header, body = BOOK.read(path)
    return header, array("Q", itertools.accumulate(array("Q", zlib.decompress(body))))
