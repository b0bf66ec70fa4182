"""Serves a user's function of planes to the search's queue."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.nets.serving import LARGEST_BATCH, ModelFunction, Server

#: Below the best logit by so much, a chance is nothing. A net may mask one with minus infinity.
_LOWEST_LOGIT = -40


def serve(function: ModelFunction, game: Game) -> Server:
    def answer(queue: _core.EvalQueue) -> bool:
        if (batch := queue.take(LARGEST_BATCH)) is None:
            return False
        queue.answer(*logits_of(function, game, batch))
        return True

    return Server(answer)


def logits_of(
    function: ModelFunction, game: Game, batch: Mapping[str, NDArray[Any]]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """As the queue takes them: three for each position, and one for each of the batch's moves."""
    packed, owners = batch["packed"].reshape(len(batch["buckets"]), -1), batch["move_owners"]
    actions = game.core.action_masks(packed[:1]).shape[1]
    policy, wdl = _checked(function, game.core.dense_planes(packed), actions)
    logits = policy[owners, game.core.actions(packed, batch["codes"], owners)]
    with np.errstate(invalid="ignore"):
        wdl = np.maximum(wdl - wdl.max(1, keepdims=True), _LOWEST_LOGIT)
    return wdl, np.maximum(logits, np.finfo(np.float32).min / 4)


def _checked(
    function: ModelFunction, planes: NDArray[Any], actions: int
) -> list[NDArray[np.float32]]:
    wanted, outputs = [(len(planes), actions), (len(planes), 3)], function(planes)
    if not (isinstance(outputs, tuple | list) and len(outputs) == len(wanted)):
        raise InputError(f"it must return (policy_logits, wdl_logits), not {outputs!r:.60}")
    arrays = [np.asarray(output, np.float32) for output in outputs]
    if (shapes := [array.shape for array in arrays]) != wanted:
        raise InputError(
            f"its outputs must have the shapes {wanted[0]} and {wanted[1]}, "
            f"not {shapes[0]} and {shapes[1]}"
        )
    return arrays
