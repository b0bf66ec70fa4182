"""Play timed games between engines. The same command resumes a match that was stopped."""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import shlex
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.cli.match_flags import add_flags
from pyengines.cli.resuming import resumable
from pyengines.errors import InputError
from pyengines.games import GAMES

if TYPE_CHECKING:
    from pyengines.match.journal import Flags
    from pyengines.match.tournament import Tournament


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    from pyengines.cli.match_settings import given_flags, read_settings
    from pyengines.match.display import Display
    from pyengines.match.faults import EngineGoneError
    from pyengines.match.journal import Journal
    from pyengines.match.log import LogSettings
    from pyengines.match.resources import Resources
    from pyengines.match.tournament import Tournament
    from pyengines.match.words import read_group

    flags = given_flags(arguments)
    folder = arguments.out or shared.unused_path(Path(f"match-{datetime.now():%Y%m%d-%H%M%S}"))
    if arguments.out and not arguments.engine:
        folder, flags = _stored_command(folder, flags)
    if "game" not in flags:
        raise InputError(f"name the game: {', '.join(GAMES)} (see 'pyengines match --help')")
    settings = read_settings(flags)
    resources = Resources(
        flags.get("concurrency", 1),
        flags.get("use_affinity"),
        flags.get("wait", 0) / 1000,
        "force_concurrency" in flags,
    )
    log = read_group("--log", LogSettings, flags.get("log"))
    if log and Journal(folder).header():  # this is the same match's, so it goes on
        log = dataclasses.replace(log, append=True)
    display = Display(bool(arguments.debug), flags.get("ratinginterval", 0), log, folder)
    tournament = Tournament(settings, resources, folder, display)
    if log:
        tournament.outputs.check_unused("log", Path(log.file))
    alone = f"pyengines match --out {shlex.quote(str(folder))}"
    with resumable(folder, how="the same command resumes" if arguments.out else f"{alone} resumes"):
        try:
            with display:
                tournament.run(flags, names_engines=bool(arguments.engine))
        except KeyboardInterrupt:
            _report(tournament, arguments.json)
            raise
        except EngineGoneError as error:
            _report(tournament, arguments.json)
            raise OSError(str(error)) from None
    _report(tournament, arguments.json)


def _stored_command(folder: Path, given: Flags) -> tuple[Path, Flags]:
    """Also goes to where that command was given, as its paths may be relative."""
    from pyengines.cli.match_settings import merged
    from pyengines.match.journal import Journal

    if (header := Journal(folder).header()) is None:
        raise InputError(f"{folder} holds no match; a new one needs two of --engine cmd=COMMAND")
    if Path(header.folder).is_dir() and not Path.cwd().samefile(header.folder):
        folder = folder.absolute()
        os.chdir(header.folder)
    return folder, merged(header.flags, given)


def _report(tournament: Tournament, as_json: bool) -> None:
    from pyengines.match.display import report

    standings, records = tournament.standings, str(tournament.outputs.records)
    if not standings:
        return
    console = plain_console(stderr=as_json, soft_wrap=True)
    if standings.finished and not tournament.played:
        more = (
            "its SPRT has a verdict" if standings.verdict else "raise --games or --rounds for more"
        )
        console.print(f"No games were played now: this match was already finished ({more}).")
    if as_json:
        print(json.dumps(standings.summary() | {"records": records}))
    else:
        plain_console().print(report(standings))
        console.print(f"The games are in {records}")
