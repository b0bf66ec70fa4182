"""Measure speed, and print a signature that changes only when the search does."""

from __future__ import annotations

import argparse
import json
import time
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

from pyengines import Engine, Limits, _core
from pyengines.cli import arguments as shared
from pyengines.engine.options import read_assignment
from pyengines.games import GAME_NAMES, GAMES, SOLITAIRES, load_part
from pyengines.games.game import Game
from pyengines.nets.model import Model

_EVALUATIONS_PER_NODE = 5
_NODES_PER_PLAYOUT = 4


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", choices=GAME_NAMES, default=GAME_NAMES[0])
    parser.add_argument(
        "--nodes",
        type=shared.number(1, 10**9, int),
        default=100_000,
        metavar="N",
        help="playouts for each position (default %(default)s)",
    )
    for name in SOLITAIRES:
        load_part(name, "commands.bench").configure(parser)
    shared.add_settings(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    options = dict(map(read_assignment, arguments.set))
    if arguments.game not in GAMES:
        bench = load_part(arguments.game, "commands.bench")
        figures = bench.measure(arguments, options)
        print(json.dumps(figures) if arguments.json else bench.describe(figures))
        return
    game = GAMES[arguments.game]
    # An exact solver would leave the playouts nothing to do.
    defaults = {"Seed": "1", "Tactics": "false" if game.core.has_exact_solver else "true"}
    with Engine(game.name, defaults | options) as engine:
        figures = _search(engine, game, arguments.nodes) | {
            "perft_per_second": _perft(game),
            "evaluations_per_second": _kernels(
                game,
                str(engine.options["Model"]),
                _EVALUATIONS_PER_NODE * min(arguments.nodes, 10**6),
            ),
        }
    if arguments.json:
        print(json.dumps(figures))
        return
    print(f"playouts/s     {figures['playouts_per_second']:>13,}  (threads: {figures['threads']})")
    if "alpha_beta_nodes_per_second" in figures:
        print(f"alpha-beta/s   {figures['alpha_beta_nodes_per_second']:>13,}")
    print(f"perft nodes/s  {figures['perft_per_second']:>13,}")
    for kernel, speed in figures["evaluations_per_second"].items():
        first, *other = speed.values()
        note = f"; {other[0]:,} with moves" if other else ", with moves"
        print(f"evaluations/s  {first:>13,}  ({kernel}{note})")
    print(f"signature      {figures['signature'] or 'needs 1 thread':>13}")


def _search(engine: Engine, game: Game, nodes: int) -> dict[str, Any]:
    threads = engine.options["Threads"]
    figures: dict[str, Any] = {"game": game.name, "threads": threads}
    if game.core.has_alpha_beta:
        engine.set_option("Search", "mcts")
    figures["playouts"], figures["playouts_per_second"], signature = _run(engine, game, nodes, 0)
    if game.core.has_alpha_beta:
        engine.set_option("Search", "alphabeta")
        # Some models can only serve playouts, and then a whole run would be wasted.
        if engine.search(Limits(nodes=1)).method == "alphabeta":
            _, speed, signature = _run(engine, game, _NODES_PER_PLAYOUT * nodes, signature)
            figures["alpha_beta_nodes_per_second"] = speed
    return figures | {"signature": f"{signature:08x}" if threads == 1 else None}


def _run(engine: Engine, game: Game, nodes: int, signature: int) -> tuple[int, int, int]:
    """The nodes, their number a second, and the signature carried on."""
    total, seconds = 0, 0.0
    for position in game.bench_positions:
        engine.new_game()
        analysis = engine.search(Limits(nodes=nodes), position)
        total += analysis.nodes
        seconds += analysis.time
        best = analysis.best
        signature = zlib.crc32(repr((best.moves, best.visits, best.score)).encode(), signature)
    return total, round(total / seconds), signature


def _perft(game: Game) -> int:
    boards = [game.core.parse(position, "")[0] for position in game.bench_positions]
    started = time.perf_counter()
    nodes = sum(board.perft(game.bench_perft_depth, _core.Flag()) for board in boards)
    return round(nodes / (time.perf_counter() - started))


def _kernels(game: Game, source: str, count: int) -> dict[str, dict[str, int]]:
    """Values a second: by the kernels alone, and with moves made and inputs looked up too.
    Empty unless the model is an NNUE."""
    speeds = {}
    with Model(game, source) as model:
        player, start = model.player(), game.core.parse("", "")[0]
        for kernel in _core.kernels() if player.network or player.cell_network else ():
            player.kernel = kernel
            speeds[kernel] = {
                "with_moves": _rate(partial(game.core.exercise_evaluator, player, start), count)
            }
            if player.network:
                alone = _rate(partial(_core.exercise_kernels, player, game.core.shape), count)
                speeds[kernel] = {"alone": alone, **speeds[kernel]}
    return speeds


def _rate(evaluate: Callable[[int], object], count: int) -> int:
    started = time.perf_counter()
    evaluate(count)
    return round(count / (time.perf_counter() - started))
