"""The second stage: positions from the policy's games, each labelled by how its game went on."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np

from pyengines.errors import InputError
from pyengines.games.connect4.training.alpha4 import games
from pyengines.storage.envelope import Format

LABELLED = Format("shard", b"PYENGPOS", 1)
RECORD = np.dtype([("position", np.uint8, 16), ("result", np.int8), ("held_out", np.bool_)])

_HELD_OUT_SHARE = 0.05
_LATEST_DETOUR = 24


def label(
    policy: games.Mover, count: int, random_plies: int, random: np.random.Generator
) -> games.Numbers:
    """Each game has a random opening and one later random move, since a search also asks about
    moves that the policy would never make. From there on it is a rollout, and is kept."""
    plies = np.arange(42)
    opening = random.integers(random_plies + 1, size=(count, 1))
    detour = opening + random.integers(-1, _LATEST_DETOUR, size=(count, 1))
    schedule = ((plies >= opening) & (plies != detour)).astype(int)
    turns = games.play_games([games.any_column, policy], schedule, random)
    turns = turns.where(turns.plies > detour[turns.games, 0])
    records = np.zeros(len(turns.games), RECORD)
    records["position"], records["result"] = turns.positions, turns.results
    records["held_out"] = (random.random(count) < _HELD_OUT_SHARE)[turns.games]
    return records


def write(path: Path, records: games.Numbers) -> None:
    path.parent.mkdir(exist_ok=True)
    LABELLED.write(path, {"positions": len(records)}, records.tobytes())


def read_newest(folder: Path, most: int, warn: Callable[[str], None]) -> games.Numbers:
    shards = [np.zeros(0, RECORD)]
    for path in sorted(folder.glob("*.shard"), reverse=True):
        if sum(map(len, shards)) >= most:
            break
        try:
            shards.append(np.frombuffer(LABELLED.read(path)[1], RECORD))
        except InputError as error:
            warn(f"{error}; training goes on without it")
    return np.concatenate(shards)
