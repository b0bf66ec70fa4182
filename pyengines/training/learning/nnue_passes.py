"""An NNUE's forward and backward passes on a CPU, shared between the core and TensorFlow."""

from __future__ import annotations

from typing import Any

from pyengines import _core
from pyengines.nets.keras_model import CoreLayer, Inputs, NetBags, Nnue
from pyengines.nets.tensorflow_setup import Tensor, tf
from pyengines.training.learning.graphs import as_array, graph_of
from pyengines.training.learning.losses import VALUE_SPECS, value_loss
from pyengines.training.learning.sparse_optimiser import dense_weights
from pyengines.training.self_play_settings import Settings

Layers = list[_core.SparseLayer]


class NnuePasses:
    """The core pools the first table. TensorFlow runs the heads, calls back for the gradient of
    the policy's vectors, and differentiates the heads. The core then does so for the tables."""

    def __init__(self, net: Nnue, settings: Settings) -> None:
        self._net, self._settings = net, settings
        #: By part: what the call back needs, and what it leaves.
        self._pending: dict[int, tuple[CoreLayer, NetBags, Inputs]] = {}
        self._projected: dict[int, tuple[Any, Any]] = {}
        pooled = tf.TensorSpec([None, net.pooled_width])
        buckets = tf.TensorSpec([None], tf.int32)
        self._heads = graph_of(net.heads, [pooled, buckets])
        part = tf.TensorSpec([], tf.int32)
        self._differentiate = graph_of(
            self._dense_gradients, [part, pooled, buckets, *VALUE_SPECS.values()]
        )

    def forward(self, layers: Layers, batch: Inputs) -> dict[str, Tensor]:
        """What the net's own `call` gives."""
        bags = self._net.bags(batch)
        first, last = self._net.core_layers(layers, bags, batch)
        values, vectors = self._heads(first.pool(bags.inputs, None), batch["buckets"])
        products = last.project(bags.moves, as_array(vectors))
        moves = batch["moves"], batch["move_owners"], products, bags.places
        return {
            "value": values,
            "policy": _core.move_logits(*moves, self._net.trait_biases.numpy()),
        }

    def backward(self, layers: Layers, part: int, batch: Inputs) -> list[Tensor]:
        bags = self._net.bags(batch)
        first, last = self._net.core_layers(layers, bags, batch)
        pooled = first.pool(bags.inputs, None)
        self._pending[part] = last, bags, batch
        targets = [batch[name] for name in VALUE_SPECS]
        pooled_gradient, *gradients = self._differentiate(part, pooled, batch["buckets"], *targets)
        projected = self._projected.pop(part)
        if last is first:
            first.backward(part, bags.inputs, pooled, as_array(pooled_gradient), *projected)
        else:
            first.backward(part, bags.inputs, pooled, as_array(pooled_gradient), None, None)
            last.backward(part, bags.moves, None, None, *projected)
        return gradients

    def _dense_gradients(
        self, part: Tensor, pooled: Tensor, buckets: Tensor, *labels: Tensor
    ) -> Tensor:
        targets = dict(zip(VALUE_SPECS, labels, strict=True))
        biases = tf.convert_to_tensor(self._net.trait_biases)
        with tf.GradientTape() as tape:
            tape.watch(pooled)
            values, vectors = self._net.heads(pooled, buckets)
            loss = tf.cast(tf.size(buckets), tf.float32) * value_loss(
                values, targets, self._settings
            )
            outputs = [loss, vectors, 1 * self._net.trait_biases]
        vector_gradients, bias_gradients = tf.numpy_function(
            self._policy_gradients, [part, vectors, biases], [tf.float32, tf.float32]
        )
        upstream = [1.0, tf.ensure_shape(vector_gradients, vectors.shape), bias_gradients]
        return tape.gradient(outputs, [pooled, *dense_weights(self._net)], upstream)

    def _policy_gradients(self, part: int, vectors: Any, biases: Any) -> tuple[Any, Any]:
        layer, bags, batch = self._pending.pop(part)
        moves = (
            batch["moves"],
            batch["move_owners"],
            layer.project(bags.moves, vectors),
            bags.places,
        )
        product_gradients, bias_gradients = _core.policy_gradients(
            *moves, biases, len(vectors), batch["policy"], self._settings.policy_weight
        )
        self._projected[part] = vectors, product_gradients
        return layer.pool(bags.moves, product_gradients), bias_gradients
