"""The options, declared once for every protocol, `--set` and the reference page."""

from __future__ import annotations

import dataclasses
import os
import re
from dataclasses import dataclass

from pyengines import _core
from pyengines.errors import InputError
from pyengines.games.game import Game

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
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        text = str(value).strip()
        if isinstance(self.default, bool):
            if text.lower() in ("true", "false", "1", "0"):
                return text.lower() in ("true", "1")
            wanted = "true or false"
        elif isinstance(self.default, int):
            if re.fullmatch(r"[+-]?[0-9]{1,20}", text) and self.low <= int(text) <= self.high:
                return int(text)
            wanted = f"a whole number from {self.low} to {self.high}"
        elif self.choices:
            if text.lower() in self.choices:
                return text.lower()
            wanted = "one of " + ", ".join(self.choices)
        elif isinstance(value, str):
            return value
        else:
            wanted = "text"
        raise InputError(f"{self.name} must be {wanted}, not {text[:100]!r}")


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
    Option("Tactics", True, "Use the game's look-ahead at the leaves and its solver at the root."),
    Option(
        "Temperature",
        0,
        "In hundredths. 0 plays the best move; 100 samples moves in proportion to visits.",
        0,
        1000,
    ),
    Option("Seed", 0, "Seed for sampled moves; 0 takes a new one for each game.", 0, 2**31 - 1),
    Option("BatchSize", 32, "Positions that each thread sends to a SavedModel at once.", 1, 1024),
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
        "UCI_Elo", 1500, "The rating to play at, on the scale of Stockfish's option.", 900, 2100
    ),
)

_SEARCH_OPTION = Option(
    "Search",
    "auto",
    "`auto` is alpha-beta, unless the limit is a number of playouts.",
    choices=("auto", "alphabeta", "mcts"),
)

SPLIT_MODEL_OPTIONS = (
    Option("PriorTemperature", 1500, "With alpha4's nets: in hundredths, for priors.", 1, 100_000),
    Option("RolloutTemperature", 500, "The same for the moves of a rollout.", 1, 100_000),
    Option("RolloutMix", 50, "The rollout's percentage of a leaf's value.", 0, 100),
)


SHARE_OPTIONS = (
    Option("OwnShare", 100, "The percentage of our candidate moves that is searched.", 1, 100),
    Option("OpponentShare", 100, "The same for the opponent's.", 1, 100),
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
        *(SHARE_OPTIONS if game.core.has_candidates else ()),
        *(_RATING_OPTIONS if game.levels[-1].elo else ()),
        *([opponent] if game.opponents else []),
        *(SPLIT_MODEL_OPTIONS if game.has_split_models else ()),
    )
    own = game.option_defaults
    return tuple(dataclasses.replace(o, default=own.get(o.name, o.default)) for o in declared)


def find_option(name: str, options: tuple[Option, ...]) -> Option:
    """Case, spaces and underscores do not matter."""
    for option in options:
        if _plain(option.name) == _plain(name):
            return option
    raise InputError(f"there is no option {name[:100]!r}")


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", name).lower()
