"""How a game is trained: what has to be known before TensorFlow is imported."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengines.errors import InputError
from pyengines.games import GAMES, has_part, load_part
from pyengines.games.game import Game
from pyengines.nets.net_file import read_net, shipped_net
from pyengines.storage.envelope import Header
from pyengines.storage.files import user_path
from pyengines.training.self_play_settings import Settings
from pyengines.training.settings import RunSettings, Values

if TYPE_CHECKING:
    from pyengines.nets.quantise import Weights
    from pyengines.training.recipe import Run, RunContext


class TrainingPlan(ABC):
    game: str
    settings: type[RunSettings]

    @abstractmethod
    def defaults(self, given: Values) -> Values:
        """Where a new run's differ from those of its class of settings."""

    @abstractmethod
    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        """What a net has cost, the settings that its shape fixes, and its weights."""

    @abstractmethod
    def recipe(self, context: RunContext) -> Run[Any]: ...

    def folder(self, out: Path, given: Values) -> Path:
        return out

    def settle(self, settings: Values, given: Values) -> Values:
        """Checks a run's settings against the files that `given` names."""
        return settings

    def shipped(self, given: Values) -> Path | None:
        return shipped_net(self.game)


class SelfPlayPlan(TrainingPlan):
    settings: type[Settings] = Settings

    def __init__(self, game: Game) -> None:
        self.game = game.name
        self._game = game

    def defaults(self, given: Values) -> Values:
        self._game.board_class().read_variant(given.get("variant", ""))
        if not (model := given.get("keras_model")):
            return self._game.training_defaults
        if not (user_path(model).suffix == ".keras" and user_path(model).is_file()):
            raise InputError(f"keras_model must be a .keras file that exists, unlike {model}")
        return {**self._game.training_defaults, "architecture": "keras"}

    def settle(self, settings: Values, given: Values) -> Values:
        from pyengines.training.dense_batches import batches
        from pyengines.training.shards import ShardStore

        self._check_abilities(self.settings(**settings))
        if not given.get("learn_from"):
            return settings
        folder = user_path(given["learn_from"]).absolute()
        games = ShardStore(folder, self._game, lambda _: None, settings["variant"])
        games.check_all_fit()
        if not games.shards:
            raise InputError(f"there are no self-play games in {folder}")
        if self.settings(**settings).takes_planes(self._game):
            next(batches(folder, 1, variant=settings["variant"]))  # raises if no board fits its net
        return {**settings, "learn_from": str(folder)}

    def _check_abilities(self, settings: Settings) -> None:
        core, is_native = self._game.core, settings.architecture == "nnue"
        if (settings.architecture == "keras") != bool(settings.keras_model):
            raise InputError("the architecture keras and a keras_model go together")
        if settings.alphabeta_share and not core.has_alpha_beta:
            raise InputError(f"alphabeta_share must be 0: {self.game} has no alpha-beta search")
        if settings.alphabeta_share and (settings.uses_server or not is_native):
            raise InputError("alphabeta_share must be 0 unless the workers run an nnue themselves")
        if (settings.ending_share or settings.odds_share) and not core.has_rare_starts:
            raise InputError(
                f"ending_share and odds_share must be 0: {self.game} has no such starts"
            )
        if settings.value_hidden and core.shape.has_cells:
            raise InputError(f"value_hidden must be 0: policy_hidden sets all {self.game}'s layers")
        if settings.mixing and not core.shape.has_cells:
            raise InputError(f"mixing must be false: {self.game}'s net has no cells to mix")

    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        from pyengines.nets.quantise import float_weights

        if given.get("architecture", "nnue") != "nnue" or given.get("keras_model"):
            raise InputError("only the nnue architecture can start from a .nnue file")
        start = read_net(net, self._game)
        widths = checked_widths(start.architecture.settings(), given)
        return start.header.get("training", {}), widths, float_weights(start, self._game)

    def recipe(self, context: RunContext) -> Run[Any]:
        from pyengines.training.self_play_recipe import SelfPlayRecipe

        return SelfPlayRecipe(self._game, self.settings(**context.state.settings), context)


def checked_widths(starting_nets: Values, given: Values) -> dict[str, Any]:
    for name, least in starting_nets.items():
        if least is True and not given.get(name, least):
            raise InputError(f"{name} must be true, as in the starting net")
        if given.get(name, least) < least:
            raise InputError(f"{name} cannot be less than the starting net's {least}")
    return {name: given.get(name, least) for name, least in starting_nets.items()}


def plan_of(game_name: str) -> TrainingPlan:
    """A game with recipes of its own has a `PLAN` in its folder's `training/plan.py`."""
    if not has_part(game_name, "training.plan"):
        return SelfPlayPlan(GAMES[game_name])
    plan: TrainingPlan = load_part(game_name, "training.plan").PLAN
    return plan
