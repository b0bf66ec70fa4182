"""`ray start`, as a child process that ends with its parent, which holds its stdin open."""

import os
import signal
import sys
import threading

from pyengines.cluster.ray_setup import ray  # noqa: F401 (for its settings)


def _end_with_parent(stdin: int) -> None:
    os.read(stdin, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    from ray.scripts.scripts import start

    threading.Thread(target=_end_with_parent, args=[sys.stdin.fileno()], daemon=True).start()
    start(["--block", "--disable-usage-stats", *sys.argv[1:]])
