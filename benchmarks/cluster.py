"""What self-play costs on a local Ray cluster. It needs the train and cluster extras."""

import argparse
import dataclasses
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil
from learner import learning_rate
from rounds import print_medians

from pyengines.cluster.batcher import merge
from pyengines.cluster.connection import connected
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.nets import saved_model
from pyengines.nets.net_file import identity, read_net, shipped_net
from pyengines.nets.serving import Positions
from pyengines.nets.tensorflow_setup import use_threads
from pyengines.training.plan import plan_of
from pyengines.training.players import Teacher
from pyengines.training.self_play_recipe import untrained_net
from pyengines.training.self_play_settings import Settings
from pyengines.training.settings import Values
from pyengines.training.shard_writer import ShardWriter
from pyengines.training.shards import ShardStore
from pyengines.training.worker_pool import LocalWorkerPool, WorkerPool

if TYPE_CHECKING:
    from pyengines.cluster.worker_pool import ClusterWorkerPool

Figures = dict[str, float]

WARM_UP_SECONDS = 4


@contextmanager
def cluster_workers(settings: Settings) -> Iterator["ClusterWorkerPool"]:
    with connected("local", settings.threads):
        from pyengines.cluster.worker_pool import ClusterWorkerPool

        with ClusterWorkerPool(settings, print) as workers:
            while workers.status().workers < settings.threads:
                time.sleep(0.1)
            yield workers


def own_cpu() -> float:
    """This process's seconds, apart from those of the thread that measures."""
    return time.process_time() - time.thread_time()


def all_cpu_seconds() -> float:
    """This process's and its descendants', which include Ray's own."""
    seconds = own_cpu()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def rates(read: Callable[[], Figures], seconds: float) -> Figures:
    """How fast each count grows, from a little after all have begun to. Counts come in steps of
    a second or two, so a line is fitted to them, and the measure lasts until each has stepped."""
    while not all(read().values()):
        time.sleep(0.1)
    time.sleep(WARM_UP_SECONDS)
    samples, deadline = dict[float, Figures](), time.monotonic() + seconds
    first = last = samples[time.monotonic()] = read()
    while time.monotonic() < deadline or any(last[name] == first[name] for name in first):
        time.sleep(0.3)
        last = samples[time.monotonic()] = read()
    return {
        name: statistics.linear_regression(list(samples), [s[name] for s in samples.values()]).slope
        for name in read()
    }


def self_play_rates(
    workers: WorkerPool, game: Game, settings: Settings, shards: ShardStore, seconds: float
) -> Figures:
    counts = {"games": 0.0, "positions": 0.0}

    def count(games: int, positions: int) -> None:
        counts["games"] += games
        counts["positions"] += positions

    stream = workers.self_play(game, Teacher(str(shipped_net(game.name)), "shipped"), settings, 1)
    with closing(ShardWriter(stream, shards, 1, 10**12, count)):
        return rates(lambda: counts | {"cpu": all_cpu_seconds(), "own cpu": own_cpu()}, seconds)


def workers(game: Game, settings: Settings, folder: Path, seconds: float) -> Figures:
    """The shipped net plays itself here, and then in as many workers. A net of its shape learns."""
    shards = ShardStore(folder, game, print)
    local = self_play_rates(LocalWorkerPool(settings.threads), game, settings, shards, seconds)
    with cluster_workers(settings) as workers:
        spread = self_play_rates(workers, game, settings, shards, seconds)
    shape: Values = read_net(shipped_net(game.name) or Path(), game).architecture.settings()
    samples, cores = learning_rate(
        game, dataclasses.replace(settings, **shape), shards, seconds / 2
    )
    stored = sum(shard.path.stat().st_size for shard in shards.shards)
    return {
        "games a core-second, local": local["games"] / local["cpu"],
        "the cluster's, as a ratio": spread["games"]
        / spread["cpu"]
        * local["cpu"]
        / local["games"],
        "positions a second, a worker": spread["positions"] / settings.threads,
        "bytes a position": stored / shards.positions(1),
        "trainer's ms a second, a worker": 1e3 * spread["own cpu"] / settings.threads,
        "positions learned a second": samples / settings.reuse,
        "cores used to learn": cores,
        "workers that this feeds": samples
        / settings.reuse
        * settings.threads
        / spread["positions"],
    }


def random_positions(game: Game, count: int) -> Positions:
    chance, found = random.Random(0), list[Positions]()
    while len(found) < count:
        board, _ = game.core.parse("", "")
        while board.result() is None and board.ply() < 80:
            found.append(board.model_inputs())
            board.play(chance.choice(board.legal_moves()))
    return merge(found[:count])


def server(game: Game, settings: Settings, folder: Path, seconds: float) -> Figures:
    """An untrained net judges full batches in this process, and then the clients' positions."""
    settings = dataclasses.replace(settings, inference="server")
    saved_model.save(untrained_net(game, settings), identity(game), folder)
    net, batch = saved_model.load(folder, game), random_positions(game, settings.server_batch)

    def alone() -> Figures:
        net(batch)
        judged, started, cpu_started = 0, time.monotonic(), time.process_time()
        while time.monotonic() < started + seconds / 3:
            judged += len(net(batch)[0])
        cost = (time.process_time() - cpu_started) / judged
        return {"positions": judged / (time.monotonic() - started), "cost": cost}

    before = alone()
    with cluster_workers(settings) as workers:

        def read() -> Figures:
            assert workers.server
            load, cpu_seconds, *_ = workers.server.totals
            counts = {"positions": load.positions, "batches": load.batches, "server": cpu_seconds}
            traffic = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
            return counts | {
                "bytes": traffic,
                "clients": workers.status().cpu_seconds - cpu_seconds,
            }

        stream = workers.self_play(game, Teacher(folder, "untrained"), settings, 1)
        shards = ShardStore(folder / "shards", game, print)
        with closing(ShardWriter(stream, shards, 1, 10**12, lambda *_: None)):
            served = rates(read, seconds)
    own = {name: (before[name] + after) / 2 for name, after in alone().items()}
    positions = served["positions"]
    return {
        "positions a second, net alone": own["positions"],
        "the server's, as a ratio": positions / own["positions"],
        "batch fill": positions / served["batches"] / settings.server_batch,
        "bytes a position, both ways": served["bytes"] / positions,
        "net's us a position, alone": 1e6 * own["cost"],
        "server's us a position": 1e6 * served["server"] / positions,
        "clients' us a position": 1e6 * served["clients"] / positions,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = parser.add_subparsers(required=True)
    for measure, threads in ((workers, 2), (server, 8)):
        own = measures.add_parser(measure.__name__, description=measure.__doc__)
        own.set_defaults(measure=measure, architecture="resnet" if measure is server else "nnue")
        own.add_argument("game", choices=GAMES)
        own.add_argument("--threads", type=int, default=threads, help="workers, or clients")
        for name in ("blocks", "filters", "parallel_games", "server_batch"):
            own.add_argument(
                f"--{name.replace('_', '-')}", type=int, default=getattr(Settings, name)
            )
        own.add_argument("--seconds", type=float, default=20)
        own.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    given = {name: value for name, value in vars(arguments).items() if name in Settings.fields()}
    settings = Settings(**{**plan_of(arguments.game).defaults({}), **given})

    if arguments.measure is workers:
        use_threads(1, settings.thread_count)
    rounds = []
    for _ in range(arguments.rounds):
        with tempfile.TemporaryDirectory() as folder:
            game = GAMES[arguments.game]
            rounds.append(arguments.measure(game, settings, Path(folder), arguments.seconds))
    print_medians(rounds)


if __name__ == "__main__":
    main()
