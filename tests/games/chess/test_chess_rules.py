"""The rules, against python-chess and published counts."""

import random

import chess
import pytest

from pyengines import _core

CHESS = _core.games["chess"]


def board_from(fen, chess960=False):
    board, notes = CHESS.parse(fen, "chess960" if chess960 else "")
    assert notes == []
    return board


def expected_result(reference):
    if reference.is_checkmate():
        return -1
    drawn = reference.is_stalemate() or reference.is_insufficient_material()
    return 0 if drawn or reference.is_fifty_moves() or reference.is_repetition(3) else None


def test_moves_fens_and_results_equal_python_chess_over_100_000_positions():
    rng, positions, endings = random.Random(1), 0, set()
    while positions < 100_000:
        chess960 = rng.random() < 0.5
        reference = chess.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chess.Board()
        board = board_from(reference.fen(), chess960)
        while True:
            positions += 1
            legal = list(reference.legal_moves)
            assert sorted(board.legal_moves()) == sorted(move.uci() for move in legal)
            assert board.text() == reference.fen()
            assert board.result() == expected_result(reference)
            if board.result() is not None:
                endings.add(reference.outcome(claim_draw=True).termination)
                break
            rare = [m for m in legal if reference.is_castling(m) or reference.is_en_passant(m)]
            move = rng.choice(rare if rare and rng.random() < 0.5 else legal)
            board.play(move.uci())
            reference.push(move)
    assert len(endings) == 5  # mate, stalemate, material, fifty moves and repetition


@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [
        (chess.STARTING_FEN, 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
    ],
)
def test_well_known_perft_counts(fen, depth, count):
    assert board_from(fen).perft(depth, _core.Flag()) == count


def test_every_count_of_the_full_perft_set(shared_data):
    lines = (shared_data / "chess" / "perft.epd").read_text().splitlines()
    assert lines
    for line in lines:
        fen, *counts, name = line.split(";")
        board = board_from(fen, chess960="frc-" in name)
        for depth, count in map(str.split, counts):
            assert board.perft(int(depth[1:]), _core.Flag()) == int(count), name


def test_a_key_holds_en_passant_only_where_the_capture_is_legal():
    def keys_differ(placement):
        return board_from(f"{placement} b - e3").key() != board_from(f"{placement} b - -").key()

    assert keys_differ("k7/8/8/8/3pP3/8/8/4K3")
    assert not keys_differ("8/8/8/8/k2pP2R/8/8/4K3")
