"""The newest positions of a run, served in random order from a buffer of bounded size."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines.errors import InputError
from pyengines.training._loader import Loader
from pyengines.training.learning.plane_loader import PlaneLoader
from pyengines.training.shards import Shard, ShardStore

BUFFER_POSITIONS = 2_000_000
#: Filling the buffer reads so many records for each that it keeps. More mix more games together.
_MOST_STRIPES = 8


class Picks(NamedTuple):
    """Records of the buffer, which have yet to be unpacked."""

    loader: Loader | PlaneLoader
    numbers: NDArray[np.uint32]
    seed: int
    held_out: bool = False

    def unpack(self, part: int = 0, parts: int = 1) -> dict[str, Any]:
        numbers = np.ascontiguousarray(self.numbers[part::parts])
        return self.loader.batch(numbers, self.seed + part, self.held_out)


class Window:
    """A window that the buffer cannot hold is cut into stripes, each with every nth record of a
    shard, and a very large one into random groups of shards as well. The buffer takes one stripe
    of one group at a time. So a pass serves each position once, and each buffer has many games."""

    def __init__(
        self,
        store: ShardStore,
        shards: Sequence[Shard],
        random: np.random.Generator,
        threads: int,
        new_loader: Callable[[], Loader | PlaneLoader] | None = None,
    ) -> None:
        self._store, self._shards, self._random, self._threads = store, shards, random, threads
        self._new_loader = new_loader or partial(Loader, store.game_name)
        self.positions = sum(shard.positions for shard in shards)
        buffers = max(1, math.ceil(self.positions / BUFFER_POSITIONS))
        self._stripes = min(_MOST_STRIPES, buffers)
        self._groups = max(1, min(len(shards), math.ceil(buffers / self._stripes)))
        self._upcoming: list[tuple[int, NDArray[Any]]] = []
        self._refill()

    def count(self, held_out: bool) -> int:
        """Those in the buffer."""
        return self._loader.count(held_out)

    def sample(self, held_out: bool, most: int, batch_size: int) -> list[dict[str, Any]]:
        """Batches of the buffer's records, to measure a net by."""
        count = self.count(held_out)
        numbers = self._random.choice(count, min(count, most), replace=False).astype(np.uint32)
        parts = np.array_split(numbers, 1 + len(numbers) // batch_size)
        batches = (Picks(self._loader, part, 0, held_out).unpack() for part in parts if len(part))
        return [*filter(None, batches)]

    def batches(self, size: int) -> Iterator[Picks]:
        """For ever."""
        while count := self.count(False):
            order = self._random.permutation(np.arange(count, dtype=np.uint32))
            for numbers in np.resize(order, (math.ceil(count / size), size)):
                yield Picks(self._loader, numbers, int(self._random.integers(2**62)))
            if self._stripes > 1:
                self._refill()
        raise InputError("the run's shards went missing while it trained")

    def one_pass(self) -> Iterator[Loader | PlaneLoader]:
        """Of a new window: the buffer, each time that it has been filled."""
        yield self._loader
        while self._upcoming:
            self._fill(*self._upcoming.pop())
            yield self._loader

    def _refill(self) -> None:
        """Passes over groups whose shards have all been lost."""
        for _ in range(2 * self._groups):
            if not self._upcoming:
                groups = np.array_split(self._random.permutation(len(self._shards)), self._groups)
                stripes = self._random.permutation(self._stripes)
                self._upcoming = [(stripe, group) for stripe in stripes for group in groups]
            self._fill(*self._upcoming.pop())
            if self.count(False):
                return

    def _fill(self, stripe: int, group: NDArray[Any]) -> None:
        self._loader = self._new_loader()
        with ThreadPoolExecutor(self._threads) as pool:
            for records in pool.map(
                lambda index: self._store.stripe(self._shards[index], stripe, self._stripes), group
            ):
                self._loader.add(records)
