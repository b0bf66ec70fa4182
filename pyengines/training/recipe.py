"""The frame of every recipe.

Each stage starts from what the run folder holds and ends by naming the next one there, so a run
that dies repeats at most its unfinished stage, and keeps that stage's shards.
"""

from __future__ import annotations

import gc
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pyengines.errors import InputError
from pyengines.nets.quantise import Weights
from pyengines.nets.tensorflow_setup import keras, use_threads
from pyengines.storage.envelope import Header
from pyengines.training.progress import Display, write_curves
from pyengines.training.run_folder import RunFolder, RunState, Stage
from pyengines.training.settings import S
from pyengines.training.status import Heartbeat
from pyengines.training.worker_pool import WorkerPool


class RunContext(NamedTuple):
    """What a run works with."""

    folder: RunFolder
    state: RunState
    display: Display
    workers: WorkerPool
    heartbeat: Heartbeat


class Run(ABC, Generic[S]):
    """Keeps a run's state and its clocks."""

    def __init__(self, settings: S, context: RunContext, *, splits_steps: bool = False) -> None:
        """A recipe that `splits_steps` between its own threads wants none within an operation."""
        self._settings = settings
        self._folder, self._state, self._display, self._workers, self._heartbeat = context
        use_threads(1 if splits_steps else settings.thread_count, settings.thread_count)
        keras.utils.set_random_seed(settings.seed)

    def run(self, starting_weights: Weights | None) -> Path:
        """Returns the path of the best net."""
        state = self._state
        gc.freeze()  # or each collection would visit all that TensorFlow has imported
        self._started = time.monotonic() - state.seconds
        self._cpu_started = self._cpu_clock() - state.cpu_seconds
        return self._run(starting_weights)

    @abstractmethod
    def _run(self, starting_weights: Weights | None) -> Path: ...

    @abstractmethod
    def _new_positions(self) -> int:
        """Those stored for the generation under way."""

    def _end_generation(self, curves: Mapping[str, float]) -> None:
        state = self._state
        write_curves(self._folder.tensorboard, state.generation, curves)
        self._read_clocks()
        state.history.append(
            state.current | {"curves": curves, "stage_seconds": state.stage_seconds}
        )
        state.current, state.stage_seconds, state.stage = {}, {}, "play"
        state.generation += 1
        self._go_to("play")

    def _go_to(self, stage: Stage) -> None:
        self._read_clocks()
        self._state.stage = stage
        self._folder.write_state(self._state)

    def _read_clocks(self) -> None:
        state, seconds = self._state, time.monotonic() - self._started
        earlier = state.stage_seconds.get(state.stage, 0)
        state.stage_seconds[state.stage] = earlier + seconds - state.seconds
        state.seconds, state.cpu_seconds = seconds, self._cpu_clock() - self._cpu_started

    def _cpu_clock(self) -> float:
        return time.process_time() + self._workers.status().cpu_seconds

    def _total_positions(self) -> int:
        finished = sum(record["positions"] for record in self._state.history)  # shards may be gone
        return int(self._state.inherited_positions + finished + self._new_positions())

    def _provenance(self) -> Header:
        """For the net's file: what it has taken so far, and the settings to go on with."""
        seconds = self._cpu_clock() - self._cpu_started + self._state.inherited_cpu_seconds
        return {
            "positions": self._total_positions(),
            "cpu_seconds": round(seconds),
            "settings": self._settings.passed_on(),
        }

    @staticmethod
    def _check_finite(numbers: Iterable[ArrayLike]) -> None:
        if not all(np.isfinite(each).all() for each in numbers):
            raise InputError("training diverged; resume with a lower learning_rate")

    def _seconds_left(self) -> float:
        return 60 * self._settings.minutes - (time.monotonic() - self._started)

    def _eta(self) -> float:
        done, wanted = len(self._state.history), self._settings.generations
        if not (done and wanted):
            return self._seconds_left()
        return min(self._seconds_left(), self._state.seconds / done * (wanted - done))

    def _reporter(self, stage: str) -> Callable[[float], None]:
        name = f"generation {self._state.generation}: {stage}"
        return lambda done: self._display.stage(name, done, self._eta())


class Recipe(Run[S]):
    """Play, train, gate, repeat."""

    def _run(self, starting_weights: Weights | None) -> Path:
        state = self._state
        if state.stage == "start":
            if starting_weights is not None:
                self._grow_from(starting_weights)
            self._save_net()
            state.generation = 1
            self._go_to("play")
        self._folder.publish_best(state.best)
        while state.stage != "play" or self._has_time_for_more():
            if state.stage == "play":
                self._play()
            elif state.stage == "train":
                self._train()
            elif not self._gate():
                break
        return self._folder.publish_best(state.best)

    @abstractmethod
    def _grow_from(self, weights: Weights) -> None: ...

    @abstractmethod
    def _play(self) -> None: ...

    @abstractmethod
    def _train(self) -> None: ...

    @abstractmethod
    def _gate(self) -> bool:
        """False if time ran out too early to judge. The next start then tries again."""

    @abstractmethod
    def _save_net(self) -> None: ...

    def _deadline(self, share: float, reserved: float = 0) -> float:
        """A stage may take this share of the time left, so that the later ones get their turn."""
        return time.monotonic() + max(5, share * self._seconds_left() - reserved)

    def _may_reach(self, generation: int) -> bool:
        return not 0 < self._settings.generations < generation

    def _has_time_for_more(self) -> bool:
        state, settings = self._state, self._settings
        if not self._may_reach(state.generation):
            return False
        if state.current and self._new_positions():  # those played ahead do not begin a generation
            return True
        return self._seconds_left() > min(60, 3 * settings.minutes)
