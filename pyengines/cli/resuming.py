"""How a command that can resume tells the user so when it is stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_RESUMES = "the same command resumes"


@contextmanager
def interruptible(*advice: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise KeyboardInterrupt(*advice or [_RESUMES]) from None


@contextmanager
def resumable(folder: Path, kept: str = "", how: str = _RESUMES) -> Iterator[None]:
    """For a command that cannot go on unless it can write to `folder`."""
    try:
        with interruptible(*filter(None, [kept, how])):
            yield
    except (ConnectionError, ChildProcessError):  # a cluster's, which give their own advice
        raise
    except OSError as error:
        place = error.filename or folder
        cause = f"cannot write {place}: {error.strerror}" if error.strerror else error
        raise OSError(f"{cause}; once that is mended, {how}") from None
