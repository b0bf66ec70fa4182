"""Accuracy, against figures that are worked out by hand from Lichess's published formula."""

import pytest

from pyengines.engine.accuracy import performances
from pyengines.engine.extension import extension_of
from pyengines.records.record import Mark, Ply, Record, Score


def sides(*whites_scores):
    plies = [Ply("", score=Score(cp * (-1) ** ply)) for ply, cp in enumerate(whites_scores)]
    return performances(extension_of("chess"), Record(plies=plies), 0, [None] * len(plies))


def test_a_game_without_a_loss_is_perfect():
    assert [(side.accuracy, side.average_loss) for side in sides(*[15] * 20)] == [(100, 0)] * 2


def test_one_move_has_its_own_accuracy():
    """From 51.38% to 24.89% is 103.1668 exp(-0.04354 * 26.49) - 3.1669 + 1."""
    white, black = sides(-300)
    assert (white.accuracy, white.average_loss, black) == (pytest.approx(30.4, abs=0.1), 315, None)


def test_a_game_is_the_mean_of_a_weighted_and_a_harmonic_mean():
    """White's moves score 100 and 30.39, and weigh 0.5 and 12: the means are 33.17 and 46.61."""
    white, black = sides(15, 15, -300, -300)
    assert (white.accuracy, black.accuracy) == (pytest.approx(39.89, abs=0.05), 100)


def test_no_lead_counts_for_more_than_ten_pawns():
    _, black = sides(15, 5000)
    assert black.average_loss == 985


@pytest.mark.parametrize(
    ("best", "played", "mark"),
    [
        (Score(0), Score(-50), None),
        (Score(0), Score(-60), Mark.INACCURACY),
        (Score(0), Score(-120), Mark.MISTAKE),
        (Score(0), Score(-170), Mark.BLUNDER),
        (Score(mate=9), Score(650), Mark.BLUNDER),
        (Score(mate=9), Score(900), None),
        (Score(mate=2), Score(900), Mark.INACCURACY),
        (Score(mate=2), Score(mate=7), None),
        (Score(-650), Score(mate=-9), Mark.BLUNDER),
        (Score(mate=-9), Score(mate=-1), None),
    ],
)
def test_chess_marks(best, played, mark):
    assert extension_of("chess").mark(best, played) == mark
