"""What a match shows. Progress goes to stderr, and only the final table to stdout."""

from __future__ import annotations

import itertools
import threading
import time
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rich import box
from rich.console import Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from pyengines._terminal import plain_console
from pyengines.engine.options import usable_cores
from pyengines.match.journal import Entry
from pyengines.match.log import LogFile, LogSettings
from pyengines.match.processes.engine_process import Log
from pyengines.match.resources import Resources, cores_per_game
from pyengines.match.results.standings import Standing, Standings
from pyengines.match.results.statistics import Sprt
from pyengines.match.schedule import Schedule
from pyengines.match.settings import MOST_GAMES, MatchSettings
from pyengines.records.record import one_line, result_text

if TYPE_CHECKING:
    from pyengines.match.results.ratings import Rating

#: Without a terminal, the table is printed this often.
_TABLE_SECONDS = 60


class Display:
    _standings: Standings

    def __init__(
        self, debug: bool, games_per_table: int, log: LogSettings | None, folder: Path
    ) -> None:
        self._games_per_table = games_per_table
        self._debug = debug
        self._log_settings = log
        self._folder = folder
        self._console = plain_console(stderr=True)
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self._log: LogFile | None = None
        self._lock = threading.Lock()
        self._warned: set[str] = set()
        self._players = itertools.count()
        self._opened = self._began = self._drawn = time.monotonic()
        self._played_before = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._live.stop()
        if self._log:
            if error:
                self._log.write("fatal", one_line(str(error)) or "interrupted")
            self._log.close()

    def say(self, text: str, level: str = "info") -> None:
        """`level` is a log's."""
        self._write_log(level, text)
        if level == "trace" and not self._debug:
            return
        style = {"warn": "yellow", "err": "red"}.get(level, "")
        if self._console.is_terminal:
            self._console.print(one_line(text), style=style, soft_wrap=True)
        else:  # several times quicker, which counts when games are short
            self._console.file.write(f"{one_line(text)}\n")

    def warn(self, text: str) -> None:
        """Each warning is given once."""
        if text not in self._warned:
            self._warned.add(text)
            self.say(f"warning: {text}", "warn")

    def dialogue_log(self, name: str) -> Log | None:
        label = f"{name}({next(self._players)})"

        def log(line: str) -> None:
            self.say(f"{time.monotonic() - self._opened:.3f} {label} {line}", "trace")

        is_logged = self._log_settings and self._log_settings.takes("trace")
        return log if self._debug or is_logged else None

    def _write_log(self, level: str, text: str) -> None:
        """Opened at its first line, so that a command that only shows a result leaves it alone."""
        if self._log_settings:
            with self._lock:
                self._log = self._log or LogFile(self._log_settings)
                self._log.write(level, one_line(text))

    def begin(
        self, settings: MatchSettings, standings: Standings, book: int, resources: Resources
    ) -> None:
        """`book` is how many openings the file has."""
        self._standings, self._played_before = standings, len(standings.played)
        self._began = self._drawn = time.monotonic()
        for line in _plan(settings, standings, self._folder):
            self.say(line)
        cores, needed = (
            resources.concurrency * cores_per_game(settings),
            Schedule(settings).openings,
        )
        if cores > usable_cores() and not resources.forced:
            self.warn(
                f"these games need {cores} cores and have {usable_cores()}; clocks will suffer"
            )
        if 0 < book < needed and not standings.sprt:
            self.warn(f"the match needs {needed:,} openings, so it will reuse the book's {book:,}")
        if settings.srand and not _has_chance(settings):
            self.warn("--srand does nothing without --openings order=random, random= or balanced=")
        if self._console.is_terminal:
            self._live.update(self._progress())
            self._live.start(refresh=True)

    def game(self, entry: Entry) -> None:
        standings = self._standings
        first, second = (standings.engines[index].name for index in entry.players)
        result = f"{result_text(entry.points)}, {entry.text}"
        level = "err" if entry.fault else "info"
        self.say(f"game {entry.number + 1}: {first} vs {second}: {result}", level)
        if standings.repeats:
            self.warn("games are repeating move for move; vary them with --openings")
        if self._games_per_table and len(standings.played) % self._games_per_table == 0:
            self._console.print(self._progress())
        if self._live.is_started and time.monotonic() - self._drawn > 0.1:
            self._live.update(self._progress(), refresh=True)
            self._drawn = time.monotonic()
        elif time.monotonic() - self._drawn > _TABLE_SECONDS:
            self._console.print(self._progress())
            self._drawn = time.monotonic()

    def _progress(self) -> Group:
        standings = self._standings
        played = len(standings.played)
        done, left = played - self._played_before, games_left(standings)
        line = f"{played:,} games" if standings.sprt else f"{played:,} of {standings.total:,} games"
        if done:
            seconds = round((time.monotonic() - self._began) / done * left)
            line += f", ETA {'about ' if standings.sprt else ''}{timedelta(seconds=seconds)}"
        return Group(report(standings), Text(line))


def _plan(settings: MatchSettings, standings: Standings, folder: Path) -> list[str]:
    """What is about to be played, so that a flag that was misunderstood shows at once."""
    games = f"{standings.total:,} game{'s' * (standings.total > 1)}"
    if len(standings.pairings) > 1:
        games += f" ({settings.games:,} for each of {len(standings.pairings)} pairings)"
    if settings.sprt:
        limit = "" if settings.games == MOST_GAMES else f", or for at most {games}"
        games = f"until the verdict of an {_test(settings.sprt)}{limit}"
    lines = [f"playing {games}, each opening with both colours, in {folder}"]
    for engine, standing in zip(settings.engines, standings.engines, strict=True):
        lines.append(f"limits of {standing.name}: {engine.limits}")
    if standings.played:
        lines.append(f"resuming after {len(standings.played):,} games")
    return lines


def _test(sprt: Sprt) -> str:
    return f"SPRT of {sprt.elo0:g} against {sprt.elo1:g} {sprt.model} Elo"


def _has_chance(settings: MatchSettings) -> bool:
    openings, has_book = settings.openings, any(engine.book for engine in settings.engines)
    shuffles = settings.variant == "chess960" and not openings.file
    return bool(
        openings.random or openings.balanced or openings.order == "random" or shuffles or has_book
    )


def games_left(standings: Standings) -> float:
    """For an SPRT, the time that a random walk with the drift so far takes to reach a bound."""
    played = len(standings.played)
    left = float(standings.total - played)
    if standings.sprt and (llr := standings.llr):
        bound = standings.sprt.bounds[llr > 0]
        left = min(left, max(0, played * (bound / llr - 1)))
    return left


def report(standings: Standings) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("engine", overflow="fold")
    figures = ("rating",) if standings.is_rated else ("Elo", "LOS")
    for title in ("games", "won", "drawn", "lost", "score", *figures):
        table.add_column(title, justify="right", no_wrap=True)
    rows = list(zip(standings.engines, standings.ratings(), strict=True))
    if len(rows) > 2:
        rows.sort(key=lambda row: -(row[1].elo if row[1] else row[0].tally.score or 0))
    for engine, rating in rows:
        table.add_row(*map(Text, _row(engine, rating, standings)))
    return Group(table, *map(Text, _notes(standings)))


def _row(engine: Standing, rating: Rating | None, standings: Standings) -> list[str]:
    tally, pairs = engine.tally, engine.tally.pairs
    row = [engine.name, *map(str, (tally.games, tally.wins, tally.draws, tally.losses))]
    if tally.score is not None:
        row.append(f"{tally.score:.1%}")
    if rating:
        row.append(_estimate(*rating, form="z.1f" if standings.anchor else "+z.1f"))
    elif pairs.pairs and not standings.is_rated:
        row += [
            _estimate(pairs.elo, pairs.elo_interval, pairs.elo_margin),
            f"{pairs.superiority:.1%}",
        ]
    return row


def _estimate(
    elo: float, interval: tuple[float | None, float | None], margin: float, form: str = "+z.1f"
) -> str:
    low, high = interval
    if low is None:
        return "unknown" if high is None else f"below {high:{form}}"
    if high is None:
        return f"above {low:{form}}"
    return f"{elo:{form}} ± {margin:.1f}" if margin else f"{elo:{form}} fixed"


def _notes(standings: Standings) -> list[str]:
    notes = []
    if len(standings.engines) == 2:
        pairs = standings.pairings[0, 1].pairs
        notes.append(f"pairs by points, from 0 to 2: {pairs.counts}")
        if pairs.pairs:
            notes.append(
                f"normalised Elo: {pairs.normalised_elo:+z.1f} ± {pairs.normalised_margin:.1f}"
            )
    if test := standings.sprt:
        verdict = f"{standings.verdict} accepted" if standings.verdict else "undecided"
        notes.append(
            f"{_test(test)}: "
            f"LLR {standings.llr:.2f} ({test.bounds[0]:.2f}, {test.bounds[1]:.2f}), {verdict}"
        )
    for engine in standings.engines:
        if engine.faults:
            faults = ", ".join(f"{fault} {count}" for fault, count in engine.faults.items())
            notes.append(f"forfeits by {engine.name}: {faults}")
    if standings.repeats:
        notes.append(
            f"warning: repeated games ({standings.repeats}) make these figures look too sure"
        )
    return notes
