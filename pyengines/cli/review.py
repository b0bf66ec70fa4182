"""Mark the mistakes in a file of games, and write an annotated copy."""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING

from pyengines import Engine, InputError, __version__
from pyengines.cli import arguments as shared
from pyengines.cli import review_report
from pyengines.cli.engine_pool import EnginePool, add_concurrency
from pyengines.cli.progress import progress_bar
from pyengines.cli.resuming import resumable
from pyengines.cli.review_copy import NET_CHECKSUM, ReviewCopy, Summary
from pyengines.engine.limits import REVIEW_SECONDS
from pyengines.engine.review import Finding, Reviewer
from pyengines.games import GAMES
from pyengines.nets.model import find_model
from pyengines.records.game_file import GameFile, record_text
from pyengines.records.record import Record, one_line
from pyengines.storage.digest import digest, files_in

if TYPE_CHECKING:
    from pyengines.engine.options import OptionValue

_RANGE = re.compile(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8})?)?")

#: A game's index in the file; and its record, or why it cannot be read.
_Entry = tuple[int, Record | InputError]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=shared.path, help="PGN, SGF, psq, lib or pos; with --game, move lists too"
    )
    parser.add_argument(
        "--out", type=shared.path, metavar="FILE", help="the copy (default NAME-reviewed beside it)"
    )
    parser.add_argument("--number", metavar="LIST", help="only these games, such as 3,7-9,20-")
    parser.add_argument("--player", metavar="NAME", help="only the games of this player")
    parser.add_argument("--game", choices=GAMES, help="for a file that does not say")
    shared.add_variant(parser)
    shared.add_engine(parser, "each move", REVIEW_SECONDS)
    add_concurrency(parser, "games")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    file = GameFile(arguments.file, GAMES.get(arguments.game))
    file.variant = shared.variant(file.game, arguments)
    indices = _of_player(file, _numbered(file, arguments.number), arguments.player)
    _require_moves(file, indices)
    with EnginePool(file.game, arguments) as pool:
        settings = _settings(file, pool.options, arguments)
        copy = ReviewCopy.find(arguments.out, file, indices, settings)
        with resumable(copy.path, f"{copy.path} holds the review so far"), copy.opened() as games:
            if games:
                shared.say(f"resuming after game {games[-1]['number']}")
            with progress_bar("games", len(games), len(indices)) as advance:
                games += _FileReview(file, copy, pool, arguments, advance).run(
                    indices[len(games) :]
                )
            copy.finish()
    if file.guessed_charset:
        shared.say(f"{file.path} is not all UTF-8; the rest was taken to be {file.guessed_charset}")
    reviewed = [game for game in games if "cause" not in game]
    refused = [game for game in games if "cause" in game]
    if arguments.json:
        report = {"game": file.game.name, "games": reviewed, "refused": refused}
        print(
            json.dumps(report | {"totals": review_report.totals(reviewed), "out": str(copy.path)})
        )
    else:
        review_report.show_totals(file.game, reviewed)
        print(f"The annotated record is in {one_line(str(copy.path))}")
    if refused:
        numbers = ", ".join(str(game["number"]) for game in refused[:10])
        raise InputError(
            f"{len(refused)} of {len(games)} games could not be read, "
            f"and are copied as they were: {numbers}{'…' * (len(refused) > 10)}"
        )


def _numbered(file: GameFile, numbers: str | None) -> Sequence[int]:
    """The indices that `--number` names, in the file's order. It reads no further than those."""
    if numbers is None:
        return range(len(file))
    indices: set[int] = set()
    for word in re.split(r"[\s,]+", re.sub(r"\s*[-\u2013]\s*", "-", numbers).strip(", ")):
        if not (found := _RANGE.fullmatch(word)) or int(found[2] or found[1]) < int(found[1]):
            raise InputError(f"--number is a list such as 3,7-9,20-, so not {word[:20]!r}")
        highest = int(found[2] or found[1])
        if not file.has(highest - 1):
            raise InputError(f"{file.path} has no game {highest}; its last is {len(file)}")
        indices.update(range(int(found[1]) - 1, len(file) if word[-1] == "-" else highest))
    return sorted(indices)


def _of_player(file: GameFile, indices: Sequence[int], player: str | None) -> Sequence[int]:
    """Those who have that very name, in any case; or else all whose names hold its words."""
    if player is None:
        return indices
    whole, partial, words = [], [], player.casefold().replace(",", " ").split()
    for index in indices:
        names = [name.casefold() for name in file.heading(index).players]
        if player.casefold().strip() in names:
            whole.append(index)
        elif words and any(all(word in name for word in words) for name in names):
            partial.append(index)
    if not (whole or partial):
        raise InputError(f"none of those games of {file.path} has a player {player[:100]!r}")
    return whole or partial


def _require_moves(file: GameFile, indices: Sequence[int]) -> None:
    """So that no copy is made of a file that is no record at all."""
    first_error = None
    for index in indices:
        try:
            if file.read(index).plies:
                return
        except InputError as error:
            first_error = first_error or error
    raise first_error or InputError(f"{file.path} holds no moves to review")


def _settings(
    file: GameFile, options: Mapping[str, OptionValue], arguments: argparse.Namespace
) -> dict[str, str]:
    """All that decides a verdict."""
    named = {
        "--time": arguments.time,
        "--nodes": arguments.nodes,
        "--variant": file.variant or None,
    }
    named |= {name: value for name, value in options.items() if name != "Threads"}
    model = find_model(file.game.name, str(options["Model"]))
    named |= {
        "the game": file.game.name,
        NET_CHECKSUM: model and " ".join(map(digest, files_in(model))),
    }
    return {name: str(value) for name, value in named.items() if value is not None}


class _FileReview:
    """The pool's threads annotate the records. This one reads them, and writes them in order."""

    def __init__(
        self,
        file: GameFile,
        copy: ReviewCopy,
        pool: EnginePool,
        arguments: argparse.Namespace,
        advance: Callable[[float], None],
    ) -> None:
        self._file, self._game, self._copy, self._pool = file, file.game, copy, pool
        self._limits, self._is_shown = shared.limits(arguments), not arguments.json
        self._advance = advance

    def run(self, indices: Sequence[int]) -> list[Summary]:
        return [
            self._refuse(index, record)
            if isinstance(record, InputError)
            else self._finish(index, record, findings)
            for (index, record), findings in self._pool.map(
                self._annotate, map(self._read, indices)
            )
        ]

    def _read(self, index: int) -> _Entry:
        try:
            return index, self._file.read(index)
        except InputError as error:
            return index, error

    def _annotate(self, engine: Engine, entry: _Entry) -> list[Finding]:
        _, record = entry
        if isinstance(record, InputError) or not record.plies:
            self._advance(1)
            return []
        if "pyengines" not in (earlier := record.tags.get("Annotator", "")):
            record.tags["Annotator"] = f"{earlier}, pyengines {__version__}".removeprefix(", ")
        findings: list[Finding] = []
        reviewer = Reviewer(engine, self._limits, self._pool.stopping.is_set)
        for finding in reviewer.review(record, self._game.board(record.setup)):
            findings += filter(None, [finding])
            self._advance(1 / len(record.plies))
        return findings[::-1]

    def _finish(self, index: int, record: Record, annotating: Future[list[Finding]]) -> Summary:
        for note in record.notes:
            shared.warn(note)
        try:
            findings = annotating.result()
        except KeyboardInterrupt:
            self._pool.stop()
            self._copy.add(index, record_text(self._game, record), None)
            raise
        except InputError as error:
            raise InputError(f"game {index + 1}: {error}") from None
        summary = {"number": index + 1} | review_report.summarise(self._game, record, findings)
        self._copy.add(index, record_text(self._game, record), summary)
        if self._is_shown:
            review_report.show_game(self._game, summary, findings)
        return summary

    def _refuse(self, index: int, error: InputError) -> Summary:
        shared.warn(f"game {index + 1} is not reviewed: {error}")
        file, summary = self._file, Summary(number=index + 1, cause=str(error))
        if file.is_binary:
            text = ""
        elif file.format == "sgf":  # each game names its own charset
            text = file.source(index).decode(errors="surrogateescape").strip() + "\n\n"
        else:
            text = file.text(index).strip() + "\n\n"
        self._copy.add(index, text, summary)
        return summary
