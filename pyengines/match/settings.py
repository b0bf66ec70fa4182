"""What a match is asked to play. Names are cutechess-cli's wherever it has one."""

from __future__ import annotations

import dataclasses
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

from pyengines.errors import InputError
from pyengines.games.game_file import FORMATS
from pyengines.match.clock import TimeControl
from pyengines.match.statistics import Sprt
from pyengines.match.words import number, one_of, path_text, read_words, setting, switch

#: Seconds of margin for a fixed time per move, which engines aim to use in full.
_MOVE_TIME_MARGIN = 0.1
#: Piskvork requires this prefix of every engine.
_GOMOCUP_NAME = re.compile(r"""(?:^|[/\\'"])pbrain-[^/\\\s]*(?:\s|$)""")


def _time_control(text: str) -> TimeControl | None:
    return None if text.lower() == "inf" else TimeControl.parse(text)


@dataclass(frozen=True)
class EngineSettings:
    cmd: str = setting(str, "")
    name: str = setting(str, "")
    dir: str = setting(path_text, "")
    proto: str = setting(one_of("uci", "gtp", "gomocup"), "")
    initstr: str = setting(str, "")
    stderr: str = setting(path_text, "")
    restart: str = setting(one_of("auto", "on", "off"), "auto")
    whitepov: bool = setting(switch, False)
    tc: TimeControl | None = setting(_time_control, None)  # noqa: RUF009 (it is a field)
    st: float | None = setting(number(0.001, 1e6), None)
    nodes: int | None = setting(number(1, 10**15, int), None)
    depth: int | None = setting(number(1, 1000, int), None)
    timemargin: float | None = setting(number(0, 1e9), None)
    #: Seconds for any answer that no clock limits.
    timeout: float = setting(number(0.01, 1e9), 30.0)
    arg: tuple[str, ...] = ()
    option: Mapping[str, str] = field(default_factory=dict)
    #: Options that every engine was given. One that lacks such an option plays without it.
    optional: tuple[str, ...] = ()

    @classmethod
    def read(cls, own: Sequence[str], shared: Sequence[str], protocol: str) -> EngineSettings:
        """An engine's own words win over those for each engine."""
        values: dict[str, Any] = {}
        arguments: list[str] = []
        options: list[dict[str, str]] = []
        for flag, words in (("--each", shared), ("--engine", own)):
            if any(letter in word for word in words for letter in "\r\n\0"):
                raise InputError(f"{flag} cannot take text with a line break in it")
            arguments += [word[4:] for word in words if word.startswith("arg=")]
            options.append(dict(_option(word) for word in words if word.startswith("option.")))
            rest = [word for word in words if not word.startswith(("arg=", "option."))]
            given = read_words(flag, cls, rest)
            if "tc" in given and "st" in given:
                raise InputError("tc and st cannot be combined; give one of them")
            values |= {"tc": None, "st": None} | given if given.keys() & {"tc", "st"} else given
        if not values.get("cmd", "").strip():
            raise InputError("each --engine needs cmd=COMMAND")
        if "proto" not in values:
            values["proto"] = "gomocup" if _GOMOCUP_NAME.search(values["cmd"]) else protocol
        if not values.keys() & {"tc", "st", "nodes", "depth"}:
            raise InputError(f"{values['cmd']} has no limit; give --tc, --st, --nodes or --depth")
        optional = tuple(name for name in options[0] if name not in options[1])
        return cls(
            **values, arg=tuple(arguments), option=options[0] | options[1], optional=optional
        )

    @property
    def margin(self) -> float:
        """In seconds."""
        if self.timemargin is None:
            return _MOVE_TIME_MARGIN if self.st else 0
        return self.timemargin / 1000

    def command_line(self) -> list[str]:
        """No shell is involved. The program is looked for in `dir`, and then as a shell would."""
        if self.dir and not Path(self.dir).is_dir():
            raise InputError(f"the engine's dir, {self.dir}, is not a folder")
        try:
            program, *arguments = [self.cmd] if self._find(self.cmd) else _words(self.cmd)
        except ValueError as error:
            raise InputError(f"cannot read cmd={self.cmd}: {str(error).lower()}") from None
        if found := self._find(program):
            return [found, *arguments, *self.arg]
        exists = os.path.exists(Path(self.dir, path_text(program)))  # noqa: PTH110 (never raises)
        problem = "it is not an executable file" if exists else "there is no such program"
        raise InputError(f"cannot run {program[:200]}: {problem}")

    def _find(self, program: str) -> str | None:
        beside = str(Path(self.dir, path_text(program)).absolute())
        places = [beside, path_text(program)] if self.dir else [path_text(program), beside]
        if os.name == "nt":  # Python 3.11 adds it only to a bare name
            places += [f"{place}.exe" for place in places]
        found = next(filter(None, map(shutil.which, places)), None)
        return found and str(Path(found).absolute())


def _words(command: str) -> list[str]:
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if os.name == "nt":
        reader.escape = ""  # a backslash is part of a path
    return list(reader)


def _option(word: str) -> tuple[str, str]:
    name, _, value = word.removeprefix("option.").partition("=")
    if not name.strip():
        raise InputError(f"{word[:100]!r} must be option.NAME=VALUE")
    return name.strip(), value


@dataclass(frozen=True)
class OpeningSettings:
    file: str = setting(path_text, "")
    format: str = setting(one_of(*FORMATS), "")
    order: str = setting(one_of("sequential", "random"), "sequential")
    plies: int | None = setting(number(0, 10**6, int), None)
    start: int = setting(number(1, 10**9, int), 1)
    #: Every pairing of a round has the same opening, which is what cutechess calls `round`.
    policy: str = setting(one_of("round", "default"), "round")
    #: In place of a file: this many random plies.
    random: int = setting(number(1, 20, int), 0)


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
class SprtWords:
    elo0: float = setting(number(-1000, 1000))
    elo1: float = setting(number(-1000, 1000))
    alpha: float = setting(number(0, 1), Sprt.alpha)
    beta: float = setting(number(0, 1), Sprt.beta)
    model: str = setting(one_of("logistic", "normalized"), Sprt.model)


@dataclass(frozen=True)
class MatchSettings:
    """Everything that decides what the games mean. A resumed match must have the same."""

    game: str
    engines: Sequence[EngineSettings]
    #: For each pairing.
    games: int
    tournament: str = "round-robin"
    variant: str = ""
    openings: OpeningSettings = OpeningSettings()
    srand: int = 0
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    maxmoves: int = 0
    sprt: Sprt | None = None
    event: str = ""
    site: str = ""

    def __post_init__(self) -> None:
        if len(self.engines) < 2:
            raise InputError("a match needs at least two of --engine cmd=COMMAND")
        if self.sprt and len(self.engines) > 2:
            raise InputError("--sprt needs exactly two engines")
        names = [engine.name for engine in self.engines if engine.name]
        if len(set(names)) < len(names):
            raise InputError(f"two engines have the name {max(names, key=names.count)!r}")

    @property
    def pairings(self) -> list[tuple[int, int]]:
        everyone = combinations(range(len(self.engines)), 2)
        return [pair for pair in everyone if self.tournament != "gauntlet" or pair[0] == 0]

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
            elif name != "game":
                named[f"--{name}"] = str(value)
        # The openings themselves are compared, so their file may move.
        return {name: text for name, text in named.items() if name != "--openings file"}


def _engine_by_name(whose: str, engine: EngineSettings) -> dict[str, str]:
    named = {f"{whose} option.{name}": text for name, text in engine.option.items()}
    for name, value in _changed(engine):
        if name not in ("option", "optional", "stderr", "timeout"):
            named[f"{whose} {name}"] = shlex.join(value) if name == "arg" else str(value)
    return named


def _changed(settings: Any) -> list[tuple[str, Any]]:
    values = [(f, getattr(settings, f.name)) for f in dataclasses.fields(settings)]
    return [(f.name, value) for f, value in values if value != f.default]
