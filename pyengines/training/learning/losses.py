"""A net's losses on a batch. They are Kullback-Leibler divergences, so a perfect net scores 0."""

from __future__ import annotations

from pyengines.nets.keras_model import Inputs
from pyengines.nets.tensorflow_setup import Tensor, tf
from pyengines.training.self_play_settings import Settings

VALUE_SPECS = {
    **{name: tf.TensorSpec([None, 3]) for name in ("searched", "outlook", "result")},
    "quiet": tf.TensorSpec([None]),
}


def value_loss(logits: Tensor, batch: Inputs, settings: Settings) -> Tensor:
    target = batch["searched"]
    for name, weight in (("outlook", settings.outlook_weight), ("result", settings.result_weight)):
        target = target + weight * (batch[name] - target)
    target = tf.maximum(0.0, target)
    errors = tf.math.xlogy(target, target) - target * tf.nn.log_softmax(logits)
    # The NNUE is asked about a position's value only once the captures have been played out.
    quiet = batch["quiet"] if settings.architecture == "nnue" else 1 + 0 * batch["quiet"]
    return tf.reduce_sum(errors * quiet[:, None]) / tf.maximum(1.0, tf.reduce_sum(quiet))


def policy_loss_and_entropy(logits: Tensor, batch: Inputs) -> tuple[Tensor, Tensor]:
    """cpp/training/policy_loss.cpp has the loss's gradient, for a CPU."""
    owners, policy = batch["move_owners"], batch["policy"]
    logits -= tf.gather(tf.stop_gradient(tf.math.segment_max(logits, owners)), owners)
    log_totals = tf.math.log(tf.math.segment_sum(tf.exp(logits), owners))
    positions = tf.cast(tf.size(log_totals), tf.float32)
    surprise = tf.reduce_sum(tf.math.xlogy(policy, policy) - policy * logits)
    log_priors = logits - tf.gather(log_totals, owners)
    entropy = -tf.reduce_sum(tf.exp(log_priors) * log_priors) / positions
    return (surprise + tf.reduce_sum(log_totals)) / positions, entropy
