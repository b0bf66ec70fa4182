"""The NNUE for boards of any size, in floats. cpp/nnue/cell_evaluator.h computes the same."""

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
    move_feature_sums,
    of_bucket,
    screlu,
)
from pyengines.nets.quantise import Weights, weight_arrays
from pyengines.nets.tensorflow_setup import Tensor, keras, tf

#: With the base input.
_INPUTS = _core.INPUTS_PER_CELL + 1


class CellNet(Nnue):
    tables = (SparseTable("input_weights"),)

    def __init__(self, shape: _core.FeatureShape, architecture: Architecture) -> None:
        super().__init__(shape, architecture)
        hidden, units = architecture.widths["input"], architecture.widths["first"]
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
        self.add_arrays(weight_arrays(shape, architecture), starts)

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        rows, moves, positions = inputs["inputs"], inputs["moves"], tf.size(inputs["buckets"])
        owners = inputs["input_owners"][::_INPUTS] // 2
        of_cell = tf.range(tf.size(rows)) // _INPUTS
        cells = screlu(
            tf.sparse.segment_sum(self.input_weights, rows, of_cell, num_segments=tf.size(owners))
        )
        pooled = tf.math.unsorted_segment_sum(cells, owners, positions)
        values, vectors = self.heads(pooled, inputs["buckets"])

        # A move that has no cell may point just past the last one.
        products = tf.pad(tf.reduce_sum(cells * tf.gather(vectors, owners), 1), [[0, 1]])
        first_cells = tf.searchsorted(owners, tf.range(positions))
        policy = tf.gather(products, tf.gather(first_cells, inputs["move_owners"]) + moves[:, 0])
        policy += move_feature_sums(self.trait_biases, inputs)
        return {"value": values, "policy": tf.where(moves[:, 1] == 0, policy, _core.FAR_LOGIT)}

    def bags(self, batch: Inputs) -> NetBags:
        moves, positions = batch["moves"], len(batch["buckets"])
        owners = batch["input_owners"][::_INPUTS] >> 1
        cells = _core.Bags.of_size(batch["inputs"].reshape(-1, _INPUTS), _INPUTS, owners, positions)
        first_cells = owners.searchsorted(np.arange(positions, dtype=np.int32)).astype(np.int32)
        places = first_cells.take(batch["move_owners"]) + moves[:, 0]
        return NetBags(cells, cells, np.where(moves[:, 1] == 0, places, -1))

    def heads(self, pooled: Tensor, buckets: Tensor) -> tuple[Tensor, Tensor]:
        first = crelu(self.dense("first", pooled / _core.CELLS_PER_POOL))
        values = self.dense("value", crelu(self.dense("second", first)))
        return of_bucket(values, buckets), self.dense("move", first)

    def grow_from(self, narrower: Weights) -> None:
        weights = self.export_weights()
        for name, old in narrower.items():
            if name.startswith("move_"):
                weights[name][:] = 0
            elif name != "input_weights":
                weights[name][: len(old)] = 0
            weights[name][tuple(slice(size) for size in old.shape)] = old
        self.import_weights(weights)
