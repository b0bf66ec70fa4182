"""Weaker play. A level searches less and samples its move, so its mistakes are moves that looked
good at a glance."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

from pyengines.engine.options import OptionValue
from pyengines.games.game import Game, Level

#: Visits that the priors share out before the move is sampled. They decide when playouts are few.
PRIOR_VISITS = 8


def handicap(game: Game, options: Mapping[str, OptionValue]) -> Level | None:
    """None at full strength."""
    if options.get("UCI_LimitStrength"):
        return _at_elo(game, int(options["UCI_Elo"]))
    level = int(options["Level"])
    return game.levels[level - 1] if level <= len(game.levels) else None


def _at_elo(game: Game, elo: int) -> Level:
    """Strength grows with the logarithm of the nodes, so they are interpolated as ratios."""
    steps = sorted([*game.levels, *game.other_ratings], key=lambda level: level.elo)
    for lower, upper in pairwise(steps):
        if elo <= upper.elo:
            share = max(0, elo - lower.elo) / (upper.elo - lower.elo)
            return Level(
                round(lower.nodes * (upper.nodes / lower.nodes) ** share),
                lower.temperature + share * (upper.temperature - lower.temperature),
                elo,
            )
    return steps[-1]
