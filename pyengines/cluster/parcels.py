"""Carries things that many jobs share, such as nets, to machines that have no disk in common."""

from __future__ import annotations

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pyengines.cluster.ray_setup import ray
from pyengines.errors import InputError


class Parcel(NamedTuple):
    """It is small itself. A machine fetches its contents once, when it first opens it."""

    key: str
    reference: Any

    @classmethod
    def of(cls, contents: object) -> Parcel:
        return cls(secrets.token_hex(8), ray.put(contents))

    @classmethod
    def of_files(cls, path: Path) -> Parcel:
        """A file, or a folder."""
        files = [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]
        try:
            return cls.of({each.relative_to(path).parts: each.read_bytes() for each in files})
        except OSError as error:
            raise InputError(f"cannot read the net {path}: {error.strerror}") from None

    def open(self) -> Any:
        return ray.get(self.reference)

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="pyengines-") as folder:
            root = Path(folder, "net")
            for parts, contents in self.open().items():
                root.joinpath(*parts).parent.mkdir(parents=True, exist_ok=True)
                root.joinpath(*parts).write_bytes(contents)
            yield root
