"""Chess and Chess960. Positions are FENs and moves are in UCI notation."""

import sys

from pyengines.errors import InputError
from pyengines.games.game import Game, Level
from pyengines.records.board import Setup


def _read_board(board: object) -> Setup | None:
    # Whoever holds a board has imported python-chess; nobody else should wait for it.
    chess = sys.modules.get("chess")
    if chess is None or not isinstance(board, chess.Board):
        return None
    if board.uci_variant != "chess":
        raise InputError(f"the variant {board.uci_variant!r} is not supported")
    moves = [move.uci() for move in board.move_stack]
    return Setup(board.root().fen(), moves, "chess960" if board.chess960 else "")


GAME = Game(
    name="chess",
    levels=(
        Level(1, 0.5, 900),
        Level(1, 0.38, 1120),
        Level(3, 0.33, 1350),
        Level(7, 0.3, 1530),
        Level(20, 0.3, 1760),
        Level(64, 0.27, 1880),
        Level(256, 0.25, 1970),
        Level(1400, 0.22, 2110),
        Level(8000, 0.2, 2240),
    ),
    other_ratings=(Level(1, 0.68, 600), Level(14_000, 0, 2241), Level(400_000, 0, 2850)),
    training_defaults={
        "hidden": 128,
        "max_positions": 3_000_000,
        "ending_share": 0.1,
        "odds_share": 0.05,
        "noisy_plies": 8,
        "late_noise": 0.05,
        "batch_size": 2048,
        "learning_rate": 0.004,
        "weight_decay": 2.5,
        "factorise": True,
        "result_weight": 0.02,
        "outlook_weight": 0.6,
        "gate_playouts": 100,
    },
    bench_positions=(
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
        "r2qkb1r/1p1n1ppp/p2pbn2/4p3/4P1P1/1NN1BP2/PPP4P/R2QKB1R b KQkq - 0 10",
        "r1bqr1k1/pp1nbppp/2p2n2/3p2B1/3P4/2NBP3/PPQ1NPPP/R4RK1 b - - 7 10",
        "2r2rk1/1b2qppp/p3pn2/1p6/3P4/1B3N2/PP2QPPP/2RR2K1 w - - 0 19",
        "3r2k1/p4pp1/1p2b2p/4P3/2p2P2/2N3P1/PP4KP/4R3 w - - 0 28",
        "8/5pk1/6p1/R6p/P4P1P/r5P1/6K1/8 b - - 0 41",
        "8/3k1p2/2p1p1p1/1pP1P1P1/1P1K1P2/3B2n1/8/8 w - - 0 50",
    ),
    bench_perft_depth=5,
    read_board=_read_board,
)
