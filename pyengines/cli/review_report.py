"""What `review` says of each game and of each player, as JSON's objects and as tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from pyengines._terminal import plain_console
from pyengines.cli.review_copy import Summary
from pyengines.engine.accuracy import performances
from pyengines.engine.extension import extension_of
from pyengines.engine.review import Finding
from pyengines.games.game import Game
from pyengines.records.board import Setup
from pyengines.records.record import JUDGEMENTS, MARK_NAMES, Record, one_line, result_text

if TYPE_CHECKING:
    from rich.table import Table

_PLURALS = ("inaccuracies", "mistakes", "blunders")
#: A game has a pair of each, in the order of its players.
_FIGURES = ("moves", "accuracy", "average_loss", "marks")
_MOST_PLAYERS_SHOWN = 20


def summarise(game: Game, record: Record, findings: Sequence[Finding]) -> Summary:
    marks = dict.fromkeys(range(len(record.plies))) | {each.ply: each.mark for each in findings}
    board = game.board(Setup(record.start, (), record.variant))
    sides = performances(extension_of(game.name), record, board.side, [*marks.values()])
    mistakes = [
        {
            "ply": found.ply + 1,
            "side": board.SIDES[found.side].lower(),
            "mark": MARK_NAMES[found.mark],
            "move": found.played.moves[0],
            "better": found.best.moves[0],
            "loss": round(found.loss, 3),
            "text": f"{found.text}{JUDGEMENTS[found.mark]} {found.better} was better",
        }
        for found in findings
    ]
    return {
        "players": record.players,
        "result": result_text(record.points),
        "moves": [side.moves if side else 0 for side in sides],
        "accuracy": [side and round(side.accuracy, 1) for side in sides],
        "average_loss": [side and round(side.average_loss, 1) for side in sides],
        "marks": [
            {name: side.marks[mark] if side else 0 for mark, name in MARK_NAMES.items()}
            for side in sides
        ],
        "mistakes": mistakes,
    }


def totals(games: Sequence[Summary]) -> list[dict[str, Any]]:
    """Those with the most games first. Accuracy is the games' mean, and loss the moves'."""
    by_player = defaultdict(list)
    for summary in games:
        for side, player in enumerate(summary["players"]):
            if summary["moves"][side]:
                by_player[player].append(_of_side(summary, side))
    return [
        {
            "player": player,
            "games": len(own),
            "moves": sum(moves := [each["moves"] for each in own]),
            "accuracy": round(fmean(each["accuracy"] for each in own), 1),
            "average_loss": round(fmean([each["average_loss"] for each in own], moves), 1),
            "marks": {
                name: sum(each["marks"][name] for each in own) for name in MARK_NAMES.values()
            },
        }
        for player, own in sorted(by_player.items(), key=lambda item: -len(item[1]))
    ]


def show_game(game: Game, summary: Summary, findings: Sequence[Finding]) -> None:
    from rich.table import Table

    from pyengines.cli.drawing import score_text

    console = plain_console()
    title = f"Game {summary['number']}: {' vs '.join(summary['players'])}, {summary['result']}"
    console.print(one_line(title), style="bold")
    table = Table("move", "", "score", "better", "score", box=None, pad_edge=False)
    for found in findings:
        played = (f"{found.text}{JUDGEMENTS[found.mark]}", MARK_NAMES[found.mark])
        table.add_row(*played, score_text(found.played), found.better, score_text(found.best))
    if findings:
        console.print(table, end="\n\n")
    sides = enumerate(game.board_class().SIDES)
    console.print(_figures([], [([name], _of_side(summary, side)) for side, name in sides]))
    console.print()


def show_totals(game: Game, games: Sequence[Summary]) -> None:
    console, players = plain_console(), totals(games)
    if len(games) > 1:
        console.print(f"Totals of {len(games):,} games", style="bold")
        shown = players[:_MOST_PLAYERS_SHOWN]
        rows = [([one_line(each["player"]), str(each["games"])], each) for each in shown]
        console.print(_figures(["games"], rows))
        if hidden := len(players) - len(shown):
            console.print(f"and {hidden:,} more, which --json lists")
        console.print()
    console.print(f"Average loss is in {extension_of(game.name).lead_unit}.")


def _of_side(summary: Summary, side: int) -> dict[str, Any]:
    return {name: summary[name][side] for name in _FIGURES}


def _figures(titles: list[str], rows: Sequence[tuple[list[str], Mapping[str, Any]]]) -> Table:
    """Each row has a name, a cell for each of the titles, and a player's figures."""
    from rich.table import Table

    table = Table("", box=None, pad_edge=False)
    for title in (*titles, "accuracy", "average loss", *_PLURALS):
        table.add_column(title, justify="right", no_wrap=True)
    for cells, figures in rows:
        if figures["moves"]:
            means = f"{figures['accuracy']:.0f}%", f"{figures['average_loss']:.0f}"
            table.add_row(*cells, *means, *map(str, figures["marks"].values()))
    return table
