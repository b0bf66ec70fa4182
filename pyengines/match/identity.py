"""The files that make each engine what it is, so that two builds never pass for one."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pyengines.match.engine_settings import EngineSettings
from pyengines.storage.digest import digest, files_in
from pyengines.storage.files import user_path

_OWN_PROGRAM = re.compile(r"pyengines-\w+|pbrain-pyengines")
#: A folder with more is a place, such as a home folder, and not a model or a set of tablebases.
_MOST_FILES = 5000
#: Tablebases can take terabytes, so a folder's larger files are only sampled.
_MOST_BYTES_IN_A_FOLDER = 16 << 20

#: By role, such as `program` or `option.Model`. A journal stores them, so roles never change.
Checksums = Mapping[str, str]
Stamp = tuple[int, ...]


class _File(NamedTuple):
    path: Path
    is_in_a_folder: bool

    def digest(self) -> str:
        return digest(self.path, *[_MOST_BYTES_IN_A_FOLDER] * self.is_in_a_folder)

    def stamp(self) -> Stamp:
        """Changes whenever it is written, and is far cheaper than a digest. Empty if it is gone."""
        try:
            state = self.path.stat()
        except OSError:
            return ()
        return state.st_size, state.st_mtime_ns, state.st_ctime_ns


class Identity:
    """One engine's program, and the files that its settings name, as they are when this is made."""

    def __init__(self, engine: EngineSettings, match_folder: Path) -> None:
        written = [_locate(engine, name) for name in engine.writes]
        files = {
            role if file == path else f"{role}/{file.relative_to(path).as_posix()}": _File(
                file, file != path
            )
            for role, path in _named_paths(engine)
            if _is_content(path, match_folder)
            for file in files_in(path)
        }
        self._written = {
            role for role, file in files.items() if any(map(file.path.is_relative_to, written))
        }
        self._files = {role: file for role, file in files.items() if role not in self._written}
        self._stamps = {role: file.stamp() for role, file in self._files.items()}
        #: What each file was last seen to be, and its checksum then.
        self._seen: dict[str, tuple[Stamp, str]] = {}

    def checksums(self) -> Checksums:
        """Once the engine has run. What it has written to, such as a log, is no part of it."""
        unchanged = [
            role for role, file in self._files.items() if file.stamp() == self._stamps[role]
        ]
        return {role: self._checksum(role) for role in unchanged}

    def change(self, checksums: Checksums) -> str:
        """The first file that no longer has its checksum, for a message; empty if there is none."""
        for role in sorted(checksums.keys() - self._written):
            if role not in self._files or not self._files[role].stamp():
                return f"{role} is gone"
            if self._checksum(role) != checksums[role]:
                return f"{role} ({self._files[role].path}) has changed"
        return ""

    def _checksum(self, role: str) -> str:
        stamp = self._files[role].stamp()
        if role not in self._seen or self._seen[role][0] != stamp:
            self._seen[role] = stamp, self._files[role].digest()
        return self._seen[role][1]


def _named_paths(engine: EngineSettings) -> Iterator[tuple[str, Path]]:
    """Whatever may be one, with its role."""
    program, *arguments = engine.command_line()
    # A launcher, such as `nice`, looks for the real program as a shell would.
    launched = {f"program {word}": found for word in arguments if (found := shutil.which(word))}
    for role, found in {"program": program, **launched}.items():
        yield role, Path(found)
        if _OWN_PROGRAM.fullmatch(Path(found).resolve().stem):
            yield from (
                (f"installed {path.name.partition('.')[0]}", path) for path in _installation(found)
            )
    if engine.book:
        yield "book", Path(engine.book).absolute()
    for name, value in engine.option.items():
        yield f"option.{name}", _locate(engine, value)
        if os.pathsep in value:
            yield from (
                (f"option.{name} {part}", _locate(engine, part)) for part in value.split(os.pathsep)
            )
    for word in [*arguments, *engine.initstr.split("\\n")]:
        # As in `FILE`, `--set=Model=FILE` or `setoption name Model value FILE`.
        for start in islice(re.finditer(r"^|=|\s", word), 8):
            yield f"argument {word[start.end() :]}", _locate(engine, word[start.end() :])


def _locate(engine: EngineSettings, text: str) -> Path:
    return Path(engine.dir, user_path(text)).absolute() if text else Path(os.devnull)


def _is_content(path: Path, match_folder: Path) -> bool:
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113
    if match_folder.resolve().is_relative_to(path.resolve()):
        return False
    return not any(islice(path.rglob("*"), _MOST_FILES, None))


@cache
def _installation(program: str) -> list[Path]:
    """Our own programs are scripts that stay the same from build to build, so they are asked. Those
    of release 0.1.0 refuse the flag."""
    done = subprocess.run([program, "--files"], stdin=subprocess.DEVNULL, capture_output=True)
    return [] if done.returncode else [Path(os.fsdecode(at)) for at in done.stdout.splitlines()]
