"""Decides which commands wait for their turn and which act at once."""

from __future__ import annotations

import os
import queue
import re
import threading
import traceback
from collections.abc import Callable, Iterable
from functools import partial

from pyengines import InputError

from .commands import HANDLERS, Commands
from .go import Go

_IMMEDIATE = ("go", "stop", "ponderhit", "isready", "quit")


class Dispatcher:
    """The reading thread never waits for a search. It queues commands for one other thread, which
    runs them in order; so `stop` always finds its `go`, even one that has not begun."""

    def __init__(self, commands: Commands) -> None:
        self._commands = commands
        self._queue: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._searches: list[Go] = []

    def serve(self, lines: Iterable[str]) -> None:
        runner = threading.Thread(target=self._run_queue, daemon=True)
        runner.start()
        quitting = not all(map(self._dispatch, lines))
        for search in self._searches:
            # A count that ends within the wait below is worth having, and needs no `bestmove`.
            if search.needs_stop or (quitting and "perft" not in search.numbers):
                search.stop()
        self._queue.put(None)
        runner.join(0.5 if quitting else None)

    def refuse_overlong(self, beginning: str) -> None:
        self._queue.put(partial(self._commands.overlong, *_split_command(beginning)))

    def _dispatch(self, line: str) -> bool:
        """False for `quit`."""
        name, arguments = _split_command(line)
        self._searches = [search for search in self._searches if not search.finished]
        if name == "go":
            search = Go(arguments, queued=bool(self._searches))
            self._searches.append(search)
            self._queue.put(partial(self._commands.go, search))
        elif name == "stop":
            for search in self._searches:
                search.stop()
        elif name == "ponderhit":
            for search in self._searches:
                search.ponder_hit()
        elif name == "isready" and not all(go.stopped.is_set() for go in self._searches):
            self._commands.send("readyok")
        elif name in HANDLERS:
            self._queue.put(partial(HANDLERS[name], self._commands, arguments))
        return name != "quit"

    def _run_queue(self) -> None:
        while command := self._queue.get():
            try:
                command()
            except InputError as error:
                self._commands.inform(str(error))
            except Exception:  # a bug: a manager copes with a dead engine better than a silent one
                traceback.print_exc()
                os._exit(1)


def _split_command(line: str) -> tuple[str, str]:
    """UCI says to skip words until one is a command."""
    for word in re.finditer(r"\S+", line):
        if word[0] in HANDLERS or word[0] in _IMMEDIATE:
            return word[0], line[word.end() :].strip()
    return "", ""
