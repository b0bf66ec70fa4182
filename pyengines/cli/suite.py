"""Run a suite of chess problems in EPD, and report what was solved and how fast."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from statistics import fmean, median
from typing import Any

from pyengines import Analysis, Engine, InputError, Limits
from pyengines.cli import arguments as shared
from pyengines.cli.engine_pool import EnginePool, add_concurrency
from pyengines.cli.progress import progress_bar
from pyengines.games import GAMES
from pyengines.records.epd import Problem, read_problem
from pyengines.records.game_file import GameFile
from pyengines.records.record import one_line

#: A search is looked at after this share of its time so far, within these seconds.
_LOOK_SHARE, _SOONEST_LOOK, _LATEST_LOOK = 0.05, 0.001, 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=shared.path, help="positions with bm, am or dm")
    parser.add_argument("--variant", default="", metavar="NAME", help="chess960 or standard")
    shared.add_engine(parser, "each problem", 1)
    add_concurrency(parser, "problems")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    game = next(game for game in GAMES.values() if game.board_class().reads("epd"))
    file = GameFile(arguments.file, game, variant=arguments.variant)
    if file.format not in ("epd", "moves"):
        raise InputError(f"{file.path} is {file.format.upper()}, and a suite has to be EPD")
    results: list[dict[str, Any]] = []
    refused: list[dict[str, Any]] = []
    limits = shared.limits(arguments)

    def attempt(engine: Engine, numbered: tuple[int, Problem]) -> dict[str, Any]:
        number, problem = numbered
        return {"number": number} | _attempt(engine, problem, limits, pool.stopping.is_set)

    try:
        with (
            EnginePool(game, arguments) as pool,
            progress_bar("problems", 0, len(file)) as advance,
        ):
            for _, result in pool.map(attempt, _problems(file, refused)):
                results.append(result.result())
                advance(1)
                if not arguments.json:
                    print(_describe(results[-1]), flush=True)
    finally:
        if results:
            _report(results, refused, arguments)
    if refused:
        raise InputError(f"{len(refused)} of {len(file)} problems could not be read")


def _problems(file: GameFile, refused: list[dict[str, Any]]) -> Iterator[tuple[int, Problem]]:
    for index in file.indices():
        place = ""
        try:
            record, place = file.read(index), f"{file.place(index)}: "
            problem = read_problem(file.text(index), file.game.board(record.setup), str(index + 1))
        except InputError as error:
            refused.append({"number": index + 1, "cause": f"{place}{error}"})
            shared.warn(refused[-1]["cause"])
            continue
        for note in record.notes:
            shared.warn(note)
        yield index + 1, problem


def _attempt(
    engine: Engine, problem: Problem, limits: Limits, is_cancelled: Callable[[], bool]
) -> dict[str, Any]:
    """A problem is solved from when the answer was right and stayed so."""
    start, moves, variant = problem.board.setup
    engine.new_game()
    engine.set_position(start, moves, variant=variant)
    search, pause = engine.start(limits), _SOONEST_LOOK
    first_right: Analysis | None = None
    while True:
        has_ended = search.wait(pause)
        analysis = search.result() if has_ended else search.analysis()
        is_right = problem.is_solved_by(analysis.move, analysis.best.mate)
        first_right = (first_right or analysis) if is_right else None
        if has_ended or is_cancelled() or (is_right and problem.mate):
            break
        pause = max(_SOONEST_LOOK, min(_LOOK_SHARE * analysis.time, _LATEST_LOOK))
    search.stop()
    if is_cancelled():
        raise CancelledError
    return {
        "id": problem.name,
        "goal": problem.goal,
        "solved": is_right,
        "time": first_right and first_right.time,
        "nodes": first_right and first_right.nodes,
        "move": analysis.move,
        "text": analysis.move and problem.board.write_move(analysis.move),
        "centipawns": analysis.best.centipawns,
        "mate": analysis.best.mate,
    }


def _describe(result: dict[str, Any]) -> str:
    mate = result["mate"]
    score = f"{result['centipawns'] / 100:+.2f}" if mate is None else f"#{mate}"
    answer = f"{result['text'] or 'no move':<8} {score:>7}"
    verdict = (
        f"solved in {result['time']:.3f} s" if result["solved"] else f"missed {result['goal']}"
    )
    return f"{one_line(result['id'])[:30]:<16} {answer}  {verdict}"


def _report(
    results: list[dict[str, Any]], refused: list[dict[str, Any]], arguments: argparse.Namespace
) -> None:
    times = [result["time"] for result in results if result["solved"]]
    if arguments.json:
        counts = {"solved": len(times), "total": len(results)}
        print(json.dumps(counts | {"problems": results, "refused": refused}))
        return
    speed = times and f", in a median of {median(times):.3f} s and a mean of {fmean(times):.3f} s"
    print(f"Solved {len(times):,} of {len(results):,}{speed or ''}.")
