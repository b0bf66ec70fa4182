"""The files that make each engine what it is, so that two builds never pass for one."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from pyengines._digest import digest, files_in
from pyengines._storage import user_path
from pyengines.match.engine_settings import EngineSettings

_OWN_PROGRAM = re.compile(r"pyengines-\w+|pbrain-pyengines")
#: A folder with more is a place, such as a home folder, and not a model or a set of tablebases.
_MOST_FILES = 5000

Stamp = list[tuple[Path, int, int]]


class Identity:
    """One engine's program, and the files that its arguments and options name."""

    def __init__(self, whose: str, engine: EngineSettings, match_folder: Path) -> None:
        self._whose = whose
        self._engine = engine
        self._match_folder = match_folder.resolve()
        self._written = {_locate(engine, name) for name in engine.writes}
        self._paths = {f"{whose} {role}": paths for role, paths in self._named_paths()}
        self._stamps = {name: _stamp(paths) for name, paths in self._paths.items()}
        #: By name, for the journal.
        self.checksums: dict[str, str] = {}

    def settle(self) -> None:
        """After the engine has run once. What it wrote to, such as a log, is no part of it."""
        self.checksums = {
            name: digest(*paths)
            for name, paths in self._paths.items()
            if self._stamps[name] and _stamp(paths) == self._stamps[name]
            if paths[0] not in self._written
        }

    def recall(self, checksums: Mapping[str, str]) -> None:
        """Takes up its own from a journal. All of them have to be checked."""
        self.checksums = {
            name: checksum
            for name, checksum in checksums.items()
            if name.startswith(f"{self._whose} ")
            if not self._written & set(self._paths.get(name, ()))
        }
        self._stamps = {}

    def change(self) -> str:
        """The first file that is no longer as it was, for a message; empty if there is none."""
        for name, checksum in self.checksums.items():
            stamp = _stamp(paths := self._paths.get(name, []))
            if not stamp:
                return f"{name} is gone"
            if stamp != self._stamps.get(name) and digest(*paths) != checksum:
                return f"{name} ({os.path.commonpath(paths)}) has changed"
            self._stamps[name] = stamp
        return ""

    def _named_paths(self) -> Iterator[tuple[str, list[Path]]]:
        engine = self._engine
        program, *arguments = engine.command_line()
        yield "program", [Path(program)]
        if _OWN_PROGRAM.fullmatch(Path(program).resolve().stem) and (own := _installation(program)):
            yield "installation of pyengines", own
        if engine.book:
            yield "book", [Path(engine.book).absolute()]
        texts = {f"option.{name}": value for name, value in engine.option.items()}
        for word in arguments:  # a file may follow an equals sign, as in --set=Model=FILE
            tails = [word[found.end() :] for found in islice(re.finditer("^|=", word), 4)]
            texts |= {f"argument {tail}": tail for tail in tails}
        for role, text in texts.items():
            if text and self._is_content(path := _locate(engine, text)):
                yield role, [path]

    def _is_content(self, path: Path) -> bool:
        if not os.path.isdir(path):  # noqa: PTH112 (never raises)
            return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113
        if self._match_folder.is_relative_to(path.resolve()):
            return False
        return not any(islice(path.rglob("*"), _MOST_FILES, None))


def _locate(engine: EngineSettings, text: str) -> Path:
    return Path(engine.dir, user_path(text)).absolute()


@cache
def _installation(program: str) -> list[Path]:
    """Our own programs are scripts that stay the same from build to build, so they are asked."""
    try:
        command = [program, "--files"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [] if done.returncode else [Path(os.fsdecode(at)) for at in done.stdout.splitlines()]


def _stamp(paths: Sequence[Path]) -> Stamp:
    """Changes whenever a file is written, and is far cheaper than a checksum. Empty if one is
    missing."""
    try:
        states = [(file, file.stat()) for path in paths for file in files_in(path)]
    except OSError:
        return []
    return [
        (file, state.st_size, state.st_ctime_ns ^ state.st_mtime_ns << 64) for file, state in states
    ]
