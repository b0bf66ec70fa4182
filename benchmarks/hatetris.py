"""HATETRIS's score against the beam's width, and its speed. `--plot` needs matplotlib."""

import argparse
import json
import operator
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from peers import find
from rounds import print_medians
from tasks import TaskParser

from pyengines._core import hatetris as core
from pyengines.games.hatetris.beam_search import BeamSearch, model_for
from pyengines.games.hatetris.game import SPAWN_ROWS, STANDARD
from pyengines.games.hatetris.openings import unseen_openings

HEURISTIC = "builtin"
#: Losses are counted between these pieces, and a row then has so many more to come back in.
_FIRST_COUNTED, _LAST_COUNTED, _RECOVERY = 20, 80, 40

Measure = Callable[[BeamSearch], float]


def solve(*flags: str) -> Any:
    """The search's report, and its peak memory in MiB."""
    with tempfile.TemporaryDirectory() as cache:
        process = subprocess.Popen(
            [find("pyengines"), "hatetris", "solve", "--json", *flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"XDG_CACHE_HOME": cache},
        )
        assert process.stdout
        report = json.load(process.stdout)
        return report | {"memory": os.wait4(process.pid, 0)[2].ru_maxrss >> 10}


def widths(arguments: argparse.Namespace) -> None:
    """One game from the empty well at each width, by the net and by the heuristic."""
    print("| Width | Net | Heuristic | The net's seconds | Its microseconds a well | Its MiB |")
    print("| --- " * 6 + "|")
    scores: dict[str, list[int]] = {"net": [], "hand-written heuristic": []}
    for width in arguments.widths:
        net, plain = (
            solve(f"--width={width}", f"--model={model}", f"--threads={arguments.threads}")
            for model in (arguments.model, HEURISTIC)
        )
        for column, report in zip(scores.values(), (net, plain), strict=True):
            column.append(report["score"])
        cost = 1e6 * net["seconds"] / (width * len(net["pieces"]))
        print(
            f"| {width:,} | {net['score']} | {plain['score']} | {net['seconds']:.1f} "
            f"| {cost:.1f} | {net['memory']} |",
            flush=True,
        )
        if arguments.replays:
            arguments.replays.mkdir(parents=True, exist_ok=True)
            (arguments.replays / f"{width}.txt").write_text(net["replay"] + "\n")
    if arguments.plot:
        plot(arguments.widths, scores, arguments.plot)


def plot(beam_widths: list[int], scores: dict[str, list[int]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for (name, lines), style in zip(scores.items(), ("o-", "s--"), strict=True):
        axes.semilogx(beam_widths, lines, style, label=name)
    axes.set(xlabel="beam width", ylabel="lines", ylim=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120, metadata={"Software": None})


def _mean(results: list[float]) -> str:
    margin = 1.96 * statistics.stdev(results) / len(results) ** 0.5
    return f"{statistics.fmean(results):.1f} ± {margin:.1f}"


def _from_openings(arguments: argparse.Namespace, measure: Measure, unit: str) -> None:
    """Each width meets the same openings, so their differences are surer than their means."""
    model = model_for(arguments.model, STANDARD)
    games = unseen_openings(STANDARD, arguments.games)
    before: list[float] = []
    for width in arguments.widths:
        searches = (BeamSearch(game, model, width, 1, None) for game in games)
        started = time.process_time()
        with ThreadPoolExecutor(arguments.threads) as pool:
            results = list(pool.map(measure, searches))
        seconds = (time.process_time() - started) / len(results)
        gain = f"; {_mean(list(map(operator.sub, results, before)))} more" if before else ""
        print(f"width {width:,}: {_mean(results)} {unit}, {seconds:.2f} s each{gain}", flush=True)
        before = results


def openings(arguments: argparse.Namespace) -> None:
    """The mean score from three random pieces, where no game of training starts."""

    def score(search: BeamSearch) -> float:
        while search.advance():
            pass
        return search.beam.best_score

    _from_openings(arguments, score, "lines")


def losses(arguments: argparse.Namespace) -> None:
    """How fast the low rows are lost: those that stay buried to the end of a short search."""
    windows = core.Windows(STANDARD)

    def loss_rate(search: BeamSearch) -> float:
        while search.piece < _LAST_COUNTED + _RECOVERY and search.advance():
            pass
        wells = [turn.well for turn in search.game(ended=False).turns()]
        buried = [*windows.describe(np.array(wells))["buried"], STANDARD.height - SPAWN_ROWS]
        early, late = (min(buried[min(at, len(wells)) :]) for at in (_FIRST_COUNTED, _LAST_COUNTED))
        return float(1000 * (late - early) / (_LAST_COUNTED - _FIRST_COUNTED))

    _from_openings(arguments, loss_rate, "rows lost in 1,000 pieces")


def overlap(arguments: argparse.Namespace) -> None:
    """How far games from different openings run into the same wells, above their lost rows."""
    model, windows = model_for(arguments.model, STANDARD), core.Windows(STANDARD)

    def live_rows(search: BeamSearch) -> set[bytes]:
        while search.advance():
            pass
        wells = np.array([turn.well for turn in search.game(ended=True).turns()])
        lost = np.minimum.accumulate(windows.describe(wells)["buried"][::-1])[::-1]
        tops = (well[: len(well) - rows] for well, rows in zip(wells, lost, strict=True))
        return {np.trim_zeros(top, "f").tobytes() for top in tops}

    for width in arguments.widths:
        starts = unseen_openings(STANDARD, arguments.games)
        games = (live_rows(BeamSearch(game, model, width, 1, None)) for game in starts)
        counts = Counter(well for game in games for well in game)
        share = sum(count for count in counts.values() if count > 1) / counts.total()
        print(f"width {width:,}: {share:.0%} of a game's wells are in another game too")


def speed(arguments: argparse.Namespace) -> None:
    """Wells a second, over the first pieces of a game."""

    def bench(threads: int) -> Any:
        options = [f"--set=Threads={threads}", f"--set=Model={arguments.model}"]
        command = [find("pyengines"), "bench", "hatetris", "--json", *options]
        return json.loads(subprocess.check_output(command))

    def one_round() -> dict[str, float]:
        one, two = bench(1), bench(2)
        return {
            "emulator, thousand wells": one["emulator_wells_per_second"] / 1000,
            "beam, thousand wells": one["beam_wells_per_second"] / 1000,
            "two threads / one": two["beam_wells_per_second"] / one["beam_wells_per_second"],
        }

    print_medians([one_round() for _ in range(arguments.rounds)])


def memory(arguments: argparse.Namespace) -> None:
    """The peak at a width of a million, checkpoints included."""
    flags = [f"--model={arguments.model}", f"--threads={arguments.threads}"]
    report = solve("--width=1000000", f"--max-pieces={arguments.pieces}", *flags)
    print(f"{report['memory']} MiB after {arguments.pieces} pieces, {report['seconds']:.0f} s")


def main() -> None:
    parser = TaskParser(__doc__, widths, openings, losses, overlap, speed, memory)
    parser.add_argument("widths", nargs="*", type=int, default=[10, 100, 1000, 10_000])
    parser.add_argument("--model", default="shipped")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--games", type=int, default=48)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pieces", type=int, default=40)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--replays", type=Path, metavar="FOLDER", help="for the net's games")
    parser.run()


if __name__ == "__main__":
    main()
