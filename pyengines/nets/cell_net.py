"""The NNUE for boards of any size, in floats. cpp/nnue/cell_evaluator.h computes the same."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyengines import _core
from pyengines.nets.architectures import Inputs, NamedModel
from pyengines.nets.quantise import Weights, layers
from pyengines.nets.sparse_ops import Tensor, is_fused, run_in_core, sum_picked
from pyengines.nets.tensorflow_setup import keras, tf

#: With the base input.
_INPUTS = _core.INPUTS_PER_CELL + 1


class CellNet(NamedModel):
    def __init__(self, shape: _core.FeatureShape, hidden: int, units: int) -> None:
        super().__init__(name="nnue")
        normal = keras.initializers.RandomNormal
        starts = {
            "input_weights": normal(mean=0.03, stddev=0.04),
            "first_weights": normal(stddev=0.5 / hidden**0.5),
            "first_biases": keras.initializers.Constant(0.5),
            "second_weights": normal(stddev=1 / units**0.5),
            "second_biases": keras.initializers.Constant(0.3),
            "value_weights": normal(stddev=0.1),
            "move_weights": normal(stddev=0.05),
            "move_biases": normal(stddev=1.0),
        }
        self.add_layers(layers(shape, hidden, units), starts)

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        fused = is_fused(training)
        cells = (_FusedCells if fused else _Cells)(self.input_weights, inputs)
        first = _clipped(self._dense("first", cells.pool() / _core.CELLS_PER_POOL))
        values = self._dense("value", _clipped(self._dense("second", first)))
        values = tf.reshape(values, (-1, values.shape[1] // 3, 3))
        chosen = tf.one_hot(inputs["buckets"], values.shape[1])[:, :, None]

        moves = inputs["moves"]
        first_cells = tf.searchsorted(cells.owners, tf.range(cells.positions))
        places = tf.gather(first_cells, inputs["move_owners"]) + moves[:, 0]
        # A move that has no cell may point just past the last one.
        logits = tf.pad(cells.project(self._dense("move", first)), [[0, 1]])
        policy = sum_picked(logits, places[:, None], fused)
        policy += sum_picked(self.trait_biases, moves[:, 2:], fused)
        return {
            "value": tf.reduce_sum(chosen * values, 1),
            "policy": tf.where(moves[:, 1] == 0, policy, _core.FAR_LOGIT),
        }

    def grow_from(self, narrower: Weights) -> None:
        """Takes a net that is no wider. New units start unheard, so it plays the same."""
        weights = self.export_weights()
        for name, old in narrower.items():
            if name.startswith("move_"):
                weights[name][:] = 0
            elif name != "input_weights":
                weights[name][: len(old)] = 0
            weights[name][tuple(slice(size) for size in old.shape)] = old
        self.import_weights(weights)

    def _dense(self, name: str, inputs: Tensor) -> Tensor:
        weights, biases = getattr(self, f"{name}_weights"), getattr(self, f"{name}_biases")
        return tf.matmul(inputs, weights, transpose_b=True) + biases


def _clipped(units: Tensor) -> Tensor:
    return tf.clip_by_value(units, 0, _core.POLICY_CEILING)


class _Cells:
    """The activations of a batch's cells."""

    def __init__(self, weights: Tensor, inputs: Inputs) -> None:
        self.weights = tf.convert_to_tensor(weights)
        self.rows = inputs["inputs"], inputs["input_owners"]
        self.owners = inputs["input_owners"][::_INPUTS] // 2
        self.positions = tf.size(inputs["buckets"])
        self._active: Tensor = None

    def pool(self) -> Tensor:
        """Their sum for each position."""
        return tf.math.unsorted_segment_sum(self._activations(), self.owners, self.positions)

    def project(self, vectors: Tensor) -> Tensor:
        """For each cell, their dot product with its position's vector."""
        return tf.reduce_sum(self._activations() * tf.gather(vectors, self.owners), 1)

    def _activations(self) -> Tensor:
        if self._active is None:
            rows, count = self.rows[0], tf.size(self.owners)
            cells = tf.range(tf.size(rows)) // _INPUTS
            sums = tf.sparse.segment_sum(self.weights, rows, cells, num_segments=count)
            self._active = tf.square(tf.clip_by_value(sums, 0, 1))
        return self._active


class _FusedCells(_Cells):
    """The same by the core, which never stores them. A SavedModel cannot hold this."""

    def pool(self) -> Tensor:
        ones = tf.ones_like(self.owners, tf.float32)

        def forward(_: Tensor) -> tuple[Tensor, Any]:
            return self._pooled(ones), lambda upstream: self._gradient(ones, upstream)

        return tf.custom_gradient(forward)(self.weights)

    def project(self, vectors: Tensor) -> Tensor:
        def forward(_: Tensor, vectors: Tensor) -> tuple[Tensor, Any]:
            products = tf.reshape(self._run(_core.project_cells, (None, 1), vectors), [-1])
            return products, lambda upstream: (
                self._gradient(upstream, vectors),
                self._pooled(upstream),
            )

        return tf.custom_gradient(forward)(self.weights, vectors)

    def _pooled(self, scales: Tensor) -> Tensor:
        return self._run(_core.pool_cells, (None, self.weights.shape[1]), scales, self.positions)

    def _gradient(self, scales: Tensor, vectors: Tensor) -> Tensor:
        return self._run(_core.differentiate_cells, self.weights.shape, scales, vectors)

    def _run(self, function: Callable[..., Any], shape: Tensor, *arguments: Tensor) -> Tensor:
        return run_in_core(function, shape, self.weights, *self.rows, *arguments)
