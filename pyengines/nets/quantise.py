"""Converts between a sparse net's float weights and the integers of a `.nnue` file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines.games.game import Game
from pyengines.nets.architecture import Architecture
from pyengines.nets.net_file import NET, NetFile, identity
from pyengines.storage.envelope import Header

Weights = dict[str, NDArray[np.float32]]


class WeightArray(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: str
    one: int
    #: Training keeps weights within this, so that the engine's sums stay in range.
    limit: float


def weight_arrays(shape: _core.FeatureShape, architecture: Architecture) -> list[WeightArray]:
    """In the file's order."""
    arrays = _cell_arrays if architecture.name == "cells" else _perspective_arrays
    return arrays(shape, architecture.widths)


def _perspective_arrays(shape: _core.FeatureShape, widths: Mapping[str, int]) -> list[WeightArray]:
    activation, weight = _core.ACTIVATION_ONE, _core.WEIGHT_ONE
    hidden, policy_hidden, value_hidden = widths["input"], widths["policy"], widths.get("value", 0)
    value_layer = [
        WeightArray("value_unit_weights", (value_hidden, 2 * hidden), "<i2", weight, 4),
        WeightArray("value_unit_biases", (value_hidden,), "<i4", activation * weight, 32),
        WeightArray("unit_value_weights", (3 * shape.buckets, value_hidden), "<i2", weight, 8),
    ]
    return [
        WeightArray("input_weights", (shape.inputs, hidden), "<i2", activation, 1.9),
        WeightArray("input_biases", (hidden,), "<i2", activation, 1.9),
        WeightArray("value_weights", (3 * shape.buckets, 2 * hidden), "<i2", weight, 4),
        WeightArray("value_biases", (3 * shape.buckets,), "<i4", activation * weight, 32),
        WeightArray("policy_weights", (policy_hidden, 2 * hidden), "<i2", weight, 4),
        WeightArray("policy_biases", (policy_hidden,), "<i4", activation * weight, 32),
        WeightArray("move_weights", (shape.move_outputs, policy_hidden), "<i2", weight, 8),
        WeightArray("trait_biases", (shape.move_features,), "<i4", _core.POLICY_ONE * weight, 32),
        *(value_layer if value_hidden else []),
    ]


def _cell_arrays(shape: _core.FeatureShape, widths: Mapping[str, int]) -> list[WeightArray]:
    hidden, units, second_units = widths["input"], widths["first"], widths["second"]

    def dense(name: str, outputs: int, inputs: int) -> tuple[WeightArray, WeightArray]:
        return (
            WeightArray(f"{name}_weights", (outputs, inputs), "<i2", _core.WEIGHT_ONE, 8),
            WeightArray(
                f"{name}_biases", (outputs,), "<i4", _core.POLICY_ONE * _core.WEIGHT_ONE, 32
            ),
        )

    mixing = [
        WeightArray("mixing_weights", (3, hidden), "<i2", _core.MIXING_ONE, 4),
        WeightArray("mixing_biases", (hidden,), "<i2", _core.ACTIVATION_ONE, 4),
    ]
    return [
        WeightArray("input_weights", (shape.inputs, hidden), "<i2", _core.ACTIVATION_ONE, 1.9),
        *(mixing if "mixing" in widths else []),
        *dense("first", units, 2 * hidden if "mixing" in widths else hidden),
        *dense("second", second_units, units),
        *dense("value", 3 * shape.buckets, second_units),
        *dense("move", hidden, units),
        WeightArray("trait_biases", (shape.move_features,), "<i4", _core.MOVE_FEATURE_ONE, 32),
    ]


def pack(arrays: Iterable[WeightArray], weights: Weights) -> bytes:
    def integers(array: WeightArray) -> bytes:
        numbers = weights[array.name].clip(-array.limit, array.limit)
        numbers *= array.one  # a power of two, so nothing is rounded yet
        return bytes(np.rint(numbers, out=numbers).astype(array.dtype).data)

    return b"".join(map(integers, arrays))


def unpack(arrays: Iterable[WeightArray], body: bytes | memoryview) -> Weights:
    weights, offset = {}, 0
    for array in arrays:
        numbers = np.frombuffer(body, array.dtype, int(np.prod(array.shape)), offset)
        weights[array.name] = (numbers.reshape(array.shape) / array.one).astype(np.float32)
        offset += numbers.nbytes
    return weights


def write_nnue(
    path: Path,
    game: Game,
    architecture: Architecture,
    weights: Weights,
    training: Header,
    variant: str = "",
) -> None:
    """`training` says how the net was made."""
    body = pack(weight_arrays(game.core.shape, architecture), weights)
    NET.write(path, identity(game, variant) | architecture.header() | {"training": training}, body)


def float_weights(net: NetFile, game: Game) -> Weights:
    return unpack(weight_arrays(game.core.shape, net.architecture), net.weights)
