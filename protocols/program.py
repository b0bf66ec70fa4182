"""How every engine program starts and ends."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .arguments import Bench, SetOption, apply_arguments
from .pipes import Output


@contextmanager
def engine_program(
    description: str, set_option: SetOption, bench: Bench | None = None
) -> Iterator[Output]:
    """Reads the command line, and ends the process when the block ends."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if not (sys.stdin and sys.stdout):  # started with one closed, so there is nobody to talk to
        os._exit(0)
    if not sys.stderr:  # the next file that is opened would take its place
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    apply_arguments(description, set_option, bench)
    yield Output()
    # Nothing is left to flush. A thread may still hold stdin, and shutting TensorFlow down could
    # keep a manager waiting.
    os._exit(0)
