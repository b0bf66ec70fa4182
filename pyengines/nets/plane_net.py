"""Trains and saves any Keras model of planes as the built-in nets are."""

from __future__ import annotations

import zipfile
from pathlib import Path

from pyengines.errors import InputError, summary
from pyengines.nets.keras_model import Inputs, NamedModel
from pyengines.nets.tensorflow_setup import Tensor, keras, tf


class PlaneNet(NamedModel):
    def __init__(self, model: keras.Model, planes: tuple[int, int, int]) -> None:
        """The model gives the policy's logits, and those of a win, a draw and a loss."""
        super().__init__(name="planes")
        self.model = model
        self.input_specs = {"planes": tf.TensorSpec([None, *planes], tf.float32, "planes")}
        moves = {name: tf.TensorSpec([None], tf.int32) for name in ("actions", "move_owners")}
        self.sample_specs = {**self.input_specs, **moves}
        self.built = True

    def call(self, inputs: Inputs, training: bool = False) -> dict[str, Tensor]:
        """The policy is of every action, unless the inputs list some."""
        policy, value = (
            tf.cast(each, tf.float32) for each in self.model(inputs["planes"], training=training)
        )
        if "actions" in inputs:
            policy = tf.gather_nd(policy, tf.stack([inputs["move_owners"], inputs["actions"]], 1))
        return {"value": value, "policy": policy}

    def _named_weights(self) -> dict[str, Tensor]:
        """Users' names may repeat."""
        return {f"{index}_{weight.name}": weight for index, weight in enumerate(self.weights)}


def read_keras_model(path: Path, planes: tuple[int, int, int], actions: int) -> keras.Model:
    wanted = [(2, actions), (2, 3)]
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path} is not a Keras model")
    try:
        model = keras.saving.load_model(path, compile=False)
        outputs = model(tf.zeros([2, *planes]))
    except Exception as error:  # Keras raises many kinds
        raise InputError(
            f"cannot run {path} on planes of the shape {planes}: {summary(error)}"
        ) from None
    if not isinstance(outputs, list | tuple) or [tuple(each.shape) for each in outputs] != wanted:
        raise InputError(
            f"{path} must give (policy_logits, wdl_logits), shaped (N, {actions}) and (N, 3)"
        )
    if any(map(_is_softmax, outputs)):
        raise InputError(
            f"{path} gives probabilities; leave out its softmax, so that it gives logits"
        )
    return model


def _is_softmax(rows: Tensor) -> bool:
    return bool(tf.reduce_all(rows >= 0) and tf.reduce_all(abs(tf.reduce_sum(rows, 1) - 1) < 1e-4))
