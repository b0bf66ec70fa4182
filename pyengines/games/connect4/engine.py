"""What Connect4 adds to `Engine`: the solver's opening book, and alpha4's rollouts."""

from collections.abc import Mapping

from pyengines import _core
from pyengines.engine.extension import Extension
from pyengines.engine.options import Option, OptionValue
from pyengines.games.connect4.nets.book_file import shipped_entries


class Connect4Extension(Extension):
    options = (
        Option("PriorTemperature", 1500, "In hundredths: softens the priors.", 1, 100_000),
        Option(
            "RolloutTemperature",
            500,
            "In hundredths: softens the choice of a rollout's moves.",
            1,
            100_000,
        ),
        Option("RolloutMix", 50, "The rollout's percentage of a leaf's value.", 0, 100),
    )

    def configure(self, player: _core.Player, options: Mapping[str, OptionValue]) -> None:
        settings = _core.connect4.settings(player)
        if player.tactics:
            settings.set_book(shipped_entries())
        if settings.rollout_queue:
            prior, settings.rollout_temperature, settings.rollout_mix = (
                int(options[option.name]) / 100 for option in self.options
            )
            player.parameters.policy_temperature = player.parameters.root_temperature = prior


EXTENSION = Connect4Extension()
