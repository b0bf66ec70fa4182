"""Time controls, and one player's clock."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyengines.errors import InputError

_SECONDS = r"(?:[0-9]{1,7}(?:\.[0-9]*)?|\.[0-9]+)"
_CONTROL = re.compile(
    rf"(?:([1-9][0-9]{{0,3}})/)?(?:([0-9]{{1,5}}):)?({_SECONDS})s?(?:\+({_SECONDS})s?)?"
)


class TimeControl(NamedTuple):
    seconds: float
    increment: float = 0
    #: After this many moves `seconds` are added again; 0 for never.
    moves: int = 0

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        if found := _CONTROL.fullmatch(text):
            moves, minutes, seconds, increment = (float(part or 0) for part in found.groups())
            if 60 * minutes + seconds + increment > 0:
                # With no time to start on, the first move gets the increment.
                return cls(60 * minutes + seconds or increment, increment, int(moves))
        raise InputError(
            f"tc must be like 10+0.1, 2:30+1, 40/60 or inf, and above zero; not {text[:100]!r}"
        )

    @property
    def description(self) -> str:
        period = f"every {self.moves} moves" if self.moves else "a game"
        return f"{self.seconds:g} s {period}" + f" and {self.increment:g} s a move" * bool(
            self.increment
        )

    def __str__(self) -> str:
        """As PGN's TimeControl tag has it."""
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:.10g}" + (
            f"+{self.increment:.10g}" if self.increment else ""
        )


class Clock:
    def __init__(self, control: TimeControl) -> None:
        self.increment = control.increment
        self.remaining = control.seconds
        self.moves_to_go = control.moves
        self._control = control

    def charge(self, seconds: float) -> None:
        """For a move that was in time, perhaps only by the margin."""
        self.remaining = max(0, self.remaining - seconds) + self.increment
        if self.moves_to_go == 1:
            self.remaining += self._control.seconds
            self.moves_to_go = self._control.moves
        elif self.moves_to_go:
            self.moves_to_go -= 1
