"""Stores a generation's games as they come, on a thread of its own."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from pyengines.training.players import Played, Stream
from pyengines.training.shards import ShardStore

#: A kill loses at most this much self-play.
SHARD_SECONDS = 60
#: Many workers fill a shard sooner.
_SHARD_BYTES = 64 << 20


class ShardWriter:
    """It ends once the generation has `wanted` positions. Only one may use a store at a time."""

    def __init__(
        self,
        games: Stream[Played],
        shards: ShardStore,
        generation: int,
        wanted: int,
        count: Callable[[int, int], None],
    ) -> None:
        """`count` hears of each delivery's games and positions."""
        self.positions = shards.positions(generation)
        self._shards = shards
        self._generation = generation
        self._unsaved: list[Played] = []
        self._stopped = threading.Event()
        pool = ThreadPoolExecutor(1)
        self._done = pool.submit(self._gather, games, wanted, count)
        pool.shutdown(wait=False)

    def wait(self, seconds: float) -> bool:
        """Whether it has ended."""
        return bool(wait([self._done], seconds).done)

    def close(self) -> None:
        """Stores what has come. Raises whatever ended it early."""
        self._stopped.set()
        self._done.result()

    def _gather(
        self, games: Stream[Played], wanted: int, count: Callable[[int, int], None]
    ) -> None:
        saved_at, size = time.monotonic(), 0
        try:
            with closing(games):
                while self.positions < wanted and not self._stopped.is_set():
                    if played := next(games):
                        self._unsaved.append(played)
                        self.positions += played.positions
                        size += len(played.records)
                        count(len(played.hashes), played.positions)
                    if time.monotonic() - saved_at > SHARD_SECONDS or size > _SHARD_BYTES:
                        self._save()
                        saved_at, size = time.monotonic(), 0
        finally:
            self._save()

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        if unsaved:
            self._shards.add(Played.joined(unsaved), self._generation)
