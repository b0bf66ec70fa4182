"""Saves a net as a TensorFlow SavedModel, and opens one for the search's queue."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from pyengines.errors import InputError, summary
from pyengines.games.game import Game
from pyengines.nets.function_model import logits_of
from pyengines.nets.keras_model import NamedModel
from pyengines.nets.net_file import check_identity, identity, known_inputs
from pyengines.nets.quantise import Weights
from pyengines.nets.serving import Answer, Positions
from pyengines.nets.tensorflow_setup import Tensor, keras, tf
from pyengines.storage import migrations
from pyengines.storage.envelope import Format, Header

LABEL = Format("model label", b"PYENGMOD", 2, (migrations.model_label_1_to_2,))
LABEL_NAME = "pyengines.label"


def save(net: NamedModel, label: Header, folder: Path) -> None:
    specs = net.input_specs

    def serve(*arrays: Tensor) -> Tensor:
        return net.call(dict(zip(specs, arrays, strict=True)))

    archive = keras.export.ExportArchive()
    archive.track(net)
    archive.add_endpoint("serve", serve, input_signature=list(specs.values()))
    archive.write_out(str(folder), verbose=False)
    LABEL.write(folder / LABEL_NAME, label)


def read_label(folder: Path) -> Header:
    return LABEL.read(folder / LABEL_NAME)[0]


def read_weights(folder: Path) -> Weights:
    try:
        variables = _load(folder).variables
    except Exception as error:  # TensorFlow raises many kinds for a damaged folder
        raise InputError(f"cannot use the SavedModel {folder}: {summary(error)}") from None
    return {each.name.rpartition("/")[2].partition(":")[0]: each.numpy() for each in variables}


def signature(folder: Path, example: Mapping[str, object]) -> Callable[..., Tensor]:
    """The net as a function, which ignores the inputs that it has no use for. Its first call is
    slow, and no clock should pay for that."""

    def call(**inputs: object) -> Tensor:
        return model.signatures["serving_default"](**{name: inputs[name] for name in names})

    try:
        model = _load(folder)
        names = list(model.signatures["serving_default"].structured_input_signature[1])
        call(**example)
    except Exception as error:  # TensorFlow raises many kinds for a damaged folder
        raise InputError(f"cannot use the SavedModel {folder}: {summary(error)}") from None
    return call


def load(folder: Path, game: Game) -> Callable[[Positions], Answer]:
    label, shape = read_label(folder), game.core.shape
    check_identity(label, identity(game), folder)
    if "planes" in label:
        return _load_plane_net(folder, game, label["planes"])
    known = known_inputs(label, shape)

    def only_known(batch: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        if known == shape.inputs:
            return batch
        kept = batch["inputs"] < known
        if shape.has_cells:
            return {**batch, "inputs": batch["inputs"] - shape.buckets * (~kept).astype("int32")}
        return {**batch, **{name: batch[name][kept] for name in ("inputs", "input_owners")}}

    def answer(batch: Positions) -> Answer:
        outputs = net(**only_known(batch))
        return outputs["value"].numpy(), outputs["policy"].numpy()

    net = signature(folder, only_known(game.core.parse("", "")[0].model_inputs()))
    return answer


def _load_plane_net(folder: Path, game: Game, shape: list[int]) -> Callable[[Positions], Answer]:
    def function(planes: Tensor) -> tuple[Tensor, Tensor]:
        outputs = net(planes=planes)
        return outputs["policy"], outputs["value"]

    net = signature(folder, {"planes": tf.zeros([1, *shape])})
    return partial(logits_of, function, game)


def _load(folder: Path) -> Tensor:
    if not set("*?[") & set(str(folder)):
        return tf.saved_model.load(str(folder))
    with tempfile.TemporaryDirectory() as plain:  # TensorFlow would read the path as a pattern
        shutil.copytree(folder, plain, dirs_exist_ok=True)
        return tf.saved_model.load(plain)
