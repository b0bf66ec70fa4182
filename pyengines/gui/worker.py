"""Keeps slow work off the window's thread."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from pyengines.errors import summary

T = TypeVar("T")


class Task:
    """Once it is cancelled, the window hears no more of it."""

    def __init__(self, post: Callable[[Callable[[], object]], None]) -> None:
        self.cancelled = threading.Event()
        self._post = post

    def cancel(self) -> None:
        self.cancelled.set()

    def tell(self, listener: Callable[..., object], *news: object) -> None:
        """Calls the listener on the window's thread."""
        self._post(lambda: self.cancelled.is_set() or listener(*news))


class Worker(QObject):
    """Runs jobs in order on one thread, which is what an Engine asks for."""

    _posted = Signal(object)

    def __init__(self, parent: QObject, complain: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._complain = complain
        self._pool = ThreadPoolExecutor(1)
        self._tasks: set[Task] = set()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        job: Callable[[Task], T],
        done: Callable[[T], object] = lambda _: None,
        failed: Callable[[], object] = lambda: None,
    ) -> Task:
        task = Task(self._posted.emit)

        def work() -> None:
            try:
                if not task.cancelled.is_set():
                    task.tell(done, job(task))
            except Exception as error:  # whatever it is, the window goes on
                task.tell(self._complain, describe(error))
                task.tell(failed)
            self._posted.emit(lambda: self._tasks.discard(task))

        self._tasks.add(task)
        self._pool.submit(work)
        return task

    def finish(self, last: Callable[[], Any] = lambda: None) -> None:
        """Cancels every job, and waits for `last`. The worker can still be used."""
        for task in self._tasks:
            task.cancel()
        self._pool.submit(last).result()

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"cannot use {str(error.filename).removesuffix('.partial')}: {error.strerror}"
    return summary(error)
