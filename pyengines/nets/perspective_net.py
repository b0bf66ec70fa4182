"""The NNUE of two perspectives, in floats. cpp/nnue/nnue_evaluator.h computes the same."""

from __future__ import annotations

import numpy as np

from pyengines import _core
from pyengines.nets.architecture import Architecture
from pyengines.nets.keras_model import (
    Inputs,
    NetBags,
    Nnue,
    SparseTable,
    crelu,
    move_sums,
    of_bucket,
    screlu,
)
from pyengines.nets.quantise import Weights, weight_arrays
from pyengines.nets.tensorflow_setup import Tensor, keras, tf


class PerspectiveNet(Nnue):
    def __init__(self, shape: _core.FeatureShape, architecture: Architecture) -> None:
        super().__init__(shape, architecture)
        board = shape.height, shape.width
        self.tables = (
            SparseTable("input_weights", "input_biases", planes=(shape.input_planes, *board)),
            SparseTable("move_weights", is_screlu=False, planes=(shape.move_planes, *board)),
        )
        starts = {
            "input_weights": keras.initializers.RandomNormal(stddev=0.03),
            "input_biases": keras.initializers.Constant(0.25),
            "value_weights": keras.initializers.RandomNormal(stddev=0.03),
            "policy_weights": keras.initializers.RandomNormal(stddev=0.05),
            "policy_biases": keras.initializers.Constant(0.3),
            "move_weights": keras.initializers.RandomNormal(stddev=0.02),
            "value_unit_weights": keras.initializers.RandomNormal(stddev=0.05),
            "value_unit_biases": keras.initializers.Constant(0.3),
        }
        self.add_arrays(weight_arrays(shape, architecture), starts)

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        views = 2 * tf.size(inputs["buckets"])
        rows = inputs["inputs"], inputs["input_owners"]
        sums = tf.sparse.segment_sum(self.input_weights, *rows, num_segments=views)
        values, units = self.heads(screlu(sums + self.input_biases), inputs["buckets"])
        outputs = tf.matmul(units, self.move_weights, transpose_b=True)
        return {"value": values, "policy": move_sums(outputs, self.trait_biases, inputs)}

    def bags(self, batch: Inputs) -> NetBags:
        positions = len(batch["buckets"])
        return NetBags(
            _core.Bags.one_each(batch["inputs"], batch["input_owners"], 2 * positions),
            _core.Bags.of_size(batch["moves"], 2, batch["move_owners"], positions),
        )

    def heads(self, pooled: Tensor, buckets: Tensor) -> tuple[Tensor, Tensor]:
        both_views = tf.reshape(pooled, (-1, 2 * pooled.shape[1]))
        # One wide product is faster than one for each layer.
        names = ["value", "policy", *["value_unit"] * ("value" in self.architecture.widths)]
        weights = tf.concat([getattr(self, f"{name}_weights") for name in names], 0)
        biases = [getattr(self, f"{name}_biases") for name in names]
        sums = tf.matmul(both_views, weights, transpose_b=True) + tf.concat(biases, 0)
        values, policy, *hidden = tf.split(sums, [each.shape[0] for each in biases], 1)
        if hidden:
            values += tf.matmul(crelu(*hidden), self.unit_value_weights, transpose_b=True)
        return of_bucket(values, buckets), crelu(policy)

    def grow_from(self, narrower: Weights) -> None:
        weights = self.export_weights()
        old_hidden, old_policy = len(narrower["input_biases"]), len(narrower["policy_biases"])
        hidden = len(weights["input_biases"])
        both_views = np.r_[:old_hidden, hidden : hidden + old_hidden]
        for name, old in narrower.items():
            if name in ("value_weights", "policy_weights", "value_unit_weights"):
                weights[name][: len(old)] = 0
                weights[name][: len(old), both_views] = old
            else:
                weights[name][tuple(slice(size) for size in old.shape)] = old
        weights["move_weights"][:, old_policy:] = 0
        self.import_weights(weights)
