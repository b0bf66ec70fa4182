"""What a manager sets with INFO."""

from __future__ import annotations

import re

from pyengines import Engine, InputError, Limits

_NO_LIMIT = 2**31 - 1
_NUMBERS = (
    "timeout_turn",
    "timeout_match",
    "time_left",
    "time_increment",
    "max_memory",
    "max_node",
    "thread_num",
    "rule",
)
_RULES = {0: "freestyle", 1: "exact", 4: "renju", 5: "renju"}
#: What the process needs besides `Hash`.
_OTHER_MIB = 48


class Info:
    """INFO never has a reply, so a bad value is reported when a move is asked for."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._own = dict(engine.options)
        self._values: dict[str, int] = {}
        self._problems: dict[str, str] = {}
        #: By our own count, for managers that never send `time_left`.
        self._spent = 0.0

    def take(self, text: str) -> None:
        key, value = [*text.lower().split(maxsplit=1), "", ""][:2]
        if key not in _NUMBERS:
            return
        self._problems.pop(key, None)
        try:
            if not re.fullmatch(r"[+-]?[0-9]{1,20}", value):
                raise InputError("it needs a whole number")
            self._apply(key, int(value))
            self._values[key] = int(value)
        except InputError as error:
            self._problems[key] = f"INFO {key} {value[:100]}: {error}"

    def check(self) -> None:
        """Raises each problem once; but no move is made under rules that we lack."""
        problems = list(self._problems.values())
        self._problems = {key: text for key, text in self._problems.items() if key == "rule"}
        if problems:
            raise InputError("; ".join(problems))

    def start_game(self) -> None:
        if self._spent:  # otherwise it came before START, and is for this game
            self._values.pop("time_left", None)
        self._spent = 0

    def spend(self, seconds: float) -> None:
        self._spent += seconds + int(self._own["Move Overhead"]) / 1000

    def limits(self, most_moves: int) -> Limits:
        """`most_moves` is how many we can still have to make."""
        turn, match = self._values.get("timeout_turn"), self._values.get("timeout_match")
        left = _NO_LIMIT if match == 0 else self._values.get("time_left", match or _NO_LIMIT)
        seconds = None if turn is None else turn / 1000
        if left < _NO_LIMIT:
            return Limits(
                time=seconds,
                clock=left / 1000 - self._spent,
                increment=self._values.get("time_increment", 0) / 1000,
                moves_to_go=most_moves,
            )
        if seconds is None and not self._engine.options["Nodes"]:
            seconds = int(self._own["MoveTime"]) / 1000
        return Limits(time=seconds)

    def _apply(self, key: str, number: int) -> None:
        if key in ("time_left", "timeout_match"):
            self._spent = 0
        elif key == "rule":
            if number not in _RULES:
                raise InputError("the rules are 0 (freestyle), 1 (exactly five) and 4 (renju)")
            self._engine.set_option("Rule", _RULES[number])
        elif key == "max_memory":
            own = int(self._own["Hash"])
            room = max(1, (number >> 20) - _OTHER_MIB) if number > 0 else own
            self._engine.set_option("Hash", min(own, room))
        elif key == "max_node":
            self._engine.set_option("Nodes", min(number, _NO_LIMIT) or self._own["Nodes"])
        elif key == "thread_num":
            self._engine.set_option("Threads", number or self._own["Threads"])
