"""Keeps this machine in a cluster, as its head or as one that has joined."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import NoReturn

from pyengines.cluster import access
from pyengines.cluster.access import Address
from pyengines.errors import InputError

#: The Ray resource that marks the machine for the inference server.
INFERENCE = "inference"
#: Nets and results are small. Ray's default would be a third of the memory.
OBJECT_STORE_BYTES = 1 << 30

_RETRY_SECONDS = 3
_STARTED = "Ray runtime started"
_ENDED = "Remaining processes will be killed"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

Say = Callable[[str], None]


def lead(address: Address, cores: int, inference: bool, say: Say) -> NoReturn:
    address.check_free()
    _prepare(address.host)
    access.make_token()
    flags = ["--head", f"--port={address.port}", "--include-dashboard=false", "--no-monitor"]
    more = f"give it the token and run: pyengines cluster join {address}"
    if access.is_loopback(address.host):
        more = "start the head with --listen and its address on your network"
    welcome = (
        f"the cluster is at {address}, and its token is in {access.token_source()}\n"
        f"to add a machine, {more}"
    )
    cause = _run_ray(flags + _node_flags(address.host, cores, inference), lambda: say(welcome))
    if "is already running at" in cause:
        raise InputError("a 'cluster join' on this machine is still in the old cluster; stop it")
    raise OSError(f"the cluster has stopped: {cause}")


def join(address: Address, cores: int, inference: bool, say: Say) -> NoReturn:
    """Waits for the head, and joins again whenever it has lost it."""
    _prepare(access.LOOPBACK)
    access.require_token()
    reported = None

    def on_start() -> None:
        nonlocal reported
        reported = None
        say(f"joined {address}")

    while True:
        try:
            if access.is_loopback(ip := address.own_ip()):
                raise InputError("nothing can join a head on loopback; give it --cores or --listen")
            access.keep_to(ip)
            flags = [f"--address={address}", *_node_flags(ip, cores, inference)]
            cause = "out of the cluster: " + _run_ray(flags, on_start)
        except ConnectionError as error:
            cause = str(error)
        if "AuthenticationError" in cause:
            raise InputError(f"{address} refused the token in {access.token_source()}")
        if cause != reported:
            say(f"{cause}; trying again until it works")
        reported = cause
        time.sleep(_RETRY_SECONDS)


def _prepare(ip: str) -> None:
    access.keep_to(ip)
    import pyengines.cluster.ray_setup  # noqa: F401 (a missing Ray is reported at once)


def _node_flags(ip: str, cores: int, inference: bool) -> list[str]:
    return [
        f"--node-ip-address={ip}",
        f"--num-cpus={cores}",
        f"--resources={json.dumps({INFERENCE: int(inference)})}",
        f"--object-store-memory={OBJECT_STORE_BYTES}",
        "--include-log-monitor=false",
    ]


def _run_ray(flags: list[str], on_start: Callable[[], None]) -> str:
    """Returns why Ray has ended."""
    # In a session of its own, since Ray ends its whole process group when it dies.
    with subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", "pyengines.cluster.ray_start", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as child:
        assert child.stdin
        assert child.stdout
        last: deque[str] = deque(["no reason given"], maxlen=30)
        try:
            for line in child.stdout:
                if _STARTED in line:
                    on_start()
                if text := _COLOUR.sub("", line).strip():
                    last.append(text)
        finally:
            child.stdin.close()
            child.stdout.read()
    if errors := [text for text in last if re.search(r"\w+Error\b", text)]:
        return errors[-1][:300]
    if any(_ENDED in text for text in last):
        return "Ray has lost the head, or one of its processes; its logs are in /tmp/ray"
    return last[-1][:300]
