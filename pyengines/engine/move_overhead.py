"""Keeps replies in time by learning how late they come."""

from __future__ import annotations

import dataclasses
import time

from pyengines.engine.limits import Limits

#: The margin is this many times the worst recent delay.
_CAUTION = 1.5
#: What is remembered of that delay after each move.
_MEMORY = 0.95
#: One stall must not halve the following searches.
_LARGEST_SHARE = 0.2


class MoveOverhead:
    """A search stops on time, but the reply still has to be chosen, written and sent by a process
    that may have to wait for a core. `Move Overhead` is the least margin for that; this widens it
    when replies come later."""

    def __init__(self) -> None:
        self._delay = 0.0
        self._due: float | None = None

    def limits(self, limits: Limits, asked_at: float, overhead: float) -> Limits:
        """For a search that starts now. `asked_at` is by `time.perf_counter`, and the engine will
        take off `overhead` itself."""
        now = time.perf_counter()

        def shortened(seconds: float | None) -> float | None:
            if seconds is None:
                return None
            margin = min(_CAUTION * self._delay - overhead, _LARGEST_SHARE * seconds)
            return seconds - (now - asked_at) - max(0.0, margin)

        allowed = shortened(limits.time)
        self._due = None if allowed is None else now + max(allowed - overhead, allowed / 2, 0)
        return dataclasses.replace(limits, time=allowed, clock=shortened(limits.clock))

    def replied(self) -> None:
        if self._due is not None:
            self._delay = max(_MEMORY * self._delay, time.perf_counter() - self._due)
        self._due = None
