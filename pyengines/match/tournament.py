"""Runs a match: checks the engines, resumes the journal, and plays what is left."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from pyengines._journal import differences
from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.games.record import one_line
from pyengines.match.adjudicator import open_tablebases
from pyengines.match.display import Display
from pyengines.match.faults import ForfeitError
from pyengines.match.hall import Hall, Pace
from pyengines.match.identity import Identity
from pyengines.match.journal import Entry, Flags, Header, Journal
from pyengines.match.openings import Openings
from pyengines.match.outputs import Outputs
from pyengines.match.player import Player
from pyengines.match.processes.engine_process import Cancellation
from pyengines.match.results.standings import Standings
from pyengines.match.schedule import Schedule
from pyengines.match.settings import MatchSettings
from pyengines.match.table import Table

_BOOK = "the checksum of --openings"


class Tournament:
    """Nothing is written until every check has passed."""

    def __init__(self, settings: MatchSettings, folder: Path, display: Display) -> None:
        self._settings = settings
        self._display = display
        self._game = find_game(settings.game)
        self._schedule = Schedule(settings)
        self._journal = Journal(folder)
        self._entries = partial(self._journal.entries, len(settings.pairings))
        self._cancellation = Cancellation()
        self._names: Sequence[str] = [engine.name or engine.cmd for engine in settings.engines]
        self.outputs = Outputs(settings, folder)
        self.standings: Standings | None = None
        #: The games that this run has added.
        self.played = 0

    def run(self, flags: Flags, pace: Pace, anchor: str, *, names_engines: bool) -> None:
        """Unless the command `names_engines`, a finished match needs neither them nor its book."""
        with closing(self._cancellation):
            is_new = self._journal.header() is None
            if is_new:
                self.outputs.check_new()
                self._names = self._prepare(pace)
                Standings(self._settings, self._names, anchor)  # which checks the anchor
            with self._journal.locked():
                if stored := self._journal.header():
                    self._resume(stored, pace, anchor, names_engines)
                else:
                    self.standings = Standings(self._settings, self._names, anchor)
                    self.outputs.create()
                assert self.standings
                if not self.standings.finished:
                    self._play(self.standings, flags, pace)

    def _resume(self, stored: Header, pace: Pace, anchor: str, names_engines: bool) -> None:
        self._compare(stored.settings, self._settings.by_name(), ignored=("--games", _BOOK))
        self._names = stored.names
        standings = Standings(self._settings, self._names, anchor)
        places = {}
        for entry in self._entries(self._display.warn):
            if entry.number not in self._schedule:
                raise InputError(
                    f"--games was {stored.settings['--games']} and is now {self._settings.games}, "
                    f"which is fewer than {self._journal.folder} holds; it can only be raised"
                )
            standings.add(entry)
            places[self._schedule.fixture(entry.number).turn] = entry.opening
        only_shows = standings.finished and not names_engines
        if not only_shows:
            self._compare({_BOOK: stored.settings.get(_BOOK, "")}, {_BOOK: self._openings.checksum})
            self._compare_engines(stored.files)
        if not standings.finished:
            self._prepare(pace, settles=stored.files is None)
            for turn, place in places.items():
                self._openings.remember(turn, place)
        self.outputs.catch_up(self._entries, stored.bookmarks, only_records=only_shows)
        self.standings = standings

    def _compare(
        self, stored: Mapping[str, str], given: Mapping[str, str], ignored: Sequence[str] = ()
    ) -> None:
        both = [
            {k: v for k, v in each.items() if v and k not in ignored} for each in (stored, given)
        ]
        if changes := differences(*both):
            raise InputError(
                f"{self._journal.folder} holds a match with other settings: {changes}. "
                "Repeat its command to resume it, or give another --out"
            )

    def _compare_engines(self, checksums: Mapping[str, str] | None) -> None:
        if checksums is None:
            self._display.warn("this journal is too old to show whether an engine has changed")
        for identity in self._identities if checksums else ():
            identity.recall(checksums or {})
            if change := identity.change():
                raise InputError(
                    f"{change} since the games in {self._journal.folder} were played. Restore it, "
                    "or give another --out; if the engine changes it itself, add writes=FILE"
                )

    @cached_property
    def _openings(self) -> Openings:
        return Openings(self._game, self._settings, self._display.warn)

    @cached_property
    def _identities(self) -> list[Identity]:
        return [
            Identity(f"engine {number}'s", engine, self._journal.folder)
            for number, engine in enumerate(self._settings.engines, 1)
        ]

    def _prepare(self, pace: Pace, *, settles: bool = True) -> list[str]:
        """Tries all that play needs, so that a mistake costs no games. Returns the names."""
        self._tablebases = open_tablebases(self._settings)
        self._processors = pace.processors(self._settings)
        with ThreadPoolExecutor(min(len(self._names), os.cpu_count() or 1)) as pool:
            # Asking our own programs for their files takes as long as reading a large book.
            identities = pool.submit(lambda: self._identities)
            _ = self._openings, identities.result()
            try:
                own_names = list(pool.map(self._meet, range(len(self._names))))
            except BaseException:
                self._cancellation.set()
                raise
            if settles:
                list(pool.map(Identity.settle, self._identities))
        names: list[str] = []
        given = [one_line(engine.name) for engine in self._settings.engines]
        for index, own_name in enumerate(own_names):
            name = given[index] or one_line(own_name)[:100]
            while not given[index] and name in names + given:
                name += f" #{index + 1}"
            names.append(name)
        return names

    def _meet(self, index: int) -> str:
        """Starts the engine once, and returns what it calls itself."""
        player = self._new_player(index, checks_files=False)
        try:
            name = player.audition(list(self._openings.samples.values()))
        except (ForfeitError, InputError) as error:
            raise InputError(f"engine {index + 1} ({self._names[index]}) {error}") from None
        finally:
            player.stop()
        return name or Path(player.settings.command_line()[0]).name

    def _play(self, standings: Standings, flags: Flags, pace: Pace) -> None:
        book = {_BOOK: self._openings.checksum} if self._openings.count else {}
        files = {k: v for identity in self._identities for k, v in identity.checksums.items()}
        header = Header(self._settings.by_name() | book, self._names, flags, str(Path.cwd()), files)
        self._journal.start(
            replace(header, bookmarks=self.outputs.bookmarks(len(standings.played)))
        )
        self._display.begin(self._settings, standings, self._openings.count, pace)

        def count(entry: Entry) -> None:
            self._journal.add(entry)
            standings.add(entry)
            self.played += 1
            self.outputs.add(entry)
            self._display.game(entry)

        def new_table() -> Table:
            players = [self._new_player(index) for index in range(len(self._names))]
            return Table(self._game, self._settings, self._names, players, self._tablebases)

        hall = Hall(self._schedule, self._openings, self._cancellation, new_table)
        hall.play(standings, count, pace, self._processors)

    def _new_player(self, index: int, *, checks_files: bool = True) -> Player:
        name = self._names[index]
        return Player(
            self._settings.engines[index],
            self._settings,
            self._cancellation,
            lambda text: self._display.warn(f"{name} {text}"),
            self._display.dialogue_log(name),
            self._identities[index].change if checks_files else str,
        )
