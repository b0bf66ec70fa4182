"""Builds Connect4's opening book: solves every early position, from the deepest back to the start.

Besides those positions, the book keeps each later one that took long to solve, so a search that
leaves the book has little left to do.
"""

from __future__ import annotations

import argparse
import time
from array import array
from collections.abc import Iterator
from pathlib import Path

from pyengines import InputError, _core
from pyengines._core import connect4 as core
from pyengines.games.connect4 import GAME
from pyengines.games.connect4.nets.book_file import read_book, write_book

#: About 20 ms of search.
_COSTLY_NODES = 150_000
_TABLE_BYTES = 1 << 29
_SAVE_SECONDS = 60


def build(path: Path, plies: int, exact_plies: int, start: str = "") -> None:
    """Positions up to `plies` stones get their result, and up to `exact_plies` their score. A file
    that is already there is added to, which is also how a build resumes."""
    header, stored = read_book(path) if path.exists() else ({"game": GAME.name}, array("Q"))
    if header.get("game") != GAME.name:
        raise InputError(f"the book {path} is not for {GAME.name}")
    entries = set(stored)
    saved_at = time.monotonic()
    for ply, layer in reversed(
        list(enumerate(_layers(start, max(plies, exact_plies)), len(start)))
    ):
        prover = _prover(entries, _TABLE_BYTES if len(start) < 8 else 1 << 24)
        for done, moves in enumerate(layer, 1):
            board, _ = GAME.core.parse(moves, "")
            bounds = prover.solve(board) if ply <= exact_plies else prover.decide(board)
            if bounds[0] < (43 - ply) // 2:  # a win on the spot needs no book
                entries |= {core.book_entry(board, *bounds), *prover.take_notes()}
            if done == len(layer) or time.monotonic() - saved_at > _SAVE_SECONDS:
                write_book(path, header, entries)
                saved_at = time.monotonic()
                print(f"{ply} stones: {done:,} of {len(layer):,} positions", flush=True)


def _prover(entries: set[int], table_bytes: int) -> core.Prover:
    player = _core.Player()
    core.settings(player).set_book(array("Q", sorted(entries)).tobytes())
    prover = core.Prover(table_bytes, player)
    prover.note_results(_COSTLY_NODES)
    return prover


def _layers(start: str, last_ply: int) -> Iterator[list[str]]:
    """The positions of each ply, without mirror images. Neighbours in a layer differ little,
    so each search finds the table warm."""
    layer = [start]
    for _ in range(len(start), last_ply):
        yield layer
        found: dict[int, str] = {}
        for moves in layer:
            for move in sorted(GAME.core.parse(moves, "")[0].legal_moves(), key="4352617".index):
                board, _ = GAME.core.parse(moves + move, "")
                if board.result() is None:
                    found.setdefault(core.book_entry(board, 0, 0), moves + move)
        layer = list(found.values())
    yield layer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--plies", type=int, default=8, help="results up to this many stones")
    parser.add_argument("--exact-plies", type=int, default=4, help="scores up to this many")
    parser.add_argument("--start", default="", metavar="MOVES", help="only what follows these")
    arguments = parser.parse_args()
    try:
        build(arguments.file, arguments.plies, arguments.exact_plies, arguments.start)
    except (InputError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
