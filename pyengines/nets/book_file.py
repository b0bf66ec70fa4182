"""A solver's opening book: 64-bit entries in ascending order, stored as compressed differences."""

from __future__ import annotations

import functools
import itertools
import zlib
from array import array
from collections.abc import Iterable
from pathlib import Path

from pyengines._storage import Format, Header
from pyengines.nets.net_file import shipped_file

BOOK = Format("book", b"PYENGBOK", 1)


@functools.cache
def shipped_entries(game_name: str) -> bytes:
    """Empty for a game without a book."""
    path = shipped_file(f"{game_name}.book")
    return read_book(path)[1].tobytes() if path else b""


def write_book(path: Path, header: Header, entries: Iterable[int]) -> None:
    steps = array("Q", (high - low for low, high in itertools.pairwise([0, *sorted(entries)])))
    BOOK.write(path, header, zlib.compress(steps, 9))


def read_book(path: Path) -> tuple[Header, array[int]]:
    header, body = BOOK.read(path)
    return header, array("Q", itertools.accumulate(array("Q", zlib.decompress(body))))
