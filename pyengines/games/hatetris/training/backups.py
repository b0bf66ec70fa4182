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
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyengines._core import hatetris as core
from pyengines.games.hatetris.training.beams import Beams, Labelled, Wells
from pyengines.games.hatetris.training.recipe import LEARNING_SHARE, HatetrisRecipe
from pyengines.games.hatetris.training.rehearsal import Rehearsal, read_games
from pyengines.training.recipe import RunContext
from pyengines.training.worker_pool import Stop

#: Of the beams that do not start from funnels. The others go on from the round before.
_MASTER_SHARE = 0.4
#: The worst wells are too near their end to start from.
_HOPELESS_SHARE = 0.2
#: Keeps a round short enough for the time limit and Ctrl-C, whatever the settings.
_LARGEST_ROUND = 1_000_000
#: So that workers finish a round at about the same time.
_SHARES_PER_WORKER = 4
#: If there are games to rehearse: the share of beams that start from them, and that of each batch.
_REHEARSED_STARTS, _REHEARSED_SAMPLES = 0.3, 1 / 64
#: Of those starts. They are moved onto other buried rows, so that the net knows a line in any game.
_SWAPPED_SHARE = 0.5


class _Round(NamedTuple):
    searched: Labelled
    rehearsed: Labelled | None


class BackupRecipe(HatetrisRecipe):
    """Labels are as cheap as learning them, and stale a moment later, so none is stored."""

    QUIESCENCE = False

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        geometry, replay = self._shape.geometry, self._settings.replay
        given = read_games(Path(replay), geometry) if replay else []
        if given:
            pieces = sum(len(wells) - 1 for wells in given)
            self._display.say(f"rehearsing {pieces:,} pieces from {replay}")
        self._rehearsal = Rehearsal(given, self._folder.path / "scouted", geometry)
        #: The wells that scouts may yet search.
        self._scouts_credit = 0.0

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
        learned = threading.Event()
        with closing(
            self._rounds(masters, math.ceil(starts / count), labelling, learned)
        ) as rounds:
            self._learn(self._batches(rounds, batching), wanted, learned.set)
            self._finish_training(*next(rounds).searched)

    def _rounds(
        self, masters: Wells, starts: int, chance: np.random.Generator, learned: threading.Event
    ) -> Generator[_Round, None, None]:
        """While the net learns one round, a copy of it labels the next. Once it has `learned` all
        that it will, a round is only enough to measure its error."""
        deadline = self._deadline(LEARNING_SHARE)

        def stop() -> bool:
            return learned.is_set() or time.monotonic() > deadline

        def label(earlier: Wells) -> _Round:
            beams = self._snapshot()
            self._scout(beams, chance, stop)
            rehearsed = self._rehearsal.sample(beams, chance) if self._rehearsal else None
            known = rehearsed[0] if rehearsed else None
            wells = self._starts(starts, masters, earlier, known, chance)
            shares = min(starts, _SHARES_PER_WORKER * self._worker_count())
            parts = self._workers.map(beams.back_up, np.array_split(wells, shares), stop)
            with closing(parts):
                wanted = [next(parts), *takewhile(lambda _: not learned.is_set(), parts)]
            wells, labels = map(np.concatenate, zip(*wanted, strict=True))
            self._heartbeat.count(starts, len(labels))
            share = self._settings.scout_share
            self._scouts_credit += len(labels) * share / (1 - share)
            return _Round((wells, labels), rehearsed)

        with ThreadPoolExecutor(1) as pool:
            upcoming = pool.submit(label, masters)
            while True:
                wells, labels = (done := upcoming.result()).searched
                hopeful = wells[labels >= np.quantile(labels, _HOPELESS_SHARE)]
                upcoming = pool.submit(label, hopeful)
                yield done

    def _worker_count(self) -> int:
        return max(1, self._workers.status().workers)

    def _scout(self, beams: Beams, chance: np.random.Generator, stop: Stop) -> None:
        while self._scouts_credit > 0 and not stop():
            seeds = chance.integers(2**63, size=self._worker_count()).tolist()
            for keys, searched in self._workers.map(beams.scout, seeds, stop):
                if not stop():  # or its game may have been cut short
                    self._rehearsal.add(keys)
                    self._scouts_credit -= searched

    def _starts(
        self,
        count: int,
        masters: Wells,
        earlier: Wells,
        rehearsed: Wells | None,
        chance: np.random.Generator,
    ) -> Wells:
        geometry = self._shape.geometry
        known = 0 if rehearsed is None else chance.binomial(count, _REHEARSED_STARTS)
        funnels = chance.binomial(count - known, self._settings.funnel_share)
        mastered = chance.binomial(count - known - funnels, _MASTER_SHARE)
        parts = [
            core.funnels(geometry, funnels, int(chance.integers(2**63))),
            chance.choice(masters, mastered),
            chance.choice(earlier, count - known - funnels - mastered),
        ]
        if rehearsed is not None:
            swapped = chance.binomial(known, _SWAPPED_SHARE)
            tops, donors = chance.choice(rehearsed, swapped), chance.choice(masters, swapped)
            parts += [
                core.swap_buried_rows(geometry, tops, donors, int(chance.integers(2**63))),
                chance.choice(rehearsed, known - swapped),
            ]
        return chance.permutation(np.concatenate(parts))

    def _batches(self, rounds: Iterator[_Round], chance: np.random.Generator) -> Iterator[Labelled]:
        settings = self._settings
        some = math.ceil(_REHEARSED_SAMPLES * settings.minibatch)
        for (wells, labels), rehearsed in rounds:
            self._state.current["positions"] += len(labels)
            count = max(1, round(settings.epochs * len(labels) / settings.minibatch))
            for picks in np.resize(chance.permutation(len(labels)), (count, settings.minibatch)):
                batch = wells[picks], labels[picks]
                if rehearsed:
                    others = chance.integers(len(rehearsed[0]), size=some)
                    batch[0][:some], batch[1][:some] = rehearsed[0][others], rehearsed[1][others]
                yield batch
