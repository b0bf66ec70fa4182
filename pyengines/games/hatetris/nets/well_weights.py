"""Converts between a HATETRIS net's float weights and the integers of its `.nnue` file."""

from __future__ import annotations

from pathlib import Path

from pyengines import _core
from pyengines.errors import InputError
from pyengines.games.hatetris.nets.well_net import WellShape, open_model
from pyengines.nets.net_file import NET
from pyengines.nets.quantise import WeightArray, Weights, pack, unpack
from pyengines.storage.envelope import Header


def well_arrays(shape: WellShape) -> list[WeightArray]:
    """In the file's order."""
    activation, weight, units = _core.ACTIVATION_ONE, _core.WEIGHT_ONE, _core.hatetris.UNITS
    # A bag has few inputs, so each needs a wider range than a patch.
    byte_one = activation // (2 if shape.rectangles else 4)
    table = (shape.features().inputs, shape.hidden)
    return [
        WeightArray("input_weights", table, "<i1", byte_one, 127 / byte_one),
        WeightArray("input_biases", (shape.hidden,), "<i2", activation, 1.9),
        WeightArray("unit_weights", (units, shape.hidden), "<i2", weight, 2),
        WeightArray("unit_biases", (units,), "<i4", activation * weight, 32),
        WeightArray("value_weights", (units,), "<i2", weight, 4),
        WeightArray("value_bias", (1,), "<i4", activation * weight, 32),
        WeightArray("buried_weight", (1,), "<i4", activation * weight, 1),
        WeightArray("open_weight", (1,), "<i4", activation * weight, 1),
    ]


def read_well_weights(path: Path) -> tuple[Header, Weights]:
    header, body = NET.read(path)
    open_model(path)  # the engine's own checks
    return header, unpack(well_arrays(WellShape.of(header, path)), body)


def quantise_saved_model(folder: Path) -> tuple[Header, bytes]:
    from pyengines.nets import saved_model

    header, _ = saved_model.LABEL.read(folder / saved_model.LABEL_NAME)
    arrays = well_arrays(WellShape.of(header, folder))
    try:
        return header, pack(arrays, saved_model.read_weights(folder))
    except KeyError as error:
        raise InputError(f"cannot use the SavedModel {folder}: it lacks {error}") from None
