"""One `go` command, from the moment it is read until its `bestmove`."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable

from pyengines import Engine, Limits, Search, _core

_NUMBERS = (
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "perft",
)
_FLAGS = ("infinite", "ponder", "searchmoves")


class Go:
    def __init__(self, arguments: str, queued: bool) -> None:
        self.numbers: dict[str, int] = {}
        self.problems: list[str] = []
        self.finished = False
        self.stopped = _core.Flag()
        self._flags: set[str] = set()
        self._moves: list[str] = []
        self._search: Search | None = None
        self._lock = threading.Lock()
        # Behind another search, the clock has not started yet.
        self._clock_start = None if queued else time.perf_counter()
        self._parse(arguments.split())

    @property
    def needs_stop(self) -> bool:
        return bool(self._flags & {"infinite", "ponder"})

    def stop(self) -> None:
        with self._lock:
            self.stopped.set()
            if self._search:
                self._search.stop()

    def wait_for_stop(self) -> None:
        """Even without a search, an open-ended `go` must not end until it is told to."""
        while self.needs_stop and not self.stopped.is_set():
            time.sleep(0.005)

    def ponder_hit(self) -> None:
        with self._lock:
            self._flags.discard("ponder")
            if self._search:
                self._search.ponder_hit()

    def start(self, engine: Engine, inform: Callable[[str], None]) -> Search:
        moves = [move for move in self._moves if engine.is_legal(move)]
        if illegal := [move for move in self._moves if move not in moves and move != "0000"]:
            inform(f"ignored illegal searchmoves {' '.join(illegal)[:200]!r}")
        engine.prepare()
        with self._lock:
            self._search = engine.start(self._limits(engine.side_to_move, moves))
            if self.stopped.is_set():
                self._search.stop()
            return self._search

    def _limits(self, side: int, moves: list[str]) -> Limits:
        numbers = self.numbers
        us, them = "wb"[side], "bw"[side]
        waited = time.perf_counter() - self._clock_start if self._clock_start else 0

        def seconds_left(milliseconds: int | None) -> float | None:
            return None if milliseconds is None else milliseconds / 1000 - waited

        return Limits(
            time=seconds_left(numbers.get("movetime")),
            clock=seconds_left(numbers.get(f"{us}time", numbers.get(f"{them}time"))),
            increment=numbers.get(f"{us}inc", 0) / 1000,
            moves_to_go=numbers.get("movestogo"),
            nodes=numbers.get("nodes"),
            depth=numbers.get("depth"),
            mate=numbers.get("mate"),
            moves=moves if self._moves else None,
            infinite="infinite" in self._flags,
            ponder="ponder" in self._flags,
        )

    def _parse(self, words: list[str]) -> None:
        keyword = ""
        for word in [*words, ""]:
            if keyword in _NUMBERS:
                if number := re.fullmatch(r"([+-]?[0-9]{1,30})(\.[0-9]*)?", word):
                    self.numbers[keyword] = int(number[1])
                else:
                    self.problems.append(f"ignored {keyword}: {word[:100]!r} is not a number")
                keyword = word if word in _NUMBERS + _FLAGS else ""
            elif word in _NUMBERS + _FLAGS:
                keyword = word
            elif word and keyword == "searchmoves":
                self._moves.append(word)
            elif word:
                self.problems.append(f"ignored the unknown word {word[:100]!r} in go")
            if keyword in _FLAGS:
                self._flags.add(keyword)
