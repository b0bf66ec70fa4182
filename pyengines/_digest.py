"""Checksums that tell whether a program or a net is still the same."""

from __future__ import annotations

import hashlib
from pathlib import Path

#: More is known by its sizes and first bytes: tablebases can take terabytes.
_BYTES_READ_WHOLE = 1 << 30
_SAMPLE_BYTES = 1 << 16


def digest(*paths: Path) -> str:
    """Of files' contents, and of folders' files with their names. It survives a move or a copy."""
    files = [(path, file, file.stat().st_size) for path in paths for file in files_in(path)]
    is_small = sum(size for _, _, size in files) <= _BYTES_READ_WHOLE
    total = hashlib.sha256()
    for path, file, size in files:
        total.update(f"{file.relative_to(path).as_posix()!a} {size}".encode())
        with file.open("rb") as content:
            if is_small:
                total.update(hashlib.file_digest(content, "sha256").digest())
            else:
                total.update(content.read(_SAMPLE_BYTES))
    return total.hexdigest()[:16]


def files_in(path: Path) -> list[Path]:
    """Without the bytecode that Python leaves when it runs."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.suffix != ".pyc" and file.is_file())
