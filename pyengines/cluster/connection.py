"""Connects the trainer to its cluster."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyengines.cluster import access
from pyengines.cluster.access import Address
from pyengines.cluster.machine import OBJECT_STORE_BYTES
from pyengines.errors import InputError, summary


@contextmanager
def connected(cluster: str, threads: int) -> Iterator[None]:
    """Nothing may have imported Ray before. `threads` are a local cluster's workers."""
    options = _prepare_local(threads) if cluster == "local" else _prepare_existing(cluster)
    from pyengines.cluster.ray_setup import ray

    # No setting stops Ray from printing a page for each loss, which the crew reports in a line.
    ray._private.worker.listen_error_messages = lambda *_: None
    try:
        ray.init(**options, logging_level=logging.CRITICAL, log_to_driver=False)
    except ray.exceptions.AuthenticationError:
        raise InputError(f"the cluster refused the token in {access.token_source()}") from None
    except (RuntimeError, ValueError, OSError, ray.exceptions.RayError) as error:
        raise ConnectionError(f"cannot use the cluster {cluster}: {summary(error)}") from None
    try:
        yield
    finally:
        ray.shutdown()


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

    if not _is_member():
        raise InputError(
            "the trainer's machine must be in the cluster; "
            "first run 'pyengines cluster head' or 'pyengines cluster join' on it"
        )
    return {"address": cluster}


def _is_member() -> bool:
    import psutil

    return any(process.info["name"] == "raylet" for process in psutil.process_iter(["name"]))
