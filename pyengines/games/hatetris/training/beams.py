"""One net's beams: masters, whose wells are sampled; those that label wells; scouts; the gate's."""

from __future__ import annotations

import random
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyengines._core import hatetris as core
from pyengines.games.hatetris.game import Hatetris
from pyengines.games.hatetris.openings import random_opening
from pyengines.games.hatetris.training.settings import HatetrisSettings
from pyengines.training.worker_pool import Stop, WorkerPool

#: One well on each line, its rows from the top.
Wells = NDArray[np.uint16]
Labels = NDArray[np.float32]
Labelled = tuple[Wells, Labels]

#: A beam of the gate ends here at the latest. Longer games would cost more than they tell.
_GATE_PIECES = 1500
#: Most openings leave no room for a long game, so a scout first tries several with a narrow beam.
_SCOUT_OPENINGS, _TRIAL_WIDTH = 5, 30
#: A wider master gives more wells at each step, so that they cost the same.
_WIDTH_PER_SAMPLE = 250


class Beams:
    """The methods that take one item and a `Stop` are work for a worker pool."""

    def __init__(self, weights: bytes, settings: HatetrisSettings, quiescence: bool) -> None:
        self._weights = weights
        self._settings = settings
        self._quiescence = quiescence
        self._geometry = settings.shape.geometry

    def __reduce__(self) -> tuple[object, ...]:
        return Beams, (self._weights, self._settings, self._quiescence)

    @cached_property
    def _net(self) -> core.WellNet:
        return self._settings.shape.net(self._weights)

    def sample_one(self, count: int, chance: random.Random, stop: Stop) -> tuple[Wells, float]:
        """Distinct wells from one master beam, in random order, and its score."""
        game, threads = Hatetris(self._geometry), self._settings.thread_count
        wells, score = self._master(game, threads, 1 + count // 20, chance, stop)
        _, distinct = np.unique(wells.view(f"V{wells.strides[0]}"), return_index=True)
        return wells[chance.sample(list(distinct), min(count, len(distinct)))], score

    def sample_many(
        self, workers: WorkerPool, count: int, chance: random.Random, stop: Stop
    ) -> tuple[Wells, float]:
        """About that many wells, from every step of many master beams; and their mean score."""
        found: list[tuple[Wells, int]] = []
        while not found or not (stop() or sum(len(wells) for wells, _ in found) >= count):
            seeds = [chance.getrandbits(64) for _ in range(max(1, workers.status().workers))]
            found += workers.map(self.seeded_master, seeds, stop)
        parts, scores = zip(*found, strict=True)
        return np.concatenate(parts), sum(scores) / len(scores)

    def seeded_master(self, seed: int, stop: Stop) -> tuple[Wells, int]:
        game, chance = random_opening(self._geometry, seed), random.Random(seed)
        return self._master(
            game, 1, 1 + self._settings.master_width // _WIDTH_PER_SAMPLE, chance, stop
        )

    def gate_score(self, number: int, stop: Stop) -> int:
        """Every net meets the same openings."""
        game = random_opening(self._geometry, number)
        return self._finished(game, self._settings.gate_width, _GATE_PIECES, stop).best_score

    def scout(self, seed: int, stop: Stop) -> tuple[str, int]:
        """The keys of a wide beam's game, from the most promising of a few openings; and about how
        many wells that took."""
        chance, depth = random.Random(seed), self._settings.scout_depth
        games = [
            random_opening(self._geometry, chance.getrandbits(64)) for _ in range(_SCOUT_OPENINGS)
        ]
        trials = {game: self._finished(game, _TRIAL_WIDTH, depth, stop) for game in games}
        game = max(games, key=lambda each: trials[each].best_score)
        beam = self._finished(game, self._settings.scout_width, depth, stop)
        game.place(beam.best_line() if beam.depth < depth else beam.leading_line())
        tried = _TRIAL_WIDTH * sum(trial.depth for trial in trials.values())
        return game.keys, tried + self._settings.scout_width * max(1, beam.depth)

    def back_up_game(self, wells: Wells) -> tuple[Labels, Labels]:
        """The labels of one game's wells, and the net's values of them."""
        values = np.array(self._net.values(wells, "auto"), np.float32)
        return core.back_up_game(self._geometry, wells, values, self._settings.backups()), values

    def back_up(self, starts: Wells, _: Stop) -> Labelled:
        """Every well that the beams from them expand."""
        backups = self._settings.backups()
        return core.back_up_beams(self._geometry, starts, self._labelling(), backups)

    def label_by_survival(self, wells: Wells, _: Stop) -> list[float]:
        depth = self._settings.training_depth
        return core.label_by_survival(self._geometry, wells, self._labelling(), depth)

    def _labelling(self) -> core.BeamSettings:
        return core.BeamSettings(self._net, self._settings.training_width, 1, False)

    def _master(
        self, game: Hatetris, threads: int, per_step: int, chance: random.Random, stop: Stop
    ) -> tuple[Wells, int]:
        beam = self._beam(game, self._settings.master_width, threads)
        steps = [beam.wells()]
        while beam.depth < self._settings.master_pieces and beam.advance() and not stop():
            wells = beam.wells()
            steps.append(wells[chance.sample(range(len(wells)), min(per_step, len(wells)))])
        return np.concatenate(steps), beam.best_score

    def _finished(self, game: Hatetris, width: int, pieces: int, stop: Stop) -> core.Beam:
        beam = self._beam(game, width, 1)
        while beam.depth < pieces and not stop() and beam.advance():
            pass
        return beam

    def _beam(self, game: Hatetris, width: int, threads: int) -> core.Beam:
        return core.Beam(game.core, core.BeamSettings(self._net, width, threads, self._quiescence))
