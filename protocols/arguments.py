"""The command line that every engine program shares."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import pyengines
from pyengines import InputError, __version__, _core
from pyengines.engine.options import read_assignment

#: It may return notes for the user.
SetOption = Callable[[str, str], list[str] | None]
#: Takes a depth, or nothing, and gives the lines to print.
Bench = Callable[[str], Iterable[str]]


def apply_arguments(description: str, set_option: SetOption, bench: Bench | None) -> None:
    """Exits with status 2 and one line if an argument is wrong."""
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"pyengines {__version__}")
    parser.add_argument(
        "--set", action="append", default=[], metavar="Name=value", help="set an option"
    )
    parser.add_argument(
        "--files", action="store_true", help="list where the engine's code and nets are, and exit"
    )
    if bench:
        parser.epilog = (
            "With `bench [DEPTH]`, it searches a few positions, prints its speed and exits."
        )
    arguments, unknown = parser.parse_known_args()
    bench = bench if unknown[:1] == ["bench"] else None
    if arguments.files:
        package = Path(pyengines.__file__).parent
        folders = (package / name for name in ("engine", "games", "nets"))
        sys.stdout.buffer.writelines(
            os.fsencode(at) + b"\n"
            for at in [Path(_core.__file__), *folders, Path(__file__).parent]
        )
        parser.exit()
    try:
        if unknown and not bench:
            raise InputError(f"unknown argument {unknown[0]!r}")
        for assignment in arguments.set:
            for note in set_option(*read_assignment(assignment)) or []:
                print(f"{parser.prog}: {note}", file=sys.stderr)
        if bench:
            print(*bench(" ".join(unknown[1:])), sep="\n")
            parser.exit()
    except InputError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
