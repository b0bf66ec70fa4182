"""How a run is doing now. The trainer keeps that in a file, for any other process to read."""

from __future__ import annotations

import os
import threading
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, Self

from pyengines.errors import InputError
from pyengines.storage.envelope import Format
from pyengines.storage.files import user_path
from pyengines.training.report import curves_of
from pyengines.training.run_folder import Record, RunFolder, RunState
from pyengines.training.strength import Strength, gate_share, strength_curve

if TYPE_CHECKING:
    from pyengines.training.worker_pool import PoolStatus, WorkerPool

STATUS = Format("run status", b"PYENGSTA", 1)
STAGE_NAMES = {"start": "starting", "play": "self-play", "train": "training", "gate": "gate"}

_INTERVAL_SECONDS = 2
#: Rates are means over this many intervals.
_REMEMBERED = 15
#: A trainer that has been silent for this long has died. It allows for clocks that differ a little.
_SILENCE_SECONDS = 30
_IDLE: Record = {
    "running": False,
    "machines": 0,
    "workers": 0,
    "games_per_second": 0.0,
    "positions_per_second": 0.0,
    "server": None,
    "batch_fill": None,
}


class _Sample(NamedTuple):
    time: float
    games: int
    positions: int
    status: PoolStatus


class Heartbeat:
    """Writes the file while it is entered."""

    def __init__(self, folder: RunFolder, workers: WorkerPool) -> None:
        self._path = folder.status
        self._workers = workers
        self._games = self._positions = 0
        self._samples: deque[_Sample] = deque(maxlen=_REMEMBERED + 1)
        self._left = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def count(self, games: int, positions: int) -> None:
        self._games += games
        self._positions += positions

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._left.set()
        self._thread.join()
        with suppress(OSError):
            self._path.unlink()

    def _beat(self) -> None:
        while True:
            now = _Sample(time.monotonic(), self._games, self._positions, self._workers.status())
            self._samples.append(now)
            with suppress(OSError):  # the run's own writes will report a full disk
                STATUS.write(self._path, _figures(self._samples[0], now) | {"time": time.time()})
            if self._left.wait(_INTERVAL_SECONDS):
                return


def _figures(then: _Sample, now: _Sample) -> Record:
    seconds = max(_INTERVAL_SECONDS, now.time - then.time)
    batches = now.status.batches - then.status.batches
    full = now.status.full_batches - then.status.full_batches
    return {
        "running": True,
        "machines": now.status.machines,
        "workers": now.status.workers,
        "games_per_second": (now.games - then.games) / seconds,
        "positions_per_second": (now.positions - then.positions) / seconds,
        "server": now.status.server,
        "batch_fill": full / batches if batches else None,
    }


def read_run(folder: RunFolder) -> RunState:
    if not folder.has_state():
        within = sorted(folder.path.glob("*/run.state"))
        hint = f"; there is one in {within[0].parent}" if within else ""
        raise InputError(f"there is no run in {folder.path}{hint}")
    state = folder.read_state()
    assert state is not None
    return state


def run_progress(folder: str | os.PathLike[str]) -> Record:
    """What `pyengines train status --json` gives, and `curves`."""
    run = RunFolder(user_path(folder))
    state = read_run(run)
    strength = strength_curve(state.history)
    return _status(run, state, strength) | {"curves": curves_of(state, strength)}


def read_status(folder: RunFolder) -> Record:
    state = read_run(folder)
    return _status(folder, state, strength_curve(state.history))


def _status(folder: RunFolder, state: RunState, strength: list[Strength]) -> Record:
    live = _IDLE
    with suppress(InputError):
        header, _ = STATUS.read(folder.status)
        if abs(time.time() - header.pop("time")) < _SILENCE_SECONDS:
            live = header
    return {
        "game": state.game,
        "generation": state.generation,
        "stage": state.stage,
        "best_generation": state.best,
        "settings": state.settings,
        "positions": sum(record["positions"] for record in state.history),
        "minutes": state.seconds / 60,
        "core_hours": state.cpu_seconds / 3600,
        "gate_share": gate_share(state.history),
        "strength": [point._asdict() for point in strength],
        **live,
    }
