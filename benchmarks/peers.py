"""Finds the programs that benchmarks measure with."""

import os
import shutil
import sys
import sysconfig

from pyengines.games import GAMES

PROGRAMS = {name: f"pyengines-{name}" for name in GAMES} | {"chess": "pyengines-uci"}


def locate(name: str) -> str | None:
    """On PATH, beside this Python, or where Debian puts games."""
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", ""), "/usr/games"]
    return shutil.which(name, path=os.pathsep.join(folders))


def find(name: str) -> str:
    return locate(name) or sys.exit(f"{name} is not on PATH")
