"""Kinds of position that searches get wrong. Each is tried with the colours exchanged too."""

import chess
import pytest

from pyengines import Engine, Limits


@pytest.fixture(params=["as given", "flipped"])
def search(request):
    """Returns the analysis, and its move as on the board that was given."""
    flips = request.param == "flipped"

    def search(fen, **limits):
        board = chess.Board(fen)
        with Engine("chess", {"Hash": 16}) as engine:
            analysis = engine.search(Limits(**limits), board.mirror() if flips else board)
        ranks = str.maketrans("12345678", "87654321" if flips else "12345678")
        return analysis, analysis.move.translate(ranks)

    return search


def test_only_moves_do_not_stall_the_search_of_a_wrong_bishop(search):
    analysis, _ = search("8/6b1/7p/7p/4k3/8/8/7K b - - 0 1", depth=22, nodes=20_000_000)
    assert analysis.depth == 22
    assert abs(analysis.best.centipawns) < 30


@pytest.mark.parametrize(
    ("fen", "limits", "saving"),
    [
        ("7k/1R5P/2K5/r7/8/1P6/8/8 b - - 0 1", {"depth": 22}, "a5c5"),
        ("7k/7P/6R1/5PN1/3P2P1/8/1r6/5K2 b - - 0 1", {"nodes": 3000}, "b2f2"),
    ],
)
def test_a_desperado_rook_draws(search, fen, limits, saving):
    analysis, move = search(fen, **limits)
    assert (move, analysis.best.centipawns) == (saving, 0)


@pytest.mark.parametrize(
    "fen", ["1k6/1p6/1P6/8/3K4/8/3B4/8 w - - 0 1", "7k/6p1/6P1/8/4K3/8/4B3/8 w - - 0 1"]
)
def test_a_bishop_cannot_break_a_blocked_corner(search, fen):
    assert search(fen, depth=14)[0].best.centipawns == 0


def test_the_winner_steers_clear_of_desperados(search):
    assert search("1k6/4r3/2Q5/1PP5/1K6/8/8/1r6 w - - 0 1", nodes=100_000)[1] in ("b4c4", "b4c3")


def test_a_search_for_a_mate_sees_the_opponent_s(search):
    analysis, _ = search("8/8/3K1p1p/2N2pbr/2B1k2p/2P2p1P/2P2P2/8 b - - 0 1", mate=2)
    assert (analysis.method, analysis.best.mate) == ("alphabeta", -2)


def test_a_queen_beats_a_rook_but_not_its_fortress(search):
    won, _ = search("8/8/3rk3/8/8/8/8/2Q1K3 w - - 0 1", nodes=300_000)
    fortress, _ = search("6k1/6p1/5r2/8/8/8/3Q4/6K1 w - - 0 1", nodes=300_000)
    assert won.best.centipawns > 500 > 250 > fortress.best.centipawns
    assert len(won.best.moves) > 8


def test_a_knight_s_odds_are_won(search):
    analysis, _ = search("r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", depth=14)
    assert analysis.best.centipawns > 350
    assert analysis.best.loss < 0.005


def test_the_start_is_mostly_drawn(search):
    assert search(chess.STARTING_FEN, depth=14)[0].best.draw > 0.5
