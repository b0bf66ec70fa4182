"""The Keras models. Each maps a batch of the engine's features to value and policy logits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from pyengines import _core
from pyengines.nets.quantise import Layer, Weights, layers
from pyengines.nets.sparse_ops import (
    Tensor,
    is_fused,
    sum_columns,
    sum_outputs,
    sum_picked,
    sum_rows,
)
from pyengines.nets.tensorflow_setup import keras, tf

Inputs = dict[str, Tensor]


class NamedModel(keras.Model):  # type: ignore[misc]
    """Its weights go in and out by name."""

    def add_layers(self, layers: Iterable[Layer], starts: Mapping[str, object]) -> None:
        """Each array of a `.nnue` file becomes an attribute, held within its limit."""
        for layer in layers:
            weight = self.add_weight(
                name=layer.name,
                shape=layer.shape,
                initializer=starts.get(layer.name, "zeros"),
                constraint=lambda w, limit=layer.limit: tf.clip_by_value(w, -limit, limit),
            )
            setattr(self, layer.name, weight)
        self.built = True

    def export_weights(self) -> Weights:
        return {name: weight.numpy() for name, weight in self._named_weights().items()}

    def import_weights(self, weights: Weights) -> None:
        for name, weight in self._named_weights().items():
            weight.assign(weights[name])

    def _named_weights(self) -> dict[str, Tensor]:
        return {weight.path.removeprefix(f"{self.name}/"): weight for weight in self.weights}


class Net(NamedModel):
    """A trunk gives every bucket's value logits and each move's outputs, summed."""

    trait_biases: Tensor

    def trunk(self, inputs: Inputs, training: bool) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        values, outputs = self.trunk(inputs, training)
        move_features = sum_picked(self.trait_biases, inputs["moves"][:, 2:], is_fused(training))
        chosen = tf.one_hot(inputs["buckets"], values.shape[1] // 3)[:, :, None]
        return {
            "value": tf.reduce_sum(chosen * tf.reshape(values, (-1, values.shape[1] // 3, 3)), 1),
            "policy": outputs + move_features,
        }


class SparseNet(Net):
    """The NNUE, in floats. cpp/nnue/nnue_evaluator.h computes the same in integers."""

    def __init__(self, shape: _core.FeatureShape, hidden: int, policy_hidden: int) -> None:
        super().__init__(name="nnue")
        starts = {
            "input_weights": keras.initializers.RandomNormal(stddev=0.03),
            "input_biases": keras.initializers.Constant(0.25),
            "value_weights": keras.initializers.RandomNormal(stddev=0.03),
            "policy_weights": keras.initializers.RandomNormal(stddev=0.05),
            "policy_biases": keras.initializers.Constant(0.3),
            "move_weights": keras.initializers.RandomNormal(stddev=0.02),
        }
        self.add_layers(layers(shape, hidden, policy_hidden), starts)

    def trunk(self, inputs: Inputs, training: bool) -> tuple[Tensor, Tensor]:
        views, fused = 2 * tf.size(inputs["buckets"]), is_fused(training)
        sums = sum_rows(self.input_weights, inputs["inputs"], inputs["input_owners"], views, fused)
        # XLA compiles once for each batch size, which pays only in training.
        heads = tf.function(self._heads, jit_compile=True) if training else self._heads
        values, units = heads(sums)
        moves = inputs["moves"][:, :2], inputs["move_owners"]
        return values, sum_outputs(units, self.move_weights, *moves, fused)

    def _heads(self, sums: Tensor) -> tuple[Tensor, Tensor]:
        active = tf.square(tf.clip_by_value(sums + self.input_biases, 0, 1))
        active = tf.reshape(active, (-1, 2 * self.input_biases.shape[0]))
        values = tf.matmul(active, self.value_weights, transpose_b=True) + self.value_biases
        units = tf.matmul(active, self.policy_weights, transpose_b=True) + self.policy_biases
        return values, tf.clip_by_value(units, 0, _core.POLICY_CEILING)

    def import_weights(self, weights: Weights) -> None:
        """Threat inputs that are newer than the weights start at zero."""
        rows = weights["input_weights"]
        missing = self.input_weights.shape[0] - len(rows)
        super().import_weights(weights | {"input_weights": np.pad(rows, ((0, missing), (0, 0)))})

    def grow_from(self, narrower: Weights) -> None:
        """Takes a net that is no wider. New units start unheard, so it plays the same."""
        weights = self.export_weights()
        old_hidden, old_policy = len(narrower["input_biases"]), len(narrower["policy_biases"])
        hidden = len(weights["input_biases"])
        both_views = np.r_[:old_hidden, hidden : hidden + old_hidden]
        for name, old in narrower.items():
            if name in ("value_weights", "policy_weights"):
                weights[name][: len(old)] = 0
                weights[name][: len(old), both_views] = old
            else:
                weights[name][tuple(slice(size) for size in old.shape)] = old
        weights["move_weights"][:, old_policy:] = 0
        self.import_weights(weights)


class ResidualNet(Net):
    """A convolutional tower over the side to move's planes, for those with a GPU."""

    def __init__(self, shape: _core.FeatureShape, blocks: int, filters: int) -> None:
        super().__init__(name="resnet")
        self.feature_shape = shape
        self.trait_biases = self.add_weight(
            name="trait_biases", shape=(shape.move_features,), initializer="zeros"
        )

        def convolve(x: Tensor, name: str, gain: str = "ones") -> Tensor:
            x = keras.layers.Conv2D(filters, 3, padding="same", use_bias=False, name=name)(x)
            normalise = keras.layers.BatchNormalization(
                momentum=0.9, gamma_initializer=gain, name=f"{name}_norm"
            )
            return normalise(x)

        relu = keras.activations.relu
        planes = keras.Input((shape.height, shape.width, shape.input_planes + 1))
        x = relu(convolve(planes, "stem"))
        for block in range(blocks):
            inner = relu(convolve(x, f"block{block}_in"))
            x = relu(x + convolve(inner, f"block{block}_out", gain="zeros"))
        moves = keras.layers.Conv2D(shape.move_planes, 1, name="moves")(x)
        moves = keras.layers.Flatten()(keras.layers.Permute((3, 1, 2))(moves))
        value = keras.layers.Conv2D(8, 1, activation="relu", name="value_planes")(x)
        value = keras.layers.Dense(128, "relu", name="value_units")(keras.layers.Flatten()(value))
        value = keras.layers.Dense(3 * shape.buckets, name="value")(value)
        self.tower = keras.Model(planes, (value, moves), name="tower")
        self.built = True

    def trunk(self, inputs: Inputs, training: bool) -> tuple[Tensor, Tensor]:
        shape = self.feature_shape
        places = tf.stack([inputs["input_owners"], inputs["inputs"]], 1)
        size = (2 * tf.size(inputs["buckets"]), shape.inputs)
        views = tf.scatter_nd(places, tf.ones_like(inputs["inputs"], tf.float32), size)
        planes = views[::2, : shape.inputs - shape.threat_inputs]
        planes = tf.reshape(planes, (-1, shape.input_planes, shape.height, shape.width))
        # A plane of ones shows the convolutions where the board ends.
        planes = tf.concat([planes, tf.ones_like(planes[:, :1])], 1)
        value, moves = self.tower(tf.transpose(planes, (0, 2, 3, 1)), training=training)
        return value, sum_columns(moves, inputs["moves"][:, :2], inputs["move_owners"])
