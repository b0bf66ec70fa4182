"""Random starts, so that a net is not measured by one game that it may know by heart."""

from __future__ import annotations

import random

from pyengines._core import hatetris as core
from pyengines.games.hatetris.game import Hatetris

#: There are only a few thousand openings so short, so training starts from longer ones.
UNSEEN_PIECES = 3
TRAINING_PIECES = 4


def random_opening(geometry: core.Geometry, seed: int, pieces: int = TRAINING_PIECES) -> Hatetris:
    """Each piece takes the lowest of three random landings."""
    game, chance = Hatetris(geometry), random.Random(f"{pieces} {seed}")
    for _ in range(pieces):
        assert game.piece is not None
        if alive := [landing for landing in game.landings(game.piece) if not landing.lost]:
            lowest = min(chance.choices(alive, k=3), key=lambda landing: list(landing.well))
            game.place([lowest.placement])
    return game


def unseen_openings(geometry: core.Geometry, count: int) -> list[Hatetris]:
    """Distinct ones, for measuring; fewer if there are not so many."""
    found: dict[tuple[int, ...], Hatetris] = {}
    for seed in range(20 * count):
        if len(found) == count:
            break
        game = random_opening(geometry, seed, UNSEEN_PIECES)
        found.setdefault(tuple(game.now.well), game)
    return list(found.values())
