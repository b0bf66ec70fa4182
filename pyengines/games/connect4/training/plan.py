"""Connect4 trains by the shared self-play recipe, or by alpha4's."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengines.errors import InputError
from pyengines.games.connect4 import GAME
from pyengines.games.connect4.training.alpha4.settings import ALPHA4, Connect4Settings
from pyengines.nets.model import named_model
from pyengines.nets.net_file import shipped_net
from pyengines.storage.envelope import Header
from pyengines.training.plan import SelfPlayPlan
from pyengines.training.settings import Values

if TYPE_CHECKING:
    from pyengines.nets.quantise import Weights
    from pyengines.training.recipe import Run, RunContext


class Connect4Plan(SelfPlayPlan):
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
        from pyengines.games.connect4.nets import split_model
        from pyengines.training.run_folder import read_checkpoint

        label = split_model.read_label(net, self.game)
        if given.get("filters", label["filters"]) != label["filters"]:
            raise InputError(f"filters must be the starting net's, which is {label['filters']}")
        return label["training"], {"filters": label["filters"]}, read_checkpoint(net)

    def recipe(self, context: RunContext) -> Run[Any]:
        if context.state.settings["recipe"] != "alpha4":
            return super().recipe(context)
        from pyengines.games.connect4.training.alpha4.recipe import Alpha4Recipe

        return Alpha4Recipe(context)


PLAN = Connect4Plan(GAME)
