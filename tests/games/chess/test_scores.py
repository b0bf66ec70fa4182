"""What chess's scores and chances mean."""

import random

import chess
import pytest

from pyengines import Engine, Limits

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@pytest.mark.parametrize("search", ["alphabeta", "mcts"])
def test_a_hundred_centipawns_win_half_of_the_games(search):
    chance, board, lines = random.Random(5), chess.Board(), []
    with Engine("chess", {"Hash": 8, "Search": search, "MultiPV": 20}) as engine:
        while len(lines) < 1500:
            found = engine.search(Limits(nodes=3000), board).lines
            lines += found
            board.push_uci(chance.choice(found[:2]).moves[0])
            board = chess.Board() if board.is_game_over() else board
    near = [line.win for line in lines if abs(line.centipawns - 100) <= 3]
    assert near == pytest.approx([0.5] * max(1, len(near)), abs=0.04)
    for line in lines:
        assert line.win + line.draw + line.loss == pytest.approx(1)
        assert line.centipawns * (line.win - line.loss) >= 0
        if abs(line.score) < 0.99:
            assert line.score == pytest.approx(line.win - line.loss)


def test_a_search_cut_off_in_a_window_has_a_bound_and_a_ponder_move(uci):
    bounds = set()
    for nodes in range(2000, 60_000, 1500):
        reply = uci.go(f"ucinewgame; position fen {KIWIPETE}; go nodes {nodes}")
        assert reply.number("nodes") == nodes
        assert " ponder " in reply.bestmove
        bounds.add("lowerbound" in reply.info)
    assert bounds == {True, False}
