"""What plays a run's games and labels its positions: this process's threads, or a cluster."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypeVar

from pyengines.games.game import Game
from pyengines.nets.model import Model
from pyengines.training import players
from pyengines.training.players import Played, Stream, Teacher
from pyengines.training.self_play_settings import Settings

Item = TypeVar("Item")
T = TypeVar("T")
Stop = Callable[[], bool]


class PoolStatus(NamedTuple):
    machines: int
    workers: int
    #: All that workers have used outside this process.
    cpu_seconds: float = 0
    #: The inference server's batches so far, in units of a full one; and their number.
    full_batches: float = 0
    batches: int = 0
    #: Where that server runs, and on what.
    server: str | None = None


class WorkerPool(ABC):
    #: Whether it plays the next generation's games while this one's net is trained and judged.
    plays_ahead = False
    #: Whether its self-play wants SavedModels even of nets that have a `.nnue` form.
    wants_saved_models = False

    @abstractmethod
    def status(self) -> PoolStatus: ...

    @abstractmethod
    def self_play(
        self, game: Game, teacher: Teacher, settings: Settings, seed: int
    ) -> Stream[Played]:
        """Its first games may be left over from the teacher before."""

    @abstractmethod
    def play_pairs(
        self, game: Game, sources: Sequence[str | Path], settings: Settings, seeds: range
    ) -> Stream[int]:
        """The first source's half points in each pair, in any order."""

    @abstractmethod
    def map(
        self, work: Callable[[Item, Stop], T], items: Sequence[Item], stop: Stop
    ) -> Generator[T, None, None]:
        """One result for each item, in order. `work` must be fit to send to another machine, and
        to repeat. Once `stop` is true, it should hurry."""


class LocalWorkerPool(WorkerPool):
    def __init__(self, threads: int) -> None:
        self._threads = threads

    def status(self) -> PoolStatus:
        return PoolStatus(machines=1, workers=self._threads)

    def self_play(
        self, game: Game, teacher: Teacher, settings: Settings, seed: int
    ) -> Stream[Played]:
        with (
            Model(game, teacher.source) as model,
            closing(players.self_play(game, model, teacher.name, settings, seed)) as games,
        ):
            yield from games

    def play_pairs(
        self, game: Game, sources: Sequence[str | Path], settings: Settings, seeds: range
    ) -> Stream[int]:
        with Model(game, sources[0]) as first, Model(game, sources[1]) as second:
            yield from players.play_pairs(game, (first, second), settings, seeds)

    def map(
        self, work: Callable[[Item, Stop], T], items: Sequence[Item], stop: Stop
    ) -> Generator[T, None, None]:
        left = threading.Event()
        with ThreadPoolExecutor(self._threads) as pool:
            try:
                yield from pool.map(lambda item: work(item, lambda: left.is_set() or stop()), items)
            finally:
                left.set()
