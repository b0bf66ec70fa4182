"""Gradient descent on a window of records."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyengines.nets.architectures import Inputs, NamedModel
from pyengines.nets.saved_model import INPUT_SPECS
from pyengines.nets.sparse_ops import Tensor
from pyengines.nets.tensorflow_setup import tf
from pyengines.training._loader import Loader
from pyengines.training.optimiser import GraphOptimiser
from pyengines.training.self_play_settings import Settings

_METRICS = ("value_loss", "policy_loss", "policy_entropy")
_SAMPLE_SPECS = {
    **INPUT_SPECS,
    **{name: tf.TensorSpec([None, 3]) for name in ("searched", "outlook", "result")},
    **{name: tf.TensorSpec([None]) for name in ("quiet", "policy")},
}
_MEASURED_POSITIONS = 30_000
#: Relative to the learning rate. More would hold weights too near zero to say anything.
_MOST_DECAY = 0.5


class Learner:
    def __init__(self, net: NamedModel, settings: Settings) -> None:
        self._net = net
        self._settings = settings
        self._optimiser = GraphOptimiser(net.trainable_weights, self._loss, _SAMPLE_SPECS)
        self._measure = tf.function(self._losses, input_signature=[_SAMPLE_SPECS])

    def fit(
        self,
        loader: Loader,
        steps: int,
        peak_rate: float,
        decay_per_pass: float,
        random: np.random.Generator,
        deadline: float,
        on_progress: Callable[[float], None],
    ) -> int:
        """Returns the steps taken."""

        def sample() -> dict[str, Any]:
            picks = random.integers(loader.count(False), size=self._settings.batch_size)
            return _batch(loader, picks, random, held_out=False)

        # Tied to the window, so that a small one is forgotten before it is learned by heart.
        share_of_window = self._settings.batch_size / loader.count(False)
        peak_decay = min(_MOST_DECAY * peak_rate, decay_per_pass * share_of_window)
        return self._optimiser.run(sample, steps, peak_rate, peak_decay, deadline, on_progress)

    def measure(self, loader: Loader, held_out: bool, most: int) -> dict[str, float]:
        """Mean losses over a sample of the window; empty if it has no such records."""
        random = np.random.default_rng(0)
        count = loader.count(held_out)
        picks = random.choice(count, min(count, most, _MEASURED_POSITIONS), replace=False)
        if not len(picks):
            return {}
        parts = np.array_split(picks, 1 + len(picks) // self._settings.batch_size)
        losses = [
            self._measure(_batch(loader, part, random, held_out)) for part in parts if len(part)
        ]
        return dict(zip(_METRICS, map(float, np.mean(losses, axis=0)), strict=True))

    def _loss(self, batch: Inputs) -> Tensor:
        value_loss, policy_loss, _ = self._losses(batch, training=True)
        return value_loss + self._settings.policy_weight * policy_loss

    def _losses(self, batch: Inputs, training: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """Both losses are Kullback-Leibler divergences, so a perfect net scores 0."""
        outputs = self._net.call(batch, training=training)
        target = batch["searched"]
        target += self._settings.outlook_weight * (batch["outlook"] - target)
        target += self._settings.result_weight * (batch["result"] - target)
        target = tf.maximum(0.0, target)
        errors = tf.math.xlogy(target, target) - target * tf.nn.log_softmax(outputs["value"])
        # The NNUE is asked about a position's value only once the captures have been played out.
        quiet = batch["quiet"] if self._settings.architecture == "nnue" else 1 + 0 * batch["quiet"]
        value_loss = tf.reduce_sum(errors * quiet[:, None]) / tf.maximum(1.0, tf.reduce_sum(quiet))

        owners, logits, policy = batch["move_owners"], outputs["policy"], batch["policy"]
        highest = tf.stop_gradient(tf.math.segment_max(logits, owners))
        logits -= tf.gather(highest, owners)
        log_totals = tf.math.log(tf.math.segment_sum(tf.exp(logits), owners))
        positions = tf.cast(tf.size(log_totals), tf.float32)
        surprise = tf.reduce_sum(tf.math.xlogy(policy, policy) - policy * logits)
        log_priors = logits - tf.gather(log_totals, owners)
        entropy = -tf.reduce_sum(tf.exp(log_priors) * log_priors) / positions
        return value_loss, (surprise + tf.reduce_sum(log_totals)) / positions, entropy


def _batch(
    loader: Loader, picks: Any, random: np.random.Generator, held_out: bool
) -> dict[str, Any]:
    symmetries = random.integers(2**32, size=len(picks), dtype=np.uint32)
    return loader.batch(picks.astype(np.uint32), symmetries, held_out)
