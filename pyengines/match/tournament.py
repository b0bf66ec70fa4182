"""Runs a match: checks the engines, resumes the journal, and plays what is left."""

from __future__ import annotations

import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.games.record import one_line
from pyengines.match.display import Display
from pyengines.match.faults import CancelledError, Fault, ForfeitError
from pyengines.match.journal import Entry, Journal
from pyengines.match.openings import Openings
from pyengines.match.player import Player
from pyengines.match.process import Cancellation
from pyengines.match.settings import MatchSettings
from pyengines.match.standings import Standings
from pyengines.match.table import Table

#: How long one game's bookkeeping may keep another's move unread, and so on its clock.
_SWITCH_SECONDS = 0.0002


class Tournament:
    """Each table has a thread. The calling thread, which must be the main one, alone writes the
    journal and the standings."""

    def __init__(self, settings: MatchSettings, folder: Path, display: Display) -> None:
        self._settings = settings
        self._display = display
        self._game = find_game(settings.game)
        self._openings = Openings(self._game, settings)
        self._cancellation = Cancellation()
        self._continued_at = 0.0
        self._names: Sequence[str] = [engine.name or engine.cmd for engine in settings.engines]
        self.journal = Journal(folder, self._game.board_class().RECORD_FORMAT, display.warn)
        self.standings: Standings | None = None

    def run(self, concurrency: int) -> None:
        named = self._settings.by_name()
        if self._openings.count:
            named["the checksum of --openings"] = self._openings.fingerprint
        with closing(self._cancellation):
            earlier_names = self.journal.names(named)
            self._names = earlier_names or self._meet_engines()
            with self.journal.opened(named, self._names):
                standings = Standings(self._settings, self._names)
                self.journal.replay(standings.add)
                self.standings = standings
                if standings.finished:
                    return
                if earlier_names:
                    self._meet_engines()
                self._display.begin(standings, self._openings, concurrency)
                self._play(standings, concurrency)

    def _meet_engines(self) -> list[str]:
        """Starts each engine once, so that a mistake in its settings costs no games."""
        names: list[str] = []
        given = [one_line(engine.name) for engine in self._settings.engines]
        for index, engine in enumerate(self._settings.engines):
            program, player = Path(engine.command_line()[0]).name, self._new_player(index)
            try:
                own_name = player.start(self._openings.board(0)).name
            except (ForfeitError, InputError) as error:
                raise InputError(f"engine {index + 1} ({self._names[index]}) {error}") from None
            finally:
                player.stop()
            name = given[index] or one_line(own_name or program)[:100]
            while not given[index] and name in names + given:
                name += f" #{index + 1}"
            names.append(name)
        return names

    def _play(self, standings: Standings, concurrency: int) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        if sys.platform != "win32":
            signal.signal(signal.SIGCONT, self._note_continued)
        numbers = self._unplayed(frozenset(standings.played))
        results: queue.SimpleQueue[Entry | BaseException] = queue.SimpleQueue()
        take = partial(_next_under, threading.Lock(), numbers)
        tables = min(concurrency, standings.total - len(standings.played))
        threads = [threading.Thread(target=self._host, args=(take, results)) for _ in range(tables)]
        try:
            for thread in threads:
                thread.start()
            while not standings.finished:
                with suppress(queue.Empty):  # the timeout lets signal handlers run
                    self._count(results.get(timeout=0.1), standings)
        finally:
            self._cancellation.set()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()

    def _count(self, result: Entry | BaseException, standings: Standings) -> None:
        if isinstance(result, BaseException):
            raise result
        self.journal.add(result)
        standings.add(result)
        self._display.game(result)

    def _host(
        self, take: partial[int | None], results: queue.SimpleQueue[Entry | BaseException]
    ) -> None:
        table = Table(self._game, self._settings, self._names, self._openings, self._new_player)
        try:
            with closing(table), suppress(CancelledError):
                while not self._cancellation.is_set and (number := take()) is not None:
                    results.put(self._play_fairly(table, number))
        except BaseException as error:
            results.put(error)

    def _play_fairly(self, table: Table, number: int) -> Entry:
        """Time that passed while the match was suspended, as by Ctrl-Z, is no engine's fault."""
        while True:
            started, entry = time.monotonic(), table.play(number)
            if entry.fault in (Fault.TIME, Fault.STALL):
                time.sleep(0.15)  # for the main thread to hear of it
            if self._continued_at < started:
                return entry

    def _note_continued(self, *_: object) -> None:
        self._continued_at = time.monotonic()

    def _unplayed(self, played: frozenset[int]) -> Iterator[int]:
        """With an odd number of games, the last round has one colour only."""
        per_round = 2 * len(self._settings.pairings)
        for number in range(self._openings.rounds * per_round):
            if (
                number not in played
                and 2 * (number // per_round) + number % 2 < self._settings.games
            ):
                yield number

    def _new_player(self, index: int) -> Player:
        name = self._names[index]
        return Player(
            self._settings.engines[index],
            self._cancellation,
            lambda text: self._display.warn(f"{name} {text}"),
            self._display.dialogue_log(name),
        )


def _next_under(lock: threading.Lock, numbers: Iterator[int]) -> int | None:
    with lock:
        return next(numbers, None)
