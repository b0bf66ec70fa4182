"""The thread behind a search's queue of positions."""

from __future__ import annotations

import atexit
import threading
from collections.abc import Callable

from pyengines import _core
from pyengines.errors import summary


class Server:
    """A thread that answers `queue`. `answer` takes one batch, and is False at the end."""

    def __init__(self, answer: Callable[[_core.EvalQueue], bool]) -> None:
        self.queue = _core.EvalQueue()
        self.failure: str | None = None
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
        except Exception as error:  # whatever it is, searches must not wait for ever
            self.failure = summary(error)
            self.queue.close()
