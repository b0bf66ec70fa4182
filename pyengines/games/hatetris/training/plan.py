"""HATETRIS trains by backups through beams, or by the published recipe."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengines.errors import InputError
from pyengines.games.hatetris.training.settings import PUBLISHED, HatetrisSettings
from pyengines.storage.envelope import Header
from pyengines.storage.files import user_path
from pyengines.training.plan import TrainingPlan, checked_widths
from pyengines.training.settings import Values

if TYPE_CHECKING:
    from pyengines.nets.quantise import Weights
    from pyengines.training.recipe import Run, RunContext


class HatetrisPlan(TrainingPlan):
    game = "hatetris"
    settings = HatetrisSettings

    def defaults(self, given: Values) -> Values:
        return PUBLISHED if given.get("recipe") == "published" else {}

    def settle(self, settings: Values, given: Values) -> Values:
        from pyengines.games.hatetris.training.rehearsal import read_games

        if settings["recipe"] == "published":
            if given.get("replay") or given.get("scout_share"):
                raise InputError("the published recipe takes neither replay nor scout_share")
            return settings
        if not settings.get("replay"):
            return settings
        path = user_path(settings["replay"]).absolute()
        if "replay" not in given and not path.exists():
            raise InputError(
                f"this run rehearses {path}, which is gone; "
                "give --replay with its new place, or --replay '' to go on without it"
            )
        read_games(path, HatetrisSettings(**settings).shape.geometry)
        return {**settings, "replay": str(path)}

    def read_start(self, net: Path, given: Values) -> tuple[Header, Values, Weights]:
        from pyengines.games.hatetris.nets.well_net import WellShape
        from pyengines.games.hatetris.nets.well_weights import read_well_weights

        header, weights = read_well_weights(net)
        shape = WellShape.of(header, net)._asdict()
        widths = checked_widths({"hidden": shape.pop("hidden")}, given)
        for name, value in shape.items():
            if given.get(name, value) != value:
                raise InputError(f"{name} must be the starting net's, which is {value or 'empty'}")
        return header.get("training", {}), shape | widths, weights

    def recipe(self, context: RunContext) -> Run[Any]:
        from pyengines.games.hatetris.training.backups import BackupRecipe
        from pyengines.games.hatetris.training.published import PublishedRecipe

        recipes = {"backups": BackupRecipe, "published": PublishedRecipe}
        return recipes[context.state.settings["recipe"]](context)

    def folder(self, out: Path, given: Values) -> Path:
        return out / HatetrisSettings(aeon=given.get("aeon", "")).aeon


PLAN = HatetrisPlan()
