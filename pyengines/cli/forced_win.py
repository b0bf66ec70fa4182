"""`analyse --vcf` and its like: one kind of forced win, in place of the best lines."""

from __future__ import annotations

import argparse
import math
import time
from contextlib import suppress
from typing import Any

from pyengines import InputError
from pyengines.engine.analysis import ForcedWin
from pyengines.engine.extension import extension_of
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.records.board import Board


def add_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_mutually_exclusive_group()
    for name in GAMES:
        for kind, meaning in extension_of(name).forced_wins.items():
            text = f"in {name.capitalize()}: look only for {meaning}"
            flags.add_argument(
                f"--{kind}", dest="forced_win", action="store_const", const=kind, help=text
            )


def check_flags(game: Game, arguments: argparse.Namespace) -> None:
    if (kind := arguments.forced_win) and kind not in extension_of(game.name).forced_wins:
        raise InputError(f"--{kind} is not for {game.name}")


def find(game: Game, board: Board, arguments: argparse.Namespace) -> dict[str, Any]:
    """As `--json` has it."""
    kind, extension = arguments.forced_win, extension_of(game.name)
    seconds = arguments.time or (math.inf if arguments.nodes else arguments.usual_seconds)
    started, found = time.perf_counter(), ForcedWin(0, (), bool(board.outcome()), 0)
    with suppress(KeyboardInterrupt):
        for found in () if board.outcome() else extension.find_forced_win(board.core(), kind):
            if time.perf_counter() - started >= seconds or found.nodes >= (
                arguments.nodes or math.inf
            ):
                break
    return {
        "search": kind,
        "answer": "win" if found.line else "none" if found.is_final else "not found in the time",
        "plies": found.plies,
        "line": list(found.line),
        "time": time.perf_counter() - started,
    }


def describe(found: dict[str, Any], board: Board) -> str:
    line = found["line"]
    moves = (found["plies"] + 1) // 2
    win = f"a win in {moves} move{'s' * (moves > 1)}: {board.write_line(line)}"
    return f"{found['search'].upper()}: {win if line else found['answer']}"
