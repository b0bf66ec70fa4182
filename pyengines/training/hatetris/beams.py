"""Master beams, the wells sampled from them, and their labels."""

from __future__ import annotations

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pyengines._core import hatetris as core
from pyengines.training.hatetris_settings import HatetrisSettings

T = TypeVar("T")
#: One well on each line, its rows from the top.
Wells = NDArray[np.uint16]
Stop = Callable[[], bool]

#: A beam of the gate ends here at the latest. Longer games would cost more than they tell.
_GATE_PIECES = 1500
_WELLS_PER_CALL = 200_000


class Beams:
    """Everything that one net's beams do for a generation."""

    def __init__(self, net: core.WellNet, settings: HatetrisSettings) -> None:
        self._net = net
        self._settings = settings
        self._geometry = settings.shape.geometry

    def sample(self, count: int, seed: str, stop: Stop) -> tuple[Wells, list[int]]:
        """Distinct wells from master beams, in random order, and those beams' scores."""
        settings, chance = self._settings, np.random.default_rng(list(seed.encode()))
        alone = settings.master_beams == 1
        kept = max(1, count // (settings.master_beams * 40))  # of each step's wells

        def master(number: int, stop: Stop) -> tuple[list[Wells], int]:
            pieces = random.Random(f"{seed} {number}")
            game = self._opening(pieces, 0 if alone else self._geometry.width)
            quiescence = pieces.random() < settings.quiescent_share
            # Quiescence makes a well many times dearer.
            width = (
                settings.master_width if alone or not quiescence else 1 + settings.master_width // 4
            )
            beam = self._beam(game, width, settings.thread_count if alone else 1, quiescence)
            steps = [beam.wells(self._geometry)]
            while beam.depth < settings.master_pieces and beam.advance() and not stop():
                wells = beam.wells(self._geometry)
                steps.append(wells[pieces.sample(range(len(wells)), min(kept, len(wells)))])
            return steps, beam.best_score

        found: list[Wells] = []
        scores: list[int] = []
        while not scores or not (alone or stop() or sum(map(len, found)) >= 1.1 * count):
            numbers = range(len(scores), len(scores) + settings.master_beams)
            for steps, score in self._in_parallel(master, numbers, stop):
                found += steps
                scores.append(score)
        wells = np.concatenate(found)
        _, distinct = np.unique(wells.view(f"V{wells.strides[0]}"), return_index=True)
        return wells[chance.permutation(distinct)[:count]], scores

    def label(self, wells: Wells) -> Iterator[list[float]]:
        """In order, a second or so of work at a time."""
        settings = self._settings
        beam = core.BeamSettings(self._net, settings.training_width, settings.thread_count, False)
        by_survival = settings.recipe == "published"
        cost = settings.training_width * settings.training_depth * (20 if by_survival else 1)
        size = settings.thread_count * max(1, _WELLS_PER_CALL // cost)
        for first in range(0, len(wells), size):
            part, depth = wells[first : first + size], settings.training_depth
            yield core.label_wells(
                self._geometry, part, beam, depth, by_survival, settings.height_share
            )

    def gate_scores(self, stop: Stop) -> Iterator[int]:
        """Every net meets the same openings."""

        def play(number: int, stop: Stop) -> int:
            beam = self._beam(
                self._opening(random.Random(number), 3, 3),
                self._settings.gate_width,
                1,
                self._settings.recipe == "published",
            )
            while beam.depth < _GATE_PIECES and not stop() and beam.advance():
                pass
            return beam.best_score

        return self._in_parallel(play, range(self._settings.gate_beams), stop)

    def _opening(self, chance: random.Random, most: int, least: int = 0) -> core.Emulator:
        """Random pieces, each among the lowest of a few, so that no two beams start alike."""
        game = core.Emulator(self._geometry, True, None, [])
        for _ in range(chance.randint(least, most)):
            piece = game.turn(game.placed)[2]
            assert piece is not None
            alive = [landing for landing in game.landings(piece.piece) if not landing[3]]
            if not alive:
                break
            placement = min(chance.choices(alive, k=3), key=lambda landing: landing[1])[0]
            game.press(game.keys_for(placement))
        return game

    def _beam(self, game: core.Emulator, width: int, threads: int, quiescence: bool) -> core.Beam:
        return core.Beam(game, core.BeamSettings(self._net, width, threads, quiescence))

    def _in_parallel(
        self, work: Callable[[int, Stop], T], numbers: Iterable[int], stop: Stop
    ) -> Iterator[T]:
        left = threading.Event()
        with ThreadPoolExecutor(self._settings.thread_count) as pool:
            try:
                yield from pool.map(lambda n: work(n, lambda: left.is_set() or stop()), numbers)
            finally:
                left.set()
