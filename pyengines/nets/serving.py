"""The thread behind a search's queue of positions."""

from __future__ import annotations

import atexit
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyengines import _core

LARGEST_BATCH = 1024
#: From a batch of planes to the policy's logits and those of a win, a draw and a loss.
ModelFunction = Callable[[Any], Sequence[Any]]
#: As the queue gives them; and as it takes their logits, the values' and then the moves'.
Positions = Mapping[str, Any]
Answer = tuple[Any, Any]


class Server:
    """A thread that answers `queue`. `answer` takes one batch, and is False at the end."""

    def __init__(self, answer: Callable[[_core.EvalQueue], bool], *, takes_planes: bool) -> None:
        self.queue = _core.EvalQueue(takes_planes)
        self.failure: BaseException | None = None
        self._answer = answer
        self._thread = threading.Thread(target=self._serve, daemon=True)
        atexit.register(self.close)
        self._thread.start()

    def close(self) -> None:
        self.queue.close()
        self._thread.join()

    def _serve(self) -> None:
        try:
            while self._answer(self.queue):
                pass
        except BaseException as error:  # whatever it is, searches must not wait for ever
            self.failure = error
            self.queue.close()
        finally:
            atexit.unregister(self.close)


def serve(net: Callable[[Positions], Answer], *, takes_planes: bool) -> Server:
    def answer(queue: _core.EvalQueue) -> bool:
        if (batch := queue.take(LARGEST_BATCH)) is None:
            return False
        queue.answer(*net(batch))
        return True

    return Server(answer, takes_planes=takes_planes)


def packed_rows(batch: Positions) -> Any:
    """One for each position."""
    return batch["packed"].reshape(len(batch["buckets"]), -1)
