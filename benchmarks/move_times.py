"""How an engine used a fixed time a move."""

import statistics
from typing import NamedTuple

#: A score beyond this, in the engines' pawn-like units, is as good as proven.
_DECIDED = 20


class TimedMove(NamedTuple):
    seconds: float
    #: None if the result is proven.
    score: float | None


def describe_times(moves: list[TimedMove], limit: float) -> str:
    slowest = max(move.seconds for move in moves)
    late = sum(move.seconds > limit for move in moves)
    undecided = [seconds for seconds, score in moves if score is not None and abs(score) < _DECIDED]
    return (
        f"Of our {len(moves)} moves, {late} passed the limit, and the slowest took"
        f" {1000 * slowest:.0f} ms. Undecided ones used {statistics.fmean(undecided) / limit:.0%}."
    )
