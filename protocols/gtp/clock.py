"""GTP's time controls. Not every controller says what is left, so the engine counts too."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyengines import InputError, Limits

#: With overtime to fall back on, main time is spent over this many moves at most.
_MAIN_TIME_MOVES = 20
_NUMBER = re.compile(r"[+-]?([0-9]{1,12}\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")


class TimeRule(NamedTuple):
    """Seconds. Byoyomi is a period for each stone: spare periods are never planned on."""

    main: float
    increment: float = 0
    period: float = 0
    stones: int = 0


def read_time_rule(system: str, words: list[str]) -> TimeRule | None:
    """None if there is no clock."""
    match system.lower(), read_amounts(words):
        case "none", []:
            return None
        case "absolute", [main]:
            return TimeRule(main)
        case "fischer", [main, increment]:
            return TimeRule(main, increment)
        case "byoyomi", [main, period, count]:
            return TimeRule(main, 0, period, 1) if period and count else TimeRule(main)
        case "canadian", [main, 0, _]:
            return TimeRule(main)
        case "canadian", [main, period, stones]:
            return TimeRule(main, 0, period, int(stones)) if stones >= 1 else None
    raise InputError("syntax error")


def read_amounts(words: list[str]) -> list[float]:
    if not all(map(_NUMBER.fullmatch, words)):
        raise InputError("syntax error")
    return [max(0.0, float(word)) for word in words]


class Clock:
    """One side's."""

    def __init__(self, rule: TimeRule) -> None:
        self._rule = rule
        self._seconds = rule.main
        #: To be played in `_seconds`; 0 in main time.
        self._stones = 0

    def set_left(self, seconds: float, count: int) -> None:
        """In byoyomi the count is of periods, and each stone has a whole one."""
        self._seconds = seconds
        self._stones = min(count, 1) if self._rule.stones == 1 else count

    def limits(self, most_moves: int) -> Limits:
        """`most_moves` is how many this side can still have to make."""
        rule = self._rule
        if self._stones == 1:
            return Limits(time=self._seconds)
        if self._stones:
            return Limits(clock=self._seconds, moves_to_go=min(self._stones, most_moves))
        if rule.stones:
            share = self._seconds / min(most_moves, _MAIN_TIME_MOVES)
            return Limits(time=share + rule.period / rule.stones)
        return Limits(clock=self._seconds, increment=rule.increment, moves_to_go=most_moves)

    def spend(self, seconds: float) -> None:
        rule = self._rule
        self._seconds -= seconds
        if not self._stones and rule.stones and self._seconds < 0:
            self._seconds, self._stones = rule.period + self._seconds, rule.stones
        if self._stones == 1:
            self._seconds, self._stones = rule.period, rule.stones
        elif self._stones:
            self._stones -= 1
        self._seconds = max(0.0, self._seconds) + rule.increment
