"""The convolutional net, which only TensorFlow can run."""

from __future__ import annotations

from pyengines import _core
from pyengines.nets.keras_model import Inputs, NamedModel, move_sums, of_bucket
from pyengines.nets.tensorflow_setup import Tensor, keras, tf


class ResidualNet(NamedModel):
    """A convolutional tower over the side to move's planes, for those with a GPU."""

    def __init__(self, shape: _core.FeatureShape, blocks: int, filters: int) -> None:
        super().__init__(name="resnet")
        self.feature_shape = shape
        self.trait_biases = self.add_weight(
            name="trait_biases", shape=(shape.move_features,), initializer="zeros"
        )

        planes = keras.Input((shape.height, shape.width, shape.input_planes + 1))
        x = _tower(planes, blocks, filters)
        moves = keras.layers.Conv2D(shape.move_planes, 1, name="moves")(x)
        moves = keras.layers.Flatten()(keras.layers.Permute((3, 1, 2))(moves))
        value = _value_head(x, 3 * shape.buckets)
        self.tower = keras.Model(planes, (value, moves), name="tower")
        self.built = True

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        shape = self.feature_shape
        places = tf.stack([inputs["input_owners"], inputs["inputs"]], 1)
        size = (2 * tf.size(inputs["buckets"]), shape.inputs)
        views = tf.scatter_nd(places, tf.ones_like(inputs["inputs"], tf.float32), size)
        planes = views[::2, : shape.inputs - shape.threat_inputs]
        planes = tf.reshape(planes, (-1, shape.input_planes, shape.height, shape.width))
        # A plane of ones shows the convolutions where the board ends.
        planes = tf.concat([planes, tf.ones_like(planes[:, :1])], 1)
        value, moves = self.tower(tf.transpose(planes, (0, 2, 3, 1)), training=training)
        return {
            "value": of_bucket(value, inputs["buckets"]),
            "policy": move_sums(moves, self.trait_biases, inputs),
        }


def residual_model(
    planes: tuple[int, int, int], actions: int, blocks: int, filters: int
) -> keras.Model:
    """The same over the planes that users' nets get, for a game whose actions are at points."""
    x = _tower(inputs := keras.Input(planes), blocks, filters)
    moves = keras.layers.Conv2D(actions // (planes[0] * planes[1]), 1, name="moves")(x)
    return keras.Model(inputs, (keras.layers.Flatten()(moves), _value_head(x, 3)), name="tower")


def _tower(planes: Tensor, blocks: int, filters: int) -> Tensor:
    def convolve(x: Tensor, name: str, gain: str = "ones") -> Tensor:
        x = keras.layers.Conv2D(filters, 3, padding="same", use_bias=False, name=name)(x)
        normalise = keras.layers.BatchNormalization(
            momentum=0.9, gamma_initializer=gain, name=f"{name}_norm"
        )
        return normalise(x)

    relu = keras.activations.relu
    x = relu(convolve(planes, "stem"))
    for block in range(blocks):
        inner = relu(convolve(x, f"block{block}_in"))
        x = relu(x + convolve(inner, f"block{block}_out", gain="zeros"))
    return x


def _value_head(x: Tensor, logits: int) -> Tensor:
    x = keras.layers.Conv2D(8, 1, activation="relu", name="value_planes")(x)
    x = keras.layers.Dense(128, "relu", name="value_units")(keras.layers.Flatten()(x))
    return keras.layers.Dense(logits, name="value")(x)
