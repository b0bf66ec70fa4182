"""Elo and sequential tests on pairs of games that share an opening.

The two games of a pair are not independent, so the pair is the sample. The test is the generalised
SPRT, as Michel Van den Bergh worked it out for chess.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Literal

from pyengines.errors import InputError

_PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)
Z_95 = NormalDist().inv_cdf(0.975)
#: Normalised Elo for each standard deviation of a pair's score.
_NORMALISED_ELO = 800 / math.log(10) / math.sqrt(2)
#: Stands in for a count of zero, so that no result is impossible under either hypothesis.
_UNSEEN = 1e-3
_NO_IDEA = 1000.0


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def expected_score(elo_lead: float) -> float:
    return 1 / (1 + math.pow(10, -elo_lead / 400))


@dataclass
class PairScores:
    """How many pairs gave the first player 0, 1, 2, 3 and 4 half points."""

    counts: list[int] = field(default_factory=lambda: [0] * 5)

    def add(self, half_points: int) -> None:
        self.counts[half_points] += 1

    @property
    def pairs(self) -> int:
        return sum(self.counts)

    @property
    def score(self) -> float:
        """From 0 to 1; even until a pair has been played."""
        return _mean(_PAIR_SCORES, self.counts) if self.pairs else 0.5

    @property
    def finite_score(self) -> float:
        """A clean sweep counts as if one game had been drawn."""
        least = 1 / (4 * max(1, self.pairs))
        return min(max(self.score, least), 1 - least)

    @property
    def elo(self) -> float:
        return elo(self.finite_score)

    @property
    def normalised_elo(self) -> float:
        """The lead in standard deviations of a pair, which does not depend on the draw rate."""
        return _NORMALISED_ELO * (self.score - 0.5) / (self.standard_error * math.sqrt(self.pairs))

    @property
    def normalised_margin(self) -> float:
        return _NORMALISED_ELO * Z_95 / math.sqrt(self.pairs)

    @property
    def elo_interval(self) -> tuple[float | None, float | None]:
        """With 95% confidence. An end is None if the games set no limit on that side."""
        spread = Z_95 * self.standard_error
        low, high = self.score - spread, self.score + spread
        return elo(low) if low > 0 else None, elo(high) if high < 1 else None

    @property
    def elo_margin(self) -> float:
        """Half the interval's width. If it is open, how far its other end is from the estimate."""
        ends = [end for end in self.elo_interval if end is not None] or [-_NO_IDEA, _NO_IDEA]
        return (ends[1] - ends[0]) / 2 if len(ends) == 2 else abs(ends[0] - self.elo)

    @property
    def superiority(self) -> float:
        """The likelihood that the first player is the stronger."""
        return NormalDist().cdf((self.score - 0.5) / self.standard_error)

    @property
    def standard_error(self) -> float:
        # By the rule of three, up to 3 pairs in n could differ by a point from all that were seen.
        least = 0.75 / max(1, self.pairs)
        return max(least, math.sqrt(_variance(self.counts) / self.pairs)) if self.pairs else least


@dataclass(frozen=True)
class Sprt:
    """Decides between H0, a lead of `elo0`, and H1, a lead of `elo1`. It accepts H1 wrongly with
    a chance of `alpha`, and H0 with a chance of `beta`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "logistic"

    def __post_init__(self) -> None:
        if self.model not in ("logistic", "normalized"):
            raise InputError(f"the SPRT's model must be logistic or normalized, not {self.model!r}")
        widest = 1000 if self.model == "logistic" else 200
        if not -widest <= self.elo0 < self.elo1 <= widest:
            raise InputError(f"the SPRT needs elo0 below elo1, and both within ±{widest}")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError("the SPRT's alpha and beta must be above 0 and below 0.5")

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, scores: PairScores) -> float:
        """The log-likelihood ratio of H1 to H0."""
        if not scores.pairs:
            return 0
        counts = [count or _UNSEEN for count in scores.counts]
        h0, h1 = self._likeliest(counts, self.elo0), self._likeliest(counts, self.elo1)
        return sum(n * math.log(p1 / p0) for n, p0, p1 in zip(counts, h0, h1, strict=True))

    def verdict(self, scores: PairScores) -> Literal["H0", "H1"] | None:
        llr, (lower, upper) = self.llr(scores), self.bounds
        return "H0" if llr <= lower else "H1" if llr >= upper else None

    def _likeliest(self, counts: Sequence[float], lead: float) -> list[float]:
        """Of all distributions with that lead, the one that explains the counts best."""
        if self.model == "logistic":
            return _centred(counts, [score - expected_score(lead) for score in _PAIR_SCORES])
        # This lead depends on the distribution's own spread, so the answer is a fixed point.
        chances = [0.2] * 5
        for _ in range(10):
            mean, deviation = _mean(_PAIR_SCORES, chances), math.sqrt(_variance(chances))
            spreads = [(deviation + (s - mean) ** 2 / deviation) / 2 for s in _PAIR_SCORES]
            gaps = [
                score - 0.5 - lead / _NORMALISED_ELO * spread
                for score, spread in zip(_PAIR_SCORES, spreads, strict=True)
            ]
            if not min(gaps) < 0 < max(gaps):
                break
            chances = _centred(counts, gaps)
        return chances


def _centred(counts: Sequence[float], gaps: Sequence[float]) -> list[float]:
    """The likeliest distribution under which the mean of `gaps` is zero."""
    terms = list(zip(counts, gaps, strict=True))
    low, high = -1 / max(gaps), -1 / min(gaps)  # the Lagrange multiplier keeps all chances positive
    for _ in range(48):
        multiplier = (low + high) / 2
        if sum(count * gap / (1 + multiplier * gap) for count, gap in terms) > 0:
            low = multiplier
        else:
            high = multiplier
    weights = [count / (1 + multiplier * gap) for count, gap in terms]
    return [weight / sum(weights) for weight in weights]


def _mean(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(value * weight for value, weight in zip(values, weights, strict=True)) / sum(weights)


def _variance(weights: Sequence[float]) -> float:
    mean = _mean(_PAIR_SCORES, weights)
    return _mean([(score - mean) ** 2 for score in _PAIR_SCORES], weights)
