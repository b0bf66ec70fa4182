"""What a match shows. Progress goes to stderr, and only the final table to stdout."""

from __future__ import annotations

import itertools
import time
from datetime import timedelta
from typing import Self

from rich import box
from rich.console import Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from pyengines._terminal import plain_console
from pyengines.engine.options import usable_cores
from pyengines.games.record import one_line, result_text
from pyengines.match.journal import Entry
from pyengines.match.openings import Openings
from pyengines.match.process import Log
from pyengines.match.standings import Standing, Standings
from pyengines.match.statistics import PairScores

#: Without a terminal, the table is printed this often.
_TABLE_SECONDS = 60


class Display:
    _standings: Standings

    def __init__(self, debug: bool, games_per_table: int) -> None:
        self._games_per_table = games_per_table
        self._debug = debug
        self._console = plain_console(stderr=True)
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self._warned: set[str] = set()
        self._players = itertools.count()
        self._opened = self._began = self._drawn = time.monotonic()
        self._played_before = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def say(self, text: str, style: str = "") -> None:
        if self._console.is_terminal:
            self._console.print(one_line(text), style=style, soft_wrap=True)
        else:  # several times quicker, which counts when games are short
            self._console.file.write(f"{one_line(text)}\n")

    def warn(self, text: str) -> None:
        """Each warning is given once."""
        if text not in self._warned:
            self._warned.add(text)
            self.say(f"warning: {text}", "yellow")

    def dialogue_log(self, name: str) -> Log | None:
        label = f"{name}({next(self._players)})"

        def log(line: str) -> None:
            self.say(f"{time.monotonic() - self._opened:.3f} {label} {line}")

        return log if self._debug else None

    def begin(self, standings: Standings, openings: Openings, concurrency: int) -> None:
        self._standings, self._played_before = standings, len(standings.played)
        self._began = self._drawn = time.monotonic()
        if standings.played:
            self.say(f"resuming after {len(standings.played)} games")
        if concurrency > usable_cores():
            self.warn(
                f"{concurrency} games at once share {usable_cores()} cores; clocks will suffer"
            )
        if 0 < openings.count < openings.rounds and not standings.sprt:
            self.warn(f"{openings.rounds} rounds will reuse the {openings.count} openings")
        if self._console.is_terminal:
            self._live.update(self._progress())
            self._live.start(refresh=True)

    def game(self, entry: Entry) -> None:
        standings = self._standings
        first, second = (standings.engines[index].name for index in entry.players)
        result = f"{result_text(entry.points)}, {entry.text}"
        self.say(
            f"game {entry.number + 1}: {first} vs {second}: {result}", "red" if entry.fault else ""
        )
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
    for title in ("games", "won", "drawn", "lost", "score", "Elo", "LOS"):
        table.add_column(title, justify="right", no_wrap=True)
    ranked = standings.engines
    if len(ranked) > 2:
        ranked = sorted(ranked, key=lambda engine: -(engine.tally.score or 0))
    for engine in ranked:
        table.add_row(*map(Text, _row(engine)))
    return Group(table, *map(Text, _notes(standings)))


def _row(engine: Standing) -> list[str]:
    tally, pairs = engine.tally, engine.tally.pairs
    row = [engine.name, *map(str, (tally.games, tally.wins, tally.draws, tally.losses))]
    if tally.score is not None:
        row.append(f"{tally.score:.1%}")
    if pairs.pairs:
        row += [_rating(pairs), f"{pairs.superiority:.1%}"]
    return row


def _rating(pairs: PairScores) -> str:
    low, high = pairs.elo_interval
    if low is None:
        return "unknown" if high is None else f"below {high:+z.1f}"
    return f"above {low:+z.1f}" if high is None else f"{pairs.elo:+z.1f} ± {pairs.elo_margin:.1f}"


def _notes(standings: Standings) -> list[str]:
    notes = []
    if len(standings.engines) == 2:
        notes.append(f"pairs by points, from 0 to 2: {standings.pairings[0, 1].pairs.counts}")
    if test := standings.sprt:
        verdict = f"{standings.verdict} accepted" if standings.verdict else "undecided"
        notes.append(
            f"SPRT of {test.elo0:g} against {test.elo1:g} {test.model} Elo: "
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
