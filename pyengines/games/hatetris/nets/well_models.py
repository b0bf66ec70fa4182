"""The HATETRIS nets, in floats. cpp/games/hatetris/nnue/well_net.cpp computes the same."""

from __future__ import annotations

from typing import ClassVar

from pyengines import _core
from pyengines._core import hatetris as core
from pyengines.games.hatetris.nets.well_net import WellShape
from pyengines.games.hatetris.nets.well_weights import well_arrays
from pyengines.nets.keras_model import Inputs, NamedModel, SparseTable, screlu
from pyengines.nets.quantise import Weights
from pyengines.nets.tensorflow_setup import Tensor, keras, tf

WELL_SPECS = {
    name: tf.TensorSpec([None], tf.int32, name)
    for name in ("inputs", "input_owners", "buried", "open")
}


class WellKerasModel(NamedModel):
    """What follows the input layer."""

    tables = (SparseTable("input_weights", "input_biases"),)
    #: The input weights' spread, the input biases and the unit weights' spread, before training.
    STARTS: ClassVar[tuple[float, float, float]]
    #: See `floor` in cpp/training/sparse_layer.h.
    GRADIENT_FLOOR: ClassVar[float]

    def __init__(self, shape: WellShape) -> None:
        super().__init__(name=shape.header()["architecture"])
        input_spread, input_bias, unit_spread = self.STARTS
        starts = {
            "input_weights": keras.initializers.RandomNormal(stddev=input_spread),
            "input_biases": keras.initializers.Constant(input_bias),
            "unit_weights": keras.initializers.RandomNormal(stddev=unit_spread),
            "unit_biases": keras.initializers.Constant(0.3),
            "value_weights": keras.initializers.RandomNormal(stddev=0.05),
            "value_bias": keras.initializers.Constant(0.75),
            "buried_weight": keras.initializers.Constant(-0.8 * core.ROW_COST),
            "open_weight": keras.initializers.Constant(-0.2 * core.ROW_COST),
        }
        self.add_arrays(well_arrays(shape), starts)

    def call(self, inputs: Inputs) -> dict[str, Tensor]:
        return {"value": self.values(self.activations(inputs), inputs)}

    def activations(self, inputs: Inputs) -> Tensor:
        """Those of each well's input layer."""
        raise NotImplementedError

    def bags(self, batch: Inputs) -> _core.Bags:
        """The inputs, as the core's sparse layer takes them."""
        raise NotImplementedError

    def values(self, activations: Tensor, inputs: Inputs) -> Tensor:
        units = tf.clip_by_value(self.dense("unit", activations), 0, core.UNIT_CEILING)
        return (
            tf.linalg.matvec(units, self.value_weights)
            + self.value_bias
            + self.buried_weight * tf.cast(inputs["buried"], tf.float32)
            + self.open_weight * tf.cast(inputs["open"], tf.float32)
        )

    def grow_from(self, narrower: Weights) -> None:
        """Takes a net no wider. New units have zero outgoing weights, so no value changes."""
        weights = self.export_weights()
        weights["unit_weights"][:] = 0
        for name, old in narrower.items():
            weights[name][tuple(slice(size) for size in old.shape)] = old
        self.import_weights(weights)


class WindowNet(WellKerasModel):
    input_specs = WELL_SPECS | {
        "inputs": tf.TensorSpec([None, core.INPUTS_PER_BAG], tf.int32, "inputs")
    }
    tables = (SparseTable("input_weights", "input_biases", rate=4),)
    STARTS = (0.015, 0.2, 0.1)
    GRADIENT_FLOOR = 0.001

    def activations(self, inputs: Inputs) -> Tensor:
        sums = tf.add_n(
            [tf.gather(self.input_weights, at) for at in tf.unstack(inputs["inputs"], axis=1)]
        )
        bags, count = screlu(sums + self.input_biases), tf.size(inputs["open"])
        return tf.math.unsorted_segment_sum(bags, inputs["input_owners"], count)

    def bags(self, batch: Inputs) -> _core.Bags:
        owners, count = batch["input_owners"], len(batch["open"])
        return _core.Bags.of_size(batch["inputs"], core.INPUTS_PER_BAG, owners, count)


class PatchNet(WellKerasModel):
    input_specs = WELL_SPECS
    # Small, so that a pattern which training has never met says next to nothing.
    STARTS = (0.005, 0.4, 0.15)
    GRADIENT_FLOOR = 0.01

    def activations(self, inputs: Inputs) -> Tensor:
        rows, count = (inputs["inputs"], inputs["input_owners"]), tf.size(inputs["open"])
        sums = tf.sparse.segment_sum(self.input_weights, *rows, num_segments=count)
        return screlu(sums + self.input_biases)

    def bags(self, batch: Inputs) -> _core.Bags:
        return _core.Bags.one_each(batch["inputs"], batch["input_owners"], len(batch["open"]))


def new_model(shape: WellShape) -> WellKerasModel:
    return PatchNet(shape) if shape.rectangles else WindowNet(shape)
