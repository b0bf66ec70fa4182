"""Unpacks records as planes and actions."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengines.games.game import Game
from pyengines.training._loader import Loader

_OF_POSITIONS = ("searched", "outlook", "result", "quiet")


class PlaneLoader:
    """As `Loader`. A batch leaves out the boards of another height, and may be empty."""

    def __init__(
        self, game: Game, height: int, *, holds_out: bool = True, masks: bool = False
    ) -> None:
        self._game, self._height, self._masks = game, height, masks
        self._records = Loader(game.name, holds_out)
        self.add, self.count = self._records.add, self._records.count

    def batch(
        self, picks: NDArray[np.uint32], seed: int, held_out: bool
    ) -> dict[str, NDArray[Any]]:
        core, records = self._game.core, self._records.batch(picks, seed, held_out, True)
        packed, owners = records["packed"], records["move_owners"]
        kept = core.plane_shapes(packed)[:, 0] == self._height
        if not kept.any():
            return {}
        moves = kept[owners]
        owners = (np.cumsum(kept, dtype=np.int32) - 1)[owners[moves]]
        return {
            **core.as_planes(packed[kept], records["codes"][moves], owners, self._masks),
            **{name: records[name][kept] for name in _OF_POSITIONS},
            "move_owners": owners,
            "policy": records["policy"][moves],
        }
