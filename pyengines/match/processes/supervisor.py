"""Runs one engine, and ends it and all its descendants when it exits or the lifeline closes.

The lifeline is a pipe that only the match holds open, so this works even if the match is killed.
Run as a script: `supervisor.py LIFELINE COMMAND...`. It imports little, to start quickly.
"""

import contextlib
import os
import select
import signal
import sys

_PR_SET_CHILD_SUBREAPER = 36


def supervise(lifeline: int, command: list[str]) -> int:
    """Returns the engine's exit status, or 128 plus the signal that ended it."""
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":  # orphans come here, even those that start a session of their own
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signalled, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    try:
        ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
        engine = os.posix_spawn(
            command[0], command, os.environ, setpgroup=0, setsigdef=ignored_by_python
        )
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 126
    try:
        os.close(0)
        os.close(1)
        _wait_for_the_end(engine, lifeline, signalled)
    finally:
        status = _end(engine)
    return status if status >= 0 else 128 - status


def _wait_for_the_end(engine: int, lifeline: int, signalled: int) -> None:
    events = select.poll()
    events.register(lifeline, select.POLLIN)
    events.register(signalled, select.POLLIN)
    while lifeline not in dict(events.poll()) and set(os.read(signalled, 4096)) == {signal.SIGCHLD}:
        # WNOWAIT keeps the engine's id taken, so that the group killed later is still its own.
        # macOS has no waitid before Python 3.13, but there the engine is the only child.
        if not hasattr(os, "waitid") or os.waitid(
            os.P_PID, engine, os.WEXITED | os.WNOHANG | os.WNOWAIT
        ):
            return


def _end(engine: int) -> int:
    with contextlib.suppress(OSError):
        os.killpg(engine, signal.SIGKILL)
    os.kill(engine, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(engine, 0)[1])
    _end_orphans()
    return status


def _end_orphans() -> None:
    with contextlib.suppress(ChildProcessError, FileNotFoundError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once there is none
            for child in filter(_is_child, os.listdir("/proc")):  # noqa: PTH208
                os.kill(int(child), signal.SIGKILL)
                os.waitpid(int(child), 0)


def _is_child(process: str) -> bool:
    with contextlib.suppress(OSError, IndexError), open(f"/proc/{process}/stat", "rb") as stat:  # noqa: PTH123
        return process.isdigit() and int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid()
    return False


if __name__ == "__main__":
    os._exit(supervise(int(sys.argv[1]), sys.argv[2:]))
