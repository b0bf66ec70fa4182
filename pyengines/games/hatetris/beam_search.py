"""HATETRIS's searches: a whole game at one width, and one move within a time."""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.games.hatetris.game import Hatetris
from pyengines.games.hatetris.nets.well_net import WellModel, open_model
from pyengines.storage.envelope import Format, Header

CHECKPOINT = Format("search checkpoint", b"PYENGBEM", 1)
WIDEST_BEAM = 100_000_000
USUAL_WIDTH = 10_000
#: Of a search by time. It takes about 3 GiB.
USUAL_WIDEST = 4_000_000
#: A move is chosen by the best well this many pieces later.
_LOOKAHEAD = 24


def model_for(source: str, geometry: core.Geometry) -> WellModel:
    return fitted(open_model(source), source, geometry)


def fitted(model: WellModel, source: str, geometry: core.Geometry) -> WellModel:
    """The heuristic stands in for the default model in a well of another width."""
    if model.fits(geometry):
        return model
    if not source:
        return WellModel()
    assert model.shape is not None
    raise InputError(
        f"the net {source} is for a well {model.shape.well_width} wide, not {geometry.width}"
    )


class BeamSearch:
    """Searches on from a game's present well. The game is not changed."""

    def __init__(
        self, game: Hatetris, model: WellModel, width: int, threads: int, quiescence: bool | None
    ) -> None:
        """`quiescence` is by default the model's."""
        quiescence = model.quiescence if quiescence is None else quiescence
        self._beam_settings = core.BeamSettings(model.net, width, threads, quiescence)
        self._begin(game.until(game.placed))
        self.seconds = 0.0
        path = json.dumps([turn.well for turn in game.turns()])
        #: All that decides the result; the number of threads does not.
        self.settings: Header = {
            "width": width,
            "model": model.identity,
            "quiescence": quiescence,
            "loop prevention": game.core.prevents_loops,
            "well": [game.geometry.width, game.geometry.height],
            "start": hashlib.sha256(path.encode()).hexdigest(),
        }

    def advance(self) -> bool:
        started = time.perf_counter()
        try:
            return self.beam.advance()
        except MemoryError:
            raise InputError("there is not enough memory for this width") from None
        finally:
            self.seconds += time.perf_counter() - started

    def game(self, *, ended: bool) -> Hatetris:
        """The one with the best score if the search has ended, and else one that can go on."""
        game = self._start.until(self._start.placed)
        game.place(self.beam.best_line() if ended else self.beam.leading_line())
        if ended and not self.beam.found_loop:
            game.drop_to_the_end()
        return game

    @property
    def piece(self) -> int:
        return self._start.placed + self.beam.depth

    def progress(self) -> str:
        score, height, size = self.beam.best_score, self.beam.height, self.beam.size
        return f"piece {self.piece:,}: score {score}, height {height}, {size:,} wells"

    def save(self, path: Path) -> None:
        CHECKPOINT.write(path, self._header(), self.beam.save())

    def restore(self, path: Path) -> None:
        header, body = CHECKPOINT.read(path, mapped=True)
        stored = header.get("settings", {})
        if changed := [name for name, value in self.settings.items() if stored.get(name) != value]:
            raise InputError(f"the checkpoint {path} is of a search with another {changed[0]}")
        try:
            self._resume(header, body)
        except InputError as error:
            raise InputError(f"cannot use the checkpoint {path}: {error}") from None

    def _begin(self, start: Hatetris, saved: memoryview | None = None) -> None:
        beam = core.Beam(start.core, self._beam_settings)
        if saved is not None:
            beam.restore(saved)
        self._start, self.beam = start, beam

    def _header(self) -> Header:
        return {"settings": self.settings, "seconds": self.seconds}

    def _resume(self, header: Header, body: memoryview) -> None:
        self._begin(self._start, body)
        self.seconds = header["seconds"]


def choose_move(
    game: Hatetris,
    model: WellModel,
    threads: int,
    seconds: float,
    is_stopped: Callable[[], bool] = lambda: False,
) -> core.Placement:
    """Searches with ever wider beams, and takes the widest one that finished."""
    if game.piece is None:
        raise InputError("the game is over")
    deadline = time.perf_counter() + seconds
    landings = game.landings(game.piece)
    choice, width = min(landings, key=lambda landing: list(landing.well)).placement, 1
    while width <= WIDEST_BEAM // 100:
        started = time.perf_counter()
        beam = core.Beam(game.core, core.BeamSettings(model.net, width, threads, model.quiescence))
        step_seconds, was_full = 0.0, False
        while beam.depth < _LOOKAHEAD:
            # While the beam is filling, a step takes many times as long as the last one.
            now, growth = time.perf_counter(), min(20, 1.5 * width / beam.size)
            if beam.depth and (now + growth * step_seconds > deadline or is_stopped()):
                return choice if width > 1 else beam.leading_line()[0]
            if not beam.advance():
                break
            step_seconds, was_full = time.perf_counter() - now, was_full or beam.size == width
        lives = beam.depth == _LOOKAHEAD
        line = [] if lives else beam.best_line()
        choice = [*line, *beam.leading_line(), choice][0]
        room = 0.8 * (deadline - time.perf_counter()) / (time.perf_counter() - started + 1e-6)
        if room < 1.5 or not was_full or beam.found_loop:
            break
        width = int(width * (room if room < 40 else 8)) + 1
    return choice
