"""The file that `--log` names."""

from __future__ import annotations

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from pyengines.match.words import path_text, setting
from pyengines.values import one_of, switch

LEVELS = ("trace", "info", "warn", "err", "fatal")


@dataclass(frozen=True)
class LogSettings:
    file: str = setting(path_text)
    level: str = setting(one_of(*LEVELS), "warn")
    append: bool = setting(switch, True)
    compress: bool = setting(switch, False)
    realtime: bool = setting(switch, True)
    #: Whether it has the engines' dialogue, whatever the level.
    engine: bool = setting(switch, False)

    def takes(self, level: str) -> bool:
        return LEVELS.index(level) >= LEVELS.index(self.level) or (level == "trace" and self.engine)


class LogFile:
    def __init__(self, settings: LogSettings) -> None:
        self._settings = settings
        path = Path(settings.file)
        path.parent.mkdir(parents=True, exist_ok=True)
        opener: Callable[..., IO[str]] = open
        if settings.compress:  # a new file each time, since a killed match leaves one unfinished
            opener, path = gzip.open, Path(f"{path}-{datetime.now():%Y%m%d-%H%M%S}.gz")
        self._file = opener(path, "at" if settings.append else "wt", encoding="utf-8")

    def write(self, level: str, line: str) -> None:
        if self._settings.takes(level):
            self._file.write(f"[{level:5}] [{datetime.now():%Y-%m-%d %H:%M:%S.%f}] {line}\n")
            if self._settings.realtime:
                self._file.flush()

    def close(self) -> None:
        self._file.close()
