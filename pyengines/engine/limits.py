from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import cast

from pyengines.errors import InputError

_COUNTS = ("moves_to_go", "nodes", "depth", "mate")

#: A review's for each move, unless the user gives limits.
REVIEW_SECONDS = 0.25


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A search ends at the first limit that it reaches. Times are in seconds.

    Zero or less means "at once", never "unlimited". With no limit, `MoveTime` applies.
    """

    #: Time for this move.
    time: float | None = None
    #: What is left on the mover's clock, what each move adds, and the moves until it is topped up.
    clock: float | None = None
    increment: float = 0
    moves_to_go: int | None = None
    #: Alpha-beta's nodes, or playouts.
    nodes: int | None = None
    #: Alpha-beta's plies, or else `2**depth` playouts.
    depth: int | None = None
    #: Ends when a win within this many moves is proven or ruled out. In Gomoku it ends when the
    #: threat search has found none, which proves nothing.
    mate: int | None = None
    #: Search only these moves.
    moves: Sequence[object] | None = None
    #: Search until `Search.stop`.
    infinite: bool = False
    #: Search until `Search.stop`, or until `Search.ponder_hit` starts the clock.
    ponder: bool = False

    def __post_init__(self) -> None:
        for name in ("time", "clock", "increment", *_COUNTS):
            value = getattr(self, name)
            if value is None and name != "increment":
                continue
            if not _is_finite(value):
                raise InputError(f"{name} must be a finite number, not {value!r:.100}")
            if name in _COUNTS and value % 1:
                raise InputError(f"{name} must be a whole number, not {value!r}")
        if self.moves is not None:
            check_moves(self.moves)


def check_moves(moves: object) -> None:
    if isinstance(moves, str | bytes) or not isinstance(moves, Iterable):
        raise InputError(f"moves must be a list of moves, not {moves!r:.100}")


def _is_finite(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    return abs(cast("float", value)) < 1e300
