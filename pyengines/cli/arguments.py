"""Arguments that several subcommands take, and what they lead to."""

from __future__ import annotations

import argparse
import itertools
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from pyengines import Engine, InputError, Limits, values
from pyengines.engine.options import find_option, options_of, read_assignment
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.records.game_file import GameFile
from pyengines.records.record import Record, one_line
from pyengines.records.text_file import GAME_SUFFIXES, PACKED_SUFFIXES
from pyengines.storage.files import user_path


def path(text: str) -> Path:
    return user_path(text)


def unused_path(wanted: Path) -> Path:
    names = (wanted.with_stem(f"{wanted.stem}-{copy}") for copy in itertools.count(2))
    return next(name for name in itertools.chain([wanted], names) if not name.exists())


def check_writable(file: Path) -> None:
    if not file.parent.is_dir():
        raise InputError(f"cannot write {file}: there is no folder {file.parent}")
    if file.exists() and not file.is_file():
        raise InputError(f"cannot write {file}: it is not a file")
    if not os.access(file.parent, os.W_OK):
        raise InputError(f"cannot write {file}: its folder is read-only")


def number(low: float, high: float, kind: type[float] = float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            return kind(values.number(low, high, kind)(text))
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_variant(parser: argparse.ArgumentParser, *aliases: str) -> None:
    parser.add_argument(
        "--variant",
        *aliases,
        default="",
        metavar="NAME",
        help="chess960; or Gomoku's rules, such as renju or exact,20x20",
    )
    for game in GAMES.values():
        for part in game.rule_parts:
            text = ", ".join(part.choices) or part.help[0].lower() + part.help[1:-1]
            parser.add_argument(f"--{part.flag}", help=f"in {game.name.capitalize()}: {text}")


def variant(game: Game, arguments: argparse.Namespace) -> str:
    """What `--variant`, the flags for its parts and `--set` say together."""
    options = options_of(game)
    given = [read_assignment(assignment) for assignment in getattr(arguments, "set", ())]
    for other in GAMES.values():
        for part in other.rule_parts:
            if (value := getattr(arguments, part.flag)) is None:
                continue
            if other is not game:
                raise InputError(f"--{part.flag} is for {other.name}, not for {game.name}")
            given.append((part.option, value))
    words = [arguments.variant]
    for name, value in given:
        option = find_option(name, options)
        words += [
            p.form.format(option.parse(value)) for p in game.rule_parts if p.option == option.name
        ]
    return game.board_class().read_variant(",".join(filter(None, words)))


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="Name=value", help="set an engine option"
    )


def add_engine(parser: argparse.ArgumentParser, what: str, seconds: float) -> None:
    parser.set_defaults(usual_seconds=seconds)
    parser.add_argument(
        "--time",
        type=number(0.001, 1e7),
        metavar="SECONDS",
        help=f"time for {what} (default {seconds:g})",
    )
    parser.add_argument(
        "--nodes", type=number(1, 10**15, int), metavar="N", help=f"nodes or playouts for {what}"
    )
    add_settings(parser)


def engine(game: Game, arguments: argparse.Namespace, **options: object) -> Engine:
    """`options` are defaults, which `--set` overrides."""
    warnings.showwarning = lambda message, *_, **__: warn(str(message))  # its notes
    result = Engine(game.name, {"Move Overhead": 0, **options})
    result.set_option("MoveTime", round(1000 * arguments.usual_seconds))
    for assignment in arguments.set:
        for note in result.set_option(*read_assignment(assignment)):
            warn(note)
    return result


def limits(arguments: argparse.Namespace) -> Limits:
    return Limits(time=arguments.time, nodes=arguments.nodes)


def position(game: Game, text: str, arguments: argparse.Namespace) -> Record:
    """A position or moves as people write them, or the first game in the file of that name."""
    rules = variant(game, arguments)
    is_file = os.path.exists(path(text)) and text.strip()  # noqa: PTH110 (never raises)
    if is_file or text.lower().endswith(GAME_SUFFIXES + PACKED_SUFFIXES):
        record = GameFile(path(text), game, variant=rules).read(0)
    else:
        record = Record.of(game.board_class().read_position(text, rules))
    for note in record.notes:
        warn(note)
    return record


def say(text: str) -> None:
    print(one_line(text), file=sys.stderr)


def warn(text: str) -> None:
    say(f"warning: {text}")
