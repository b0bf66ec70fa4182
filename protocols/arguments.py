"""The command line that every engine program shares."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

import pyengines
from pyengines import InputError, __version__, _core
from pyengines.engine.options import read_assignment


def apply_arguments(description: str, set_option: Callable[[str, str], None]) -> None:
    """Exits with status 2 and one line if an argument is wrong."""
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"pyengines {__version__}")
    parser.add_argument(
        "--set", action="append", default=[], metavar="Name=value", help="set an option"
    )
    parser.add_argument(
        "--files", action="store_true", help="list where the engine's code and nets are, and exit"
    )
    arguments, unknown = parser.parse_known_args()
    if arguments.files:
        package = Path(pyengines.__file__).parent
        folders = (package / name for name in ("engine", "games", "nets"))
        sys.stdout.buffer.writelines(
            os.fsencode(at) + b"\n"
            for at in [Path(_core.__file__), *folders, Path(__file__).parent]
        )
        parser.exit()
    try:
        if unknown:
            raise InputError(f"unknown argument {unknown[0]!r}")
        for assignment in arguments.set:
            set_option(*read_assignment(assignment))
    except InputError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
