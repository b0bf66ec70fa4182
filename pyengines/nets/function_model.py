"""Answers the search's queue with a user's function of planes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.nets.serving import Answer, ModelFunction, Positions, packed_rows

#: Below the best logit by so much, a chance is nothing. A net may mask one with minus infinity.
_LOWEST_LOGIT = -40


def logits_of(function: ModelFunction, game: Game, batch: Positions) -> Answer:
    packed, owners = packed_rows(batch), batch["move_owners"]
    inputs = game.core.as_planes(packed, batch["codes"], owners, False)
    actions = int(game.core.plane_shapes(packed[:1])[0, 3])
    policy, wdl = _checked(function, inputs["planes"], actions)
    logits = policy.take(owners * np.int64(actions) + inputs["actions"])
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
