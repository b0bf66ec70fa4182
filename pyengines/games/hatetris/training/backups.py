"""The default recipe: every well that a small beam expands is labelled from that same beam."""

from __future__ import annotations

import math
import random
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import takewhile

import numpy as np

from pyengines._core import hatetris as core
from pyengines.games.hatetris.training.beams import Labels, Wells
from pyengines.games.hatetris.training.recipe import HatetrisRecipe

#: Of the beams that do not start from funnels. The others go on from the round before.
_MASTER_SHARE = 0.4
#: The worst wells are too near their end to start from.
_HOPELESS_SHARE = 0.2
#: Keeps a round short enough for the time limit and Ctrl-C, whatever the settings.
_LARGEST_ROUND = 1_000_000
#: So that workers finish a round at about the same time.
_SHARES_PER_WORKER = 4


class BackupRecipe(HatetrisRecipe):
    """Labels are as cheap as learning them, and stale a moment later, so none is stored."""

    QUIESCENCE = False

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
            round(starts * (1 - settings.funnel_share) * _MASTER_SHARE),
            random.Random(seed),
            lambda: time.monotonic() > deadline,
        )

        labelling, batching = np.random.default_rng(list(seed.encode())).spawn(2)
        count = max(settings.rounds, wanted / _LARGEST_ROUND)
        with closing(self._rounds(masters, math.ceil(starts / count), labelling)) as rounds:
            self._learn(self._batches(rounds, batching), wanted)
            self._finish_training(*next(rounds))

    def _rounds(
        self, masters: Wells, starts: int, chance: np.random.Generator
    ) -> Generator[tuple[Wells, Labels], None, None]:
        """While the net learns one round, a copy of it labels the next."""
        left = threading.Event()

        def label(earlier: Wells) -> tuple[Wells, Labels]:
            shares = min(starts, _SHARES_PER_WORKER * max(1, self._workers.status().workers))
            parts = self._workers.map(
                self._snapshot().back_up,
                np.array_split(self._starts(starts, masters, earlier, chance), shares),
                lambda: left.is_set() or self._seconds_left() < 0,
            )
            with closing(parts):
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

    def _starts(
        self, count: int, masters: Wells, earlier: Wells, chance: np.random.Generator
    ) -> Wells:
        funnels = chance.binomial(count, self._settings.funnel_share)
        mastered = chance.binomial(count - funnels, _MASTER_SHARE)
        parts = (
            core.funnels(self._shape.geometry, funnels, int(chance.integers(2**63))),
            chance.choice(masters, mastered),
            chance.choice(earlier, count - funnels - mastered),
        )
        return chance.permutation(np.concatenate(parts))

    def _batches(
        self, rounds: Iterator[tuple[Wells, Labels]], chance: np.random.Generator
    ) -> Iterator[tuple[Wells, Labels]]:
        settings = self._settings
        for wells, labels in rounds:
            self._state.current["positions"] += len(labels)
            count = max(1, round(settings.epochs * len(labels) / settings.minibatch))
            for picks in np.resize(chance.permutation(len(labels)), (count, settings.minibatch)):
                yield wells[picks], labels[picks]
