"""Connects the trainer to its cluster."""

from __future__ import annotations

import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from pyengines.cluster import access
from pyengines.cluster.access import Address
from pyengines.cluster.machine import OBJECT_STORE_BYTES
from pyengines.errors import InputError, summary

_WATCH_SECONDS = 0.1


@contextmanager
def connected(cluster: str, threads: int) -> Iterator[None]:
    """Nothing may have imported Ray before. `threads` are a local cluster's workers."""
    options = _prepare_local(threads) if cluster == "local" else _prepare_existing(cluster)
    from pyengines.cluster.ray_setup import ray

    # No setting stops Ray from printing a page for each loss, which the pool reports in a line.
    ray._private.worker.listen_error_messages = lambda *_: None
    with ExitStack() as stack:
        stack.callback(ray.shutdown)
        try:
            ray.init(**options, logging_level=logging.CRITICAL, log_to_driver=False)
        except ray.exceptions.AuthenticationError:
            raise InputError(f"the cluster refused the token in {access.token_source()}") from None
        except (RuntimeError, ValueError, OSError, ray.exceptions.RayError) as error:
            raise ConnectionError(f"cannot use the cluster {cluster}: {summary(error)}") from None
        left, node = threading.Event(), ray.get_runtime_context().get_node_id()
        stack.callback(left.set)
        threading.Thread(target=_end_with_node, args=[node, left], daemon=True).start()
        yield


def check_address(cluster: str) -> None:
    """Quickly, before anything slow is imported."""
    if cluster not in ("auto", "local"):
        Address.read(cluster).own_ip()


def _end_with_node(node: str, left: threading.Event) -> None:
    """Ray would soon end this process itself, and without a word."""
    import psutil

    own = [each for each in _raylets() if node in " ".join(each.info["cmdline"] or ())]
    while own and not left.wait(_WATCH_SECONDS):
        with suppress(psutil.Error):
            if own[0].status() != psutil.STATUS_ZOMBIE:
                continue
        if not left.is_set():
            message = "this machine has left the cluster; once it is back, the same command resumes"
            print(f"\npyengines: {message}", file=sys.stderr, flush=True)
            os._exit(1)


def _prepare_local(threads: int) -> dict[str, Any]:
    access.keep_to(access.LOOPBACK)
    access.use_throwaway_token()
    return {
        "address": "local",
        "num_cpus": threads,
        "include_dashboard": False,
        "object_store_memory": OBJECT_STORE_BYTES,
    }


def _prepare_existing(cluster: str) -> dict[str, Any]:
    if cluster != "auto":
        address = Address.read(cluster)
        access.keep_to(address.own_ip())
        cluster = str(address)
    access.require_token()
    import pyengines.cluster.ray_setup  # noqa: F401 (the same extra brings psutil)

    if not _raylets():
        raise InputError(
            "the trainer's machine must be in the cluster; "
            "first run 'pyengines cluster head' or 'pyengines cluster join' on it"
        )
    return {"address": cluster}


def _raylets() -> list[Any]:
    import psutil

    processes = psutil.process_iter(["name", "cmdline"])
    return [process for process in processes if process.info["name"] == "raylet"]
