"""The chess net's threat inputs, against python-chess and the board's symmetries."""

import random

import chess
import numpy as np
import pytest

from pyengines.games import GAMES

GAME = GAMES["chess"]
#: From cpp/games/chess/nnue/threat_inputs.cpp. Stored nets depend on these.
PER_SIDE, THREATS, SHIELDS, PASSERS = 1439, range(720), range(891, 939), range(1175, 1223)


@pytest.fixture(scope="module")
def boards():
    rng, found = random.Random(0), []
    for _ in range(12):
        board = chess.Board()
        board.castling_rights = 0
        while not board.is_game_over() and board.ply() < 200:
            board.push(rng.choice(list(board.legal_moves)))
            found.append(chess.Board(board.fen(en_passant="legal")))
    return found


def threat_inputs(board):
    batch = GAME.core.parse(board.fen(), "")[0].model_inputs()
    first = GAME.core.shape.inputs - GAME.core.shape.threat_inputs
    is_threat_input = batch["inputs"] >= first
    assert not batch["input_owners"][is_threat_input].any()
    return np.sort(batch["inputs"][is_threat_input] - first).tolist()


def table(board, colour, numbers):
    start = PER_SIDE * (colour != board.turn)
    return [
        threat_input - start - numbers.start
        for threat_input in threat_inputs(board)
        if threat_input - start in numbers
    ]


def least_attacker(board, colour, square):
    return min(map(board.piece_type_at, board.attackers(colour, square)), default=7) - 1


def test_threat_inputs_are_the_same_for_the_other_colour_and_the_other_wing(boards):
    for board in boards:
        assert threat_inputs(board) == threat_inputs(board.mirror())
        assert threat_inputs(board) == threat_inputs(board.transform(chess.flip_horizontal))


@pytest.mark.parametrize("colour", chess.COLORS)
def test_each_attacked_piece_is_told_with_its_least_attacker_and_defender(boards, colour):
    for board in boards:
        expected = [
            (
                piece.piece_type - 1,
                least_attacker(board, not colour, square),
                (0, 1, 1, 2, 3, 4, 5)[least_attacker(board, colour, square)],
            )
            for square, piece in board.piece_map(
                mask=board.occupied_co[colour] & ~board.kings
            ).items()
            if board.is_attacked_by(not colour, square)
        ]
        told = [
            np.unravel_index(threat_input // 4, (5, 6, 6))
            for threat_input in table(board, colour, THREATS)
        ]
        assert told == sorted(expected)


@pytest.mark.parametrize("colour", chess.COLORS)
def test_each_pinned_piece_is_told(boards, colour):
    pins = 0
    for board in boards:
        own = board.piece_map(mask=board.occupied_co[colour] & ~board.kings)
        expected = [own[square].piece_type - 1 for square in own if board.is_pinned(colour, square)]
        told = [
            threat_input // 4 for threat_input in table(board, colour, SHIELDS) if threat_input < 24
        ]
        assert told == sorted(expected)
        pins += len(told)
    assert pins > 20


def test_passers_are_told_by_rank_path_and_defence():
    board = chess.Board("7k/1n6/1P4p1/5P2/3P4/3P4/P7/K7 w - - 0 1")
    told = [
        np.unravel_index(threat_input, (6, 4, 2))
        for threat_input in table(board, chess.WHITE, PASSERS)
    ]
    # a2 is defended, and a5 is covered; so is d6, ahead of d4; b6 is blocked.
    assert told == [(0, 2, 1), (2, 2, 0), (4, 0, 0)]
    assert table(board, chess.BLACK, PASSERS) == []
