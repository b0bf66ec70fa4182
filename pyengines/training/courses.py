"""How each game is trained: what has to be known before TensorFlow is imported."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengines._storage import Header, user_path
from pyengines.errors import InputError
from pyengines.games import GAMES, connect4
from pyengines.games.game import Game
from pyengines.nets.model import named_model
from pyengines.nets.net_file import shipped_net
from pyengines.training.alpha4.settings import ALPHA4, Connect4Settings
from pyengines.training.hatetris.settings import PUBLISHED, HatetrisSettings
from pyengines.training.self_play_settings import Settings
from pyengines.training.settings import RunSettings, Values

if TYPE_CHECKING:
    from pyengines.nets.quantise import Weights
    from pyengines.training.recipe import Run, Workshop


class Course(ABC):
    game: str
    settings: type[RunSettings]

    @abstractmethod
    def defaults(self, given: Values) -> Values:
        """Where a new run's differ from those of its class of settings."""

    @abstractmethod
    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        """What a net has cost, the settings that its shape fixes, and its weights."""

    @abstractmethod
    def recipe(self, workshop: Workshop) -> Run[Any]: ...

    def folder(self, out: Path, given: Values) -> Path:
        return out

    def settle(self, settings: Values, given: Values) -> Values:
        """Checks a run's settings against the files that `given` names."""
        return settings

    def shipped(self, given: Values) -> Path | None:
        return shipped_net(self.game)


class SelfPlayCourse(Course):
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
            _widths(header, given, "hidden", "policy_hidden"),
            weights,
        )

    def recipe(self, workshop: Workshop) -> Run[Any]:
        from pyengines.training.self_play_recipe import SelfPlayRecipe

        return SelfPlayRecipe(self._game, self.settings(**workshop.state.settings), workshop)


class Connect4Course(SelfPlayCourse):
    settings = Connect4Settings

    def defaults(self, given: Values) -> Values:
        return {**super().defaults(given), **(ALPHA4 if given.get("recipe") == "alpha4" else {})}

    def settle(self, settings: Values, given: Values) -> Values:
        if given.get("learn_from") and settings["recipe"] == "alpha4":
            raise InputError("the alpha4 recipe cannot learn from a folder")
        return super().settle(settings, given)

    def shipped(self, given: Values) -> Path | None:
        return (
            named_model(self.game, "alpha4")
            if given.get("recipe") == "alpha4"
            else shipped_net(self.game)
        )

    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        if given.get("recipe") != "alpha4":
            return super().read_start(net, given)
        from pyengines.nets import alpha4
        from pyengines.training.run_folder import read_checkpoint

        label = alpha4.read_label(net, self.game)
        if given.get("filters", label["filters"]) != label["filters"]:
            raise InputError(f"filters must be the starting net's, which is {label['filters']}")
        return label["training"], {"filters": label["filters"]}, read_checkpoint(net)

    def recipe(self, workshop: Workshop) -> Run[Any]:
        if workshop.state.settings["recipe"] != "alpha4":
            return super().recipe(workshop)
        from pyengines.training.alpha4.recipe import Alpha4Recipe

        return Alpha4Recipe(workshop)


class HatetrisCourse(Course):
    game = "hatetris"
    settings = HatetrisSettings

    def defaults(self, given: Values) -> Values:
        return PUBLISHED if given.get("recipe") == "published" else {}

    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        from pyengines.nets.well_weights import read_well_weights

        header, weights = read_well_weights(net)
        shape = {name: header[name] for name in ("well_width", "well_height", "rectangles")}
        for name, value in shape.items():
            if given.get(name, value) != value:
                raise InputError(f"{name} must be the starting net's, which is {value}")
        return header.get("training", {}), shape | _widths(header, given, "hidden"), weights

    def recipe(self, workshop: Workshop) -> Run[Any]:
        from pyengines.training.hatetris.backups import BackupRecipe
        from pyengines.training.hatetris.published import PublishedRecipe

        recipes = {"backups": BackupRecipe, "published": PublishedRecipe}
        return recipes[workshop.state.settings["recipe"]](workshop)

    def folder(self, out: Path, given: Values) -> Path:
        return out / HatetrisSettings(aeon=given.get("aeon", "")).aeon

    def settle(self, settings: Values, given: Values) -> Values:
        if not settings.get("replay"):
            return settings
        if settings["recipe"] != "backups":
            raise InputError("only the backups recipe learns from a replay")
        HatetrisSettings(**settings).replayed_wells()
        return {**settings, "replay": str(Path(settings["replay"]).resolve())}


def _widths(header: Header, given: Values, *names: str) -> dict[str, Any]:
    for name in names:
        if given.get(name, header[name]) < header[name]:
            raise InputError(f"{name} cannot be less than the starting net's {header[name]}")
    return {name: given.get(name, header[name]) for name in names}


COURSES: dict[str, Course] = {game.name: SelfPlayCourse(game) for game in GAMES.values()}
COURSES |= {course.game: course for course in (Connect4Course(connect4.GAME), HatetrisCourse())}
