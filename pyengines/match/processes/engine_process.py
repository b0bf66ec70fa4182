"""Lines to and from an engine. Every wait has a deadline, and every buffer a bound.

Times are `perf_counter`'s: before Python 3.13, `monotonic` ticks only every 16 ms on Windows.
"""

from __future__ import annotations

import selectors
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pyengines.match.engine_settings import EngineSettings
from pyengines.match.faults import CancelledError, Fault, ForfeitError
from pyengines.records.record import one_line

if sys.platform == "win32":
    from pyengines.match.processes.child_windows import Child
else:
    from pyengines.match.processes.child_posix import Child

#: In answer to one request, an engine may write this much, and more for each second it takes.
_OUTPUT_BYTES = 4 << 20
_OUTPUT_BYTES_PER_SECOND = 256 << 10
_LONGEST_LINE = 1 << 20
_CHUNK = 1 << 16
_LINES_KEPT = 300
_SECONDS_TO_QUIT = 1

Log = Callable[[str], None]


class Cancellation:
    """Wakes every wait on every engine."""

    def __init__(self) -> None:
        self.signal, self._trigger = socket.socketpair()
        self._event = threading.Event()

    def wait(self, seconds: float) -> bool:
        """Whether it is set by then."""
        return self._event.wait(seconds)

    def set(self) -> None:
        self._event.set()
        self._trigger.send(b"!")

    def close(self) -> None:
        self.signal.close()
        self._trigger.close()


class EngineProcess:
    """Raises ForfeitError if the engine dies, floods or passes the deadline given to `begin`."""

    def __init__(
        self, engine: EngineSettings, cancellation: Cancellation, log: Log | None, line_ending: str
    ) -> None:
        """With a `line_ending` of CR LF, either alone also ends a line that the engine sends."""
        self._line_ending = line_ending
        self._cancellation = cancellation
        self._log = log
        self._lines: deque[bytes] = deque()
        self._partial_line = self._last_errors = self._unsent = b""
        self._ended = False
        with ExitStack() as stack:
            self._error_file = engine.stderr and stack.enter_context(
                Path(engine.stderr).open("ab", 0)
            )
            self._child = Child(engine.command_line(), engine.dir or None)
            stack.callback(self._child.close)
            self._selector = stack.enter_context(selectors.DefaultSelector())
            self._resources = stack.pop_all()
        for stream in (self._child.output, self._child.errors, cancellation.signal):
            self._selector.register(stream, selectors.EVENT_READ)
        self.begin("start", engine.timeout)

    def begin(self, task: str, seconds: float) -> None:
        """Starts a request, which the engine has `seconds` to answer."""
        self._task = task
        self._began = self._heard_at = time.perf_counter()
        self._deadline = self._began + seconds
        self._overtime: tuple[float, str] | None = None
        self._bytes_read = 0

    @property
    def seconds(self) -> float:
        """From `begin` until the last output arrived."""
        return self._heard_at - self._began

    def allow_overtime(self, seconds: float, interrupt: str) -> None:
        """At the deadline, sends `interrupt` if there is one, and waits this much longer."""
        self._overtime = seconds, interrupt

    def send(self, *lines: str) -> None:
        if self._log:
            for line in lines:
                self._log(f"> {line}")
        self._unsent += "".join(line + self._line_ending for line in lines).encode(
            errors="surrogateescape"
        )
        self._write()
        if self._unsent:
            self._selector.register(self._child.input, selectors.EVENT_WRITE)
            try:
                while self._unsent:
                    self._wait()
            finally:
                self._selector.unregister(self._child.input)

    def read_line(self) -> str:
        """With single spaces between its words."""
        while not self._lines:
            self._wait()
        line = self._lines.popleft().decode(errors="replace").removeprefix("\ufeff")
        return " ".join(line.split())

    def has_line_by(self, seconds: float) -> bool:
        """Waits for one until that long after `begin`. Silence is no fault."""
        while not self._lines and (left := self._began + seconds - time.perf_counter()) > 0:
            if self._ended:
                raise self._crash()
            self._poll(min(left, 0.2))
        return bool(self._lines)

    @contextmanager
    def draining(self, other: EngineProcess) -> Iterator[None]:
        """Meanwhile also reads from an engine that ponders, or its full pipe would stop it."""
        streams = other._child.output, other._child.errors
        for stream in streams:
            self._selector.register(stream, selectors.EVENT_READ, other)
        try:
            yield
        finally:
            for stream in streams:
                with suppress(KeyError):
                    self._selector.unregister(stream)

    def discard_output(self) -> None:
        """What the engine said unasked must not pass for its next answer."""
        self.begin("fall silent", 1)
        while not self._ended and self._poll(0):
            self._lines.clear()
        self._lines.clear()
        self._partial_line = b""

    def close(self, last_line: str = "") -> None:
        """Returns once the engine and its descendants are gone. It may have a last line to obey."""
        if last_line and not self._unsent:
            self._selector.unregister(self._cancellation.signal)
            self.begin("quit", _SECONDS_TO_QUIT)
            with suppress(ForfeitError, OSError):
                self.send(last_line)
                while True:
                    self.read_line()
        self._resources.close()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._child.input.write(self._unsent) or 0 :]
        except ConnectionError:
            raise self._crash() from None

    def _wait(self) -> None:
        if self._ended:
            raise self._crash()
        left = self._deadline - time.perf_counter()
        if left <= 0 and self._overtime:
            (left, interrupt), self._overtime = self._overtime, None
            self._deadline = time.perf_counter() + left
            if interrupt and not self._unsent:
                self.send(interrupt)
        if left <= 0:
            allowed = self._deadline - self._began
            raise ForfeitError(Fault.STALL, f"stalled (it did not {self._task} in {allowed:.3g} s)")
        self._poll(min(left, 0.2))  # on Windows, Ctrl-C cannot interrupt it

    def _poll(self, seconds: float) -> bool:
        events = self._selector.select(seconds)
        for key, _ in events:
            if key.fileobj is self._cancellation.signal:
                raise CancelledError
            if key.data:
                if not key.data._drain(key.fileobj):
                    self._selector.unregister(key.fileobj)
            elif key.fileobj is self._child.input:
                self._write()
            elif key.fileobj is self._child.errors:
                self._read_errors()
            else:
                self._read_output()
        allowed = _OUTPUT_BYTES + _OUTPUT_BYTES_PER_SECOND * (time.perf_counter() - self._began)
        if self._bytes_read > allowed or len(self._partial_line) > _LONGEST_LINE:
            size = f"{self._bytes_read / 2**20:.1f} MiB"
            raise ForfeitError(Fault.FLOOD, f"flooded its output ({size} for one request)")
        return bool(events)

    def _drain(self, stream: object) -> bool:
        """Reads on another's time, and keeps only the latest. Returns whether to go on."""
        if stream is self._child.errors:
            return self._read_errors()
        self._read_output()
        while len(self._lines) > _LINES_KEPT:
            self._lines.popleft()
        return not self._ended and len(self._partial_line) <= _LONGEST_LINE

    def _read_output(self) -> None:
        if (data := self._child.output.read(_CHUNK)) is None:
            return
        self._heard_at = time.perf_counter()
        self._bytes_read += len(data)
        self._ended = not data
        if self._line_ending != "\n":
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        self._lines += lines
        if self._log:
            for line in lines:
                self._log(f"< {line.decode(errors='replace')}")

    def _read_errors(self) -> bool:
        """Returns whether there can be more."""
        if (data := self._child.errors.read(_CHUNK)) is None:
            return True
        self._bytes_read += len(data)
        self._last_errors = (self._last_errors + data)[-1000:]
        if self._error_file:
            self._error_file.write(data)
        if not data and self._child.errors in self._selector.get_map():
            self._selector.unregister(self._child.errors)
        return bool(data)

    def _crash(self) -> ForfeitError:
        try:
            cause = self._child.ending(_SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            return ForfeitError(Fault.CRASH, "crashed (it closed its input or output)")
        self._read_errors()
        last_words = self._last_errors.decode(errors="replace").strip().splitlines()[-1:]
        cause = "; ".join([cause, *(one_line(line)[:200] for line in last_words)])
        return ForfeitError(Fault.CRASH, f"crashed ({cause})")
