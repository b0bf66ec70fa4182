"""An engine's standard input and output, as managers expect them to behave."""

from __future__ import annotations

import codecs
import os
import threading
from collections.abc import Callable, Iterator

from pyengines.records.record import printable

#: Ten times the longest line that a game of chess can need.
LONGEST_LINE = 1 << 20
TOO_LONG = f"ignored a line of more than {LONGEST_LINE} bytes"


class Output:
    """Takes stdout for the protocol. Whatever else prints, native code included, goes to stderr."""

    def __init__(self) -> None:
        self._descriptor = os.dup(1)
        os.dup2(2, 1)
        self._lock = threading.Lock()

    def send(self, *lines: str) -> None:
        data = "".join(printable(line) + "\n" for line in lines).encode()
        with self._lock:
            try:
                while data:
                    data = data[os.write(self._descriptor, data) :]
            except OSError:
                os._exit(0)  # the manager has gone


def input_lines(on_too_long: Callable[[str], None]) -> Iterator[str]:
    """Ends at end of file. Bytes that are not UTF-8 survive, since a path may hold them.
    `on_too_long` is given how such a line begins."""
    with open(0, "rb", closefd=False) as stdin:
        while line := stdin.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                on_too_long(line[:200].decode(errors="replace"))
                while line and not line.endswith(b"\n"):
                    line = stdin.readline(LONGEST_LINE)
            else:
                text = line.removeprefix(codecs.BOM_UTF8).decode(errors="surrogateescape")
                yield text.rstrip("\r\n")
