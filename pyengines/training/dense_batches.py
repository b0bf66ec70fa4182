"""Self-play's positions as arrays, for nets that users train themselves."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines import values
from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.games.game import Game
from pyengines.storage.files import user_path
from pyengines.training.learning.plane_loader import PlaneLoader
from pyengines.training.learning.window import Window
from pyengines.training.run_folder import RunFolder
from pyengines.training.shards import SHARD, ShardStore

_LARGEST_BATCH = 1 << 16


class Batch(NamedTuple):
    """One row for each position. All is for the side to move."""

    planes: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    #: The search's probability for each action.
    policy: NDArray[np.float32]
    #: Win, draw and loss: the game's result, and the search's chances.
    wdl: NDArray[np.float32]
    search_wdl: NDArray[np.float32]


def batches(
    folder: str | os.PathLike[str], size: int, *, variant: str = "", seed: int | None = None
) -> Iterator[Batch]:
    """Each position of a self-play folder or a run once, shuffled, and under a random symmetry.
    Only the last batch may be smaller. Boards of another size than the variant's are left out."""
    size = values.read_named("size", values.number(1, _LARGEST_BATCH, int), size)
    if seed is not None:
        seed = values.read_named("seed", values.number(0, 2**64, int), seed)
    path = user_path(folder)
    path = RunFolder(path).shards if RunFolder(path).has_state() else path
    game = _game_of(path, folder)
    start, _ = game.core.parse("", game.board_class().read_variant(variant))
    store = ShardStore(path, game, warnings.warn, variant)
    random = np.random.default_rng(seed)
    new_loader = partial(PlaneLoader, game, start.plane_shape()[0], holds_out=False, masks=True)
    window = Window(store, [*store.shards], random, 1, new_loader)
    return _of_size(_parts(window, random, size), size, folder)


def _game_of(shards: Path, folder: object) -> Game:
    problem = InputError(f"{folder} holds no self-play games that have been saved")
    for path in sorted(shards.glob("*.shard")):
        try:
            return find_game(SHARD.read(path, mapped=True, checked=False)[0].get("game", ""))
        except InputError as error:
            problem = error
    raise problem


def _parts(window: Window, random: np.random.Generator, size: int) -> Iterator[Batch]:
    for loader in window.one_pass():
        order = random.permutation(np.arange(loader.count(False), dtype=np.uint32))
        for first in range(0, len(order), size):
            seed = int(random.integers(2**62))
            if part := loader.batch(order[first : first + size], seed, False):
                mask = part["action_mask"]
                policy = np.zeros(mask.shape, np.float32)
                policy[part["move_owners"], part["actions"]] = part["policy"]
                yield Batch(part["planes"], mask, policy, part["result"], part["searched"])


def _of_size(parts: Iterator[Batch], size: int, folder: object) -> Iterator[Batch]:
    waiting: Batch | None = None
    is_empty = True
    for part in parts:
        is_empty = False
        whole = (
            Batch._make(map(np.concatenate, zip(waiting, part, strict=True))) if waiting else part
        )
        if len(whole.planes) >= size:
            yield Batch._make(array[:size] for array in whole)
            whole = Batch._make(array[size:] for array in whole)
        waiting = whole if len(whole.planes) else None
    if is_empty:
        raise InputError(
            f"{folder} holds no usable games on a board of that size; give their variant"
        )
    if waiting:
        yield waiting
