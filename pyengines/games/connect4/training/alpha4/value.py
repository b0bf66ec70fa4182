"""The third stage: the value net learns the labelled positions."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from pyengines._core import connect4 as core
from pyengines.games.connect4.nets.split_model import PLANE_SPECS, PlaneNet
from pyengines.games.connect4.training.alpha4.games import Numbers, mirrored_at_random
from pyengines.games.connect4.training.alpha4.settings import Connect4Settings
from pyengines.nets.keras_model import Inputs
from pyengines.nets.tensorflow_setup import Tensor, tf
from pyengines.training.learning.optimiser import GraphOptimiser

_MOST_VALIDATED = 30_000
#: A round learns this many positions for each game of the other stages' rounds.
_SAMPLES_PER_GAME = 20
#: Learning from fixed labels bears larger steps than REINFORCE does.
_RATE_FACTOR = 4


class ValueLearner:
    def __init__(self, net: PlaneNet, settings: Connect4Settings, records: Numbers) -> None:
        self._net = net
        self._settings = settings
        self._training = records[~records["held_out"]]
        held_out = records[records["held_out"]]
        self._validation = held_out[:: 1 + len(held_out) // _MOST_VALIDATED]
        specs = PLANE_SPECS | {"results": tf.TensorSpec([None], tf.int32)}
        self._optimiser = GraphOptimiser(net.trainable_weights, self._loss, specs)

    def learn(
        self, random: np.random.Generator, deadline: float, report: Callable[[float], None]
    ) -> None:
        settings = self._settings

        def sample() -> Inputs:
            batch = _batch(random.choice(self._training, settings.batch_size))
            return batch | {"planes": mirrored_at_random(batch["planes"], random)[0]}

        samples = min(len(self._training), _SAMPLES_PER_GAME * settings.round_games)
        steps = math.ceil(samples / settings.batch_size)
        self._optimiser.run(
            sample, steps, _RATE_FACTOR * settings.learning_rate, 0, deadline, report
        )

    def validation_loss(self) -> float:
        parts = np.array_split(self._validation, math.ceil(len(self._validation) / 1024))
        total = sum(len(part) * float(self._loss(_batch(part))) for part in parts)
        return total / len(self._validation)

    def _loss(self, batch: Inputs) -> Tensor:
        logits = self._net.call(batch)["value"]
        return tf.reduce_mean(
            tf.nn.sparse_softmax_cross_entropy_with_logits(1 - batch["results"], logits)
        )


def _batch(records: Numbers) -> Inputs:
    return {"planes": core.planes(records["position"]), "results": records["result"].astype("i4")}
