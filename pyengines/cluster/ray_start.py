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
    from ray.scripts import scripts

    # A head opens Ray Client's port whenever it can import gRPC, and no flag stops that.
    scripts.get_ray_client_dependency_error = ImportError
    threading.Thread(target=_end_with_parent, args=[sys.stdin.fileno()], daemon=True).start()
    scripts.start(["--block", "--disable-usage-stats", *sys.argv[1:]])
