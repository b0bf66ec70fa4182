"""One move of HATETRIS within a time."""

from __future__ import annotations

import time
from collections.abc import Callable

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.games.hatetris.beam_search import WIDEST_BEAM
from pyengines.games.hatetris.game import Hatetris
from pyengines.games.hatetris.nets.well_net import WellModel

#: A move is chosen by the best well this many pieces later.
_LOOKAHEAD = 24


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
