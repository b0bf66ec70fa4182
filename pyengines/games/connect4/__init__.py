"""Connect4: its levels, and where it differs from the shared defaults."""

from pyengines import _core
from pyengines.games.game import Game, Level

GAME = Game(
    name="connect4",
    levels=(
        Level(1, 2.0),
        Level(1, 1.4),
        Level(1, 1.1),
        Level(2, 1.0),
        Level(3, 0.85),
        Level(5, 0.7),
        Level(12, 0.6),
        Level(64, 0.45),
        Level(1024, 0.3),
    ),
    training_defaults={"hidden": 128, "policy_hidden": 32, "batch_size": 256},
    bench_positions=("", "4453", "17264", "44443525", "3457721"),
    has_stones=True,
    bench_perft_depth=9,
    opponents=("random", "blocker", "threats"),
    opponent_move=_core.connect4.opponent_move,
    search_parameters={
        "correction_rate": 0.038,
        "cpuct": 0.7,
        "cpuct_floor": 0.85,
        "cpuct_growth": 0.18,
        "fpu_reduction": 0.089,
        "head_memory": 0.92,
        "head_rate": 0.03,
        "history_rate": 0.086,
        "last_move_correction": 0.18,
        "late_refuted_discount": 2.3,
        "move_history": 5.7,
        "own_weight": 1.4,
        "policy_temperature": 1.6,
        "refuted_discount": 4.1,
        "reply_history": 7.9,
        "root_temperature": 2.7,
        "structure_correction": 0.29,
        "cpuct_surprise": 2.8,
        "two_move_correction": 0.077,
    },
)
