"""Show a position's best lines, with their win, draw and loss chances."""

from __future__ import annotations

import argparse
import dataclasses
import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pyengines import Analysis, Search
from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.cli import forced_win
from pyengines.engine.analysis import Trap, nodes_name, ranked
from pyengines.games import GAMES
from pyengines.records.board import Board

if TYPE_CHECKING:
    from rich.console import Group

_SHOWN_PLIES = 10
_SHOWN_TRAPS = 5
_SHOWN_PLIES_OF_A_WIN = 21
#: An exact solver ends the search itself, nearly always much sooner.
_SOLVING_SECONDS = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=GAMES)
    parser.add_argument(
        "position",
        nargs="*",
        help="a FEN, moves from the start, a FEN and then 'moves ...', or a game's file",
    )
    parser.add_argument(
        "--lines",
        type=shared.number(1, 256, int),
        metavar="N",
        help="(default 3; in Connect4, all)",
    )
    forced_win.add_flags(parser)
    shared.add_variant(parser)
    shared.add_engine(parser, "the search, which Ctrl-C ends early", 3)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from pyengines.cli.drawing import board_text

    game, console = GAMES[arguments.game], plain_console()
    forced_win.check_flags(game, arguments)
    board = game.board(shared.position(game, " ".join(arguments.position), arguments).setup)
    setup, outcome = board.setup, board.outcome()
    solves = game.has_exact_solver
    lines = arguments.lines or (256 if solves else 3)
    if solves and not arguments.set:
        arguments.usual_seconds = _SOLVING_SECONDS
    with shared.engine(game, arguments, MultiPV=lines) as engine:
        engine.set_position(setup.start, setup.moves, variant=setup.variant)
        if not arguments.json:
            console.print(board_text(board, console), end="\n\n")
            rules = f" ({board.variant})" * (board.variant != type(board)().variant)
            turn = f"{board.SIDES[board.side]} to move{rules}"
            console.print(board.describe(outcome) if outcome else turn)
        if arguments.forced_win:
            found = forced_win.find(game, board, arguments)
            position = {
                "position": engine.position,
                "side_to_move": board.SIDES[board.side].lower(),
            }
            print(
                json.dumps(position | found)
                if arguments.json
                else forced_win.describe(found, board)
            )
            return
        search = engine.start(shared.limits(arguments))
        with suppress(KeyboardInterrupt):
            _follow(search, board, shown=console.is_terminal and not arguments.json)
        search.stop()
        analysis = search.result()
        for note in analysis.notes:
            shared.warn(note)
        traps = [] if analysis.best.score > 1 and analysis.best.proven else engine.traps()
        if arguments.json:
            listed = {"traps": [dataclasses.asdict(trap) for trap in traps]}
            print(json.dumps({"position": engine.position} | _summary(analysis, board) | listed))
        elif analysis.move:
            console.print(_table(analysis, board))
            if traps:
                console.print(_trap_table(traps[:_SHOWN_TRAPS]))


def _follow(search: Search, board: Board, shown: bool) -> None:
    from rich.live import Live

    if not shown:
        search.wait()
        return
    with Live(console=plain_console(), transient=True, auto_refresh=False) as live:
        while not search.wait(0.2):
            live.update(_table(search.analysis(), board), refresh=True)


def _table(analysis: Analysis, board: Board) -> Group:
    from rich.console import Group
    from rich.table import Table

    from pyengines.cli.drawing import percentages, score_text

    table = Table(box=None, pad_edge=False)
    for title in ("score", "win", "draw", "loss"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("line")
    for line in ranked(analysis.lines):
        moves = line.moves[: _SHOWN_PLIES_OF_A_WIN if line.mate else _SHOWN_PLIES]
        table.add_row(score_text(line), *percentages(line), board.write_line(moves))
    solved = all(line.proven for line in analysis.lines)
    work = "proven" if solved else f"{nodes_name(analysis)}: {analysis.nodes:,}"
    effort = f"{work} in {analysis.time:.1f} s"
    return Group(table, f"Figures are for {board.SIDES[board.side]}; {effort}.")


def _trap_table(traps: list[Trap]) -> Group:
    from rich.console import Group
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for title in ("trap", "difficulty", "chance"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("the win that follows, if it is ignored")
    for trap in traps:
        table.add_row(trap.move, str(trap.difficulty), f"{trap.chance:.0%}", " ".join(trap.plan))
    return Group("", table)


def _summary(analysis: Analysis, board: Board) -> dict[str, Any]:
    outcome = board.outcome()
    lines = [
        dataclasses.asdict(line) | {"text": board.write_line(line.moves)}
        for line in analysis.lines
        if line.moves
    ]
    return {
        "side_to_move": board.SIDES[board.side].lower(),
        "result": outcome and board.describe(outcome),
        "move": analysis.move,
        "lines": lines,
        "method": analysis.method,
        "nodes": analysis.nodes,
        "tablebase_hits": analysis.tablebase_hits,
        "time": analysis.time,
    }
