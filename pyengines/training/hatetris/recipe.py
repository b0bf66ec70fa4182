"""HATETRIS teaches itself: master beams find wells, small beams label them, and the net learns."""

from __future__ import annotations

import itertools
import math
import statistics
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyengines._storage import Format, remove, staged
from pyengines.errors import InputError
from pyengines.nets import saved_model
from pyengines.nets.architectures import Inputs
from pyengines.nets.net_file import NET
from pyengines.nets.patch_net import WELL_SPECS, PatchNet
from pyengines.nets.quantise import Weights, pack
from pyengines.nets.sparse_ops import Tensor
from pyengines.nets.tensorflow_setup import tf
from pyengines.nets.well_net import IDENTITY, open_model
from pyengines.nets.well_weights import well_layers
from pyengines.training.descent import Descent
from pyengines.training.hatetris_settings import HatetrisSettings
from pyengines.training.hatetris_wells import Beams, Wells
from pyengines.training.progress import Display, write_curves
from pyengines.training.recipe import Recipe
from pyengines.training.run_folder import RunFolder, RunState, read_checkpoint, write_checkpoint

LABELS = Format("shard of wells", b"PYENGWEL", 1)

#: A generation adds this share of all positions so far.
_GROWTH = 0.05
_HELD_OUT_SHARE = 0.02
_SHARD_SECONDS = 60
#: Nets are large and generations many, so only these are kept, with the best and the latest.
_KEPT_INTERVAL = 50


class HatetrisRecipe(Recipe[HatetrisSettings]):
    """A label is the opinion of the net that made it, so each generation learns only its own."""

    def __init__(self, folder: RunFolder, state: RunState, display: Display) -> None:
        super().__init__(HatetrisSettings(**state.settings), folder, state, display)
        self._shape = self._settings.shape
        self._patches = self._shape.patches()
        self._net = PatchNet(self._shape)
        specs = WELL_SPECS | {"labels": tf.TensorSpec([None])}
        self._descent = Descent(self._net, self._loss, specs, epsilon=1e-6)
        self._measure = tf.function(self._loss, input_signature=[specs])

    def _grow_from(self, weights: Weights) -> None:
        self._net.grow_from(weights)

    def _play(self) -> None:
        state, settings, stored = self._state, self._settings, self._new_positions()
        wanted = max(settings.min_positions, _GROWTH * (self._total_positions() - stored))
        wanted = round(min(wanted, settings.max_positions))
        beams, report = self._beams(state.generation - 1), self._reporter("labelling")
        self._reporter("master beams")(0)
        deadline, seed = self._deadline(0.3), f"{settings.seed} {state.generation} {stored}"
        wells, scores = beams.sample(
            max(1, wanted - stored), seed, lambda: time.monotonic() > deadline
        )
        state.current = {"generation": state.generation, "master_score": statistics.fmean(scores)}

        deadline, saved_at = self._deadline(0.6), time.monotonic()
        labels: list[float] = []
        saved = 0
        try:
            for part in beams.label(wells):
                labels += part
                report(len(labels) / len(wells))
                if time.monotonic() > deadline:
                    break
                if time.monotonic() - saved_at > _SHARD_SECONDS:
                    self._store(wells[saved : len(labels)], labels[saved:])
                    saved, saved_at = len(labels), time.monotonic()
        finally:
            self._store(wells[saved : len(labels)], labels[saved:])
        self._go_to("train")

    def _train(self) -> None:
        state, settings = self._state, self._settings
        wells, labels = self._load()
        if not len(labels):
            self._go_to("play")
            return
        held_out = min(20_000, int(_HELD_OUT_SHARE * len(labels)))
        chance = np.random.default_rng((settings.seed, state.generation))

        def batch(picks: NDArray[np.int64]) -> Inputs:
            return self._patches.describe(wells[picks]) | {"labels": labels[picks]}

        def error(picks: NDArray[np.int64]) -> float:
            return math.sqrt(self._measure(batch(picks))) if len(picks) else 0

        steps = math.ceil(settings.epochs * len(labels) / settings.minibatch)
        passes = (held_out + chance.permutation(len(labels) - held_out) for _ in itertools.count())
        order = itertools.chain.from_iterable(passes)
        self._net.import_weights(read_checkpoint(self._folder.net_folder(state.generation - 1)))
        before = error(np.arange(held_out))
        self._descent.run(
            lambda: batch(np.fromiter(order, np.int64, settings.minibatch)),
            steps,
            settings.learning_rate / (1 + self._total_positions() / 2e6) ** 0.5,
            0,
            self._deadline(0.6),
            self._reporter("training"),
        )
        training = error(np.arange(held_out, min(len(labels), held_out + 20_000)))
        if not math.isfinite(training):
            raise InputError("training diverged; resume with a lower learning_rate")
        self._save_net()
        errors = {"before": before, "training": training, "validation": error(np.arange(held_out))}
        state.current |= {"positions": len(labels), "label": float(labels.mean()), "error": errors}
        self._go_to("gate")

    def _gate(self) -> bool:
        state, record = self._state, self._state.current
        scores = self._gate_scores(state.generation)
        best_scores = self._best_scores() if scores else None
        if not (scores and best_scores):
            self._go_to("gate")
            return False
        margin = 1.96 * statistics.stdev(scores) / math.sqrt(len(scores))
        record["gate"] = {"score": statistics.fmean(scores), "margin": margin, "scores": scores}
        record["gate"]["best_score"] = statistics.fmean(best_scores)
        record["gate"]["settings"] = self._gate_settings()
        record["promoted"] = sum(scores) > sum(best_scores)
        if record["promoted"]:
            state.best = state.generation
        curves = {"score/gate": record["gate"]["score"], "score/master": record["master_score"]}
        curves |= {f"error/{name}": value for name, value in record["error"].items()}
        write_curves(
            self._folder.tensorboard, state.generation, curves | {"label": record["label"]}
        )
        self._end_generation()

        if record["promoted"]:
            self._folder.publish_best(state.best)
        self._tidy()
        lines = f"{record['gate']['score']:.1f} ± {margin:.1f} lines"
        self._display.generation(
            record,
            f"{lines} at width {self._settings.gate_width}",
            f"error {record['error']['validation']:.4f}",
            self._eta(),
        )
        return True

    def _gate_scores(self, generation: int) -> list[int] | None:
        """None if time ran out."""
        deadline, report = self._deadline(0.9), self._reporter("gate")
        scores = []
        for score in self._beams(generation).gate_scores(lambda: time.monotonic() > deadline):
            scores.append(score)
            report(len(scores) / self._settings.gate_beams)
        return scores if time.monotonic() <= deadline else None

    def _best_scores(self) -> list[int] | None:
        state = self._state
        gate = state.history[state.best - 1]["gate"] if state.best else None
        if gate and gate["settings"] == self._gate_settings():
            return list(gate["scores"])
        return self._gate_scores(state.best)

    def _gate_settings(self) -> list[int]:
        return [self._settings.gate_beams, self._settings.gate_width]

    def _beams(self, generation: int) -> Beams:
        net = open_model(self._folder.model(generation)).net
        assert net is not None
        return Beams(net, self._settings)

    def _loss(self, batch: Inputs) -> Tensor:
        return tf.reduce_mean(tf.square(self._net.call(batch)["value"] - batch["labels"]))

    def _save_net(self) -> None:
        folder = self._folder.net_folder(self._state.generation)
        folder.parent.mkdir(exist_ok=True)
        weights = self._net.export_weights()
        label = (
            IDENTITY | self._shape._asdict() | {"quiescence": self._settings.recipe == "published"}
        )
        with staged(folder) as partial:
            partial.mkdir()
            write_checkpoint(partial, weights)
            saved_model.save(self._net, label, partial / "saved_model", WELL_SPECS)
            body = pack(well_layers(self._shape), weights)
            NET.write(partial / "net.nnue", label | {"training": self._cost()}, body)

    def _shard_paths(self) -> list[Path]:
        return sorted(self._folder.shards.glob(f"{self._state.generation:05}-*.shard"))

    def _store(self, wells: Wells, labels: list[float]) -> None:
        if labels:
            self._folder.shards.mkdir(exist_ok=True)
            name = f"{self._state.generation:05}-{self._new_positions():010}.shard"
            body = wells.astype("<u2").tobytes() + np.array(labels, "<f4").tobytes()
            LABELS.write(self._folder.shards / name, {"positions": len(labels)}, body)
        self._go_to("play")

    def _load(self) -> tuple[Wells, NDArray[np.float32]]:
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

    def _new_positions(self) -> int:
        return len(self._load()[1])

    def _tidy(self) -> None:
        state = self._state
        for path in self._folder.shards.glob("*.shard"):
            path.unlink()
        for generation in range(state.generation - 1):
            if generation % _KEPT_INTERVAL and generation != state.best:
                remove(self._folder.net_folder(generation))
