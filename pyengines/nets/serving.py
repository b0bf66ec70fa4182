"""The thread behind a search's queue of positions."""

from __future__ import annotations

import atexit
import threading
from collections.abc import Callable
from typing import Any

from pyengines import _core

LARGEST_BATCH = 1024
#: From a batch of planes to the policy's logits and those of a win, a draw and a loss.
ModelFunction = Callable[[Any], tuple[Any, Any]]


class Server:
    """A thread that answers `queue`. `answer` takes one batch, and is False at the end."""

    def __init__(self, answer: Callable[[_core.EvalQueue], bool]) -> None:
        self.queue = _core.EvalQueue()
        self.failure: BaseException | None = None
        self._answer = answer
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def close(self) -> None:
        atexit.unregister(self.close)
        self.queue.close()
        self._thread.join()

    def _serve(self) -> None:
        try:
            while self._answer(self.queue):
                pass
        except BaseException as error:  # whatever it is, searches must not wait for ever
            self.failure = error
            self.queue.close()
