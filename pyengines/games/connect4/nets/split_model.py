"""Connect4's split model: a policy net and a value net, both small and convolutional."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines._core import connect4 as core
from pyengines.games.game import Game
from pyengines.nets import saved_model
from pyengines.nets.keras_model import Inputs, NamedModel
from pyengines.nets.net_file import check_identity
from pyengines.nets.serving import LARGEST_BATCH, Server, packed_rows
from pyengines.nets.tensorflow_setup import Tensor, keras, tf
from pyengines.storage.envelope import Header

IDENTITY = {"game": "connect4", "features": {"version": core.PLANES_VERSION}}
PLANE_SPECS = {"planes": tf.TensorSpec([None, 6, 7, core.PLANES], tf.float32, "planes")}
#: The policy's head sees the input planes too, magnified, at the cell where each disc would land.
#: So it learns to win and to block long before the convolutions can settle on stacking one column,
#: which beats only a random player and leaves REINFORCE nothing to explore.
_PLANE_GAIN = 300
#: Packed, one on each line.
Positions = NDArray[np.uint8]


def empty_boards(count: int) -> Positions:
    return np.zeros((count, 16), np.uint8)


def legal_columns(planes: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(planes[..., core.PLAYABLE_PLANE].any(axis=1))


class PlaneNet(NamedModel):
    """The output `policy` has a logit for each column, and `value` for a win, a draw and a loss."""

    input_specs = PLANE_SPECS

    def __init__(self, output: str, filters: int) -> None:
        super().__init__(name=output)
        layers = keras.layers
        # Under REINFORCE's noise, filters that are never negative all move together.
        activation = "tanh" if output == "policy" else "relu"
        self.convolutions = [
            layers.Conv2D(
                filters, (4, 5), padding="same", activation=activation, name=f"conv{index}"
            )
            for index in range(3)
        ]
        if output == "policy":
            self.head = [layers.Dense(1, kernel_initializer="zeros", name="cells")]
        else:
            self.head = [
                layers.Flatten(),
                layers.Dense(2 * filters, activation="relu", name="hidden"),
                layers.Dense(3, kernel_initializer="zeros", name="logits"),
            ]
        self({"planes": core.planes(empty_boards(1))})

    def call(self, inputs: Inputs) -> dict[str, Tensor]:
        signal = planes = inputs["planes"]
        for layer in self.convolutions:
            signal = layer(signal)
        signal = tf.concat([signal, planes * (_PLANE_GAIN if self.name == "policy" else 1)], axis=3)
        for layer in self.head:
            signal = layer(signal)
        if self.name == "policy":
            signal = tf.reduce_sum(signal[..., 0] * planes[..., core.PLAYABLE_PLANE], axis=1)
        return {self.name: signal}


def save(policy: PlaneNet, value: PlaneNet, label: Header, folder: Path) -> None:
    folder.mkdir()
    for net in (policy, value):
        saved_model.save(net, IDENTITY | label, folder / net.name)


def read_label(folder: Path, game_name: str) -> Header:
    """Both nets have to be there."""
    for name in ("value", "policy"):
        label, _ = saved_model.LABEL.read(folder / name / saved_model.LABEL_NAME)
        check_identity(label, IDENTITY | {"game": game_name}, folder)
    return label


def serve(folder: Path, game: Game) -> list[Server]:
    """Servers for priors, values and rollouts."""
    read_label(folder, game.name)
    example = {"planes": core.planes(empty_boards(1))}
    policy, value = (saved_model.signature(folder / name, example) for name in ("policy", "value"))
    return [Server(partial(_answer, net), takes_planes=True) for net in (policy, value, policy)]


def attach(player: _core.Player, priors: Server, values: Server, rollouts: Server) -> None:
    settings = core.settings(player)
    player.queue = priors.queue
    settings.value_queue, settings.rollout_queue = values.queue, rollouts.queue


def _answer(net: Callable[..., Tensor], queue: _core.EvalQueue) -> bool:
    """The half of the answer that this net does not give is zeros."""
    if (positions := queue.take(LARGEST_BATCH)) is None:
        return False
    planes = core.planes(packed_rows(positions))
    outputs = {"value": np.zeros((len(planes), 3)), "policy": np.zeros((len(planes), 7))}
    outputs |= {name: logits.numpy() for name, logits in net(planes=planes).items()}
    queue.answer(outputs["value"], outputs["policy"][legal_columns(planes)])
    return True
