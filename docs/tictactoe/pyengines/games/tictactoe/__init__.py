"""Tic-tac-toe: its levels, and where it differs from the shared defaults."""

from pyengines.games.game import Game, Level

GAME = Game(
    name="tictactoe",
    levels=[Level(nodes=2**level, temperature=1 / level) for level in range(1, 10)],
    training_defaults={"hidden": 32, "policy_hidden": 32, "random_plies": 2},
    bench_positions=("", "x../.o./..."),
    bench_perft_depth=7,
    has_stones=True,
    option_defaults={"MoveTime": 50},
)
