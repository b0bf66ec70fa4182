"""The options, declared once for every protocol, `--set` and the reference page."""

from __future__ import annotations

import dataclasses
import os
import re
from dataclasses import dataclass

from pyengines import _core
from pyengines.engine.extension import extension_of
from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.values import read_named, reader_like

OptionValue = bool | int | str


@dataclass(frozen=True)
class Option:
    """The default's type is the option's type."""

    name: str
    default: OptionValue
    help: str
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()

    def parse(self, value: object) -> OptionValue:
        """Accepts the value itself, or its text."""
        reader = reader_like(self.default, self.low, self.high, self.choices)
        parsed: OptionValue = read_named(self.name, reader, value)
        return parsed


OPTIONS = (
    Option("Threads", 1, "Search threads.", 1, 128),
    Option("Hash", 128, "MiB for the search, and at least 1 for each thread.", 1, 65_536),
    Option(
        "Model",
        "",
        "A `.nnue` file, a SavedModel's folder, or `builtin`. Empty is the shipped net.",
    ),
    Option("MoveTime", 1000, "Milliseconds for a search that is given no limit.", 1, 3_600_000),
    Option(
        "Nodes",
        0,
        "The most playouts or nodes in any search that ends by itself; 0 for no limit.",
        0,
        2**31 - 1,
    ),
    Option(
        "Move Overhead", 20, "Milliseconds that each move loses on its way to the clock.", 0, 10_000
    ),
    Option("MultiPV", 1, "How many of the best moves to search and report.", 1, 256),
    Option("Level", 10, "From 1, a beginner, to 10, full strength.", 1, 10),
    Option("Tactics", True, "Use the game's solver, and its quiescence or threat search in MCTS."),
    Option(
        "Temperature",
        0,
        "In hundredths. 0 plays the best move; 100 samples moves in proportion to visits.",
        0,
        1000,
    ),
    Option("Seed", 0, "Seed for sampled moves; 0 takes a new one for each game.", 0, 2**31 - 1),
    Option(
        "BatchSize",
        32,
        "Positions that each thread sends to a SavedModel or a function at once.",
        1,
        1024,
    ),
    Option(
        "Kernel",
        "auto",
        "The NNUE's instruction set. All give the same results.",
        choices=("auto", *_core.kernels()),
    ),
)


_RATING_OPTIONS = (
    Option("UCI_LimitStrength", False, "Play at `UCI_Elo`, whatever `Level` is."),
    Option(
        "UCI_Elo", 1500, "The rating to play at, on the scale of Stockfish's option.", 600, 2850
    ),
)

_SEARCH_OPTION = Option(
    "Search",
    "auto",
    "`auto` is alpha-beta, unless `Tactics` is off.",
    choices=("auto", "alphabeta", "mcts"),
)


def usable_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    return usable or os.cpu_count() or 1


def options_of(game: Game) -> tuple[Option, ...]:
    opponent = Option(
        "Opponent",
        "none",
        "A simple player moves, without a search.",
        choices=("none", *game.opponents),
    )
    declared = (
        *OPTIONS,
        *(Option(p.option, p.default, p.help, p.low, p.high, p.choices) for p in game.rule_parts),
        *([_SEARCH_OPTION] if game.core.has_alpha_beta else []),
        *(_RATING_OPTIONS if game.levels[-1].elo else ()),
        *([opponent] if game.opponents else []),
        *extension_of(game.name).options,
    )
    own = game.option_defaults
    return tuple(dataclasses.replace(o, default=own.get(o.name, o.default)) for o in declared)


def find_option(name: str, options: tuple[Option, ...]) -> Option:
    """Case, spaces and underscores do not matter."""
    for option in options:
        if _plain(option.name) == _plain(name):
            return option
    raise InputError(f"there is no option {name[:100]!r}")


def read_assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set needs Name=value, not {text!r}")
    return name, value


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", name).lower()
