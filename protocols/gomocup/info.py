"""What a manager sets with INFO."""

from __future__ import annotations

import re
from contextlib import suppress

from pyengines import Engine, InputError, Limits
from pyengines.engine.options import find_option, options_of
from pyengines.games.gomoku import GAME
from pyengines.games.gomoku.board import NUMBERED_RULES

from ..refusals import Refusals

_NO_LIMIT = 2**31 - 1
_NUMBERS = (
    "timeout_turn",
    "timeout_match",
    "time_left",
    "time_increment",
    "max_memory",
    "max_node",
    "max_depth",
    "thread_num",
    "rule",
    "hash_size",
    "pondering",
    "show_detail",
)
#: Yixin Board's own number for renju, which in Gomocup is a continuous game.
_YIXIN_RULES = NUMBERED_RULES | {2: "renju"}
#: Its `timeout_turn` and `timeout_match` for "unlimited time".
_YIXIN_UNLIMITED = (2_000_000, 100_000_000)
_DEEPEST = 1000
#: What the process needs besides `Hash`.
_OTHER_MIB = 32
#: Memory is taken only as the time limits call for it, since `max_memory` comes after START.
_LEAST_MIB = 16
_MIB_PER_SECOND = 64


class Info:
    """INFO never has a reply, so a bad value is reported when a move is asked for."""

    def __init__(self, engine: Engine, refusals: Refusals) -> None:
        self._engine = engine
        self._refusals = refusals
        self._own = dict(engine.options)
        self._values: dict[str, int] = {}
        self._problems: dict[str, str] = {}
        self._needed_mib = _LEAST_MIB
        #: By our own count, for managers that never send `time_left`.
        self._spent = 0.0
        self._rule_text = ""
        self.is_yixin_board = False

    def meet_yixin_board(self) -> None:
        was_known, self.is_yixin_board = self.is_yixin_board, True
        if not was_known and self._rule_text == "2":
            self.take("rule 2")

    def number(self, key: str) -> int:
        return self._values.get(key, 0)

    def take(self, text: str) -> None:
        key, value = [*text.split(maxsplit=1), "", ""][:2]
        key, name = key.lower(), _option_named(key)
        self._problems.pop(key, None)
        self._rule_text = value if key == "rule" else self._rule_text
        with suppress(InputError), self._refusals.option(name or key):
            try:
                self._set(key, name, value)
            except InputError as error:
                self._problems[key] = f"INFO {key} {value[:100]}: {error}"
                raise InputError(self._problems[key]) from None

    def check(self) -> None:
        """Raises each problem once."""
        problems, self._problems = list(self._problems.values()), {}
        if problems:
            raise InputError("; ".join(problems))

    def _set(self, key: str, option: str | None, value: str) -> None:
        if key in _NUMBERS and re.fullmatch(r"[+-]?[0-9]{1,20}", value):
            self._apply(key, int(value))
            self._values[key] = int(value)
        elif option:
            self._engine.set_option(option, value)
            self._own[option] = self._engine.options[option]
        elif key in _NUMBERS:
            raise InputError("it needs a whole number")

    def start_game(self) -> None:
        if self._spent:  # otherwise it came before START, and is for this game
            self._values.pop("time_left", None)
        self._spent = 0

    def take_memory(self, limits: Limits) -> None:
        """Enough for such a search, within `Hash` and `max_memory`."""
        times = (limits.time, limits.clock and limits.clock / 5)
        seconds = min((each for each in times if each is not None), default=1e6)
        self._needed_mib = max(self._needed_mib, round(_MIB_PER_SECOND * seconds))
        own = (
            max(1, self.number("hash_size") >> 10)
            if self.number("hash_size") > 0
            else int(self._own["Hash"])
        )
        allowed = self._values.get("max_memory", 0)
        room = max(1, (allowed >> 20) - _OTHER_MIB) if allowed > 0 else self._needed_mib
        self._engine.set_option("Hash", min(own, room, self._needed_mib))
        self._engine.prepare()

    def spend(self, seconds: float) -> None:
        self._spent += seconds + int(self._own["Move Overhead"]) / 1000

    def limits(self, most_moves: int) -> Limits:
        """`most_moves` is how many we can still have to make."""
        turn, match = self._values.get("timeout_turn"), self._values.get("timeout_match")
        left = (
            _NO_LIMIT
            if match is not None and match <= 0
            else self._values.get("time_left", match or _NO_LIMIT)
        )
        seconds = None if turn is None else turn / 1000
        depth = max(0, self._values.get("max_depth", 0)) or None
        if self.is_yixin_board and (turn, match) == _YIXIN_UNLIMITED:
            return Limits(depth=depth or _DEEPEST)
        if left < _NO_LIMIT:
            return Limits(
                depth=depth,
                time=seconds,
                clock=left / 1000 - self._spent,
                increment=self._values.get("time_increment", 0) / 1000,
                moves_to_go=most_moves,
            )
        if seconds is None and not (depth or self._engine.options["Nodes"]):
            seconds = int(self._own["MoveTime"]) / 1000
        return Limits(time=seconds, depth=depth)

    def _apply(self, key: str, number: int) -> None:
        if key in ("time_left", "timeout_match"):
            self._spent = 0
        elif key == "rule":
            rules = _YIXIN_RULES if self.is_yixin_board else NUMBERED_RULES
            if number not in rules:
                raise InputError(
                    "the rules are 0 (freestyle), 1 (exact), 4 (renju), 8 (caro) and 9 (exact caro)"
                )
            self._engine.set_option("Rule", rules[number])
        elif key == "show_detail":
            self.meet_yixin_board()
        elif key == "hash_size":
            find_option("Hash", options_of(GAME)).parse(max(1, number >> 10))
        elif key == "max_node":
            self._engine.set_option("Nodes", min(max(0, number), _NO_LIMIT) or self._own["Nodes"])
        elif key == "thread_num":
            self._engine.set_option("Threads", max(0, number) or self._own["Threads"])


def _option_named(key: str) -> str | None:
    """The board's size is START's to say."""
    try:
        name = find_option(key, options_of(GAME)).name
    except InputError:
        return None
    return None if name == "BoardSize" else name
