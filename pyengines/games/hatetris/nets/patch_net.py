"""The HATETRIS net, in floats. cpp/games/hatetris/nnue/well_net.cpp computes the same."""

from __future__ import annotations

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


class PatchNet(NamedModel):
    tables = (SparseTable("input_weights", "input_biases"),)
    input_specs = WELL_SPECS

    def __init__(self, shape: WellShape) -> None:
        super().__init__(name="patches")
        # Small, so that a pattern which training has never met says next to nothing.
        starts = {
            "input_weights": keras.initializers.RandomNormal(stddev=0.005),
            "input_biases": keras.initializers.Constant(0.4),
            "unit_weights": keras.initializers.RandomNormal(stddev=0.15),
            "unit_biases": keras.initializers.Constant(0.3),
            "value_weights": keras.initializers.RandomNormal(stddev=0.05),
            "value_bias": keras.initializers.Constant(0.75),
            "buried_weight": keras.initializers.Constant(-0.8 * core.ROW_COST),
            "open_weight": keras.initializers.Constant(-0.2 * core.ROW_COST),
        }
        self.add_arrays(well_arrays(shape), starts)

    def call(self, inputs: Inputs) -> dict[str, Tensor]:
        count = tf.size(inputs["open"])
        rows = inputs["inputs"], inputs["input_owners"]
        sums = tf.sparse.segment_sum(self.input_weights, *rows, num_segments=count)
        return {"value": self.values(screlu(sums + self.input_biases), inputs)}

    def values(self, activations: Tensor, inputs: Inputs) -> Tensor:
        """From those of each well's first layer."""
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
