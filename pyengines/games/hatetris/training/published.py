"""The published recipe: one wide master beam, and a small beam to label each sampled well."""

from __future__ import annotations

import itertools
import random
import time
from collections.abc import Generator, Mapping
from pathlib import Path

import numpy as np

from pyengines.errors import InputError
from pyengines.games.hatetris.training.beams import Labels, Wells
from pyengines.games.hatetris.training.recipe import MEASURED_WELLS, HatetrisRecipe
from pyengines.storage.envelope import Format
from pyengines.training.worker_pool import Stop

LABELS = Format("shard of wells", b"PYENGWEL", 1)

_HELD_OUT_SHARE = 0.02
_SHARD_SECONDS = 60
_EXPANSIONS_PER_CALL = 100_000


class PublishedRecipe(HatetrisRecipe):
    QUIESCENCE = True

    def _play(self) -> None:
        state, stored = self._state, len(self._load()[1])
        state.current = {"generation": state.generation}
        wanted = max(1, self._wanted_positions() - stored)
        state.current["positions"] = stored
        deadline, report = self._deadline(0.3), self._reporter("master beam")
        pieces = itertools.count(1)

        def after_a_piece() -> bool:
            report(next(pieces) / self._settings.master_pieces)
            return time.monotonic() > deadline

        report(0)
        wells, state.current["master_score"] = self._beams(state.generation - 1).sample_one(
            wanted,
            random.Random(f"{self._settings.seed} {state.generation} {stored}"),
            after_a_piece,
        )

        deadline, saved_at = self._deadline(0.6), time.monotonic()
        report = self._reporter("labelling")
        labels: list[float] = []
        saved = 0
        parts = self._label(wells, lambda: time.monotonic() > deadline)
        try:
            for part in parts:
                labels += part
                self._heartbeat.count(len(part), len(part))
                report(len(labels) / len(wells))
                if time.monotonic() > deadline:
                    break
                if time.monotonic() - saved_at > _SHARD_SECONDS:
                    self._store(wells[saved : len(labels)], labels[saved:])
                    saved, saved_at = len(labels), time.monotonic()
        finally:
            parts.close()
            self._store(wells[saved : len(labels)], labels[saved:])
        self._go_to("train")

    def _train(self) -> None:
        state, settings = self._state, self._settings
        wells, labels = self._load()
        state.current["positions"] = len(labels)
        if not len(labels):
            self._go_to("play")
            return
        held_out = min(MEASURED_WELLS, 1 + int(_HELD_OUT_SHARE * len(labels)), len(labels) - 1)
        chance = np.random.default_rng((settings.seed, state.generation))
        passes = (held_out + chance.permutation(len(labels) - held_out) for _ in itertools.count())
        order = itertools.chain.from_iterable(passes)
        picks = (np.fromiter(order, np.int64, settings.minibatch) for _ in itertools.count())
        self._learn(((wells[some], labels[some]) for some in picks), len(labels))
        self._finish_training(wells[: max(1, held_out)], labels[: max(1, held_out)])

    def _end_generation(self, curves: Mapping[str, float]) -> None:
        super()._end_generation(curves)
        for path in self._folder.shards.glob("*.shard"):
            path.unlink()

    def _label(self, wells: Wells, stop: Stop) -> Generator[list[float], None, None]:
        """In order, a second or so of work at a time."""
        settings, beams = self._settings, self._beams(self._state.generation - 1)
        expansions = 2 * settings.training_width * settings.training_depth
        size = max(1, _EXPANSIONS_PER_CALL // expansions)
        parts = [wells[first : first + size] for first in range(0, len(wells), size)]
        return self._workers.map(beams.label_by_survival, parts, stop)

    def _shard_paths(self) -> list[Path]:
        return sorted(self._folder.shards.glob(f"{self._state.generation:05}-*.shard"))

    def _store(self, wells: Wells, labels: list[float]) -> None:
        if labels:
            self._folder.shards.mkdir(exist_ok=True)
            number = max((int(path.stem[-6:]) + 1 for path in self._shard_paths()), default=0)
            path = self._folder.shards / f"{self._state.generation:05}-{number:06}.shard"
            body = wells.astype("<u2").tobytes() + np.array(labels, "<f4").tobytes()
            LABELS.write(path, {"positions": len(labels)}, body)
            self._state.current["positions"] += len(labels)
        self._go_to("play")

    def _load(self) -> tuple[Wells, Labels]:
        height = self._settings.well_height
        wells, labels = [np.empty((0, height), np.uint16)], [np.empty(0, np.float32)]
        for path in self._shard_paths():
            try:
                header, body = LABELS.read(path)
            except InputError as error:
                self._display.warn(f"{error}; its wells will be replaced")
                path.unlink()
                continue
            rows = np.frombuffer(body, "<u2", header["positions"] * height)
            wells.append(rows.reshape(-1, height))
            labels.append(np.frombuffer(body, "<f4", offset=rows.nbytes))
        return np.concatenate(wells), np.concatenate(labels)
