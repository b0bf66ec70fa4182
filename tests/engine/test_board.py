"""The API's board, its planes and its actions."""

import copy
import pickle
import random
from xml.etree import ElementTree

import chess
import numpy as np
import pytest

from pyengines import Board, Engine, InputError, Limits

GAMES = [("chess", ""), ("connect4", ""), ("gomoku", ""), ("gomoku", "renju,9x9")]


def random_game(game, variant, seed):
    board, chance = Board(game, variant=variant), random.Random(seed)
    while board.result() is None:
        yield board
        board.play(chance.choice(board.legal_moves()))
    yield board


@pytest.mark.parametrize(("game", "variant"), GAMES)
def test_moves_and_actions_correspond(game, variant):
    for board in random_game(game, variant, 1):
        moves, actions = board.legal_moves(), board.legal_actions()
        assert np.flatnonzero(board.action_mask()).tolist() == sorted(actions)
        assert [board.move_to_action(move) for move in moves[:40]] == actions[:40]
        assert [board.action_to_move(action) for action in actions[:40]] == moves[:40]
    assert len(board.action_mask()) == board.action_count


@pytest.mark.parametrize(
    ("moves", "illegal"),
    [("f8 a1 g8 c1 h6 e1 h7 g1", "f8 a1 h8"), ("a1 a2 b1 b2 c1 c2 d1 d2 e1", "a1 h8")],
    ids=["a double three", "after a five"],
)
def test_a_gomoku_action_must_be_legal(moves, illegal):
    board, empty = Board("gomoku", moves=moves.split(), variant="renju"), Board("gomoku")
    for action in (-1, 225, *map(empty.move_to_action, illegal.split())):
        with pytest.raises(InputError, match="not legal"):
            board.play_action(action)


@pytest.mark.parametrize(("game", "variant"), GAMES)
def test_a_copy_has_the_history_and_a_life_of_its_own(game, variant):
    *_, board = random_game(game, variant, 2)
    facts = board.position, board.moves, board.result()
    for twin in (
        board.copy(),
        copy.copy(board),
        copy.deepcopy(board),
        pickle.loads(pickle.dumps(board)),
    ):
        assert (twin.position, twin.moves, twin.result()) == facts
        twin.undo()
        assert (twin.result(), board.position) == (None, facts[0])
    shapes = ElementTree.fromstring(board._repr_svg_())
    assert len(shapes) > board.planes()[..., 0].size


@pytest.mark.parametrize("seed", range(4))
def test_chess_agrees_with_python_chess(seed):
    theirs = chess.Board.from_chess960_pos(200 * seed) if seed else chess.Board()
    board, chance = Board("chess", theirs), random.Random(seed)
    while board.result() is None:
        assert set(board.legal_moves()) == {move.uci() for move in theirs.legal_moves}
        seen, wanted = theirs if theirs.turn else theirs.mirror(), np.zeros((8, 8, 14))
        marks = [(at, p.piece_type - 1 + 6 * (not p.color)) for at, p in seen.piece_map().items()]
        marks += [(at, 12) for at in chess.SquareSet(seen.clean_castling_rights())]
        marks += [(seen.ep_square, 13)] * seen.has_legal_en_passant()
        for square, plane in marks:
            wanted[7 - square // 8, square % 8, plane] = 1
        assert np.array_equal(board.planes()[..., :14], wanted)
        theirs.push(move := chance.choice([*theirs.legal_moves]))
        board.play(move)
    assert board.result() == {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}[theirs.result(claim_draw=True)]


def test_the_documented_layouts():
    board = Board("chess")
    assert [board.move_to_action(move) for move in ("e2e4", "g1f3")] == [52 * 73 + 8, 62 * 73 + 57]
    board.play("e2e4")
    assert board.move_to_action("e7e5") == 52 * 73 + 8
    promotions = Board("chess", "1n2k3/P7/8/8/8/8/8/4K3 w - - 0 1")
    assert promotions.move_to_action("a7b8r") == 8 * 73 + 64 + 2 * 3 + 2
    discs = Board("connect4", moves=["1", "2"])
    assert np.argwhere(discs.planes()[..., :2]).tolist() == [[5, 0, 0], [5, 1, 1]]
    stones = Board("gomoku", moves=["b15"], variant="renju")
    assert stones.planes()[0, 1].tolist() == [0, 1, 0, 1, 0, 1, 0, 1]
    assert stones.move_to_action("a14") == 15


def test_a_result_is_the_first_sides_points():
    assert [Board("connect4", moves=[*moves]).result() for moves in ("1212121", "31212121")] == [
        1,
        0,
    ]
    assert Board("chess", moves=["g1f3", "g8f6", "f3g1", "f6g8"] * 2).result() == 0.5


def test_bad_input_changes_nothing():
    board = Board("connect4", moves=["1"] * 6)
    for call, value in [
        *((board.play, move) for move in ("1", "8", None, "\ud800")),
        *((board.play_action, action) for action in (0, 7, -1, 2**70, "2", 1.0)),
        (board.action_to_move, 0),
        (board.move_to_action, "1"),
        (Board, "go"),
        (lambda variant: Board("gomoku", Board("gomoku"), variant=variant), "9x9"),
        (Engine("chess").set_position, board),
    ]:
        with pytest.raises(InputError):
            call(value)
    assert board.moves == ["1"] * 6


def test_an_engine_takes_a_board_with_its_rules():
    board = Board("gomoku", moves=["a1", "a5", "b1", "b5", "c1", "c5"], variant="5x5,4-in-a-row")
    assert Engine("gomoku").search(Limits(nodes=500), board).move == "d1"


def test_a_board_is_reviewed_and_the_engine_keeps_its_position():
    engine = Engine("connect4")
    engine.play("4")
    position = engine.position
    review = engine.review(Board("connect4", moves=[*"1212171"]), Limits(nodes=2000))
    assert [each.move for each in review.moves] == [*"1212171"]
    assert (review.moves[-1].mate, review.moves[-2].mate, review.moves[-2].better[0]) == (
        1,
        -1,
        "1",
    )
    assert ("RE[B+]" in review.record, engine.position) == (True, position)
    assert engine.review(Board("connect4")).accuracy == (None, None)
