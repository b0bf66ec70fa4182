"""One rating for each engine, fitted to all the pairings together.

The fit is the maximum likelihood of the Bradley-Terry model, with a draw as half a win. Its errors
come from each pairing's own spread over pairs of games (the sandwich estimator), so they allow for
draws and for the shared openings. For two engines, the difference is their Elo.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pyengines.match.results.statistics import Z_95, PairScores

_ELO_PER_LOGIT = 400 / math.log(10)
_NEWTON_STEPS = 200

Pairings = Mapping[tuple[int, int], PairScores]


class Rating(NamedTuple):
    elo: float
    #: With 95% confidence. An end is None if the games set no limit on that side.
    interval: tuple[float | None, float | None]
    margin: float


def fit_ratings(
    engines: int, pairings: Pairings, anchor: tuple[int, float] | None
) -> list[Rating] | None:
    """They average zero, unless `anchor` is an engine and its rating. None until pairs of games
    link everyone."""
    played = {pair: scores for pair, scores in pairings.items() if scores.pairs}
    if not _reach(engines, [link for a, b in played for link in ((a, b), (b, a))]).all():
        return None
    # Unless a chain of points leads both ways between two engines, no finite gap fits them best.
    scored = _reach(
        engines,
        [(a, b) for (a, b), scores in played.items() if scores.score > 0]
        + [(b, a) for (a, b), scores in played.items() if scores.score < 1],
    )
    linked = scored & scored.T
    scores = np.array([s.score if linked[pair] else s.finite_score for pair, s in played.items()])
    pairs = np.array([each.pairs for each in played.values()])
    errors = np.array(
        [s.standard_error if linked[pair] else _sweep_error(s) for pair, s in played.items()]
    )
    identity = np.eye(engines)
    design = np.array([identity[first] - identity[second] for first, second in played])

    logits = np.zeros(engines)
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-design @ logits))
        inverse = np.linalg.pinv(design.T * (pairs * expected * (1 - expected)) @ design, 1e-12)
        step = inverse @ design.T @ (pairs * (scores - expected))
        logits += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break

    relative = identity - (identity[anchor[0]] if anchor else 1 / engines)
    influence = relative @ inverse @ design.T * (pairs * errors)
    margins = Z_95 * _ELO_PER_LOGIT * np.linalg.norm(influence, axis=1)
    elos = _ELO_PER_LOGIT * relative @ logits + (anchor[1] if anchor else 0)
    reference = anchor[0] if anchor else int(linked.sum(axis=1).argmax())
    return [
        Rating(
            elo,
            (
                elo - margin if scored[engine, reference] else None,
                elo + margin if scored[reference, engine] else None,
            ),
            margin,
        )
        for engine, (elo, margin) in enumerate(zip(elos.tolist(), margins.tolist(), strict=True))
    ]


def _sweep_error(scores: PairScores) -> float:
    """The one that gives the pairing's own margin. Elo is too steep there for the plain error."""
    score = scores.finite_score
    return scores.elo_margin / (Z_95 * _ELO_PER_LOGIT) * score * (1 - score)


def _reach(engines: int, links: list[tuple[int, int]]) -> np.ndarray:
    """Whether a chain of links leads from each engine to each other."""
    reach = np.eye(engines, dtype=bool)
    for link in links:
        reach[link] = True
    for _ in range(engines.bit_length()):
        reach = reach @ reach
    return reach
