"""Checksums that tell whether a program or a net is still the same."""

from __future__ import annotations

import hashlib
from pathlib import Path

_SAMPLE_BYTES = 1 << 16


def digest(file: Path, most_bytes: int = 1 << 30) -> str:
    """Of its content. A larger file is known by its size and its first bytes."""
    size = file.stat().st_size
    with file.open("rb") as content:
        if size <= most_bytes:
            return hashlib.file_digest(content, "sha256").hexdigest()[:16]
        return hashlib.sha256(b"%d %s" % (size, content.read(_SAMPLE_BYTES))).hexdigest()[:16]


def files_in(path: Path) -> list[Path]:
    """A file itself, or a folder's, without the bytecode that Python leaves when it runs."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.suffix != ".pyc" and file.is_file())
