"""A game of HATETRIS, played by keys or by placements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.records.board import encoded

#: Row masks from the top; bit 0 is the left column.
Rows = Sequence[int]
STANDARD = core.Geometry(10, 20)
SPAWN_ROWS = core.SPAWN_ROWS


class Turn(NamedTuple):
    well: Rows
    score: int
    #: Where the dealt piece is, or where it locked; None once the game is over.
    piece: core.Placement | None
    #: How many keys had been pressed before it.
    first_key: int


class Landing(NamedTuple):
    placement: core.Placement
    well: Rows
    lines: int
    lost: bool


class Loop(NamedTuple):
    """The pieces from this one on, counted from 0, lead back to the same well."""

    first_piece: int
    pieces: str
    keys: str
    lines: int


class Hatetris:
    def __init__(
        self,
        geometry: core.Geometry = STANDARD,
        *,
        prevent_loops: bool = True,
        well: Rows | None = None,
        earlier: Sequence[Rows] = (),
    ) -> None:
        """`earlier` are wells visited before `well`, once for each visit."""
        self.geometry = geometry
        self.core = core.Emulator(geometry, prevent_loops, well, earlier)

    def turn(self, placed: int) -> Turn:
        return Turn(*self.core.turn(placed))

    def turns(self) -> Iterator[Turn]:
        return map(self.turn, range(self.core.placed + 1))

    @property
    def placed(self) -> int:
        return self.core.placed

    @property
    def now(self) -> Turn:
        return self.turn(self.core.placed)

    @property
    def piece(self) -> str | None:
        placement = self.now.piece
        return placement.piece if placement else None

    @property
    def pieces(self) -> str:
        """All that were dealt, the falling one too."""
        return "".join(turn.piece.piece for turn in self.turns() if turn.piece)

    @property
    def keys(self) -> str:
        return self.core.keys

    def press(self, keys: str) -> int:
        """Returns how many were used: those after the end of the game are not."""
        return self.core.press(encoded(keys))

    def landings(self, piece: str) -> list[Landing]:
        """One for each distinct well that the piece could lead to."""
        return [Landing(*found) for found in self.core.landings(encoded(piece))]

    def place(self, placements: Iterable[core.Placement]) -> None:
        """Each piece starts from where it appeared."""
        for placement in placements:
            self.rewind(self.core.placed)
            self.press(self.core.keys_for(placement))

    def rewind(self, pieces: int) -> None:
        """To the moment when this many pieces had been placed."""
        if not 0 <= pieces <= self.core.placed:
            raise InputError("there is no piece to take back")
        self.core.rewind(pieces)

    def copy(self) -> Hatetris:
        copy = object.__new__(Hatetris)
        copy.geometry, copy.core = self.geometry, self.core.copy()
        return copy

    def until(self, pieces: int) -> Hatetris:
        """A copy, as it was when this many had been placed."""
        copy = self.copy()
        copy.rewind(pieces)
        return copy

    def undo(self) -> None:
        """Takes back the falling piece's moves, or else the piece before it."""
        has_moved = len(self.keys) > self.now.first_key
        self.rewind(self.core.placed if has_moved else max(0, self.core.placed - 1))

    def drop(self) -> None:
        placed = self.core.placed
        while self.piece and self.core.placed == placed:
            self.press("D")

    def drop_to_the_end(self) -> None:
        # A piece as wide as the well could clear lines for ever.
        self.press("D" * 4 * self.geometry.height**2)

    def loop(self) -> Loop | None:
        """If the present well has been met before."""
        turns = list(self.turns())
        for index in reversed(range(len(turns) - 1)):
            if (first := turns[index]).well == turns[-1].well:
                pieces, lines = self.pieces[index : len(turns) - 1], turns[-1].score - first.score
                return Loop(index, pieces, self.keys[first.first_key : turns[-1].first_key], lines)
        return None

    def diagram(self, turn: Turn) -> list[str]:
        """A row for each of the well's: `#` is filled, and `@` is the piece."""
        piece = turn.piece.rows(self.geometry) if turn.piece else [0] * len(turn.well)
        return [
            "".join(
                "@" if cells >> column & 1 else "#" if row >> column & 1 else "."
                for column in range(self.geometry.width)
            )
            for row, cells in zip(turn.well, piece, strict=True)
        ]
