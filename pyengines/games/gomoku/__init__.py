"""Gomoku: its levels, and where it differs from the shared defaults."""

from pyengines import _core
from pyengines.games.game import Game, Level, RulePart

_RULES = ("freestyle", "exact", "standard", "renju", "caro", "exact-caro")

GAME = Game(
    name="gomoku",
    levels=(
        Level(1, 2.0),
        Level(1, 1.3),
        Level(1, 0.9),
        Level(2, 0.6),
        Level(6, 0.5),
        Level(20, 0.4),
        Level(80, 0.35),
        Level(400, 0.3),
        Level(3000, 0.25),
    ),
    training_defaults={
        "hidden": 128,
        "policy_hidden": 64,
        "random_plies": 4,
        "opening_tries": 8,
        "window": 8_000_000,
        "batch_size": 512,
        "gate_playouts": 100,
    },
    bench_positions=("h8i9j7", "c3e4d6f5", "h8h7i7g9j9i9", "m12k11l10j12k13l12", "h2g4i4f3h5"),
    nodes_per_playout=20,
    has_stones=True,
    bench_perft_depth=3,
    rule_parts=(
        RulePart("BoardSize", "size", 15, "Points on a side: 5 to 22, or 3.", "{0}x{0}", 3, 22),
        RulePart(
            "Rule",
            "rule",
            "freestyle",
            "Which lines win, and whether Black has forbidden moves.",
            choices=_RULES,
        ),
        RulePart("RunLength", "run", 5, "The stones in a row that win.", "{}-in-a-row", 3, 6),
    ),
    kind_of=lambda board: _core.gomoku.rules(board).rpartition(",")[2],
    option_defaults={"MoveTime": 250},
    search_parameters={
        "correction_rate": 0.031,
        "cpuct": 0.75,
        "cpuct_floor": 0.79,
        "cpuct_growth": 0.22,
        "fpu_reduction": 0.13,
        "head_memory": 0.57,
        "head_rate": 0.013,
        "history_rate": 0.075,
        "last_move_correction": 0.23,
        "late_refuted_discount": 1.3,
        "move_history": 4.9,
        "own_weight": 1.4,
        "policy_temperature": 1.5,
        "refuted_discount": 4.4,
        "reply_history": 8.1,
        "root_temperature": 1.4,
        "solver_share": 0.1,
        "structure_correction": 0.32,
        "cpuct_surprise": 1.5,
        "two_move_correction": 0.16,
    },
)
