"""Gomoku's accuracy, speed and strength. `peer` finds the opponent on PATH."""

import argparse
import json
import random
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path

from duels import Duel, summary
from move_times import TimedMove, describe_times
from peers import find
from rounds import print_medians
from tasks import TaskParser

from pyengines import Engine, _core
from pyengines.engine.options import read_assignment
from pyengines.games.gomoku import GAME
from pyengines.games.gomoku.board import column_and_row
from pyengines.match.results.statistics import PairScores
from pyengines.nets.model import BUILTIN, Model, find_model
from pyengines.nets.net_file import read_net
from pyengines.nets.quantise import float_weights, write_nnue
from pyengines.records.game_file import GameFile

#: The first of a move's features, which are the values of the clusters that it touches.
_CLUSTER_FEATURES = 64
#: It wins or blocks at once, and otherwise takes the point with the best line patterns.
_LOOKAHEAD = ["Model=builtin", "Tactics=false", "Nodes=1"]


def engine(arguments: argparse.Namespace) -> Engine:
    result = Engine("gomoku", dict(map(read_assignment, arguments.set)))
    result.prepare()
    return result


def wins(arguments: argparse.Namespace) -> None:
    """The forced wins that are proven with a line, each from an empty memory."""
    player, proven = engine(arguments), 0
    cases = [json.loads(line) for line in Path(arguments.name).read_text().splitlines()]
    for case in cases:
        player.new_game()
        proven += (player.search(position=case["moves"]).best.mate or 0) > 0
    print(f"{proven} of {len(cases)}")


def speed(arguments: argparse.Namespace) -> None:
    """Nodes a second beside a Gomocup engine that reports as Rapfi does, each as it counts them."""

    def nodes_per_second(program: str) -> float:
        nodes = milliseconds = 0
        for moves in GAME.bench_positions:
            figures = _last_figures(program, moves, arguments.st)
            nodes += int(figures["TOTALNODES"])
            milliseconds += int(figures["TOTALTIME"])
        return 1000 * nodes / milliseconds

    def one_round() -> dict[str, float]:
        ours, theirs = map(nodes_per_second, (find("pbrain-pyengines"), find(arguments.name)))
        return {"ours": ours, arguments.name: theirs, "ratio": ours / theirs}

    print_medians([one_round() for _ in range(arguments.rounds)])


def _last_figures(program: str, moves: str, seconds: float) -> dict[str, str]:
    points = map(column_and_row, played := re.findall("[a-z][0-9]+", moves))
    stones = [f"{x},{y},{1 + (len(played) + ply) % 2}" for ply, (x, y) in enumerate(points)]
    commands = ["START 15", "INFO show_detail 2", f"INFO timeout_turn {round(1000 * seconds)}"]
    figures: dict[str, str] = {}
    with subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as brain:
        assert brain.stdin
        assert brain.stdout
        print(*commands, "BOARD", *stones, "DONE", sep="\n", file=brain.stdin, flush=True)
        for line in takewhile(lambda line: not line[0].isdigit(), brain.stdout):
            figures |= dict(re.findall(r"^INFO (\S+) (\S+)", line))
        brain.kill()
    return figures


def boards(_: argparse.Namespace) -> None:
    """Make and undo, through random games of 60 plies on two sizes of board."""

    def nanoseconds(size: int, chance: random.Random) -> float:
        seconds, plies = 0.0, 0
        for _ in range(100):
            board, moves = GAME.core.parse("", str(size))[0], list[int]()
            start = board.copy()
            while len(moves) < 60 and board.result() is None:
                move = chance.choice(board.candidates())
                moves.append(board.parse_move(move))
                board.play(move)
            started = time.process_time()
            _core.gomoku.make_and_undo(start, moves, 200)
            seconds += time.process_time() - started
            plies += 200 * len(moves)
        return 1e9 * seconds / plies

    def one_round(seed: int) -> dict[str, float]:
        small, large = (nanoseconds(size, random.Random(seed)) for size in (15, 22))
        return {"nanoseconds on 15 by 15": small, "22 by 22 / 15 by 15": large / small}

    print_medians([one_round(seed) for seed in range(7)])


def peer(arguments: argparse.Namespace) -> None:
    """A match against a Gomocup engine, or `lookahead`. Only our moves must be in time."""
    ours = [f"cmd={find('pbrain-pyengines')}", "name=ours", f"timemargin={arguments.late}"]
    ours += [f"arg=--set={assignment}" for assignment in arguments.set]
    if arguments.name == "lookahead":
        theirs = [f"cmd={find('pyengines-gomoku')}", *(f"option.{word}" for word in _LOOKAHEAD)]
    else:
        theirs = [f"cmd={find(arguments.name)}", "proto=gomocup"]
    with tempfile.TemporaryDirectory() as folder:
        command = [find("pyengines"), "match", "gomoku", "--variant", arguments.variant]
        command += ["--engine", *ours, "--engine", *theirs, "timemargin=5000"]
        command += ["--st", str(arguments.st), "--games", str(arguments.games)]
        command += ["--concurrency", str(arguments.concurrency), "--openings"]
        command += [f"file={arguments.openings}" if arguments.openings else "balanced=6"]
        subprocess.run([*command, "--out", folder], check=True)
        _print_times(Path(folder, "games.sgf"), arguments.st)


def _print_times(path: Path, limit: float) -> None:
    file, moves = GameFile(path, GAME), list[TimedMove]()
    for record in map(file.read, range(len(file))):
        for ply in record.plies[record.players.index("ours") :: 2]:
            if effort := re.match(r"[+-](M?)([0-9.]+)/[0-9]+ ([0-9.]+)s", ply.comment):
                moves.append(TimedMove(float(effort[3]), None if effort[1] else float(effort[2])))
    print(describe_times(moves, limit))


def parts(arguments: argparse.Namespace) -> None:
    """The whole engine against itself without clusters, threat search or the net."""
    whole = engine(arguments)
    net = find_model(GAME.name, str(whole.options["Model"]))
    assert net
    with tempfile.TemporaryDirectory() as folder:
        file = read_net(net, GAME)
        weights = float_weights(file, GAME)
        weights["trait_biases"][:_CLUSTER_FEATURES] = 0
        write_nnue(Path(folder, "net.nnue"), GAME, file.architecture, weights, {})
        without = {
            "clusters": Model(GAME, Path(folder, "net.nnue")).player(),
            "threat search": Model(GAME, net).player(),
            "the net": Model(GAME, BUILTIN).player(),
        }
    without["clusters"].candidates = False
    without["threat search"].tactics = False
    full = whole._player(whole.options)
    for name, player in without.items():
        _core.gomoku.settings(player).move_shares = _core.gomoku.settings(full).move_shares
        print(f"{name}: {_duel(full, player, arguments)}", flush=True)


def shares(arguments: argparse.Namespace) -> None:
    """Shares of the candidates, such as 20/5,50/50, against searching them all."""
    model = Model(GAME, str(engine(arguments).options["Model"]))
    for pair in arguments.name.split(","):
        pruning = model.player()
        _core.gomoku.settings(pruning).move_shares = [int(share) / 100 for share in pair.split("/")]
        print(f"{pair}: {_duel(pruning, model.player(), arguments)}", flush=True)


def _duel(first: _core.Player, second: _core.Player, arguments: argparse.Namespace) -> str:
    limits = _core.SearchLimits()
    limits.time.move_time, limits.method = arguments.st, _core.Method.alphabeta
    duel, scores = Duel(GAME, limits, arguments.variant), PairScores()
    with ThreadPoolExecutor(arguments.concurrency) as pool:
        for half_points in pool.map(partial(duel.pair, first, second), range(arguments.games // 2)):
            scores.add(half_points)
    return summary(scores)


def main() -> None:
    parser = TaskParser(__doc__, wins, speed, boards, peer, parts, shares)
    parser.add_argument("name", nargs="?", default="", help="a file, an engine or shares")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3, help="for `speed`")
    parser.add_argument("--st", type=float, default=0.25, help="seconds a move")
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--variant", default="")
    parser.add_argument("--openings", type=Path, help="for `peer`")
    parser.add_argument("--late", type=int, default=0, help="ms that `peer` forgives our moves")
    parser.add_argument("--set", action="append", default=[], metavar="Name=value")
    parser.run()


if __name__ == "__main__":
    main()
