import io
import random

import chess
import chess.pgn
import pytest

from pyengines.games.chess.board import ChessBoard
from pyengines.records import pgn
from pyengines.records.record import Ply, Record

#: Three queens need a file, a rank or both; and pawns promote and take en passant.
CROWDED = "4k3/1P3p2/8/4P3/Q6Q/8/6p1/Q3K2R b K - 0 37"
STARTS = [("", ""), (CROWDED, ""), (chess.Board.from_chess960_pos(700).fen(), "chess960")]


def random_game(start, variant, seed):
    """As python-chess has it, with annotations here and there."""
    chance, game = random.Random(seed), chess.pgn.Game()
    board = chess.Board(start or chess.STARTING_FEN, chess960=bool(variant))
    game.headers.update({"Variant": "Chess960"} if variant else {})
    game.setup(board)
    node = game
    while board.ply() < 150 and (moves := list(board.legal_moves)):
        move, *others = chance.sample(moves, min(len(moves), chance.choice([1] * 9 + [3])))
        comment = "word " * chance.choice([0] * 9 + [2, 20])
        for each in (move, *others):
            added = node.add_variation(each, nags=[3] * len(others))
            added.comments = [comment.strip()] * bool(comment)
        node = node.variations[0]
        board.push(move)
    return game


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("seed", range(8))
def test_it_writes_what_python_chess_does(start, seed):
    text = random_game(*start, seed).accept(chess.pgn.StringExporter()) + "\n\n"
    assert pgn.write(pgn.read(text, ChessBoard, ""), ChessBoard) == text


@pytest.mark.parametrize("start", STARTS)
def test_every_legal_move_is_written_and_read_as_python_chess_names_it(start):
    ours, theirs = ChessBoard(*start), random_game(*start, 0).board()
    for played in random_game(*start, 0).mainline_moves():
        for move in theirs.legal_moves:
            assert ours.write_move(move.uci()) == theirs.san(move)
            assert ours.read_move(theirs.san(move)) == move.uci()
        record = Record(theirs.fen(), start[1], [Ply(played.uci())])
        assert pgn.write(record, ChessBoard, "lan").split()[-2] == theirs.lan(played)
        ours.play(played.uci())
        theirs.push(played)


def test_a_null_move_counts_in_the_numbering():
    text = pgn.write(pgn.read("1. e4 -- 2. -- e5 3. Nf3 *", ChessBoard, ""), ChessBoard)
    assert text.endswith("\n\n1. e4 -- 2. -- e5 3. Nf3 *\n\n")
    assert len(list(chess.pgn.read_game(io.StringIO(text)).mainline_moves())) == 5
