"""The envelope of every stored file, and writes that a crash cannot leave half done."""

import json
import mmap
import os
import shutil
import struct
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from pyengines.errors import InputError

Header = dict[str, Any]

PARTIAL_SUFFIX = ".partial"
_TRIES_TO_REPLACE = 100
_PREFIX = struct.Struct("<8sIIQI")  # magic, version, header size, body size, CRC-32 of both


class Format(NamedTuple):
    """One kind of file: a prefix, a JSON header and a body of bytes."""

    noun: str
    magic: bytes
    version: int

    def write(self, path: Path, header: Header, body: bytes = b"") -> None:
        text = json.dumps(header).encode()
        checksum = zlib.crc32(body, zlib.crc32(text))
        prefix = _PREFIX.pack(self.magic, self.version, len(text), len(body), checksum)
        write_file(path, prefix + text + body)

    def read(self, path: Path, *, mapped: bool = False) -> tuple[Header, memoryview]:
        """A mapped body takes no memory of its own, but holds a file descriptor."""
        try:
            header, body = self._parse(_map(path))
            return header, body if mapped else memoryview(bytes(body))
        except OSError as error:
            raise InputError(f"cannot read the {self.noun} {path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"cannot use the {self.noun} {path}: {error}") from None

    def _parse(self, data: memoryview) -> tuple[Header, memoryview]:
        if data[: len(self.magic)] != self.magic:
            raise ValueError(f"it is not a pyengines {self.noun}" if data else "it is empty")
        if len(data) < _PREFIX.size:
            raise ValueError("it is truncated")
        _, version, header_size, body_size, checksum = _PREFIX.unpack_from(data)
        if not 1 <= version <= self.version:
            raise ValueError(f"its format version, {version}, needs a newer pyengines")
        content = data[_PREFIX.size :]
        if len(content) < header_size + body_size:
            raise ValueError("it is truncated")
        if len(content) > header_size + body_size or zlib.crc32(content) != checksum:
            raise ValueError("it is damaged (wrong checksum)")
        header = json.loads(bytes(content[:header_size]))
        if not isinstance(header, dict):
            raise ValueError("its header is damaged")
        return header, content[header_size:]


def _map(path: Path) -> memoryview:
    if path.exists() and not path.is_file():  # opening a pipe would block
        raise ValueError("it is not a file")
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < 1 << 20:
            return memoryview(file.read())
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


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
