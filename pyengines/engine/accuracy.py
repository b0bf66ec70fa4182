"""How well each side has played a game, by Lichess's formula: https://lichess.org/page/accuracy"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from pyengines.engine.extension import Extension
from pyengines.records.record import Mark, Record, Score

#: What the first side has in the usual start.
_FIRST_LEAD = Score(15)


class Performance(NamedTuple):
    #: Those that have a score.
    moves: int
    #: From 0 to 100.
    accuracy: float
    #: In the game's `lead_unit`.
    average_loss: float
    marks: Counter[Mark]


class _Move(NamedTuple):
    """The scores are the mover's."""

    side: int
    before: Score
    after: Score


def performances(
    extension: Extension, record: Record, first_side: int, marks: Sequence[Mark | None]
) -> list[Performance | None]:
    """Each side's, from the scores in the record; None if it has no move with one."""
    moves = list(_scored_moves(record, first_side))
    weights = _volatilities(extension, moves)
    found: list[Performance | None] = [None, None]
    for side in {move.side for move in moves}:
        own = [
            (move, weight) for move, weight in zip(moves, weights, strict=True) if move.side == side
        ]
        accuracies = [_accuracy(extension, move) for move, _ in own]
        weighted = fmean(accuracies, [weight for _, weight in own])
        harmonic = 1 / fmean(1 / max(1, accuracy) for accuracy in accuracies)
        losses = [extension.lead(move.before) - extension.lead(move.after) for move, _ in own]
        found[side] = Performance(
            len(own),
            (weighted + harmonic) / 2,
            fmean(max(0, loss) for loss in losses),
            Counter(filter(None, marks[side ^ first_side :: 2])),
        )
    return found


def _scored_moves(record: Record, first_side: int) -> Iterator[_Move]:
    """Where no move has left a score to compare with, a better line beside the move may."""
    before = None if record.start else _FIRST_LEAD
    for index, ply in enumerate(record.plies):
        if ply.score:
            if index == 0 or before is None:
                known = [before, ply.score, *(line[0].score for line in ply.variations)]
                before = max(filter(None, known), key=lambda score: score.value)
            yield _Move((first_side + index) % 2, before, ply.score)
        before = ply.score and ply.score.for_opponent


def _accuracy(extension: Extension, move: _Move) -> float:
    loss = 100 * (extension.review_points(move.before) - extension.review_points(move.after))
    # Lichess adds 1, since no analysis is perfect.
    return max(0, min(103.1668 * math.exp(-0.04354 * loss) - 3.1669 + 1, 100))


def _volatilities(extension: Extension, moves: Sequence[_Move]) -> list[float]:
    """A move counts for more where the chances have been swinging."""
    scores = [(move.side, move.before) for move in moves[:1]]
    scores += [(move.side, move.after) for move in moves]
    percentages = [100 * abs(side - extension.review_points(score)) for side, score in scores]
    size = max(2, min(len(moves) // 10, 8))
    firsts = (max(0, end - size) for end in range(2, len(percentages) + 1))
    windows = (percentages[first : first + size] for first in firsts)
    return [max(0.5, min(_deviation(window), 12)) for window in windows]


def _deviation(values: Sequence[float]) -> float:
    """`statistics.pstdev` works in fractions, which is slow enough to stall a window."""
    return math.dist(values, [fmean(values)] * len(values)) / math.sqrt(len(values))
