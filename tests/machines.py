"""Machines for a cluster, made of Linux namespaces. They reach one another and nothing else.

Ray must run nowhere else in the tests, since it may look for services on the network.
"""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

SUBNET = "10.77.0"
_OWN_USER = ["--map-root-user"] if os.geteuid() else []
_ENTER_USER = ["--user", "--preserve-credentials"] if os.geteuid() else []
_UNSHARE = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


def are_available():
    probe = [*_UNSHARE, *_OWN_USER, "ip", "link", "add", "name", "v0", "type", "veth"]
    with suppress(OSError):
        return subprocess.run(probe, capture_output=True).returncode == 0
    return False


def _pid_space(process):
    return Path(f"/proc/{process.pid}/ns/pid").readlink()


class Machine:
    """It has its own network, processes and `disk`. Only the first machine's disk is the real
    folder; that machine also holds the switch."""

    def __init__(self, disk, logs, first=None, number=1):
        self.ip, self.disk, self.environment = f"{SUBNET}.{number}", disk, {}
        self._first, self._number, self._logs = first or self, number, logs
        command = [*first._enter("--net"), *_UNSHARE] if first else [*_UNSHARE, *_OWN_USER]
        self._holder = subprocess.Popen(
            [*command, "bash", "-c", "echo; read"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._holder.stdout.readline()
        (self._init,) = psutil.Process(self._holder.pid).children()
        self._started = []
        if first:
            self.run("mount", "-t", "tmpfs", "none", disk, check=True)
            first._ip(f"link add name to{number} type veth peer name net netns {self._init.pid}")
            first._ip(f"link set to{number} master net up")
        else:
            self._ip("link add name net type bridge")
        # Its own, so that the switch's does not change as machines come and go.
        self._ip(f"link set net address 02:00:00:00:00:{number:02x} up")
        self._ip(f"address add {self.ip}/24 dev net")
        self._ip("link set lo up")
        self.run("mkdir", "-p", disk / "ray", check=True)
        # Sockets' paths are short, so Ray keeps its usual folder.
        Path("/tmp/ray").mkdir(exist_ok=True)
        self.run("mount", "--bind", disk / "ray", "/tmp/ray", check=True)

    def run(self, *command, **options):
        return subprocess.run(**self._call(command), capture_output=True, timeout=600, **options)

    def start(self, name, *command):
        """Returns a function that gives its output so far."""
        log = self._logs / f"{name}.log"
        with log.open("w") as file:
            self._started.append(subprocess.Popen(**self._call(command), stdout=file, stderr=file))
        return log.read_text

    def processes(self, *words):
        """Those whose command lines have all the words."""
        found, own = [], _pid_space(self._init)
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                command = " ".join(process.cmdline())
                if _pid_space(process) == own and all(word in command for word in words):
                    found.append(process)
        return found

    def connect(self, is_connected):
        self._first._ip(f"link set to{self._number} {'up' if is_connected else 'down'}")

    def kill(self):
        """With all its processes."""
        with suppress(psutil.NoSuchProcess):
            self._init.kill()
        for process in [*self._started, self._holder]:
            process.wait()
        self._holder.stdin.close()
        self._holder.stdout.close()

    def _enter(self, *spaces):
        return ["nsenter", f"--target={self._init.pid}", *_ENTER_USER, *spaces]

    def _ip(self, words):
        subprocess.run([*self._enter("--net"), "ip", *words.split()], check=True)

    def _call(self, command):
        return {
            "args": [*self._enter("--net", "--mount", "--pid"), *map(str, command)],
            "env": os.environ | {"HOME": str(self.disk)} | self.environment,
            "text": True,
        }
