"""The `pyengines` command. Each subcommand is a module with `configure` and `run`."""

from __future__ import annotations

import argparse
import io
import math
import os
import signal
import sys
import time
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NoReturn

from pyengines import __version__
from pyengines.cli import analyse, bench, cluster, gui, match, play, review, suite, train
from pyengines.errors import InputError
from pyengines.games import SOLITAIRES, load_part
from pyengines.records.record import one_line


def _commands() -> dict[str, ModuleType]:
    return {
        "gui": gui,
        "play": play,
        "analyse": analyse,
        "review": review,
        "suite": suite,
        "match": match,
        **{name: load_part(name, "commands.command") for name in SOLITAIRES},
        "train": train,
        "cluster": cluster,
        "bench": bench,
    }


class _Parser(argparse.ArgumentParser):
    _is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Flags may stand anywhere, even among a position's words. argparse can do that only
        without subcommands, and does it by calling this method."""
        if self._subparsers or self._is_parsing:
            return super().parse_known_args(args, namespace)
        self._is_parsing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_parsing = False

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def _interrupt_on_sigterm() -> None:
    """`timeout` and service managers send it twice, to the process and to its group. The second
    must not interrupt the saving that the first has begun."""
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        earlier, last = last, time.monotonic()
        if last - earlier > 1:
            raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, interrupt)


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(prog="pyengines", description="Self-taught game engines.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"pyengines {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in _commands().items():
        summary = command.__doc__
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        command.configure(subparser)
    arguments = argparse.Namespace()
    _, unknown = parser.parse_known_args(argv, arguments)
    if unknown:
        subparsers.choices[arguments.command].error(f"unknown argument {unknown[0]!r}")
    return arguments


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # On Windows a pipe or a file would get a legacy code page, and ASCII cannot show a name.
        if isinstance(stream, io.TextIOWrapper) and (os.name == "nt" or stream.encoding == "ascii"):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    _interrupt_on_sigterm()
    try:
        arguments = parse(argv)
        _commands()[arguments.command].run(arguments)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"pyengines: {one_line(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt as interrupt:
        print("pyengines: interrupted", *interrupt.args, sep="; ", file=sys.stderr)
        return 130
    return 0
