"""Writes that a crash cannot leave half done."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyengines.errors import InputError

PARTIAL_SUFFIX = ".partial"
_TRIES_TO_REPLACE = 100


def user_path(text: str | os.PathLike[str]) -> Path:
    """Path's own `expanduser` raises for an unknown user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def write_file(path: Path, data: bytes) -> None:
    with staged(path) as partial:
        partial.write_bytes(data)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yields a name to create a file or folder under; it then appears whole as `path`."""
    partial = path.with_name(path.name + PARTIAL_SUFFIX)
    remove(partial)
    try:
        yield partial
        for item in [*partial.rglob("*"), partial]:
            _sync(item)
        if partial.is_dir():
            remove(path)
        _replace(partial, path)
        _sync(path.parent)
    finally:
        remove(partial)


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    """The system drops the lock when the process dies, however it dies."""
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(path).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(refusal) from None
    with held:
        yield


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while another process, such as `train status`, is reading the target."""
    for _ in range(_TRIES_TO_REPLACE if os.name == "nt" else 0):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.02)
    source.replace(target)


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
