"""A whole game of HATETRIS within a time, by beams whose width follows the time that is left."""

from __future__ import annotations

import time
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from pyengines.games.hatetris.beam_search import USUAL_WIDEST, USUAL_WIDTH, BeamSearch
from pyengines.games.hatetris.game import SPAWN_ROWS, Hatetris
from pyengines.games.hatetris.nets.well_net import WellModel
from pyengines.storage.envelope import Header

#: That of the first game, which shows the speed and how long games last.
_FIRST_WIDTH = 16
#: A game's length grows as this power of the width.
_LENGTH_EXPONENT = 0.18
#: Going back is not worth the time unless the beam can be this much wider than it was.
_LEAST_WIDENING = 1.5
#: However near a game's end seems, it may last this many more pieces.
_SPARE_PIECES = 10


@dataclass
class _Line:
    """A game that begins with the one that the search was given."""

    keys: str
    score: int = -1
    #: The beam's width at each piece that the search has added.
    widths: list[int] = field(default_factory=list)


class TimedSearch(BeamSearch):
    """Plays a quick game. Then, while time is left, it goes back as far in the best game as it
    can afford to with a wider beam."""

    def __init__(
        self,
        game: Hatetris,
        model: WellModel,
        widest: int,
        threads: int,
        quiescence: bool | None,
        budget_seconds: float,
    ) -> None:
        super().__init__(game, model, widest, threads, quiescence)
        self.settings["width"] = "by time"
        self._widest, self._budget_seconds = widest, budget_seconds
        self._given_pieces = game.placed
        self._best = _Line(game.keys)
        self._widths: list[int] = []
        self._room_at_start = self._room()
        self._expanded = 0
        self._has_died = False

    def advance(self) -> bool:
        if self._expanded and self._seconds_left() == 0:
            return False
        if self._has_died:
            return self._go_back()
        width = self._planned_width()
        self.beam.set_width(width)
        self._expanded += self.beam.size
        depth = self.beam.depth
        try:
            lives = super().advance()
        finally:  # Ctrl-C arrives as the step returns
            self._widths += [width] * (self.beam.depth - depth)
        if not (lives or self.beam.found_loop):
            self._note_death()
        return not self.beam.found_loop

    def game(self, *, ended: bool) -> Hatetris:
        if self.beam.found_loop or self.beam.best_score > self._best.score:
            return super().game(ended=ended)
        return self._replayed(self._best.keys)

    def progress(self) -> str:
        best = f"best {self._best.score}, " if self._best.score >= 0 else ""
        return f"{timedelta(seconds=round(self._seconds_left()))} left, {best}{super().progress()}"

    def _seconds_left(self) -> float:
        return max(0, self._budget_seconds - self.seconds)

    def _room(self) -> int:
        """A game lasts in proportion to it."""
        return max(1, self._start.geometry.height - SPAWN_ROWS - self.beam.buried)

    def _planned_width(self) -> int:
        """A game that outlasts its plan gets narrower, so that it ends in time."""
        if not self._best.widths:
            return min(self._widest, _FIRST_WIDTH)
        first = self._start.placed - self._given_pieces
        return self._affordable_width(first, min(1, self._room() / self._room_at_start))

    def _affordable_width(self, first: int, share: float) -> int:
        """For that share of what the best game has after its piece `first`."""
        wells = self._seconds_left() * self._expanded / self.seconds
        width = self._best.widths[first]
        pieces = share * (len(self._best.widths) - first) + _SPARE_PIECES
        widening: float = (wells / (pieces * width)) ** (1 / (1 + _LENGTH_EXPONENT))
        return max(1, min(round(width * widening), self._widest))

    def _note_death(self) -> None:
        if self.beam.best_score >= self._best.score:
            self._best = _Line(super().game(ended=True).keys, self.beam.best_score, self._widths)
        else:  # so that the same beam is not tried again
            self._best.widths[: len(self._widths)] = [*map(max, self._best.widths, self._widths)]
        self._has_died = True  # last, or a checkpoint after Ctrl-C could lack this game

    def _go_back(self) -> bool:
        """False if no wider beam can be afforded."""
        started, game = time.perf_counter(), self._replayed(self._best.keys)
        for first, width in enumerate(self._best.widths[: game.placed - self._given_pieces]):
            if self._affordable_width(first, 1) >= _LEAST_WIDENING * width:
                self._begin(game.until(self._given_pieces + first))
                self._widths, self._room_at_start = self._best.widths[:first], self._room()
                self._has_died = False
                break
        self.seconds += time.perf_counter() - started
        return not self._has_died

    def _replayed(self, keys: str) -> Hatetris:
        game = self._start.until(0)
        game.press(keys)
        return game

    def _header(self) -> Header:
        return super()._header() | {
            "start": self._start.keys,
            "best": asdict(self._best),
            "widths": self._widths,
            "room": self._room_at_start,
            "expanded": self._expanded,
            "has_died": self._has_died,
        }

    def _resume(self, header: Header, body: memoryview) -> None:
        self._begin(self._replayed(header["start"]), body)
        self.seconds = header["seconds"]
        self._best, self._widths = _Line(**header["best"]), header["widths"]
        self._room_at_start, self._expanded = header["room"], header["expanded"]
        self._has_died = header["has_died"]


def new_search(
    game: Hatetris,
    model: WellModel,
    width: int | None,
    threads: int,
    quiescence: bool | None,
    seconds: float | None,
) -> BeamSearch:
    """By time if `seconds` are given, and then `width` is the greatest."""
    if seconds is None:
        return BeamSearch(game, model, width or USUAL_WIDTH, threads, quiescence)
    return TimedSearch(game, model, width or USUAL_WIDEST, threads, quiescence, seconds)
