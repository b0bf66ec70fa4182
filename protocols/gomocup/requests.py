"""A manager's commands, read as they come so that their time counts and END is seen at once."""

from __future__ import annotations

import math
import queue
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from ..pipes import TOO_LONG, input_lines

_WITH_STONES = ("BOARD", "SWAP2BOARD")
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
        self._queue: queue.Queue[Request | None] = queue.Queue(1000)
        threading.Thread(target=self._read, daemon=True).start()

    def __iter__(self) -> Iterator[Request]:
        return iter(self._queue.get, None)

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
            elif request.name in _WITH_STONES:
                waiting = request
            elif name:
                self._queue.put(request)
        self.closing_time = time.perf_counter() + _SECONDS_AFTER_END
        self._queue.put(None)

    def _too_long(self, _: str) -> None:
        self._queue.put(Request("", TOO_LONG, [], time.perf_counter()))
