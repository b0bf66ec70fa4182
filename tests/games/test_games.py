"""Whole games, through python-chess as the outside client. Node limits make them repeatable."""

import chess
import chess.engine
import pytest
from engine_pipe import PATIENCE, program


@pytest.fixture
def engines():
    command = [program("pyengines-uci"), "--set", "Hash=16"]
    pair = [chess.engine.SimpleEngine.popen_uci(command, timeout=PATIENCE) for _ in range(2)]
    yield pair
    for engine in pair:
        engine.quit()


def check_line(board, info):
    board = board.copy()
    for move in info["pv"]:
        assert not board.is_repetition(3)
        assert not board.is_fifty_moves()
        assert board.is_legal(move)
        board.push(move)
    if mate := info["score"].relative.mate():
        assert board.is_checkmate()
        assert len(info["pv"]) == (2 * mate - 1 if mate > 0 else -2 * mate)


def play(board, white, black, limit, **arguments):
    game = object()
    while not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
        engine = white if board.turn else black
        played = engine.play(board, limit, game=game, info=chess.engine.INFO_ALL, **arguments)
        check_line(board, played.info)
        assert played.move == played.info["pv"][0]
        board.push(played.move)
    return board.result(claim_draw=True)


def test_the_shipped_net_beats_the_builtin_evaluator_with_both_colours(engines):
    net, builtin = engines
    builtin.configure({"Model": "builtin"})
    limit = chess.engine.Limit(nodes=2000)
    assert play(chess.Board(), net, builtin, limit) == "1-0"
    assert play(chess.Board.from_chess960_pos(77), builtin, net, limit) == "0-1"


def test_a_game_on_the_clock_with_pondering_and_threads(engines):
    engines[0].configure({"Threads": 2, "UCI_ShowWDL": True})
    limit = chess.engine.Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, black_inc=0.01)
    assert play(chess.Board(), *engines, limit, ponder=True) != "*"


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/4k3/8/8/8/R3K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/2B1KB2 w - - 0 1",
        "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1",
        "8/8/3nk3/8/8/8/8/3QK3 w - - 0 1",
    ],
)
def test_basic_endings_are_won(engines, fen):
    assert play(chess.Board(fen), *engines, chess.engine.Limit(nodes=30_000)) == "1-0"
