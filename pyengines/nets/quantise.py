"""Converts between a sparse net's float weights and the integers of a `.nnue` file."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines.games.game import Game
from pyengines.nets.net_file import NET, identity, read_network, with_every_input
from pyengines.storage.envelope import Header

Weights = dict[str, NDArray[np.float32]]


class Layer(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: str
    one: int
    #: Training keeps weights within this, so that the engine's sums stay in range.
    limit: float


def layers(shape: _core.FeatureShape, hidden: int, policy_hidden: int) -> list[Layer]:
    """In the file's order."""
    if shape.has_cells:
        return _cell_layers(shape, hidden, policy_hidden)
    activation, weight = _core.ACTIVATION_ONE, _core.WEIGHT_ONE
    return [
        Layer("input_weights", (shape.inputs, hidden), "<i2", activation, 1.9),
        Layer("input_biases", (hidden,), "<i2", activation, 1.9),
        Layer("value_weights", (3 * shape.buckets, 2 * hidden), "<i2", weight, 4),
        Layer("value_biases", (3 * shape.buckets,), "<i4", activation * weight, 32),
        Layer("policy_weights", (policy_hidden, 2 * hidden), "<i2", weight, 4),
        Layer("policy_biases", (policy_hidden,), "<i4", activation * weight, 32),
        Layer("move_weights", (shape.move_outputs, policy_hidden), "<i2", weight, 8),
        Layer("trait_biases", (shape.move_features,), "<i4", _core.POLICY_ONE * weight, 32),
    ]


def _cell_layers(shape: _core.FeatureShape, hidden: int, units: int) -> list[Layer]:
    def dense(name: str, outputs: int, inputs: int) -> tuple[Layer, Layer]:
        return (
            Layer(f"{name}_weights", (outputs, inputs), "<i2", _core.WEIGHT_ONE, 8),
            Layer(f"{name}_biases", (outputs,), "<i4", _core.POLICY_ONE * _core.WEIGHT_ONE, 32),
        )

    return [
        Layer("input_weights", (shape.inputs, hidden), "<i2", _core.ACTIVATION_ONE, 1.9),
        *dense("first", units, hidden),
        *dense("second", units, units),
        *dense("value", 3 * shape.buckets, units),
        *dense("move", hidden, units),
        Layer("trait_biases", (shape.move_features,), "<i4", _core.MOVE_FEATURE_ONE, 32),
    ]


def pack(layers: Iterable[Layer], weights: Weights) -> bytes:
    def integers(layer: Layer) -> bytes:
        numbers = weights[layer.name].clip(-layer.limit, layer.limit)
        numbers *= layer.one  # a power of two, so nothing is rounded yet
        return bytes(np.rint(numbers, out=numbers).astype(layer.dtype).data)

    return b"".join(map(integers, layers))


def unpack(layers: Iterable[Layer], body: memoryview) -> Weights:
    weights, offset = {}, 0
    for layer in layers:
        numbers = np.frombuffer(body, layer.dtype, int(np.prod(layer.shape)), offset)
        weights[layer.name] = (numbers.reshape(layer.shape) / layer.one).astype(np.float32)
        offset += numbers.nbytes
    return weights


def write_nnue(
    path: Path, game: Game, weights: Weights, training: Header, variant: str = ""
) -> None:
    """`training` says how the net was made."""
    hidden = weights["input_weights"].shape[1]
    policy_hidden = weights["move_weights"].shape[1]
    body = pack(layers(game.core.shape, hidden, policy_hidden), weights)
    widths = {"hidden": hidden, "policy_hidden": policy_hidden}
    NET.write(path, {**identity(game, variant), **widths, "training": training}, body)


def read_nnue(path: Path, game: Game) -> tuple[Header, Weights]:
    read_network(path, game)  # the engine's own checks
    header, body = NET.read(path)
    shape = game.core.shape
    body = memoryview(with_every_input(header, body, shape))
    return header, unpack(layers(shape, header["hidden"], header["policy_hidden"]), body)
