"""A net's opinion of many positions."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines.engine.board import Board, setup_of
from pyengines.engine.replayer import Replayer
from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.nets.model import Model
from pyengines.nets.serving import LARGEST_BATCH
from pyengines.records.board import encoded


def evaluate(
    game: Game,
    model: Model,
    player: _core.Player,
    positions: Iterable[object],
    variant: str,
    with_policy: bool,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Without a policy, the second array has no columns."""
    if isinstance(positions, str | bytes) or not isinstance(positions, Iterable):
        raise InputError(f"positions must be a list, not {positions!r:.100}")
    listed = list(positions)
    shape = _board(game, listed[0] if listed else "", variant, 0).plane_shape()
    values = np.zeros(len(listed), np.float32)
    policies = np.zeros((len(listed), shape[3] * with_policy), np.float32)
    for first in range(0, len(listed), LARGEST_BATCH):
        part = slice(first, first + LARGEST_BATCH)
        boards = [_board(game, each, variant, at) for at, each in enumerate(listed[part], first)]
        for index, board in enumerate(boards if game.rule_parts else (), first):
            if not model.serves(board):
                raise InputError(f"position {index}: the net is not for its rules")
            if (with_policy or model.is_batched) and board.plane_shape() != shape:
                raise InputError(f"position {index}: its board is not of the first one's size")
        game.core.evaluate_into(player, boards, values[part], policies[part])
        model.check()
    return values, policies


def _board(game: Game, position: object, variant: str, index: int) -> _core.Board:
    try:
        if isinstance(position, str):
            return game.core.parse(encoded(position), variant)[0]
        if isinstance(position, Board) and position.game == game.name:
            return position._core.copy()
        start, moves, own = setup_of(game, position)
        return Replayer(game).replay(start, own, moves)[0]
    except InputError as error:
        raise InputError(f"position {index}: {error}") from None
