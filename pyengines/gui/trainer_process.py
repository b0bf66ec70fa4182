"""`pyengines train` as a child process, which keeps TensorFlow out of the window's."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence

from PySide6.QtCore import QObject, QProcess, Signal

from pyengines.records.record import one_line

#: After Ctrl-C it stores its games. Whatever a kill then cuts short, the run resumes.
_PATIENCE_MILLISECONDS = 10_000
_FAILURES = (1, 2)


class TrainerProcess(QObject):
    said = Signal(str)
    #: Why, if it has failed.
    ended = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last_line, self._was_stopped = "", False
        self._process = QProcess(self)
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        if os.name == "posix":
            self._process.setUnixProcessParameters(QProcess.UnixProcessFlag.ResetSignalHandlers)
        self._process.readyRead.connect(self._read)
        self._process.finished.connect(self._on_end)

    @property
    def running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, arguments: Sequence[str]) -> None:
        self._last_line, self._was_stopped = "", False
        self._process.start(sys.executable, ["-P", "-m", "pyengines", "train", *arguments])

    def stop(self) -> None:
        """Asks first; a second call does not."""
        pid = self._process.processId()
        if pid > 0 and os.name == "posix" and not self._was_stopped:
            os.kill(pid, signal.SIGINT)
        else:
            self._process.kill()
        self._was_stopped = True

    def finish(self) -> None:
        while self.running:
            self.stop()
            self._process.waitForFinished(_PATIENCE_MILLISECONDS)

    def _read(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine().data()).decode(errors="replace")
            self._last_line = one_line(line).removeprefix("pyengines: ")
            self.said.emit(self._last_line)

    def _on_end(self, status: int) -> None:
        self._read()
        cause = self._last_line if status in _FAILURES else f"the trainer died with status {status}"
        self.ended.emit(cause if status and not self._was_stopped else "")
