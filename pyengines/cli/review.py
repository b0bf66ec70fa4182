"""Mark the mistakes in a file of games, and write an annotated copy."""

from __future__ import annotations

import argparse
import json
import os
from typing import TYPE_CHECKING, Any

from pyengines import Engine, InputError, __version__
from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.cli.resuming import resumable
from pyengines.cli.review_copy import ReviewCopy, Summary
from pyengines.engine.review import Finding, review
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.nets.model import find_model
from pyengines.records.game_file import GameFile, record_text
from pyengines.records.record import Mark, Record, one_line, result_text
from pyengines.storage.digest import digest, files_in

if TYPE_CHECKING:
    from rich.console import Console

_SIGNS = {Mark.INACCURACY: "?!", Mark.MISTAKE: "?", Mark.BLUNDER: "??"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=shared.path, help="PGN, SGF, psq, lib or pos; with --game, move lists too"
    )
    parser.add_argument(
        "--out", type=shared.path, metavar="FILE", help="the copy (default NAME-reviewed beside it)"
    )
    parser.add_argument("--game", choices=GAMES, help="for a file that does not say")
    shared.add_variant(parser)
    shared.add_engine(parser, "each move", 0.25)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    file = GameFile(arguments.file, GAMES.get(arguments.game))
    file.variant = shared.variant(file.game, arguments)
    _require_moves(file)
    with shared.engine(file.game, arguments) as engine:
        engine.prepare()
        copy = ReviewCopy.find(arguments.out, file, _settings(file, engine, arguments))
        with resumable(copy.path, f"{copy.path} holds the review so far"), copy.opened() as games:
            if games:
                shared.say(f"resuming after game {len(games)}")
            # Counting refuses a file that is too large, but the first game need not wait for it.
            while not games or len(games) < len(file):
                games.append(_review_game(file, len(games), engine, arguments, copy))
            copy.finish()
    if file.guessed_charset:
        shared.say(f"{file.path} is not all UTF-8; the rest was taken to be {file.guessed_charset}")
    refused = [game for game in games if "cause" in game]
    if arguments.json:
        reviewed = [game for game in games if "cause" not in game]
        report = {"game": file.game.name, "games": reviewed, "refused": refused}
        print(json.dumps(report | {"out": str(copy.path)}))
    else:
        print(f"The annotated record is in {one_line(str(copy.path))}")
    if refused:
        numbers = ", ".join(str(game["number"]) for game in refused[:10]) + "…" * (
            len(refused) > 10
        )
        raise InputError(
            f"{len(refused)} of {len(games)} games could not be read, "
            f"and are copied as they were: {numbers}"
        )


def _require_moves(file: GameFile) -> None:
    """So that no copy is made of a file that is no record at all."""
    first_error = None
    for index in file.indices():
        try:
            if file.read(index).plies:
                return
        except InputError as error:
            first_error = first_error or error
    raise first_error or InputError(f"{file.path} holds no moves to review")


def _settings(file: GameFile, engine: Engine, arguments: argparse.Namespace) -> dict[str, str]:
    """All that decides a verdict."""
    named = {
        "--time": arguments.time,
        "--nodes": arguments.nodes,
        "--variant": file.variant or None,
    }
    named |= {name: value for name, value in engine.options.items() if name != "Threads"}
    model = find_model(file.game.name, str(engine.options["Model"]))
    named |= {
        "the game": file.game.name,
        "the net's checksum": model and " ".join(map(digest, files_in(model))),
    }
    return {name: str(value) for name, value in named.items() if value is not None}


def _review_game(
    file: GameFile, index: int, engine: Engine, arguments: argparse.Namespace, copy: ReviewCopy
) -> Summary:
    game, summary = file.game, Summary(number=index + 1)
    try:
        record = file.read(index)
    except InputError as error:
        shared.warn(f"game {index + 1} is not reviewed: {error}")
        if file.is_binary:
            copy.add(index, "", summary := summary | {"cause": str(error)})
            return summary
        # Each SGF game names its own charset. The others have to be in that of the copy.
        text = (
            file.source(index).decode(errors="surrogateescape")
            if file.format == "sgf"
            else file.text(index)
        )
        copy.add(index, text.strip() + "\n\n", summary := summary | {"cause": str(error)})
        return summary
    for note in record.notes:
        shared.warn(note)
    try:
        findings = _annotate(game, record, engine, arguments, f"game {index + 1}")
    except KeyboardInterrupt:
        copy.add(index, record_text(game, record), None)
        raise
    except InputError as error:
        raise InputError(f"game {index + 1}: {error}") from None
    summary |= _summary(game, record, findings)
    copy.add(index, record_text(game, record), summary)
    if not arguments.json:
        _show(plain_console(), game, record, findings)
    return summary


def _annotate(
    game: Game, record: Record, engine: Engine, arguments: argparse.Namespace, title: str
) -> list[Finding]:
    if "pyengines" not in (earlier := record.tags.get("Annotator", "")):
        record.tags["Annotator"] = f"{earlier}, pyengines {__version__}".removeprefix(", ")
    steps = review(record, game.board(record.setup), engine, shared.limits(arguments))
    if not os.isatty(2):
        return [finding for finding in steps if finding][::-1]
    from rich.progress import Progress

    with Progress(console=plain_console(stderr=True), transient=True) as bar:
        tracked = bar.track(steps, len(record.plies), description=title)
        return [finding for finding in tracked if finding][::-1]


def _show(console: Console, game: Game, record: Record, findings: list[Finding]) -> None:
    from rich.table import Table

    from pyengines.cli.drawing import score_text

    sides = game.board_class().SIDES
    title = f"{' vs '.join(record.players)}, {result_text(record.points)}"
    console.print(one_line(title), style="bold")
    table = Table("move", "", "score", "better", "score", box=None, pad_edge=False)
    for found in findings:
        played = (f"{found.text}{_SIGNS[found.mark]}", found.mark.name.lower())
        table.add_row(*played, score_text(found.played), found.better, score_text(found.best))
    if findings:
        console.print(table)
    for side in (0, 1):
        marks = [found.mark for found in findings if found.side == side]
        counts = ", ".join(f"{mark.name.lower()} {marks.count(mark)}" for mark in _SIGNS)
        console.print(f"{sides[side]}: {counts}")
    console.print()


def _summary(game: Game, record: Record, findings: list[Finding]) -> dict[str, Any]:
    mistakes = [
        {
            "ply": found.ply + 1,
            "side": game.board_class().SIDES[found.side].lower(),
            "mark": found.mark.name.lower(),
            "move": found.played.moves[0],
            "better": found.best.moves[0],
            "loss": round(found.loss, 3),
            "text": f"{found.text}{_SIGNS[found.mark]} {found.better} was better",
        }
        for found in findings
    ]
    return {"players": record.players, "result": result_text(record.points), "mistakes": mistakes}
