import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyengines.match.results.statistics import PairScores, Sprt

MODELS = ("logistic", "normalized")


def test_three_points_in_four_are_191_elo():
    assert PairScores([0, 0, 10, 0, 10]).elo == pytest.approx(400 * math.log10(3))


def test_the_margin_comes_from_the_spread_of_pairs():
    # Pair scores of 0 and 1 have a deviation of 0.5, so 100 pairs give 0.5 ± 1.96 * 0.05.
    assert PairScores([50, 0, 0, 0, 50]).elo_margin == pytest.approx(69.0, abs=0.1)


def test_two_pairs_are_never_certain():
    sweep, nearly = PairScores([0, 0, 0, 0, 2]), PairScores([0, 0, 0, 1, 1])
    assert 0.5 < nearly.superiority < sweep.superiority < 0.95


def test_a_clean_sweep_is_finite_and_sets_no_upper_limit():
    sweep = PairScores([0, 0, 0, 0, 5])
    low, high = sweep.elo_interval
    assert (0 < low < sweep.elo < 1000, high) == (True, None)


@pytest.mark.parametrize(
    ("counts", "elo", "margin", "percent_los", "logistic", "normalized"),
    [
        ([3, 41, 102, 57, 9], 22.98, 19.26, 99.05, 1.060, 0.648),
        ([120, 2210, 4987, 2105, 98], -2.72, 2.58, 1.93, -15.097, -6.080),
        ([0, 4, 11, 9, 0], 36.32, 49.95, 92.59, 0.248, 0.133),
        ([31, 12, 88, 15, 54], 42.78, 32.66, 99.53, 0.725, 0.695),
    ],
)
def test_figures_agree_with_those_that_fastchess_gives(
    counts, elo, margin, percent_los, logistic, normalized
):
    scores = PairScores(counts)
    ours = (scores.elo, scores.elo_margin, 100 * scores.superiority)
    assert ours == pytest.approx((elo, margin, percent_los), abs=0.006)
    llrs = [Sprt(0, 5, model=model).llr(scores) for model in MODELS]
    assert llrs == pytest.approx([logistic, normalized], abs=0.002)


@pytest.mark.parametrize(
    ("lead", "wrong", "test"),
    [
        (0, "H1", Sprt(0, 40, alpha=0.05, beta=0.1)),
        (40, "H0", Sprt(0, 40, alpha=0.05, beta=0.1)),
    ],
)
def test_the_sprts_error_rates_are_within_its_bounds(lead, wrong, test):
    chance, runs = random.Random(1), 400
    win = 1 / (1 + 10 ** (-lead / 400)) - 0.2  # and 40% draws
    errors = 0
    for _ in range(runs):
        scores = PairScores()
        while not (verdict := test.verdict(scores)):
            scores.add(sum(chance.choices((2, 1, 0), (win, 0.4, 0.6 - win), k=2)))
        errors += verdict == wrong
    bound = test.alpha if wrong == "H1" else test.beta
    assert bound / 4 < errors / runs < bound + 2 * math.sqrt(bound * (1 - bound) / runs)


@given(st.lists(st.integers(0, 5000), min_size=5, max_size=5), st.sampled_from(MODELS))
def test_swapping_the_players_mirrors_every_figure(counts, model):
    ours, theirs = PairScores(counts), PairScores(counts[::-1])
    assert ours.elo == pytest.approx(-theirs.elo, abs=1e-6)
    assert ours.superiority == pytest.approx(1 - theirs.superiority)
    mirrored = -Sprt(-5, 1, model=model).llr(theirs)
    assert Sprt(-1, 5, model=model).llr(ours) == pytest.approx(mirrored, rel=1e-3, abs=1e-3)
