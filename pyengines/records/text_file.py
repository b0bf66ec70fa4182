"""Users' files: unpacked, and read in blocks."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath
from sys import version_info
from typing import Any

from pyengines.errors import InputError, summary
from pyengines.records.charsets import decode

LARGEST_FILE_MIB = 256
BLOCK_BYTES = 1 << 18
_BYTES_TO_KNOW_TEXT = 32
_ZSTD = "compression.zstd" if version_info >= (3, 14) else "backports.zstd"
#: By suffix, the module that unpacks it.
_PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}
PACKED_SUFFIXES = (*_PACKERS, ".zip")
BINARY_SUFFIXES = (".lib", ".pos")
#: Of an archive's files, those with the earliest of these are its content. Others are its notes.
GAME_SUFFIXES = (".pgn", ".sgf", ".psq", *BINARY_SUFFIXES, ".epd", ".fen", ".txt")
#: People also name lists of moves `.pos`, as c-gomoku-cli calls them. This is how one begins.
_TYPED_MOVES = re.compile(
    rb"\xef\xbb|\xff\xfe|\xfe\xff|\s*(?:#[^\0-\x1f]*\r?\n|[-+]?[0-9]+[.,]|[a-zA-Z][0-9])"
)


def is_text_name(path: Path) -> bool:
    return _suffix(path) not in PACKED_SUFFIXES + BINARY_SUFFIXES


def check_text_name(path: Path) -> None:
    """For a file that is about to be written."""
    if not is_text_name(path):
        raise InputError(f"{path} would be plain text, so its name cannot end in {path.suffix}")


def read_text(path: Path) -> str:
    return decode(b"".join(block for _, block in read_blocks(path)))


def read_blocks(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each block of the unpacked content, with the suffix that this has. Only binary content keeps
    one of BINARY_SUFFIXES."""
    size = 0
    with _named_errors(path), ExitStack() as stack:
        for suffix, stream in _unpacked(path, stack):
            is_binary = suffix == ".lib" or (suffix == ".pos" and _is_binary_pos(stream.peek(1)))
            kind = ".txt" if suffix == ".pos" and not is_binary else suffix
            blocks = (
                iter(partial(stream.read, BLOCK_BYTES), b"") if is_binary else stream_blocks(stream)
            )
            for block in blocks:
                if not (size or is_binary) and b"\0" in block[:_BYTES_TO_KNOW_TEXT]:
                    packed = ", ".join(PACKED_SUFFIXES)
                    raise InputError(f"{path} is not text, nor named as packed ({packed})")
                _check_size(path, size := size + len(block))
                yield kind, block
            yield kind, b"" if is_binary else b"\n"


def _is_binary_pos(head: bytes) -> bool:
    """Its first byte counts the others, and may happen to be white space."""
    return not _TYPED_MOVES.match(head) or (
        head[:1].isspace() and len(head) == 1 + head[0] and not head[-1:].isspace()
    )


def stream_blocks(stream: Any) -> Iterator[bytes]:
    """ASCII is itself in these, and every line ends in LF. Decoding waits until they are cut into
    games, since files that were joined together may each have had their own charset."""
    is_wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(stream, "utf-16" if is_wide else "latin-1", "replace")
    while lines := text.read(BLOCK_BYTES) + text.readline(BLOCK_BYTES):
        block = lines.encode("utf-8" if is_wide else "latin-1").replace(b"\x1a", b"")
        yield block if block.isascii() else block.replace(codecs.BOM_UTF8, b"")


def _unpacked(path: Path, stack: ExitStack) -> Iterator[tuple[str, Any]]:
    suffix = _suffix(path)
    if suffix in _PACKERS:
        yield _suffix(path.stem), stack.enter_context(import_module(_PACKERS[suffix]).open(path))
    elif suffix == ".zip":
        import zipfile

        archive = stack.enter_context(zipfile.ZipFile(path))
        names = _content(path, [each.filename for each in archive.infolist() if each.file_size])
        _check_size(path, sum(archive.getinfo(name).file_size for name in names))
        yield from ((_suffix(name), archive.open(name)) for name in names)
    else:
        _check_size(path, path.stat().st_size)
        yield suffix, stack.enter_context(path.open("rb"))


def _content(archive: Path, names: list[str]) -> list[str]:
    names = [name for name in names if not PurePath(name).name.startswith(".")]  # macOS adds those
    for suffix in GAME_SUFFIXES:
        if alike := [name for name in names if _suffix(name) == suffix]:
            return alike
    if len(names) > 1:
        raise InputError(f"{archive} holds no file that ends in {', '.join(GAME_SUFFIXES)}")
    return names


def _suffix(name: str | Path) -> str:
    return PurePath(name).suffix.lower()


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST_FILE_MIB << 20:
        unpacked = " once unpacked" * (_suffix(path) in PACKED_SUFFIXES)
        raise InputError(f"{path} is larger than {LARGEST_FILE_MIB} MiB{unpacked}; split it")


@contextmanager
def _named_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each unpacker has its own kinds
        cause = getattr(error, "strerror", None) or summary(error)
        raise InputError(f"cannot read {path}: {cause}") from None
