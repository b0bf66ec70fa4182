"""Runs a match: checks the engines, resumes the journal, and plays what is left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyengines.engine.options import usable_cores
from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.match.adjudicator import Oracle, open_tablebases
from pyengines.match.clients.client import Client
from pyengines.match.display import Display
from pyengines.match.faults import ForfeitError
from pyengines.match.game_slot import GameSlot
from pyengines.match.identity import Checksums, Identity
from pyengines.match.journal import Entry, Flags, Header, Journal
from pyengines.match.openings import Openings
from pyengines.match.outputs import Outputs
from pyengines.match.player import Player
from pyengines.match.processes.engine_process import Cancellation
from pyengines.match.resources import Resources
from pyengines.match.results.standings import Standings, read_anchor
from pyengines.match.schedule import Schedule
from pyengines.match.settings import MatchSettings
from pyengines.match.slot_pool import SlotPool
from pyengines.records.record import one_line
from pyengines.storage.journal import differences

#: Its key among a journal's settings.
_BOOK = "the checksum of --openings"


class _Inputs(NamedTuple):
    """What is read from the user's files."""

    openings: Openings
    identities: Sequence[Identity]
    tablebases: Oracle | None


class Tournament:
    """Nothing is written until every check has passed."""

    def __init__(
        self, settings: MatchSettings, resources: Resources, folder: Path, display: Display
    ) -> None:
        self._settings = settings
        self._resources = resources
        self._display = display
        self._game = find_game(settings.game)
        self._schedule = Schedule(settings)
        self._journal = Journal(folder)
        self._cancellation = Cancellation()
        self._names: Sequence[str] = [engine.name or engine.cmd for engine in settings.engines]
        self.outputs = Outputs(settings, self._journal)
        self.standings: Standings | None = None
        #: The games that this run has added.
        self.played = 0

    def run(self, flags: Flags, *, names_engines: bool) -> None:
        """Unless the command `names_engines`, a finished match needs neither them nor its book."""
        with closing(self._cancellation):
            if self._journal.header():
                with self._journal.locked():
                    self._resume(flags, names_engines)
            else:
                self._begin(flags)

    def _begin(self, flags: Flags) -> None:
        self.outputs.check_new()
        inputs = self._read_inputs()
        self._names = self._check_engines(inputs.openings)
        standings = self._new_standings(flags)
        with self._journal.locked():
            if self._journal.header():
                raise InputError(f"another match has just started in {self._journal.folder}")
            self.outputs.create()
            self._play(standings, inputs, flags, [])

    def _resume(self, flags: Flags, names_engines: bool) -> None:
        stored = self._journal.header()
        assert stored
        # The number of games may grow, and the book is compared once it has been read.
        unchecked = dict.fromkeys(("--games", _BOOK), "")
        self._refuse(
            differences({**stored.settings, **unchecked}, self._settings.by_name() | unchecked)
        )
        self._names = stored.names
        standings, places = self._replay(stored, flags)
        if standings.finished and not names_engines:
            with suppress(InputError):  # an engine may be gone
                if change := _first_change(self._identities(), stored.files):
                    self._display.warn(f"{change} since these games were played")
            self.outputs.mend(only_records=True)
            self.standings = standings
            return

        inputs, files = self._read_inputs(), stored.files if standings.played else []
        book = {name: value for name, value in stored.settings.items() if name == _BOOK}
        self._refuse(differences(book, _book_setting(inputs.openings)))
        if change := _first_change(inputs.identities, files):
            raise InputError(
                f"{change} since the games in {self._journal.folder} were played. Restore it, "
                "or give another --out; if the engine changes it itself, add writes=FILE"
            )
        if standings.played and not files:
            self._display.warn("this journal is too old to show whether an engine has changed")
        if not standings.finished:
            self._check_engines(inputs.openings)
        self.outputs.mend(only_records=False)
        self.standings = standings
        if not standings.finished:
            inputs.openings.remember(places)
            self._play(standings, inputs, flags, files)

    def _refuse(self, changes: str) -> None:
        if changes:
            raise InputError(
                f"{self._journal.folder} holds a match with other settings: {changes}. "
                "Repeat its command to resume it, or give another --out"
            )

    def _new_standings(self, flags: Flags) -> Standings:
        anchor = read_anchor(flags["anchor"], self._names) if "anchor" in flags else None
        return Standings(self._settings, self._names, anchor)

    def _replay(self, stored: Header, flags: Flags) -> tuple[Standings, dict[int, int]]:
        """Also returns, by an opening's number, its place in the book."""
        standings, places = self._new_standings(flags), {}
        for entry in self._journal.entries(self._display.warn):
            if entry.number not in self._schedule:
                raise InputError(
                    f"--games was {stored.settings['--games']} and is now {self._settings.games} "
                    f"(a round is two), but a match can only grow; --out {self._journal.folder} "
                    "alone goes on with it"
                )
            standings.add(entry)
            places[self._schedule.fixture(entry.number).opening_number] = entry.opening
        return standings, places

    def _identities(self) -> list[Identity]:
        return [Identity(engine, self._journal.folder) for engine in self._settings.engines]

    def _read_inputs(self) -> _Inputs:
        self._resources.processors(self._settings)  # a wrong list is refused before any work
        with ThreadPoolExecutor(1) as pool:
            # Asking our own programs for their files takes as long as reading a large book.
            identities = pool.submit(self._identities)
            openings = Openings(self._game, self._settings, self._display.warn)
            return _Inputs(openings, identities.result(), open_tablebases(self._settings))

    def _check_engines(self, openings: Openings) -> list[str]:
        """Starts each once, so that a mistake in its settings costs no games. Returns the names."""
        with ThreadPoolExecutor(usable_cores()) as pool:
            try:
                clients = list(
                    pool.map(partial(self._check_engine, openings), range(len(self._names)))
                )
            except BaseException:
                self._cancellation.set()
                raise
        openings.require([client.objection for client in clients])
        names: list[str] = []
        given = [one_line(engine.name) for engine in self._settings.engines]
        for index, client in enumerate(clients):
            program = Path(client.settings.command_line()[0]).name
            name = given[index] or one_line(client.name or program)[:100]
            while not given[index] and name in names + given:
                name += f" #{index + 1}"
            names.append(name)
        return names

    def _check_engine(self, openings: Openings, index: int) -> Client:
        player = self._new_player(index, lambda: "")
        try:
            return player.check(openings.checked)
        except (ForfeitError, InputError) as error:
            raise InputError(f"engine {index + 1} ({self._names[index]}) {error}") from None
        finally:
            player.stop()

    def _play(
        self, standings: Standings, inputs: _Inputs, flags: Flags, files: Sequence[Checksums]
    ) -> None:
        """Without `files`, the engines are taken as they are now."""
        files = files or [identity.checksums() for identity in inputs.identities]
        named = self._settings.by_name() | _book_setting(inputs.openings)
        self._journal.start(Header(named, self._names, flags, str(Path.cwd()), files))
        self.standings = standings
        self._display.begin(self._settings, standings, inputs.openings.count, self._resources)

        def count(entry: Entry) -> None:
            self._journal.add(entry, self.outputs.texts(entry))
            standings.add(entry)
            self.played += 1
            self._display.game(entry)

        def new_slot() -> GameSlot:
            changed_file = partial(_first_change, inputs.identities, files)
            players = [self._new_player(index, changed_file) for index in range(len(self._names))]
            return GameSlot(self._game, self._settings, self._names, players, inputs.tablebases)

        pool = SlotPool(self._schedule, inputs.openings, self._cancellation, new_slot)
        pool.play(
            standings,
            count,
            self._resources.processors(self._settings),
            self._resources.wait_seconds,
        )

    def _new_player(self, index: int, changed_file: Callable[[], str]) -> Player:
        name = self._names[index]
        return Player(
            self._settings.engines[index],
            self._settings,
            self._cancellation,
            lambda text: self._display.warn(f"{name} {text}"),
            self._display.dialogue_log(name),
            changed_file,
        )


def _book_setting(openings: Openings) -> dict[str, str]:
    return {_BOOK: openings.checksum} if openings.count else {}


def _first_change(identities: Sequence[Identity], files: Sequence[Checksums]) -> str:
    """For a message; empty if every engine is as it was."""
    for number, (identity, checksums) in enumerate(zip(identities, files, strict=False), 1):
        if change := identity.change(checksums):
            return f"engine {number}'s {change}"
    return ""
