"""Works through games or positions on several cores, with an engine for each."""

from __future__ import annotations

import argparse
import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Self, TypeVar

from pyengines import Engine
from pyengines.cli import arguments as shared
from pyengines.engine.options import usable_cores
from pyengines.games.game import Game

T = TypeVar("T")
R = TypeVar("R")

#: Results come in order, so the other engines need work to go on with during a long job.
_JOBS_PER_ENGINE = 3


def add_concurrency(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--concurrency",
        type=shared.number(1, 512, int),
        metavar="N",
        help=f"{what} at once (default: as many as the cores allow)",
    )


class EnginePool:
    """A further engine is made only when there is work for it."""

    def __init__(self, game: Game, arguments: argparse.Namespace) -> None:
        first = shared.engine(game, arguments)
        first.prepare()
        self.options = dict(first.options)
        #: Set when the jobs should give up.
        self.stopping = threading.Event()
        self._game, self._engines = game, [first]
        self._idle = SimpleQueue[Engine]()
        self._idle.put(first)
        size = arguments.concurrency or max(1, usable_cores() // int(self.options["Threads"]))
        self._threads, self._most_jobs = ThreadPoolExecutor(size), _JOBS_PER_ENGINE * size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for engine in self._engines:
            engine.close()

    def stop(self) -> None:
        """Waits for the jobs to give up."""
        self.stopping.set()
        self._threads.shutdown(cancel_futures=True)

    def map(
        self, job: Callable[[Engine, T], R], items: Iterable[T]
    ) -> Iterator[tuple[T, Future[R]]]:
        """In order. Only the caller's thread takes the items."""
        started = ((item, self._threads.submit(self._run, job, item)) for item in items)
        waiting = deque(itertools.islice(started, self._most_jobs))
        while waiting:
            yield waiting.popleft()
            waiting.extend(itertools.islice(started, 1))

    def _run(self, job: Callable[[Engine, T], R], item: T) -> R:
        try:
            engine = self._idle.get_nowait()
        except Empty:
            self._engines.append(engine := Engine(self._game.name))
            for name, value in self.options.items():  # the first engine has given their notes
                engine.set_option(name, value)
        try:
            return job(engine, item)
        finally:
            self._idle.put(engine)
