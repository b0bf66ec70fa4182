"""Plays several of a match's games at once."""

from __future__ import annotations

import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress

from pyengines.match.faults import CancelledError, Fault
from pyengines.match.game_slot import GameSlot
from pyengines.match.journal import Entry
from pyengines.match.openings import Openings
from pyengines.match.processes.engine_process import Cancellation
from pyengines.match.results.standings import Standings
from pyengines.match.schedule import Schedule

#: How long one game's bookkeeping may keep another's move unread, and so on its clock.
_SWITCH_SECONDS = 0.0002


class SlotPool:
    """Each slot has a thread. The calling thread, which must be the main one, counts the games."""

    def __init__(
        self,
        schedule: Schedule,
        openings: Openings,
        cancellation: Cancellation,
        new_slot: Callable[[], GameSlot],
    ) -> None:
        self._schedule = schedule
        self._openings = openings
        self._cancellation = cancellation
        self._new_slot = new_slot
        self._lock = threading.Lock()
        self._results: queue.SimpleQueue[Entry | BaseException] = queue.SimpleQueue()
        self._continued_at = 0.0

    def play(
        self,
        standings: Standings,
        count: Callable[[Entry], None],
        processors: Sequence[Sequence[int]],
        wait_seconds: float,
    ) -> None:
        """Until `count` has finished the standings. `processors` has a list for each slot."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        if sys.platform != "win32":
            signal.signal(signal.SIGCONT, self._note_continued)
        played = frozenset(standings.played)
        numbers = (number for number in self._schedule if number not in played)
        threads = [
            threading.Thread(target=self._work, args=(numbers, own, wait_seconds))
            for own in processors[: standings.total - len(played)]
        ]
        try:
            for thread in threads:
                thread.start()
            while not standings.finished:
                with suppress(queue.Empty):  # the timeout lets signal handlers run
                    result = self._results.get(timeout=0.1)
                    if isinstance(result, BaseException):
                        raise result
                    count(result)
        finally:
            self._cancellation.set()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()

    def _work(self, numbers: Iterator[int], processors: Sequence[int], wait: float) -> None:
        try:
            if processors and sys.platform == "linux":  # this thread's engines inherit them
                os.sched_setaffinity(0, processors)
            with closing(self._new_slot()) as slot, suppress(CancelledError):
                while entry := self._play_next(slot, numbers):
                    self._results.put(entry)
                    if self._cancellation.wait(wait):
                        break
        except BaseException as error:
            self._results.put(error)

    def _play_next(self, slot: GameSlot, numbers: Iterator[int]) -> Entry | None:
        with self._lock:  # openings are taken in the schedule's order
            if (number := next(numbers, None)) is None:
                return None
            fixture = self._schedule.fixture(number)
            place, board = self._openings.take(fixture.opening_number)
        while True:
            started, entry = time.monotonic(), slot.play(fixture, place, board)
            if entry.fault in (Fault.TIME, Fault.STALL):
                time.sleep(0.15)  # for the main thread to hear of it
            if self._continued_at < started:
                return entry
            # Time that passed while the match was suspended, as by Ctrl-Z, is no engine's fault.
            with self._lock:
                _, board = self._openings.take(fixture.opening_number)

    def _note_continued(self, *_: object) -> None:
        self._continued_at = time.monotonic()
