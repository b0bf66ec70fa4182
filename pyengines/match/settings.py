"""What a match is asked to play. Names are those of cutechess-cli and fastchess."""

from __future__ import annotations

import dataclasses
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from pyengines.errors import InputError
from pyengines.match.engine_settings import EngineSettings
from pyengines.match.results.statistics import Sprt
from pyengines.match.words import path_text, setting
from pyengines.records.game_file import BINARY_FORMATS, FORMATS
from pyengines.values import number, one_of, switch

#: The most for each pairing, and so what an SPRT plays without a limit.
MOST_GAMES = 10**7


@dataclass(frozen=True)
class OpeningSettings:
    file: str = setting(path_text, "")
    format: str = setting(one_of(*(name for name in FORMATS if name not in BINARY_FORMATS)), "")
    order: str = setting(one_of("sequential", "random"), "sequential")
    plies: int | None = setting(number(0, 10**6, int), None)
    start: int = setting(number(1, 10**9, int), 1)
    #: With `round`, all pairings of a round have the same opening. Otherwise each has its own.
    policy: str = setting(one_of("round", "encounter", "default"), "round")
    #: In place of a file: this many random plies.
    random: int = setting(number(1, 20, int), 0)
    #: The same, but only openings in which neither side stands better.
    balanced: int = setting(number(1, 20, int), 0)


@dataclass(frozen=True)
class DrawRule:
    movenumber: int = setting(number(0, 10**6, int))
    movecount: int = setting(number(1, 10**6, int))
    score: int = setting(number(0, 10**6, int))


@dataclass(frozen=True)
class ResignRule:
    movecount: int = setting(number(1, 10**6, int))
    score: int = setting(number(1, 10**6, int))
    twosided: bool = setting(switch, False)


@dataclass(frozen=True)
class TablebaseRule:
    paths: str
    pieces: int = 7
    ignore50: bool = False
    #: `both`, `win_loss` or `draw`.
    adjudicate: str = "both"


@dataclass(frozen=True)
class SprtWords:
    elo0: float = setting(number(-1000, 1000))
    elo1: float = setting(number(-1000, 1000))
    alpha: float = setting(number(0, 1), Sprt.alpha)
    beta: float = setting(number(0, 1), Sprt.beta)
    model: str = setting(one_of("logistic", "normalized"), Sprt.model)


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ValueError(f"must be a regular expression: {error}") from None


@dataclass(frozen=True)
class EpdOut:
    file: str = setting(path_text, "")
    append: bool = setting(switch, True)


@dataclass(frozen=True)
class PgnOut(EpdOut):
    notation: str = setting(one_of("san", "lan", "uci"), "san")
    min: bool = setting(switch, False)
    # Each of these adds to the moves' comments.
    nodes: bool = setting(switch, False)
    seldepth: bool = setting(switch, False)
    nps: bool = setting(switch, False)
    hashfull: bool = setting(switch, False)
    tbhits: bool = setting(switch, False)
    pv: bool = setting(switch, False)
    timeleft: bool = setting(switch, False)
    latency: bool = setting(switch, False)
    match_line: str = setting(_pattern, "")

    def __post_init__(self) -> None:
        details = [
            name for name, _ in _changed(self) if name not in ("file", "append", "notation", "min")
        ]
        if self.min and details:
            raise InputError(
                f"--pgnout min leaves out the comments, and so it cannot take {details[0]}"
            )


@dataclass(frozen=True)
class MatchSettings:
    """Everything that decides what the games mean and where they go. A resumed match must have
    the same, though it may have more games."""

    game: str
    engines: Sequence[EngineSettings]
    #: For each pairing.
    games: int
    tournament: str = "round-robin"
    #: In a gauntlet, how many of the first engines play everyone.
    seeds: int = 1
    #: Whether the later engine of a pairing has the first side first.
    reverse: bool = False
    variant: str = ""
    openings: OpeningSettings = OpeningSettings()
    srand: int = 0
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    tb: TablebaseRule | None = None
    maxmoves: int = 0
    sprt: Sprt | None = None
    event: str = ""
    site: str = ""
    pgnout: PgnOut | None = None
    epdout: EpdOut | None = None

    def __post_init__(self) -> None:
        if len(self.engines) < 2:
            raise InputError("a match needs at least two of --engine cmd=COMMAND")
        if self.sprt and len(self.engines) > 2:
            raise InputError("--sprt needs exactly two engines")
        if self.seeds >= len(self.engines):
            raise InputError("--seeds must be fewer than the engines")
        names = [engine.name for engine in self.engines if engine.name]
        if len(set(names)) < len(names):
            raise InputError(f"two engines have the name {max(names, key=names.count)!r}")

    @property
    def pairings(self) -> list[tuple[int, int]]:
        everyone = combinations(range(len(self.engines)), 2)
        return [pair for pair in everyone if self.tournament != "gauntlet" or pair[0] < self.seeds]

    def by_name(self) -> dict[str, str]:
        """Each setting that is not at its default, as it is written on the command line. So a
        setting that a later version adds leaves earlier matches resumable."""
        named = {"the game": self.game}
        for name, value in _changed(self):
            if name == "engines":
                named["the number of engines"] = str(len(value))
                for index, engine in enumerate(value, 1):
                    named |= _engine_by_name(f"engine {index}'s", engine)
            elif dataclasses.is_dataclass(value):
                named |= {f"--{name} {key}": str(inner) for key, inner in _changed(value)}
                named |= {f"--{name}": "given"} if isinstance(value, EpdOut) else {}
            elif name != "game":
                named[f"--{name}"] = str(value)
        # The openings themselves are compared, so their file may move.
        return {name: text for name, text in named.items() if name != "--openings file"}


def _engine_by_name(whose: str, engine: EngineSettings) -> dict[str, str]:
    named = {f"{whose} option.{name}": text for name, text in engine.option.items()}
    for name, value in _changed(engine):
        if name not in ("option", "optional", "stderr", "timeout", "writes"):
            named[f"{whose} {name}"] = shlex.join(value) if name == "arg" else str(value)
    return named


def _changed(settings: Any) -> list[tuple[str, Any]]:
    values = [(f, getattr(settings, f.name)) for f in dataclasses.fields(settings)]
    return [(f.name, value) for f, value in values if value != f.default]
