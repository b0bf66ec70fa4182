"""Mark the mistakes in a file of games, and write an annotated copy."""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengines import InputError, __version__
from pyengines._storage import write_file
from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.engine.review import Finding, review
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.games.game_file import GameFile, record_text
from pyengines.games.record import Mark, Record, one_line, result_text

if TYPE_CHECKING:
    from rich.console import Console

_IS_OURS = re.compile(rb'(Annotator "|AN\[)[^\n]{0,200}pyengines')
_SIGNS = {Mark.INACCURACY: "?!", Mark.MISTAKE: "?", Mark.BLUNDER: "??"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=shared.path, help="PGN, SGF or psq; with --game, move lists too"
    )
    parser.add_argument(
        "--out", type=shared.path, metavar="FILE", help="the copy (default NAME-reviewed beside it)"
    )
    parser.add_argument("--game", choices=GAMES, help="for a file that does not say")
    shared.add_variant(parser)
    shared.add_engine(parser, "each move", 0.25)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    game = GAMES.get(arguments.game) or GameFile(arguments.file, None).game
    file = GameFile(arguments.file, game, variant=shared.variant(game, arguments))
    records = [file.read(index) for index in range(len(file))]
    if not any(record.plies for record in records):
        raise InputError(f"{arguments.file} holds no moves to review")
    out = _destination(arguments.file, arguments.out, game)
    for record in records:  # one that cannot be written is refused before the work
        record_text(game, record)
    findings: list[list[Finding]] = []
    try:
        _review_all(game, records, arguments, findings.append)
    except KeyboardInterrupt:
        _write(out, game, records)
        raise KeyboardInterrupt(f"{out} holds the review so far") from None
    except InputError as error:
        if not findings:
            raise
        _write(out, game, records)
        raise InputError(
            f"game {len(findings) + 1}: {error}; {out} holds the review so far"
        ) from None
    _write(out, game, records)
    if arguments.json:
        games = [_summary(game, *both) for both in zip(records, findings, strict=True)]
        print(json.dumps({"game": game.name, "games": games, "out": str(out)}))
    else:
        print(f"The annotated record is in {one_line(str(out))}")


def _write(out: Path, game: Game, records: list[Record]) -> None:
    write_file(out, "".join(record_text(game, record) for record in records).encode())


def _destination(source: Path, given: Path | None, game: Game) -> Path:
    """Found out before the work, so that none is wasted."""
    suffix = game.board_class().RECORD_FORMAT
    out = given or shared.unused_path(source.with_name(f"{source.stem}-reviewed.{suffix}"))
    if out.exists() and out.samefile(source):
        raise InputError("--out is the file under review; give the copy another name")
    shared.check_writable(out)
    if out.exists() and out.stat().st_size and not _IS_OURS.search(out.read_bytes()):
        raise InputError(f"{out} exists and is not an earlier review; give the copy another name")
    return out


def _review_all(
    game: Game,
    records: list[Record],
    arguments: argparse.Namespace,
    on_game: Callable[[list[Finding]], None],
) -> None:
    from rich.progress import Progress

    errors = plain_console(stderr=True)
    with shared.engine(game, arguments) as engine:
        for number, record in enumerate(records, 1):
            if "pyengines" not in (earlier := record.tags.get("Annotator", "")):
                record.tags["Annotator"] = f"{earlier}, pyengines {__version__}".removeprefix(", ")
            board = game.board(shared.setup_of(record))
            with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
                steps = bar.track(
                    review(record, board, engine, shared.limits(arguments)),
                    len(record.plies),
                    description=f"game {number} of {len(records)}",
                )
                findings = [finding for finding in steps if finding][::-1]
            on_game(findings)
            if not arguments.json:
                _show(plain_console(), game, record, findings)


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
