"""Merges many clients' positions into batches for nets. It knows nothing of Ray or TensorFlow."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from pyengines.nets.serving import Answer, Positions

Net = Callable[[Positions], Answer]
#: How many owners each position is, in each array of owners.
OWNERS = {"input_owners": 2, "move_owners": 1}

#: A batch that is not full waits for as long as requests come this close together.
_PATIENCE_SECONDS = 0.005
#: Each line holds no more than this many batches' positions.
_QUEUED_BATCHES = 64
#: A second batch uses the processor while the first is merged, copied, or in a serial step.
_BATCHES_AT_ONCE = 2


class Load(NamedTuple):
    """Totals since the start."""

    batches: int = 0
    positions: int = 0


class _Request(NamedTuple):
    net: Net
    positions: Positions
    size: int
    answer: Future[Answer]


def merge(requests: Sequence[Positions]) -> Positions:
    starts = np.cumsum([0, *(len(each["buckets"]) for each in requests[:-1])], dtype=np.int32)
    merged = {}
    for name in requests[0]:
        parts = [each[name] for each in requests]
        if name in OWNERS:
            parts = [part + OWNERS[name] * start for part, start in zip(parts, starts, strict=True)]
        merged[name] = np.concatenate(parts)
    return merged


class _Line:
    """Requests, oldest first."""

    def __init__(self) -> None:
        self.positions = 0
        self._requests: list[_Request] = []

    def add(self, request: _Request) -> None:
        self._requests.append(request)
        self.positions += request.size

    def take(self, positions: int) -> list[_Request]:
        """The oldest request, and others for its net for as long as they fit."""
        batch, left = self._requests[:1], []
        size = batch[0].size
        for request in self._requests[1:]:
            if request.net is batch[0].net and size + request.size <= positions:
                batch.append(request)
                size += request.size
            else:
                left.append(request)
        self._requests = left
        self.positions -= size
        return batch


class Batcher:
    """Each request names its own net, so a new net needs no pause and drops nothing."""

    def __init__(self, batch_size: int) -> None:
        self.load = Load()
        self._batch_size = batch_size
        self._urgent, self._others = _Line(), _Line()
        self._changed = threading.Condition()
        self._running = 0
        for _ in range(_BATCHES_AT_ONCE):
            threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, net: Net, positions: Positions, urgent: bool = False) -> Future[Answer] | None:
        """None if its line is full. An urgent request goes first, and waits for no company."""
        request = _Request(net, positions, len(positions["buckets"]), Future())
        line = self._urgent if urgent else self._others
        with self._changed:
            if line.positions >= _QUEUED_BATCHES * self._batch_size:
                return None
            line.add(request)
            self._changed.notify_all()
        return request.answer

    def _serve(self) -> None:
        while True:
            batch = [each for each in self._take() if each.answer.set_running_or_notify_cancel()]
            try:
                answers = self._evaluate(batch) if batch else []
            except Exception as error:  # whatever it is, its clients must not wait for ever
                for request in batch:
                    request.answer.set_exception(error)
            else:
                for request, answer in zip(batch, answers, strict=True):
                    request.answer.set_result(answer)
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def _take(self) -> list[_Request]:
        """A batch that is neither urgent nor full goes only if the nets have nothing else to do."""
        urgent, others = self._urgent, self._others
        with self._changed:
            while not urgent.positions and others.positions < self._batch_size:
                if self._running or not others.positions:
                    self._changed.wait()
                    continue
                before = self.load, others.positions
                self._changed.wait(_PATIENCE_SECONDS)
                if before == (self.load, others.positions):
                    break
            batch = (urgent if urgent.positions else others).take(self._batch_size)
            size = sum(request.size for request in batch)
            self.load = Load(self.load.batches + 1, self.load.positions + size)
            self._running += 1
        return batch

    def _evaluate(self, batch: Sequence[_Request]) -> list[Answer]:
        ends = np.cumsum([request.size for request in batch])
        merged = merge([request.positions for request in batch])
        values, moves = batch[0].net(merged)

        move_ends = np.cumsum([len(request.positions["move_owners"]) for request in batch])
        return list(zip(np.split(values, ends[:-1]), np.split(moves, move_ends[:-1]), strict=True))
