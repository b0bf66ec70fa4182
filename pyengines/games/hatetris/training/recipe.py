"""What HATETRIS's recipes share: the net, its optimiser, and the gate."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np

from pyengines import _core
from pyengines._core import hatetris as core
from pyengines.games.hatetris.nets.well_models import WELL_SPECS, new_model
from pyengines.games.hatetris.nets.well_weights import well_arrays
from pyengines.games.hatetris.openings import TRAINING_PIECES
from pyengines.games.hatetris.training.beams import Beams, Labelled, Labels, Wells
from pyengines.games.hatetris.training.settings import HatetrisSettings
from pyengines.nets import saved_model
from pyengines.nets.keras_model import Inputs
from pyengines.nets.net_file import NET
from pyengines.nets.quantise import Weights, pack
from pyengines.nets.tensorflow_setup import Tensor, tf
from pyengines.storage.files import remove, staged
from pyengines.training.learning.graphs import as_array, graph_of
from pyengines.training.learning.sparse_optimiser import SparseOptimiser, dense_weights
from pyengines.training.recipe import Recipe, RunContext
from pyengines.training.run_folder import read_checkpoint, write_checkpoint

#: A generation adds this share of all positions so far.
_GROWTH = 0.25
#: A greater error pulls no harder. Those come from the few wells at the edge of losing.
_GREATEST_PULL = 2 * core.ROW_COST
#: Of the time that is left. The rest is for the gate.
LEARNING_SHARE = 0.8
#: So many wells are enough to measure the error.
MEASURED_WELLS = 20_000
_LESSON_SPECS = {
    "labels": tf.TensorSpec([None]),
    **{name: WELL_SPECS[name] for name in ("buried", "open")},
}
#: Nets are large and generations many, so only these are kept, with the best and the latest.
_KEPT_INTERVAL = 50


class HatetrisRecipe(Recipe[HatetrisSettings]):
    """A label is the opinion of the net that made it, so each generation learns only its own."""

    #: Whether whole games are searched with it, in training and afterwards. Labelling never is.
    QUIESCENCE: bool

    def __init__(self, context: RunContext) -> None:
        super().__init__(HatetrisSettings(**context.state.settings), context)
        self._shape = self._settings.shape
        self._features = self._shape.features()
        self._arrays = well_arrays(self._shape)
        self._net = new_model(self._shape)
        self._optimiser = SparseOptimiser(self._net, self._backpropagate, self._net.GRADIENT_FLOOR)
        self._differentiate = graph_of(
            tf.function(self._dense_gradients, jit_compile=True),
            [tf.TensorSpec([None, self._shape.hidden]), *_LESSON_SPECS.values()],
        )

    def _grow_from(self, weights: Weights) -> None:
        self._net.grow_from(weights)

    def _new_positions(self) -> int:
        return int(self._state.current.get("positions", 0))

    def _wanted_positions(self) -> int:
        earlier = self._total_positions() - self._new_positions()
        wanted = max(self._settings.min_positions, _GROWTH * earlier)
        return round(min(wanted, self._settings.max_positions))

    def _learn(
        self, batches: Iterator[Labelled], positions: int, on_end: Callable[[], None] = lambda: None
    ) -> None:
        """Goes on from the last generation's net, which is in place before a batch is taken."""
        settings = self._settings

        def sample() -> Inputs:
            wells, labels = next(batches)
            return self._features.describe(wells) | {"labels": labels}

        earlier = self._folder.net_folder(self._state.generation - 1)
        self._net.import_weights(read_checkpoint(earlier))
        self._optimiser.run(
            sample,
            math.ceil(settings.epochs * positions / settings.minibatch),
            settings.learning_rate / (1 + self._total_positions() / 5e7) ** 0.5,
            0,
            self._deadline(LEARNING_SHARE),
            self._reporter("training"),
            on_end,
        )

    def _finish_training(self, wells: Wells, labels: Labels) -> None:
        """Takes wells that the net has not learned."""
        some = slice(None, None, math.ceil(len(wells) / MEASURED_WELLS))
        wells, labels = wells[some], labels[some]
        values = self._net.call(self._features.describe(wells))["value"].numpy()
        error = math.sqrt(np.mean(np.square(values - labels)))
        self._check_finite([error])
        self._save_net()
        self._state.current |= {"label": float(labels.mean()), "error": error}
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
        curves |= {"validation/error": record["error"], "validation/label": record["label"]}
        self._end_generation(curves)

        if record["promoted"]:
            self._folder.publish_best(state.best)
        self._tidy()
        lines = f"{record['gate']['score']:.1f} ± {margin:.1f} lines"
        self._display.generation(
            record,
            f"{lines} at width {self._settings.gate_width}",
            f"error {record['error']:.4f}",
            self._eta(),
        )
        return True

    def _gate_scores(self, generation: int) -> list[int] | None:
        """None if time ran out."""
        deadline, report = self._deadline(0.9), self._reporter("gate")
        play, openings = self._beams(generation).gate_score, range(self._settings.gate_beams)
        scores = []
        for score in self._workers.map(play, openings, lambda: time.monotonic() > deadline):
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
        return [self._settings.gate_beams, self._settings.gate_width, TRAINING_PIECES]

    def _beams(self, generation: int) -> Beams:
        _, weights = NET.read(self._folder.model(generation))
        return Beams(bytes(weights), self._settings, self.QUIESCENCE)

    def _snapshot(self) -> Beams:
        """Those of the net as it is now, in the middle of training."""
        weights = pack(self._arrays, self._optimiser.weights())
        return Beams(weights, self._settings, self.QUIESCENCE)

    def _backpropagate(
        self, layers: list[_core.SparseLayer], part: int, batch: Inputs
    ) -> list[Tensor]:
        (first,) = layers
        bags = self._net.bags(batch)
        activations = first.pool(bags, None)
        activation_gradients, *gradients = self._differentiate(
            activations, *map(batch.get, _LESSON_SPECS)
        )
        first.backward(part, bags, activations, as_array(activation_gradients), None, None)
        return gradients

    def _dense_gradients(self, activations: Tensor, *lesson: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            tape.watch(activations)
            loss = self._loss(activations, dict(zip(_LESSON_SPECS, lesson, strict=True)))
        return tape.gradient(loss, [activations, *dense_weights(self._net)])

    def _loss(self, activations: Tensor, batch: Inputs) -> Tensor:
        """Huber's, tilted so that the net learns an upper expectile of its labels."""
        errors = self._net.values(activations, batch) - batch["labels"]
        pulls = tf.clip_by_value(errors, -_GREATEST_PULL, _GREATEST_PULL)
        weights = tf.where(errors < 0, self._settings.optimism, 1 - self._settings.optimism)
        return tf.reduce_sum(2 * weights * pulls * (2 * errors - pulls))

    def _save_net(self) -> None:
        folder = self._folder.net_folder(self._state.generation)
        folder.parent.mkdir(exist_ok=True)
        weights = self._net.export_weights()
        label = self._shape.header() | {"quiescence": self.QUIESCENCE}
        with staged(folder) as partial:
            partial.mkdir()
            write_checkpoint(partial, weights)
            saved_model.save(self._net, label, partial / "saved_model")
            body = pack(self._arrays, weights)
            NET.write(partial / "net.nnue", label | {"training": self._provenance()}, body)

    def _tidy(self) -> None:
        state = self._state
        for generation in range(state.generation - 1):
            if generation % _KEPT_INTERVAL and generation != state.best:
                remove(self._folder.net_folder(generation))
