"""The win-rate model: how often the engine wins, against itself, from a score.

The chance is a logistic curve of the search's log odds. Its middle and its spread depend on the
material that is left. `benchmarks/win_rate.py` fits them.
"""

from __future__ import annotations

import math
from typing import NamedTuple

#: In pawns, for both sides together. Past these the curve stays as it is.
LEAST_MATERIAL, MOST_MATERIAL = 14, 78
#: Past these centipawns nearly every game is won, so results give no scale. At this slope the
#: scores stay with Stockfish 15.1's.
DECISIVE, _SLOPE = 350, 0.3


class Curve(NamedTuple):
    #: The lead that wins half of all games.
    middle: float
    spread: float

    def centipawns(self, lead: float) -> int:
        size = 100 * abs(lead) / self.middle
        return round(math.copysign(min(size, DECISIVE + _SLOPE * (size - DECISIVE)), lead))

    def win_chance(self, lead: float) -> float:
        """Rounded, since the last bits of `tanh` differ between systems."""
        return round((1 + math.tanh((lead - self.middle) / (2 * self.spread))) / 2, 9)


#: With the least material, and with the most. Between them it is interpolated.
ENDING, OPENING = Curve(middle=81.2, spread=19.1), Curve(middle=37.6, spread=29.1)


def phase(material: int) -> float:
    """From 0 in an ending to 1 in the opening."""
    return min(max((material - LEAST_MATERIAL) / (MOST_MATERIAL - LEAST_MATERIAL), 0), 1)


def curve_at(material: int) -> Curve:
    share = phase(material)
    return Curve(
        *(late + share * (early - late) for late, early in zip(ENDING, OPENING, strict=True))
    )
