"""Finds the files of Syzygy tablebases."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from pyengines.storage.files import user_path

_TABLE = re.compile(r"K[QRBNP]*vK[QRBNP]*\.rtb[wz]", re.IGNORECASE)


class Found(NamedTuple):
    files: list[Path]
    #: A folder that is of no use, and why.
    problems: list[str]


def find_tables(folders: str) -> Found:
    found = Found([], [])
    for folder in filter(
        None, (part.strip(' "') for part in re.split(f"[;{os.pathsep}]", folders))
    ):
        try:
            files = [
                file
                for file in user_path(folder).absolute().iterdir()
                if _TABLE.fullmatch(file.name)
            ]
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            found.problems.append(f"{folder[:200]!r}, which cannot be read: {cause}")
            continue
        if not files:
            found.problems.append(f"{folder!r}, which has no Syzygy tables (.rtbw or .rtbz)")
        found.files.extend(files)
    if found.files and not any(file.suffix.lower() == ".rtbw" for file in found.files):
        found.problems.append(f"{folders!r}, which has only .rtbz tables; they need the .rtbw ones")
    return found
