"""An engine's process and its three pipes, on Windows.

Windows can wait on sockets but not on pipes, so a thread copies each pipe to or from a socket.
"""

from __future__ import annotations

import ctypes
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from ctypes import wintypes
from io import RawIOBase
from typing import cast

from pyengines.match.faults import Fault, ForfeitError

assert sys.platform == "win32"

_CHUNK = 1 << 16
_CREATE_SUSPENDED = 0x4
_PROCESS_ALL_ACCESS = 0x1FFFFF
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as 64-bit Windows lays it out."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("others", ctypes.c_uint64 * 15),
    )


class Child:
    """No stream blocks. The engine and its descendants end with this process, however that ends."""

    def __init__(self, command: list[str], folder: str | None) -> None:
        with ExitStack() as stack:
            self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
            stack.callback(_kernel.CloseHandle, self._job)
            self._process = _start_suspended(command, folder)
            watcher = threading.Thread(target=self._outlive_engine, daemon=True)
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(self._process.kill)
            self._resume_in_job()
            self.input, self.output, self.errors = (
                stack.enter_context(_socket_for(cast(RawIOBase, pipe)))
                for pipe in (self._process.stdin, self._process.stdout, self._process.stderr)
            )
            self._resources = stack.pop_all()

    def ending(self, seconds: float) -> str:
        """How it ended. Raises TimeoutExpired if it does not."""
        status = self._process.wait(seconds)
        return f"exit status {status}" if status < 1 << 16 else f"exception {status:#x}"

    def close(self) -> None:
        """Returns once the engine and its descendants are ended."""
        self._resources.close()

    def _resume_in_job(self) -> None:
        """It starts suspended, so that no process that it starts can be outside the job."""
        limits = _ExtendedLimits(flags=_KILL_ON_JOB_CLOSE)
        _checked(
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )
        process = wintypes.HANDLE(
            _checked(_kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, self._process.pid))
        )
        try:
            _checked(_kernel.AssignProcessToJobObject(self._job, process))
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
        finally:
            _kernel.CloseHandle(process)

    def _outlive_engine(self) -> None:
        """Its descendants would keep its pipes open."""
        self._process.wait()
        _kernel.TerminateJobObject(self._job, 1)


def _start_suspended(command: list[str], folder: str | None) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command,
            bufsize=0,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # With a console of its own, Ctrl-C cannot look like an engine's crash.
            creationflags=subprocess.CREATE_NO_WINDOW | _CREATE_SUSPENDED,
        )
    except OSError as error:
        cause = f"crashed (cannot run {command[0]}: {error.strerror})"
        raise ForfeitError(Fault.CRASH, cause) from None


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _socket_for(pipe: RawIOBase) -> RawIOBase:
    near, far = socket.socketpair()
    with near, far:  # each stays open until its file closes
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        near.setblocking(False)
        other = far.makefile("rwb", 0)
        ends = (other, pipe) if pipe.writable() else (pipe, other)
        threading.Thread(target=_copy, args=ends, daemon=True).start()
        return near.makefile("rwb", 0)


def _copy(source: RawIOBase, target: RawIOBase) -> None:
    with source, target, suppress(OSError):
        while data := source.read(_CHUNK):
            while data:
                data = data[target.write(data) :]
