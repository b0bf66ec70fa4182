"""What the Keras models share. Each maps a batch of the engine's features to its outputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines.nets.architecture import Architecture
from pyengines.nets.net_file import with_every_input
from pyengines.nets.quantise import WeightArray, Weights
from pyengines.nets.tensorflow_setup import Tensor, keras, tf

Inputs = dict[str, Tensor]
NO_PLANES = (0, 1, 1)
#: A layer of the core's, or two that act as one.
CoreLayer = _core.SparseLayer | _core.MixedCells
#: What the engine gives a net; docs/formats.md describes them.
INPUT_SPECS = {
    name: tf.TensorSpec(shape, tf.int32, name)
    for name, shape in {
        "inputs": [None],
        "input_owners": [None],
        "buckets": [None],
        "moves": [None, 5],
        "move_owners": [None],
        "cells": [None, 2],
    }.items()
}


class NamedModel(keras.Model):  # type: ignore[misc]
    """Its weights go in and out by name."""

    tables: Sequence[SparseTable] = ()
    input_specs: Mapping[str, Tensor] = {n: s for n, s in INPUT_SPECS.items() if n != "cells"}
    #: What it takes of a training batch.
    sample_specs: Mapping[str, Tensor] = INPUT_SPECS

    def add_arrays(self, arrays: Sequence[WeightArray], starts: Mapping[str, object]) -> None:
        """Each array of a `.nnue` file becomes an attribute, held within its limit."""
        self.limits = {array.name: array.limit for array in arrays}
        for array in arrays:
            weight = self.add_weight(
                name=array.name,
                shape=array.shape,
                initializer=starts.get(array.name, "zeros"),
                constraint=lambda w, limit=array.limit: tf.clip_by_value(w, -limit, limit),
            )
            setattr(self, array.name, weight)
        self.built = True

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        weights, biases = getattr(self, f"{name}_weights"), getattr(self, f"{name}_biases")
        return tf.matmul(inputs, weights, transpose_b=True) + biases

    def export_weights(self) -> Weights:
        return {name: weight.numpy() for name, weight in self._named_weights().items()}

    def import_weights(self, weights: Weights) -> None:
        for name, weight in self._named_weights().items():
            weight.assign(weights[name])

    def _named_weights(self) -> dict[str, Tensor]:
        return {weight.path.removeprefix(f"{self.name}/"): weight for weight in self.weights}


class SparseTable(NamedTuple):
    """Weights of which a sample uses a few rows. On a CPU, the core trains them."""

    weights: str
    biases: str | None = None
    is_screlu: bool = True
    #: The number, height and width of the planes that its first rows are the cells of.
    planes: tuple[int, int, int] = NO_PLANES
    #: Its learning rate, as a multiple of the net's.
    rate: float = 1


class NetBags(NamedTuple):
    """A batch, as the core's sparse layers take it."""

    inputs: _core.Bags
    #: Those of the policy's table, and for each move its bag, unless it has its own.
    moves: _core.Bags
    places: NDArray[np.int32] | None = None


class Nnue(NamedModel):
    """A two-player game's net that has a `.nnue` form.

    Its first table gives pooled activations. From those, `heads` gives the value's logits and a
    vector for each position. A move's logit is that vector's product with a bag of its last table.
    """

    def __init__(self, shape: _core.FeatureShape, architecture: Architecture) -> None:
        super().__init__(name="nnue")
        self.architecture = architecture
        self._shape = shape

    def import_weights(self, weights: Weights) -> None:
        """They may lack the later inputs."""
        known = np.asarray(weights["input_weights"], np.float32)
        rows = with_every_input(known.tobytes(), known[0].nbytes, self._shape)
        whole = np.frombuffer(rows, np.float32).reshape(-1, known.shape[1])
        super().import_weights(weights | {"input_weights": whole})

    def bags(self, batch: Inputs) -> NetBags:
        raise NotImplementedError

    def core_layers(
        self, tables: Sequence[_core.SparseLayer], bags: NetBags, batch: Inputs
    ) -> tuple[CoreLayer, CoreLayer]:
        """What pools the batch's inputs, and what projects its moves."""
        return tables[0], tables[-1]

    @property
    def pooled_width(self) -> int:
        return self.architecture.widths["input"]

    def heads(self, pooled: Tensor, buckets: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def grow_from(self, narrower: Weights) -> None:
        """Takes a net no wider. New units have zero outgoing weights, so it plays the same."""
        raise NotImplementedError


def screlu(sums: Tensor) -> Tensor:
    return tf.square(tf.clip_by_value(sums, 0, 1))


def crelu(sums: Tensor) -> Tensor:
    return tf.clip_by_value(sums, 0, _core.POLICY_CEILING)


def of_bucket(values: Tensor, buckets: Tensor) -> Tensor:
    """Each position's own three of every bucket's value logits."""
    count = values.shape[1] // 3
    return tf.reduce_sum(
        tf.one_hot(buckets, count)[:, :, None] * tf.reshape(values, (-1, count, 3)), 1
    )


def move_feature_sums(biases: Tensor, inputs: Inputs) -> Tensor:
    return tf.reduce_sum(tf.gather(biases, inputs["moves"][:, 2:]), 1)


def move_sums(outputs: Tensor, biases: Tensor, inputs: Inputs) -> Tensor:
    """Each move's two of its position's `outputs`, and its move features' biases."""
    places = inputs["moves"][:, :2] + inputs["move_owners"][:, None] * outputs.shape[1]
    picked = tf.gather(tf.reshape(outputs, [-1]), places)
    return tf.reduce_sum(picked, 1) + move_feature_sums(biases, inputs)
