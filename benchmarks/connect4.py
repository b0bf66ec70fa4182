"""Connect4's accuracy, strength and speed. `perfect` and `solver` need PyPI's bitbully."""

import argparse
import json
import math
import random
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from rounds import print_medians
from tasks import TaskParser

from pyengines import Engine, Limits, _core
from pyengines.engine.options import read_assignment
from pyengines.games.connect4 import GAME
from pyengines.games.connect4.nets.book_file import shipped_entries
from pyengines.match.results.statistics import PairScores
from pyengines.nets.model import Model, find_model
from pyengines.records.board import Setup

Mover = Callable[[str], str]


def engine(arguments: argparse.Namespace) -> Engine:
    result = Engine("connect4", dict(map(read_assignment, arguments.set)))
    result.prepare()
    return result


def share(count: float, total: int) -> str:
    margin = 1.96 * math.sqrt(count * (total - count) / total**3)
    return f"{count:g} of {total}, {count / total:.2%} ± {margin:.2%}"


def play(first: Mover, second: Mover) -> float:
    """The first player's points."""
    board = GAME.board(Setup())
    while not (outcome := board.outcome()):
        board.play((first, second)[board.side]("".join(board.moves)))
    return outcome.points


def mover(player: Engine) -> Mover:
    def move(moves: str) -> str:
        if len(moves) < 2:
            player.new_game()
        return str(player.search(position=moves).move)

    return move


def peer_board(moves: str) -> Any:
    import bitbully

    return bitbully.Board([int(move) - 1 for move in moves])


def sampled_lines(file: Path, arguments: argparse.Namespace) -> list[str]:
    return file.read_text().splitlines()[:: arguments.every]


def alpha4_nets(options: Mapping[str, object], batch_size: int, *names: str) -> list[Any]:
    from pyengines.games.connect4.nets import split_model
    from pyengines.nets import saved_model

    folder = find_model(GAME.name, str(options.get("Model", "alpha4")))
    assert folder
    example = {"planes": _core.connect4.planes(split_model.empty_boards(batch_size))}
    return [saved_model.signature(folder / name, example) for name in names]


def moves(arguments: argparse.Namespace) -> None:
    """The share of moves that keep the best result, each from an empty memory."""
    player, kept = engine(arguments), 0
    cases = [json.loads(line) for line in sampled_lines(arguments.files[0], arguments)]
    for case in cases:
        results = [None if s is None else (s > 0) - (s < 0) for s in case["scores"]]
        player.new_game()
        move = int(str(player.search(position=case["moves"]).move))
        kept += results[move - 1] == max(result for result in results if result is not None)
    print(share(kept, len(cases)))


def perfect(arguments: argparse.Namespace) -> None:
    """Moving first against a player that picks at random among its three slowest losses."""
    import bitbully

    peer, chance = bitbully.BitBully(), random.Random(1)

    def defend(moves: str) -> str:
        scores = peer.score_all_moves(peer_board(moves))
        ranked = sorted(scores, key=lambda column: (-scores[column], chance.random()))
        return str(1 + chance.choice(ranked[: 3 if scores[ranked[0]] < 0 else 1]))

    ours = mover(engine(arguments))
    print(share(sum(play(ours, defend) == 1 for _ in range(arguments.games)), arguments.games))


def solver(arguments: argparse.Namespace) -> None:
    """Pons's sets, beside bitbully. Neither has a book; each keeps its table through a set."""
    import bitbully

    for file in arguments.files:
        ours = _core.connect4.Prover(64 << 20, _core.Player(), arguments.threads)
        peer = bitbully.BitBully(None)
        right, our_seconds, peer_seconds = 0, 0.0, 0.0
        cases = [line.split() for line in sampled_lines(file, arguments)]
        for played, score in cases:
            board, other = GAME.core.parse(played, "")[0], peer_board(played)
            started = time.perf_counter()
            right += ours.solve(board)[0] == int(score)
            between = time.perf_counter()
            peer.mtdf(other)
            our_seconds += between - started
            peer_seconds += time.perf_counter() - between
        print(
            f"{file.name}: {right} of {len(cases)} right in {our_seconds:.2f} s,"
            f" {our_seconds / peer_seconds:.2f} of bitbully's time",
            flush=True,
        )


def threads(arguments: argparse.Namespace) -> None:
    """The engine solves every column of Pons's positions, on two threads and on one."""

    def seconds(count: int, played: list[str]) -> float:
        with Engine("connect4", {"Threads": count, "MultiPV": 7, "Hash": 128}) as player:
            return sum(player.search(Limits(time=600), moves).time for moves in played)

    for file in arguments.files:
        played = [line.split()[0] for line in sampled_lines(file, arguments)]
        rounds = [(seconds(1, played), seconds(2, played)) for _ in range(3)]
        print_medians([{"seconds": one, "two threads / one": one / two} for one, two in rounds])


def scores(arguments: argparse.Namespace) -> None:
    """Pons's sets, with the book and without a peer."""
    player = _core.Player()
    _core.connect4.settings(player).set_book(shipped_entries())
    for file in arguments.files:
        prover, started = _core.connect4.Prover(64 << 20, player), time.process_time()
        cases = [line.split() for line in sampled_lines(file, arguments)]
        right = sum(prover.solve(GAME.core.parse(m, "")[0])[0] == int(s) for m, s in cases)
        print(
            f"{file.name}: {right} of {len(cases)} right in {time.process_time() - started:.1f} s",
            flush=True,
        )


def policy(arguments: argparse.Namespace) -> None:
    """Alpha4's policy net alone, against each simple opponent, with colours in turn."""
    from pyengines.games.connect4.nets import split_model
    from pyengines.games.connect4.training.alpha4 import games

    (net,) = alpha4_nets(dict(map(read_assignment, arguments.set)), 1, "policy")

    def likeliest(positions: split_model.Positions, _: object) -> Any:
        planes = _core.connect4.planes(positions)
        logits = net(planes=planes)["policy"].numpy()
        return np.where(split_model.legal_columns(planes), logits, -np.inf).argmax(1)

    count, chance = arguments.games, np.random.default_rng(1)
    schedule = (np.arange(count)[:, None] + np.arange(42)) % 2
    for number, name in enumerate(GAME.opponents):
        turns = games.play_games([likeliest, games.simple_opponent(number)], schedule, chance)
        results = turns.results[:count] * (1 - 2 * schedule[:, 0])
        print(f"{name}: {share((count + results.sum()) / 2, count)}", flush=True)


def transpositions(arguments: argparse.Namespace) -> None:
    """A search with them against the same search without, at equal playouts and with no solver."""
    options, scores = engine(arguments).options, PairScores()
    with Model(GAME, str(options["Model"])) as model:
        shared, plain = model.player(), model.player()
        plain.transpositions = False
        duel = GAME.core.GatingMatch(
            shared, plain, _core.Method.mcts, int(options["Nodes"]) or 1000, ""
        )
        for pair in range(arguments.games // 2):
            scores.add(duel.play_pair(pair, 6, _core.Flag()) or 0)
    print(f"{scores.score:.1%}, {scores.elo:+.0f} ± {scores.elo_margin:.0f} Elo")


def serving(arguments: argparse.Namespace) -> None:
    """Net evaluations a second within a search by alpha4's nets, as a share of the net's alone."""
    from pyengines.games.connect4.nets import split_model

    arguments.set[:0] = ["Model=alpha4", "Tactics=false", "RolloutMix=0"]
    player = engine(arguments)
    size = int(player.options["BatchSize"])
    batch = {"planes": _core.connect4.planes(split_model.empty_boards(size))}
    nets = alpha4_nets(player.options, size, "policy", "value")

    sizes, legal_columns = [], split_model.legal_columns

    def counted(planes: Any) -> Any:
        sizes.append(len(planes))
        return legal_columns(planes)

    def rate_of(net: Any) -> float:
        started, count = time.perf_counter(), 0
        while time.perf_counter() - started < 2:
            net(**batch)
            count += size
        return count / (time.perf_counter() - started)

    def one_round(position: str) -> dict[str, float]:
        with ThreadPoolExecutor(len(nets)) as pool:  # side by side; a position needs both
            alone = min(pool.map(rate_of, nets))
        player.new_game()
        # Playouts that end in a known position ask no net, so count what the servers answer.
        sizes.clear()
        with mock.patch.object(split_model, "legal_columns", counted):
            seconds = player.search(Limits(time=2), position).time
        served = sum(sizes) / len(nets)
        return {"positions a second, alone": alone, "searching / alone": served / seconds / alone}

    print_medians([one_round(position) for position in ("", "4", "44", "4453", "17264")])


def main() -> None:
    tasks = moves, perfect, solver, threads, scores, policy, transpositions, serving
    parser = TaskParser(__doc__, *tasks)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--threads", type=int, default=1, help="for solver")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="of the files' positions")
    parser.add_argument("--set", action="append", default=[], metavar="Name=value")
    parser.run()


if __name__ == "__main__":
    main()
