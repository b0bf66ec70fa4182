"""A run's strength curve: one rating for each net, fitted to all the run's matches together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyengines.match.results.ratings import fit_ratings
from pyengines.match.results.statistics import PairScores
from pyengines.training.run_folder import Record


class Strength(NamedTuple):
    generation: int
    #: Above generation 0.
    elo: float
    #: With 95% confidence, relative to the mean of the run's players. Relative to an untrained
    #: net, which loses every game, all would be equally unsure.
    margin: float


def opponent_name(generation: int) -> str:
    return f"generation_{generation}"


def strength_curve(history: Sequence[Record]) -> list[Strength]:
    """Empty for a recipe whose nets play no matches."""
    records = [record for record in history if "opponents" in record]
    generations = [0, *(record["generation"] for record in records)]
    players = {opponent_name(generation): index for index, generation in enumerate(generations)}
    pairings: dict[tuple[int, int], PairScores] = {}
    for index, record in enumerate(records, 1):
        gate = opponent_name(record["gate"]["opponent"]), record["gate"]
        for name, match in (gate, *record["opponents"].items()):
            scores = pairings.setdefault(
                (index, players.setdefault(name, len(players))), PairScores()
            )
            scores.counts = [a + b for a, b in zip(scores.counts, match["counts"], strict=True)]
    ratings = fit_ratings(len(players), pairings, None) if records else None
    return (
        [
            Strength(generation, rating.elo - ratings[0].elo, rating.margin)
            for generation, rating in zip(generations, ratings, strict=False)
        ]
        if ratings
        else []
    )


def gate_share(history: Sequence[Record]) -> float | None:
    """Of the time of those generations whose stages were timed."""
    timed = [each for record in history if "play" in (each := record["stage_seconds"])]
    total = sum(sum(seconds.values()) for seconds in timed)
    return sum(seconds.get("gate", 0) for seconds in timed) / total if total else None
