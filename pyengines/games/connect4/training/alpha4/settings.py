"""Connect4's settings: those of the shared recipe, and alpha4's."""

from dataclasses import dataclass

from pyengines.errors import InputError
from pyengines.training.self_play_settings import Settings
from pyengines.training.settings import setting

#: Each stage's share of the run's time, in the order in which they run.
STAGES = {"policy": 0.45, "positions": 0.25, "value": 0.3}

#: Where alpha4 differs in the settings that it shares.
ALPHA4 = {"filters": 32, "parallel_games": 128, "random_plies": 4, "learning_rate": 0.0003}


@dataclass(frozen=True)
class Connect4Settings(Settings):
    recipe: str = setting("selfplay", "how to learn", choices=("selfplay", "alpha4"), fixed=True)
    stage: str = setting(
        "all",
        "alpha4: run one stage, until it alone has had --minutes",
        choices=("all", *STAGES),
        once=True,
    )
    entropy_weight: float = setting(0.03, "alpha4: the reward for an undecided policy", 0, 10)
    clone_score: float = setting(0.7, "alpha4: the score against all that earns a clone", 0, 1)
    round_games: int = setting(20_000, "alpha4: games between checkpoints", 100, 1e7)

    def __post_init__(self) -> None:
        if self.recipe != "alpha4" and self.stage != "all":
            raise InputError("only --recipe alpha4 has stages that run singly")
        if self.recipe == "alpha4" and self.cluster:
            raise InputError("alpha4 learns after every few games, so it cannot use a cluster")
