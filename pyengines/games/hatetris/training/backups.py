"""The default recipe: every well that a small beam expands is labelled from that same beam, and
wide beams, the scouts, add trails."""

from __future__ import annotations

import math
import random
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice, takewhile

import numpy as np

from pyengines._core import hatetris as core
from pyengines.games.hatetris.training.beams import Labels, Task, Wells
from pyengines.games.hatetris.training.recipe import HatetrisRecipe, TrainingSet
from pyengines.games.hatetris.training.starts import Starts
from pyengines.games.hatetris.training.trails import Trails
from pyengines.training.recipe import RunContext

#: Wells of trails that the net learns, for each new well.
_TRAIL_SHARE = 0.25
#: A trail's label pulls down as well as up. Nothing else tells the net that a loop has one lap.
_TRAIL_DOUBT = 0.2
#: The worst wells are too near their end to start from.
_HOPELESS_SHARE = 0.2
#: Those of a replay spend the well, and are not worth repeating.
_LAST_PIECES = 60
#: Keeps a round short enough for the time limit and Ctrl-C, whatever the settings.
_LARGEST_ROUND = 1_000_000
#: So that workers finish a round at about the same time.
_SHARES_PER_WORKER = 4


class BackupRecipe(HatetrisRecipe):
    """Labels are as cheap as learning them, and stale a moment later, so none is stored."""

    QUIESCENCE = False

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        settings, replay = self._settings, None
        if settings.replay:
            wells = np.array(settings.replayed_wells(), np.uint16)
            wells, labels = core.label_game(self._shape.geometry, wells, settings.backups(0))
            worthwhile = len(labels) - min(_LAST_PIECES, len(labels) // 4)
            replay = wells[:worthwhile], labels[:worthwhile]
        self._trails = Trails(self._patches, replay)
        self._starts = Starts(settings, self._trails)

    def _play(self) -> None:
        self._go_to("train")

    def _train(self) -> None:
        state, settings = self._state, self._settings
        state.current = {"generation": state.generation, "positions": 0}
        wanted, seed = self._wanted_positions(), f"{settings.seed} {state.generation}"
        starts = math.ceil(wanted / (settings.training_width * settings.training_depth))
        self._reporter("master beams")(0)
        deadline = self._deadline(0.2)
        masters, state.current["master_score"] = self._beams(state.generation - 1).sample_many(
            self._workers,
            self._starts.masters_wanted(starts),
            random.Random(seed),
            lambda: time.monotonic() > deadline,
        )

        labelling, batching = np.random.default_rng(list(seed.encode())).spawn(2)
        count = max(settings.rounds, wanted / _LARGEST_ROUND)
        with closing(self._rounds(masters, math.ceil(starts / count), labelling)) as rounds:
            repeats = _TRAIL_SHARE if settings.scout_share or settings.replay else 0
            self._learn(self._batches(rounds, batching), round(wanted * (1 + repeats)))
            self._finish_training(*next(rounds))

    def _rounds(
        self, masters: Wells, starts: int, chance: np.random.Generator
    ) -> Generator[tuple[Wells, Labels], None, None]:
        """While the net learns one round, a copy of it labels the next."""
        left = threading.Event()

        def label(earlier: Wells) -> tuple[Wells, Labels]:
            shares = min(starts, _SHARES_PER_WORKER * max(1, self._workers.status().workers))
            chosen = self._starts.for_labels(starts, masters, earlier, chance)
            scouts = [
                Task(start[None], is_scout=True)
                for start in self._starts.for_scouts(starts, chance)
            ]
            # Scouts take longest, so they go first.
            parts = self._workers.map(
                self._snapshot().back_up,
                [*scouts, *map(Task, np.array_split(chosen, shares))],
                lambda: left.is_set() or self._seconds_left() < 0,
            )
            with closing(parts):
                for trail in islice(parts, len(scouts)):
                    self._trails.add(*trail)
                wanted = [next(parts), *takewhile(lambda _: not left.is_set(), parts)]
            wells, labels = map(np.concatenate, zip(*wanted, strict=True))
            self._heartbeat.count(starts, len(labels))
            return wells, labels

        with ThreadPoolExecutor(1) as pool:
            try:
                upcoming = pool.submit(label, masters)
                while True:
                    wells, labels = upcoming.result()
                    hopeful = wells[labels >= np.quantile(labels, _HOPELESS_SHARE)]
                    upcoming = pool.submit(label, hopeful)
                    yield wells, labels
            finally:
                left.set()

    def _batches(
        self, rounds: Iterator[tuple[Wells, Labels]], chance: np.random.Generator
    ) -> Iterator[TrainingSet]:
        settings = self._settings
        for wells, labels in rounds:
            self._state.current["positions"] += len(labels)
            training_set = self._lesson(wells, labels)
            if self._trails:
                trails = self._trails.sample(round(_TRAIL_SHARE * len(labels)), chance)
                training_set = training_set.followed_by(self._lesson(*trails, _TRAIL_DOUBT))
            size = len(training_set.labels)
            count = max(1, round(settings.epochs * size / settings.minibatch))
            yield from map(
                training_set.picked,
                np.resize(chance.permutation(size), (count, settings.minibatch)),
            )
