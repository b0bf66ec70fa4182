"""The NNUE for boards of any size, in floats. cpp/nnue/cell_evaluator.h computes the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyengines import _core
from pyengines.nets.architecture import Architecture
from pyengines.nets.keras_model import (
    INPUT_SPECS,
    CoreLayer,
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
_normal = keras.initializers.RandomNormal


class CellNet(Nnue):
    tables: Sequence[SparseTable] = (SparseTable("input_weights"),)

    def __init__(self, shape: _core.FeatureShape, architecture: Architecture) -> None:
        super().__init__(shape, architecture)
        self.add_arrays(weight_arrays(shape, architecture), self._starts())

    def _starts(self) -> dict[str, object]:
        hidden, units = self.architecture.widths["input"], self.architecture.widths["first"]
        return {
            "input_weights": _normal(mean=0.03, stddev=0.04),
            "first_weights": _normal(stddev=0.5 / hidden**0.5),
            "first_biases": keras.initializers.Constant(0.5),
            "second_weights": _normal(stddev=1 / units**0.5),
            "second_biases": keras.initializers.Constant(0.3),
            "value_weights": _normal(stddev=0.1),
            "move_weights": _normal(stddev=0.05),
            "move_biases": _normal(stddev=1.0),
        }

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        rows, moves, positions = inputs["inputs"], inputs["moves"], tf.size(inputs["buckets"])
        owners = inputs["input_owners"][::_INPUTS] // 2
        of_cell = tf.range(tf.size(rows)) // _INPUTS
        sums = tf.sparse.segment_sum(
            self.input_weights, rows, of_cell, num_segments=tf.size(owners)
        )
        cells, pooled = self._pool(sums, owners, inputs)
        values, vectors = self.heads(pooled, inputs["buckets"])

        # A move that has no cell may point just past the last one.
        products = tf.pad(tf.reduce_sum(cells * tf.gather(vectors, owners), 1), [[0, 1]])
        first_cells = tf.searchsorted(owners, tf.range(positions))
        policy = tf.gather(products, tf.gather(first_cells, inputs["move_owners"]) + moves[:, 0])
        policy += move_feature_sums(self.trait_biases, inputs)
        return {"value": values, "policy": tf.where(moves[:, 1] == 0, policy, _core.FAR_LOGIT)}

    def _pool(self, sums: Tensor, owners: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The activations that moves are projected from, and what `heads` takes."""
        cells = screlu(sums)
        return cells, tf.math.unsorted_segment_sum(cells, owners, tf.size(inputs["buckets"]))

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
            elif not name.startswith(("input_", "mixing_")):
                weights[name][: len(old)] = 0
            weights[name][tuple(slice(size) for size in old.shape)] = old
        self.import_weights(weights)


class MixingCellNet(CellNet):
    """Each cell takes in its eight neighbours, and the pool tells the board's regions apart."""

    tables = (*CellNet.tables, SparseTable("mixing_weights", "mixing_biases", is_screlu=False))
    input_specs = INPUT_SPECS

    def _starts(self) -> dict[str, object]:
        """Each cell passes on its own activations, as it would without the layer."""
        return super()._starts() | {
            "mixing_weights": lambda shape, dtype: np.outer([1, 0, 0], np.ones(shape[1])).astype(
                dtype
            )
        }

    def _pool(self, sums: Tensor, owners: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        cells = tf.clip_by_value(sums, 0, 1)
        slots, regions = tf.unstack(inputs["cells"], axis=1)
        positions, slots = tf.size(inputs["buckets"]), slots + _core.GRID_SLOTS * owners
        # Cells are numbered from 1, and an empty slot has the row of zeros before them.
        numbers = tf.scatter_nd(
            slots[:, None], 1 + tf.range(tf.size(slots)), [positions * _core.GRID_SLOTS]
        )
        padded = tf.pad(cells, [[1, 0], [0, 0]])

        def around(*steps: int) -> Tensor:
            neighbours = (slots + sign * step for step in steps for sign in (1, -1))
            return tf.add_n([tf.gather(padded, tf.gather(numbers, each)) for each in neighbours])

        down = _core.GRID_STRIDE
        own, edge, corner = tf.unstack(self.mixing_weights)
        sums = own * cells + edge * around(1, down) + corner * around(down - 1, down + 1)
        mixed = screlu(sums + self.mixing_biases)
        pooled = tf.math.unsorted_segment_sum(
            mixed, _core.REGIONS * owners + regions, _core.REGIONS * positions
        )
        return mixed, tf.reshape(pooled, (-1, self.pooled_width))

    def core_layers(
        self, tables: Sequence[_core.SparseLayer], bags: NetBags, batch: Inputs
    ) -> tuple[CoreLayer, CoreLayer]:
        layer = _core.MixedCells(tables[0], tables[1], bags.inputs, batch["cells"])
        return layer, layer

    @property
    def pooled_width(self) -> int:
        return _core.REGIONS * super().pooled_width

    def heads(self, pooled: Tensor, buckets: Tensor) -> tuple[Tensor, Tensor]:
        regions = tf.split(pooled, _core.REGIONS, 1)
        active = [screlu(region * (1 / _core.CELLS_PER_POOL)) for region in regions]
        return super().heads(tf.concat([tf.add_n(regions), tf.add_n(active)], 1), buckets)

    def grow_from(self, narrower: Weights) -> None:
        """It may lack the mixing layer."""
        halves = np.split(narrower["first_weights"], 1 + ("mixing_weights" in narrower), 1)
        new_units = self.architecture.widths["input"] - halves[0].shape[1]
        first = np.hstack([np.pad(half, ((0, 0), (0, new_units))) for half in halves])
        super().grow_from(narrower | {"first_weights": first})
