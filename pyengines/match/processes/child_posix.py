"""An engine's process and its three pipes, on a POSIX system."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from io import RawIOBase
from pathlib import Path
from typing import cast


class Child:
    """No stream blocks. The engine and its descendants end with this process, however that ends."""

    def __init__(self, command: list[str], folder: str | None) -> None:
        held, self._lifeline = os.pipe()
        supervisor = Path(__file__).with_name("supervisor.py")
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", supervisor, str(held), *command],
                bufsize=0,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[held],
                start_new_session=True,  # Ctrl-C must not look like an engine's crash
            )
        except BaseException:
            os.close(self._lifeline)
            raise
        finally:
            os.close(held)
        pipes = cast(
            list[RawIOBase], [self._process.stdin, self._process.stdout, self._process.stderr]
        )
        self.input, self.output, self.errors = pipes
        for pipe in pipes:
            os.set_blocking(pipe.fileno(), False)

    def ending(self, seconds: float) -> str:
        """How it ended. Raises TimeoutExpired if it does not."""
        status = self._process.wait(seconds)
        killed = status - 128 in signal.valid_signals()
        return str(signal.strsignal(status - 128)) if killed else f"exit status {status}"

    def close(self) -> None:
        """Returns once the engine and its descendants are gone."""
        with self._process:
            os.close(self._lifeline)
