"""How every engine program starts and ends."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyengines.protocols.arguments import apply_arguments
from pyengines.protocols.pipes import Output


@contextmanager
def engine_program(description: str, set_option: Callable[[str, str], None]) -> Iterator[Output]:
    """Reads the command line, and ends the process when the block ends."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    apply_arguments(description, set_option)
    yield Output()
    # Nothing is left to flush. A thread may still hold stdin, and shutting TensorFlow down could
    # keep a manager waiting.
    os._exit(0)
