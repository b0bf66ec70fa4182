"""Whole games by one net's beams: the masters, whose wells are sampled, and the gate's."""

from __future__ import annotations

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pyengines._core import hatetris as core
from pyengines.games.hatetris.game import Hatetris
from pyengines.training.hatetris.settings import HatetrisSettings

T = TypeVar("T")
#: One well on each line, its rows from the top.
Wells = NDArray[np.uint16]
Stop = Callable[[], bool]

#: A beam of the gate ends here at the latest. Longer games would cost more than they tell.
_GATE_PIECES = 1500
_OPENING_PIECES = 3


class Beams:
    def __init__(self, net: core.WellNet, settings: HatetrisSettings, quiescence: bool) -> None:
        self._net = net
        self._settings = settings
        self._quiescence = quiescence
        self._geometry = settings.shape.geometry

    def sample_one(self, count: int, chance: random.Random, stop: Stop) -> tuple[Wells, float]:
        """Distinct wells from one master beam, in random order, and its score."""
        game, threads = Hatetris(self._geometry), self._settings.thread_count
        wells, score = self._master(game, threads, 1 + count // 20, chance, stop)
        _, distinct = np.unique(wells.view(f"V{wells.strides[0]}"), return_index=True)
        return wells[chance.sample(list(distinct), min(count, len(distinct)))], score

    def sample_many(self, count: int, chance: random.Random, stop: Stop) -> tuple[Wells, float]:
        """About that many wells, one from each step of many master beams; and their mean score."""

        def master(seed: int, stop: Stop) -> tuple[Wells, int]:
            own = random.Random(seed)
            return self._master(
                self._opening(own, own.randint(0, _OPENING_PIECES)), 1, 1, own, stop
            )

        found: list[tuple[Wells, int]] = []
        while not found or not (stop() or sum(len(wells) for wells, _ in found) >= count):
            seeds = [chance.getrandbits(64) for _ in range(self._settings.thread_count)]
            found += self._in_parallel(master, seeds, stop)
        parts, scores = zip(*found, strict=True)
        return np.concatenate(parts), sum(scores) / len(scores)

    def gate_scores(self, stop: Stop) -> Iterator[int]:
        """Every net meets the same openings."""

        def play(number: int, stop: Stop) -> int:
            game = self._opening(random.Random(number), _OPENING_PIECES)
            beam = self._beam(game, self._settings.gate_width, 1)
            while beam.depth < _GATE_PIECES and not stop() and beam.advance():
                pass
            return beam.best_score

        return self._in_parallel(play, range(self._settings.gate_beams), stop)

    def _master(
        self, game: Hatetris, threads: int, per_step: int, chance: random.Random, stop: Stop
    ) -> tuple[Wells, int]:
        beam = self._beam(game, self._settings.master_width, threads)
        steps = [beam.wells(self._geometry)]
        while beam.depth < self._settings.master_pieces and beam.advance() and not stop():
            wells = beam.wells(self._geometry)
            steps.append(wells[chance.sample(range(len(wells)), min(per_step, len(wells)))])
        return np.concatenate(steps), beam.best_score

    def _opening(self, chance: random.Random, pieces: int) -> Hatetris:
        """Random pieces, each the lowest of a few, so that beams start differently."""
        game = Hatetris(self._geometry)
        for _ in range(pieces):
            assert game.piece is not None
            if alive := [landing for landing in game.landings(game.piece) if not landing.lost]:
                lowest = min(chance.choices(alive, k=3), key=lambda landing: list(landing.well))
                game.place([lowest.placement])
        return game

    def _beam(self, game: Hatetris, width: int, threads: int) -> core.Beam:
        return core.Beam(game.core, core.BeamSettings(self._net, width, threads, self._quiescence))

    def _in_parallel(
        self, work: Callable[[int, Stop], T], numbers: Iterable[int], stop: Stop
    ) -> Iterator[T]:
        left = threading.Event()
        with ThreadPoolExecutor(self._settings.thread_count) as pool:
            try:
                yield from pool.map(lambda n: work(n, lambda: left.is_set() or stop()), numbers)
            finally:
                left.set()
