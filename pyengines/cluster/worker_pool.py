"""A training run's worker pool, on a cluster."""

from __future__ import annotations

import dataclasses
import functools
import math
import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from pyengines.cluster.parcels import Parcel
from pyengines.cluster.pool import Pool, living_nodes
from pyengines.cluster.ray_setup import ray
from pyengines.cluster.server import ServerKeeper
from pyengines.cluster.worker import Apply, Bench, CollectGames, ModelOrder, PlayPairs
from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.nets.model import BUILTIN
from pyengines.training.players import TICK_SECONDS, Played, Stream, Teacher
from pyengines.training.self_play_settings import Settings
from pyengines.training.settings import RunSettings
from pyengines.training.worker_pool import PoolStatus, Stop, WorkerPool

Item = TypeVar("Item")
T = TypeVar("T")

_WATCH_SECONDS = 1
_LONELY_SECONDS = 20
#: More would be played in vain when a match ends early.
_MOST_PAIRS_PER_JOB = 8


class ClusterWorkerPool(WorkerPool):
    """Enter it once Ray is connected."""

    plays_ahead = True

    def __init__(self, settings: RunSettings, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._pool = Pool(Bench, warn)
        self.server: ServerKeeper | None = None
        if isinstance(settings, Settings) and settings.uses_server:
            self.server = ServerKeeper(settings.server_batch, warn)
            self.wants_saved_models = True
        self._order = functools.lru_cache(8)(self._new_order)
        #: Jobs of self-play outlive the stream that began them, so that their games are kept.
        self._collecting = 0
        self._collected: queue.SimpleQueue[Future[list[Played]]] = queue.SimpleQueue()
        self._left = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._left.set()
        self._watcher.join(2 * _WATCH_SECONDS)
        self._pool.close()

    def status(self) -> PoolStatus:
        pool, server = self._pool, self.server
        if not server:
            return PoolStatus(pool.machines, pool.size, pool.cpu_seconds)
        load, cpu_seconds, *_ = server.totals
        return PoolStatus(
            pool.machines,
            pool.size,
            pool.cpu_seconds + cpu_seconds,
            load.positions / server.batch_size,
            load.batches,
            server.place,
        )

    def self_play(
        self, game: Game, teacher: Teacher, settings: Settings, seed: int
    ) -> Stream[Played]:
        job = CollectGames(game.name, teacher.name, self._order(teacher.source), _alone(settings))
        while True:
            while self._collecting < max(1, self._pool.size):
                self._pool.submit(job, urgent=False).add_done_callback(self._collected.put)
                self._collecting += 1
            try:
                collected = self._collected.get(timeout=TICK_SECONDS)
            except queue.Empty:
                yield None
                continue
            self._collecting -= 1
            # A large cluster's backlog would otherwise feed several generations on an old net.
            games = [each for each in collected.result() if each.teacher == teacher.name]
            yield Played.joined(games) if games else None

    def play_pairs(
        self, game: Game, sources: Sequence[str | Path], settings: Settings, seeds: range
    ) -> Stream[int]:
        models = [self._order(source) for source in sources]
        is_batched = any(Path(source).is_dir() for source in sources if source != BUILTIN)
        most = settings.parallel_games if is_batched else _MOST_PAIRS_PER_JOB
        size = min(most, math.ceil(len(seeds) / max(1, self._pool.size)))
        jobs = (
            PlayPairs(game.name, models, _alone(settings), seeds[first : first + size])
            for first in range(0, len(seeds), size)
        )
        futures = [self._pool.submit(job, urgent=True) for job in jobs]
        ended: queue.SimpleQueue[Future[list[int]]] = queue.SimpleQueue()
        try:
            for future in futures:
                future.add_done_callback(ended.put)
            left = len(futures)
            while left:
                try:
                    future = ended.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                left -= 1
                yield from future.result()
        finally:
            for future in futures:
                future.cancel()

    def map(
        self, work: Callable[[Item, Stop], T], items: Sequence[Item], stop: Stop
    ) -> Generator[T, None, None]:
        parcel = Parcel.of(work)
        futures = [self._pool.submit(Apply(parcel, item), urgent=True) for item in items]
        try:
            for item, future in zip(items, futures, strict=True):
                while not (wait([future], TICK_SECONDS).done or stop()):
                    pass
                # Whoever has it may be cut off, and work that is told to stop is soon done.
                yield work(item, stop) if future.cancel() else future.result()
        finally:
            for future in futures:
                future.cancel()

    def _new_order(self, source: str | Path) -> ModelOrder:
        if source == BUILTIN:
            return ModelOrder(None, None)
        path = Path(source)
        server = self.server.name if self.server and path.is_dir() else None
        return ModelOrder(Parcel.of_files(path), server)

    def _watch(self) -> None:
        last_company: float | None = time.monotonic()
        while not self._left.is_set():
            # If the head stays silent, Ray ends the process.
            with suppress(ray.exceptions.RayError):
                nodes = living_nodes()
                self._pool.spread_over(nodes)
                if self.server and nodes:
                    try:
                        self.server.tend(nodes)
                    except InputError as error:
                        self._pool.fail(error)
            if self._pool.size:
                last_company = time.monotonic()
            elif last_company and time.monotonic() - last_company > _LONELY_SECONDS:
                self._warn("the cluster has no free core; waiting for a machine to join")
                last_company = None
            self._left.wait(_WATCH_SECONDS)


def _alone(settings: Settings) -> Settings:
    """For a worker, which has one core."""
    return dataclasses.replace(settings, threads=1)
