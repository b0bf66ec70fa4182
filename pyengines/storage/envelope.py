"""The envelope of every stored file: a magic number, a version and a checksum."""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pyengines.errors import InputError
from pyengines.storage.files import write_file

Header = dict[str, Any]

_PREFIX = struct.Struct("<8sIIQI")  # magic, version, header size, body size, CRC-32 of both


class Format(NamedTuple):
    """One kind of file: a prefix, a JSON header and a body of bytes."""

    noun: str
    magic: bytes
    version: int
    #: For each earlier version from 1 on, what turns its header into the next one's.
    migrations: tuple[Callable[[Header], Header], ...] = ()

    def write(self, path: Path, header: Header, body: bytes = b"") -> None:
        text = json.dumps(header).encode()
        checksum = zlib.crc32(body, zlib.crc32(text))
        prefix = _PREFIX.pack(self.magic, self.version, len(text), len(body), checksum)
        write_file(path, prefix + text + body)

    def read(
        self, path: Path, *, mapped: bool = False, checked: bool = True
    ) -> tuple[Header, memoryview]:
        """A mapped body takes no memory of its own, but holds a file descriptor. Unless it is
        `checked` against the checksum, only the pages of it that are used are read."""
        try:
            header, body = self._parse(_map(path), checked)
            return header, body if mapped else memoryview(bytes(body))
        except OSError as error:
            raise InputError(f"cannot read the {self.noun} {path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"cannot use the {self.noun} {path}: {error}") from None

    def _parse(self, data: memoryview, checked: bool) -> tuple[Header, memoryview]:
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
        if len(content) > header_size + body_size or (checked and zlib.crc32(content) != checksum):
            raise ValueError("it is damaged (wrong checksum)")
        header = json.loads(bytes(content[:header_size]))
        if not isinstance(header, dict):
            raise ValueError("its header is damaged")
        try:
            for migrate in self.migrations[version - 1 :]:
                header = migrate(header)
        except (KeyError, TypeError):
            raise ValueError("its header is damaged") from None
        return header, content[header_size:]


def _map(path: Path) -> memoryview:
    if path.exists() and not path.is_file():  # opening a pipe would block
        raise ValueError("it is not a file")
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < 1 << 20:
            return memoryview(file.read())
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
