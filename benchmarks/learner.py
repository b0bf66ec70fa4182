"""The learner's speed and memory, on games that the shipped net plays first."""

import argparse
import dataclasses
import math
import multiprocessing
import os
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from rounds import print_medians

from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.nets.tensorflow_setup import use_threads
from pyengines.training.learning.learner import Learner
from pyengines.training.learning.window import Window
from pyengines.training.plan import plan_of
from pyengines.training.players import Teacher
from pyengines.training.self_play_recipe import untrained_net
from pyengines.training.self_play_settings import Settings
from pyengines.training.shard_writer import ShardWriter
from pyengines.training.shards import ShardStore
from pyengines.training.worker_pool import LocalWorkerPool


def learning_rate(
    game: Game, settings: Settings, shards: ShardStore, seconds: float
) -> tuple[float, float]:
    """Samples a second, and the cores that they take."""
    learner = Learner(untrained_net(game, settings), settings)
    window = Window(shards, shards.shards, np.random.default_rng(0), settings.thread_count)

    def fit(steps: int) -> int:
        rate, deadline = settings.learning_rate, time.monotonic() + seconds
        return learner.fit(window, steps, rate, 0, deadline, lambda _: None)

    fit(3)
    started, cpu_started = time.monotonic(), time.process_time()
    samples = fit(10**9) * settings.batch_size
    spent = time.monotonic() - started
    return samples / spent, (time.process_time() - cpu_started) / spent


@contextmanager
def played(game: Game, settings: Settings, positions: int) -> Iterator[ShardStore]:
    quick, teacher = dataclasses.replace(settings, playouts=16), Teacher("shipped", "shipped")
    games = LocalWorkerPool(settings.thread_count).self_play(game, teacher, quick, 0)
    with tempfile.TemporaryDirectory() as folder:
        shards = ShardStore(Path(folder), game, print)
        with closing(ShardWriter(games, shards, 1, positions, lambda *_: None)) as writer:
            writer.wait(3600)
        yield shards


def speed(game: Game, settings: Settings, arguments: argparse.Namespace) -> None:
    """Whole steps, the loader included."""
    with played(game, settings, arguments.positions) as shards:
        rounds = [
            learning_rate(game, settings, shards, arguments.seconds)
            for _ in range(arguments.rounds)
        ]
    print_medians(
        [
            {"samples a second": rate, "samples a core-second": rate / cores}
            for rate, cores in rounds
        ]
    )


def learn_and_measure(name: str, settings: Settings, folder: Path, samples: int) -> None:
    use_threads(1, settings.thread_count)
    game, started = GAMES[name], time.monotonic()
    shards = ShardStore(folder, game, print)
    window = Window(shards, shards.shards, np.random.default_rng(0), settings.thread_count)
    learner, steps = (
        Learner(untrained_net(game, settings), settings),
        samples // settings.batch_size,
    )
    learner.fit(window, steps, settings.learning_rate, 0, math.inf, lambda _: None)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{window.positions:,} positions: {peak:,.0f} MiB, {time.monotonic() - started:.0f} s")


def memory(game: Game, settings: Settings, arguments: argparse.Namespace) -> None:
    """The peak of a process that learns from a window of each size. Its shards are hard links to
    one, so the disk is no limit."""
    with played(game, settings, arguments.positions) as shards:
        first = shards.shards[0]
        for size in sorted(arguments.windows):
            for number in range(math.ceil(size / first.positions)):
                if not (link := first.path.with_stem(f"{number:07}")).exists():
                    os.link(first.path, link)
            process = multiprocessing.get_context("spawn").Process(
                target=learn_and_measure,
                args=(game.name, settings, first.path.parent, arguments.samples),
            )
            process.start()
            process.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = parser.add_subparsers(required=True)
    for measure in (speed, memory):
        own = measures.add_parser(measure.__name__, description=measure.__doc__)
        own.set_defaults(measure=measure)
        own.add_argument("game", choices=GAMES)
        own.add_argument("--threads", type=int, default=1)
        for flag in ("--batch-size", "--hidden"):
            own.add_argument(flag, type=int, default=argparse.SUPPRESS)
        own.add_argument("--positions", type=int, default=200_000, help="to play")
        if measure is speed:
            own.add_argument("--seconds", type=float, default=4)
            own.add_argument("--rounds", type=int, default=3)
        else:
            own.add_argument("windows", type=int, nargs="+", metavar="POSITIONS")
            own.add_argument("--samples", type=int, default=5_000_000)
    arguments = parser.parse_args()
    given = {name: value for name, value in vars(arguments).items() if name in Settings.fields()}
    settings = Settings(**{**plan_of(arguments.game).defaults({}), **given})
    use_threads(1, settings.thread_count)
    arguments.measure(GAMES[arguments.game], settings, arguments)


if __name__ == "__main__":
    main()
