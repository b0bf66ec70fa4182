"""The settings of the shared recipe."""

from dataclasses import dataclass

from pyengines.games.game import Game
from pyengines.training.settings import RunSettings, setting


@dataclass(frozen=True)
class Settings(RunSettings):
    architecture: str = setting(
        "nnue", "the kind of net", choices=("nnue", "resnet", "keras"), fixed=True
    )
    hidden: int = setting(256, "nnue: accumulator width", 32, 2048, multiple_of=32, fixed=True)
    policy_hidden: int = setting(64, "nnue: policy width", 32, 2048, multiple_of=32, fixed=True)
    value_hidden: int = setting(
        0,
        "nnue, not Gomoku: a hidden layer's width in the value head; 0 for none",
        0,
        2048,
        multiple_of=32,
        fixed=True,
    )
    mixing: bool = setting(
        False, "Gomoku: whether the net mixes neighbouring points and pools by region", fixed=True
    )
    blocks: int = setting(5, "resnet: residual blocks", 1, 64, fixed=True)
    filters: int = setting(64, "resnet: filters", 4, 1024, fixed=True)
    keras_model: str = setting(
        "", "your own net, as a .keras file; it implies that architecture", fixed=True
    )
    parallel_games: int = setting(
        64, "games at once for a SavedModel, in each worker", 1, 1024, local=True
    )
    inference: str = setting(
        "auto",
        "cluster: who runs the net; auto is the workers for nnue, the server for the others",
        choices=("auto", "workers", "server"),
        local=True,
    )
    server_batch: int = setting(
        256, "cluster: the most positions in a server's batch", 1, 65_536, local=True
    )

    playouts: int = setting(64, "playouts for each self-play move", 2, 100_000)
    alphabeta_share: float = setting(
        0.0, "chess, Gomoku: the share of games that alpha-beta plays instead", 0, 1
    )
    nodes: int = setting(200, "in those, no iteration starts after so many nodes", 1, 1e7)
    ending_share: float = setting(0.0, "chess: the share of games from generated endings", 0, 0.5)
    odds_share: float = setting(
        0.0, "chess: the share of games from starts at material odds", 0, 0.5
    )
    random_plies: int = setting(8, "the most random moves that open a game", 0, 20)
    opening_tries: int = setting(1, "such openings, of which the most even is played", 1, 1000)
    noisy_plies: int = setting(
        16, "the first plies that are searched, played at temperature 1", 0, 500
    )
    late_noise: float = setting(0.3, "the temperature of later moves; 0 plays the best", 0, 1)
    variant: str = setting("", "rules to keep to, such as renju,15x15; the rest vary", fixed=True)
    learn_from: str = setting(
        "", "a folder of self-play games to learn from too, each once", local=True
    )
    min_positions: int = setting(
        50_000, "new positions in the smallest generation", 100, local=True
    )
    max_positions: int = setting(1_500_000, "new positions in the largest generation", 100)
    window: int = setting(40_000_000, "the most recent positions to train on", 100, 2e9)

    reuse: float = setting(
        3.0,
        "training samples for each new position; up to twice that in small generations",
        0.01,
        1000,
    )
    final_passes: float = setting(1.0, "further passes over the window as a run ends", 0, 100)
    batch_size: int = setting(1024, "samples in a training step", 1, 65_536)
    learning_rate: float = setting(0.003, "peak rate; it falls as the run's data grows", 0, 1)
    weight_decay: float = setting(
        1.5, "decay for each pass over the window; it falls as the data grows", 0, 100
    )
    factorise: bool = setting(
        False, "nnue, on a CPU: whether a plane's ranks and files also learn as wholes"
    )
    result_weight: float = setting(0.05, "the game's result's share of the value target", 0, 1)
    outlook_weight: float = setting(0.3, "later searches' share of the rest of it", 0, 1)
    policy_weight: float = setting(0.25, "weight of the policy loss; the value's is 1", 0, 100)

    gate_pairs: int = setting(300, "the most game pairs in a promotion match", 1, 1e6)
    gate_playouts: int = setting(
        200, "playouts a move in gates; alpha-beta gets 5 nodes for each, or 20 in Gomoku", 1, 1e6
    )

    @property
    def uses_server(self) -> bool:
        if self.inference == "auto":
            return self.architecture != "nnue"
        return self.inference == "server"

    def takes_planes(self, game: Game) -> bool:
        """In place of the engine's features. Those of cells do not lie on a grid to convolve."""
        return self.architecture == "keras" or (
            self.architecture == "resnet" and game.core.shape.has_cells
        )
