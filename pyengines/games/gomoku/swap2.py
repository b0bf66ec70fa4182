"""Gomoku's swap2 opening: one player puts down three stones, and the other chooses a colour."""

from __future__ import annotations

import random
import time
from collections.abc import Callable

from pyengines.engine.analysis import Analysis
from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.errors import InputError
from pyengines.games.gomoku.board import column_and_row

#: Searches the engine's position.
Think = Callable[[Limits], Analysis]

_OPENINGS = 32
#: Black's advantage fades near an edge, so even openings are found all over the board.
_SPREAD = 3
_FIRST_NODES = 500
_MOST_SECONDS = 60


def propose(engine: Engine, think: Think, deadline: float) -> list[str]:
    """Three stones that favour neither colour. Each round searches random openings for longer, and
    keeps the more even half. `deadline` is by `time.perf_counter`."""
    chance = random.Random(engine.options["Seed"] or None)
    engine.set_position()
    points = engine.legal_moves()
    openings = [_random_opening(points, chance) for _ in range(_OPENINGS)]
    nodes = _FIRST_NODES
    while len(openings) > 1:
        leads: list[tuple[float, list[str]]] = []
        for opening in openings:
            if leads and time.perf_counter() >= deadline:
                break
            engine.set_position(moves=opening)
            limits = Limits(nodes=nodes, time=min(deadline - time.perf_counter(), _MOST_SECONDS))
            leads.append((abs(think(limits).best.score), opening))
        openings = [opening for _, opening in sorted(leads)[: (len(leads) + 1) // 2]]
        nodes *= 4
    return openings[0]


def answer(think: Think, limits: Limits) -> str | None:
    """White's move after three stones or five; None to take Black."""
    best = think(limits).best
    if not best.moves:
        raise InputError("the game is over")
    return best.moves[0] if best.score >= 0 else None


def _random_opening(points: list[str], chance: random.Random) -> list[str]:
    first = chance.choice(points)
    near = [point for point in points if 0 < _distance(point, first) <= _SPREAD]
    return [first, *chance.sample(near, 2)]


def _distance(one: str, other: str) -> int:
    return max(abs(a - b) for a, b in zip(column_and_row(one), column_and_row(other), strict=True))
