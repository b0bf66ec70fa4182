"""A manager's commands, read as they come so that their time counts and a stop acts at once."""

from __future__ import annotations

import math
import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..pipes import TOO_LONG, input_lines

#: These are followed by a line for each point, and DONE. Yixin Board's include some that we lack.
_WITH_POINTS = re.compile(
    "(?:SWAP2|YX)?BOARD|YXBLOCK(?:PATH)?(?:UNDO)?|YXSOOSORVSTEP[2-6]"
    "|YX(?:QUERY|EDIT|DELETE|SETBEST|CLEARBEST)[A-Z]*DATABASE[A-Z]*"
)
#: More than any board holds, so that a list that is cut here is still refused.
_MOST_STONES = 1000
#: What was asked before END gets this long, since a script sends everything at once.
_SECONDS_AFTER_END = 0.5


class Request(NamedTuple):
    name: str
    text: str
    #: The lines before DONE.
    stones: list[str]
    #: By `time.perf_counter`.
    received: float


class Requests:
    def __init__(self) -> None:
        #: When thinking has to stop, because the input has ended.
        self.closing_time = math.inf
        self._stopped_at = -math.inf
        self._stop_search: Callable[[], None] = lambda: None
        self._queue: queue.Queue[Request | None] = queue.Queue(1000)
        threading.Thread(target=self._read, daemon=True).start()

    def __iter__(self) -> Iterator[Request]:
        return iter(self._queue.get, None)

    def pass_stops_to(self, stop_search: Callable[[], None], asked_at: float) -> None:
        """For a search that has just started. A stop may already have followed its request."""
        self._stop_search = stop_search
        if self._stopped_at >= asked_at:
            stop_search()

    def _read(self) -> None:
        waiting: Request | None = None
        for line in input_lines(self._too_long):
            name, text = [*line.split(maxsplit=1), "", ""][:2]
            request = Request(name.upper(), text.strip(), [], time.perf_counter())
            if request.name == "END":
                break
            if waiting and request.name == "DONE":
                self._queue.put(waiting._replace(received=request.received))
                waiting = None
            elif waiting:
                if name and len(waiting.stones) < _MOST_STONES:
                    waiting.stones.append(line.strip()[:100])
            elif request.name in ("STOP", "YXSTOP"):
                self._stopped_at = request.received
                self._stop_search()
            elif _WITH_POINTS.fullmatch(request.name):
                waiting = request
            elif name:
                self._queue.put(request)
        self.closing_time = time.perf_counter() + _SECONDS_AFTER_END
        self._queue.put(None)

    def _too_long(self, _: str) -> None:
        self._queue.put(Request("", TOO_LONG, [], time.perf_counter()))
