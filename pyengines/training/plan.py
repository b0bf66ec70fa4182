"""How a game is trained: what has to be known before TensorFlow is imported."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengines.errors import InputError
from pyengines.games import GAMES, has_part, load_part
from pyengines.games.game import Game
from pyengines.nets.net_file import shipped_net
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
        if self._game.core.shape.has_cells and given.get("architecture", "nnue") != "nnue":
            raise InputError(f"{self.game} has only the nnue architecture, which fits any board")
        return self._game.training_defaults

    def settle(self, settings: Values, given: Values) -> Values:
        from pyengines.training.shards import ShardStore

        if not given.get("learn_from"):
            return settings
        folder = user_path(given["learn_from"]).absolute()
        games = ShardStore(folder, self._game, lambda _: None, settings["variant"])
        games.check_all_fit()
        if not games.shards:
            raise InputError(f"there are no self-play games in {folder}")
        return {**settings, "learn_from": str(folder)}

    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        from pyengines.nets.quantise import read_nnue

        if given.get("architecture", "nnue") != "nnue":
            raise InputError("only the nnue architecture can start from a .nnue file")
        header, weights = read_nnue(net, self._game)
        return (
            header.get("training", {}),
            checked_widths(header, given, "hidden", "policy_hidden"),
            weights,
        )

    def recipe(self, context: RunContext) -> Run[Any]:
        from pyengines.training.self_play_recipe import SelfPlayRecipe

        return SelfPlayRecipe(self._game, self.settings(**context.state.settings), context)


def checked_widths(header: Header, given: Values, *names: str) -> dict[str, Any]:
    for name in names:
        if given.get(name, header[name]) < header[name]:
            raise InputError(f"{name} cannot be less than the starting net's {header[name]}")
    return {name: given.get(name, header[name]) for name in names}


def plan_of(game_name: str) -> TrainingPlan:
    """A game with recipes of its own has a `PLAN` in its folder's `training/plan.py`."""
    if not has_part(game_name, "training.plan"):
        return SelfPlayPlan(GAMES[game_name])
    plan: TrainingPlan = load_part(game_name, "training.plan").PLAN
    return plan
