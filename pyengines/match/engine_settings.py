"""How one engine is started and limited. Names are those of cutechess-cli and fastchess."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengines.errors import InputError
from pyengines.match.clock import TimeControl
from pyengines.match.words import path_text, read_words, setting
from pyengines.values import number, one_of, switch

#: Seconds of margin for a fixed time per move, which engines aim to use in full.
_MOVE_TIME_MARGIN = 0.1
#: Piskvork requires this prefix of every engine.
_GOMOCUP_NAME = re.compile(r"""(?:^|[/\\'"])pbrain-[^/\\\s]*(?:\s|$)""")
#: Other managers' settings that are left out, and what to use instead.
_INSTEAD = {
    "trust": "the board decides every result; to end games early, give --resign and --draw",
    "tscale": "give timeout=SECONDS",
    "debug": "give 'initstr=debug on', and --debug to see the dialogue",
}


def _time_control(text: str) -> TimeControl | None:
    return None if text.lower() == "inf" else TimeControl.parse(text)


@dataclass(frozen=True)
class EngineSettings:
    cmd: str = setting(str, "")
    name: str = setting(str, "")
    dir: str = setting(path_text, "")
    proto: str = setting(one_of("uci", "xboard", "gtp", "gomocup"), "")
    initstr: str = setting(str, "")
    stderr: str = setting(path_text, "")
    restart: str = setting(one_of("auto", "on", "off"), "auto")
    whitepov: bool = setting(switch, False)
    ponder: bool = setting(switch, False)
    #: A Polyglot book, which the manager plays from on the engine's behalf, for this many moves.
    book: str = setting(path_text, "")
    bookdepth: int = setting(number(1, 10**6, int), 1000)
    tc: TimeControl | None = setting(_time_control, None)  # noqa: RUF009 (it is a field)
    st: float | None = setting(number(0.001, 1e6), None)
    nodes: int | None = setting(number(1, 10**15, int), None)
    depth: int | None = setting(number(1, 1000, int), None)
    timemargin: float | None = setting(number(0, 1e9), None)
    #: Seconds for any answer that no clock limits.
    timeout: float = setting(number(0.01, 1e9), 30.0)
    arg: tuple[str, ...] = ()
    #: Files that its options or arguments name, and that it changes itself.
    writes: tuple[str, ...] = ()
    option: Mapping[str, str] = field(default_factory=dict)
    #: Options that every engine was given. One that lacks such an option plays without it.
    optional: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.ponder and self.proto not in ("uci", "xboard"):
            raise InputError(f"ponder is for uci and xboard; {self.proto} has no command for it")
        if self.bookdepth != EngineSettings.bookdepth and not self.book:
            raise InputError("bookdepth needs book=FILE; for --openings, give it plies=N")

    @classmethod
    def read(cls, own: Sequence[str], shared: Sequence[str], protocol: str) -> EngineSettings:
        """An engine's own words win over those for each engine."""
        values: dict[str, Any] = {}
        lists: dict[str, list[str]] = {"arg": [], "writes": []}
        options: list[dict[str, str]] = []
        for flag, words in (("--each", shared), ("--engine", own)):
            options.append({})
            given = read_words(flag, cls, _take_repeatable(flag, words, lists, options[-1]))
            if "tc" in given and "st" in given:
                raise InputError("tc and st cannot be combined; give one of them")
            values |= {"tc": None, "st": None} | given if given.keys() & {"tc", "st"} else given
        if not values.get("cmd", "").strip():
            raise InputError("each --engine needs cmd=COMMAND")
        if "proto" not in values:
            values["proto"] = "gomocup" if _GOMOCUP_NAME.search(values["cmd"]) else protocol
        if not values.keys() & {"tc", "st", "nodes", "depth"}:
            raise InputError(f"{values['cmd']} has no limit; give --tc, --st, --nodes or --depth")
        values |= {name: tuple(items) for name, items in lists.items()}
        optional = tuple(name for name in options[0] if name not in options[1])
        return cls(**values, option=options[0] | options[1], optional=optional)

    @property
    def margin(self) -> float:
        """In seconds."""
        if self.timemargin is None:
            return _MOVE_TIME_MARGIN if self.st else 0
        return self.timemargin / 1000

    @property
    def threads(self) -> int:
        """As far as its options show."""
        names = ("threads", "cores", "thread_num")
        given = [value for name, value in self.option.items() if name.lower() in names]
        return max([1, *map(int, filter(str.isdecimal, given))])

    @property
    def limits(self) -> str:
        """For people."""
        parts = [
            self.tc and self.tc.description,
            self.st and f"{self.st:g} s a move",
            self.nodes and f"{self.nodes:,} node{'s' * (self.nodes > 1)} a move",
            self.depth and f"depth {self.depth}",
            (self.tc or self.st) and self.margin and f"a margin of {1000 * self.margin:g} ms",
            self.ponder and "pondering",
        ]
        return ", ".join(map(str, filter(None, parts))) or "no limit"

    def command_line(self) -> list[str]:
        """No shell is involved. The program is looked for in `dir`, and then as a shell would."""
        if self.dir and not Path(self.dir).is_dir():
            raise InputError(f"the engine's dir, {self.dir}, is not a folder")
        program, *arguments = [self.cmd] if self._find(self.cmd) else _words("cmd", self.cmd)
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


def _take_repeatable(
    flag: str, words: Sequence[str], lists: dict[str, list[str]], options: dict[str, str]
) -> list[str]:
    """Returns the other words."""
    rest = []
    for word in words:
        key, equals, value = word.partition("=")
        if any(letter in word for letter in "\r\n\0"):
            raise InputError(f"{flag} cannot take text with a line break in it")
        if key in _INSTEAD:
            raise InputError(f"{flag} does not take {key}: {_INSTEAD[key]}")
        if key in lists and equals:
            lists[key].append(value)
        elif key == "args" and equals:
            lists["arg"] += _words(key, value)
        elif key.startswith("option."):
            if not (name := key.removeprefix("option.").strip()):
                raise InputError(f"{word[:100]!r} must be option.NAME=VALUE")
            options[name] = value
        else:
            rest.append(f"depth{equals}{value}" if key == "plies" else word)
    return rest


def _words(key: str, text: str) -> list[str]:
    reader = shlex.shlex(text, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if os.name == "nt":
        reader.escape = ""  # a backslash is part of a path
    try:
        return list(reader)
    except ValueError as error:
        raise InputError(f"cannot read {key}={text}: {str(error).lower()}") from None
