"""Ratings that are fitted to all pairings together."""

import itertools
import math
import random

import pytest
from command_line import mock, refusal, report, run
from hypothesis import given
from hypothesis import strategies as st

from pyengines.match.results.ratings import fit_ratings
from pyengines.match.results.statistics import PairScores

COUNTS = st.lists(st.integers(1, 60), min_size=5, max_size=5)


def zermelo(engines, pairings):
    """The same likelihood's maximum, by the iteration of 1929."""
    strengths = [1.0] * engines
    for _ in range(3000):
        points, shares = [0.0] * engines, [0.0] * engines
        for (a, b), scores in pairings.items():
            for engine, score in ((a, scores.score), (b, 1 - scores.score)):
                points[engine] += scores.pairs * score
                shares[engine] += scores.pairs / (strengths[a] + strengths[b])
        strengths = [point / share for point, share in zip(points, shares, strict=True)]
    return [400 * math.log10(strength / strengths[0]) for strength in strengths]


@given(st.lists(COUNTS, min_size=3, max_size=6))
def test_the_fit_agrees_with_zermelos(counts):
    pairings = dict(zip(itertools.combinations(range(4), 2), map(PairScores, counts), strict=False))
    fitted = [rating.elo - 2500 for rating in fit_ratings(4, pairings, (0, 2500))]
    assert fitted == pytest.approx(zermelo(4, pairings), abs=0.01)
    assert sum(rating.elo for rating in fit_ratings(4, pairings, None)) == pytest.approx(
        0, abs=1e-6
    )


@pytest.mark.parametrize("counts", [[30, 200, 500, 260, 50], [0, 0, 0, 0, 100]])
def test_for_two_engines_the_fit_is_their_elo(counts):
    scores = PairScores(counts)
    first, second = fit_ratings(2, {(0, 1): scores}, (1, 0))
    assert first.interval == pytest.approx(scores.elo_interval, abs=0.05)
    assert (first.elo, second) == (pytest.approx(scores.elo), (0, (0, 0), 0))


def test_an_interval_holds_the_true_rating_19_times_in_20():
    chance, truth, held = random.Random(1), [0, 60, -90, 150], []

    def half_points(expected):
        """A third of the games are drawn."""
        return chance.choices((2, 1, 0), (expected - 1 / 6, 1 / 3, 5 / 6 - expected))[0]

    for _ in range(400):
        pairings = {pair: PairScores() for pair in itertools.combinations(range(4), 2)}
        for (a, b), scores in pairings.items():
            expected = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            for _ in range(50):
                scores.add(half_points(expected) + half_points(expected))
        ratings = fit_ratings(4, pairings, (0, 0))
        held += [abs(r.elo - elo) < r.margin for r, elo in zip(ratings[1:], truth[1:], strict=True)]
    assert 0.93 < sum(held) / len(held) < 0.97


def test_engines_that_no_games_link_have_no_ratings():
    assert fit_ratings(3, {(0, 1): PairScores([1, 1, 1, 1, 1]), (1, 2): PairScores()}, None) is None


def test_a_match_rates_three_engines_from_an_anchor(tmp_path):
    engines = [
        *mock("uci", "name=a"),
        *mock("uci", "name=b=1"),
        *mock("uci --score 'cp -900'", "name=c"),
    ]
    flags = [
        "--nodes",
        1,
        "--maxmoves",
        2,
        "--resign",
        "score=500",
        "--rounds",
        6,
        "--out",
        tmp_path,
    ]
    assert "a, b=1, c" in refusal("match", "chess", *engines, *flags, "--anchor", "d=1")
    a, b, c = report("match", "chess", *engines, *flags, "--anchor", "b=1=2000")["engines"]
    assert (a["rating"], b["rating"], b["rating_margin"]) == pytest.approx((2000, 2000, 0))
    # It lost every game, which counts as if one in twelve had been drawn.
    assert (c["rating"], c["rating_interval"][0]) == (
        pytest.approx(2000 - 400 * math.log10(23)),
        None,
    )
    assert "1000.0 fixed" in run("match", "--out", tmp_path, "--anchor", "a=1000").stdout
