"""Gradient descent on a window of records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from pyengines.nets.keras_model import Inputs, NamedModel, Nnue
from pyengines.nets.tensorflow_setup import Tensor, has_gpu, tf
from pyengines.training.learning.losses import VALUE_SPECS, policy_loss_and_entropy, value_loss
from pyengines.training.learning.nnue_passes import Layers, NnuePasses
from pyengines.training.learning.optimiser import GraphOptimiser, Optimiser
from pyengines.training.learning.sparse_optimiser import SparseOptimiser, sparse_layers
from pyengines.training.learning.window import Picks, Window
from pyengines.training.self_play_settings import Settings

_METRICS = ("value_loss", "policy_loss", "policy_entropy")
_TARGET_SPECS = VALUE_SPECS | {"policy": tf.TensorSpec([None])}
_OUTPUT_SPECS = {"value": tf.TensorSpec([None, 3]), "policy": tf.TensorSpec([None])}
#: Relative to the learning rate. More would hold weights too near zero to say anything.
_MOST_DECAY = 0.5
#: See `floor` in cpp/training/sparse_layer.h. A sum's noise grows with the root of its terms.
_FLOOR_PER_ROOT_SAMPLE = 0.0022
#: With fewer samples, a thread would spend much of a step in Python.
_LEAST_PART = 512


class Learner:
    def __init__(self, net: NamedModel, settings: Settings) -> None:
        self._net, self._settings = net, settings
        self._parts = max(1, min(settings.thread_count, settings.batch_size // _LEAST_PART))
        specs = {**net.sample_specs, **_TARGET_SPECS}
        self._measure = tf.function(self._metrics, input_signature=[_OUTPUT_SPECS, specs])
        self._call = tf.function(net.call, input_signature=[specs])
        self._passes = (
            NnuePasses(net, settings) if isinstance(net, Nnue) and not has_gpu() else None
        )
        floor = _FLOOR_PER_ROOT_SAMPLE * settings.batch_size**0.5
        self._optimiser: Optimiser = (
            SparseOptimiser(net, self._backpropagate, floor, self._parts, settings.factorise)
            if self._passes
            else GraphOptimiser(net.trainable_weights, self._loss, specs)
        )

    def fit(
        self,
        window: Window,
        steps: int,
        peak_rate: float,
        decay_per_pass: float,
        deadline: float,
        on_progress: Callable[[float], None],
    ) -> int:
        """Returns the steps taken."""
        # Tied to the window, so that a small one is forgotten before it is learned by heart.
        share_of_window = self._settings.batch_size / window.positions
        peak_decay = min(_MOST_DECAY * peak_rate, decay_per_pass * share_of_window)
        picks = window.batches(self._settings.batch_size)
        # On a CPU each thread unpacks its own share.
        sample = partial(next, picks if self._passes else filter(None, map(Picks.unpack, picks)))
        return self._optimiser.run(sample, steps, peak_rate, peak_decay, deadline, on_progress)

    def measure(self, batches: Sequence[Inputs]) -> dict[str, float]:
        """Mean losses; empty if there is no batch."""
        if not batches:
            return {}
        call = self._call
        if self._passes:
            call = partial(self._passes.forward, sparse_layers(self._net))
        losses = [self._measure(call(batch), batch) for batch in batches]
        return dict(zip(_METRICS, map(float, np.mean(losses, axis=0)), strict=True))

    def _backpropagate(self, layers: Layers, part: int, picks: Picks) -> list[Tensor]:
        assert self._passes
        return self._passes.backward(layers, part, picks.unpack(part, self._parts))

    def _loss(self, batch: Inputs) -> Tensor:
        value, policy, _ = self._metrics(self._net.call(batch, training=True), batch)
        return value + self._settings.policy_weight * policy + sum(self._net.losses)

    def _metrics(self, outputs: Inputs, batch: Inputs) -> tuple[Tensor, Tensor, Tensor]:
        value = value_loss(outputs["value"], batch, self._settings)
        return value, *policy_loss_and_entropy(outputs["policy"], batch)
