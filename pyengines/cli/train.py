"""Train a net by self-play. The same command resumes a run that was stopped."""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyengines.cli import arguments as shared
from pyengines.cli import train_views
from pyengines.cli.resuming import resumable
from pyengines.cluster.connection import check_address, connected
from pyengines.games import GAME_NAMES
from pyengines.training.plan import plan_of
from pyengines.training.settings import RunSettings, checked, read_toml
from pyengines.training.worker_pool import LocalWorkerPool, WorkerPool


def configure(parser: argparse.ArgumentParser) -> None:
    games = parser.add_subparsers(dest="game", required=True)
    for plan in map(plan_of, GAME_NAMES):
        own = games.add_parser(plan.game, help="add --help for its settings", allow_abbrev=False)
        own.add_argument(
            "--out", type=shared.path, required=True, metavar="DIR", help="the run's folder"
        )
        own.add_argument(
            "--config", type=shared.path, metavar="FILE", help="settings in TOML; flags win"
        )
        shared.add_json(own)
        for name, field in plan.settings.fields().items():
            is_text = isinstance(field.default, str | bool)
            default = plan.defaults({}).get(name, field.default)
            is_switch = isinstance(field.default, bool)
            own.add_argument(
                "--" + name.replace("_", "-"),
                nargs="?" if is_switch else None,
                const="true" if is_switch else None,
                type=str if is_text else float,
                choices=field.metadata.get("choices"),
                metavar="false" if is_switch else None if is_text else "N",
                help=f"{field.metadata['help']} (default {default!r})",
            )
    train_views.configure(games)


def run(arguments: argparse.Namespace) -> None:
    getattr(arguments, "view", _train)(arguments)


@contextmanager
def _open_workers(settings: RunSettings, warn: Callable[[str], None]) -> Iterator[WorkerPool]:
    if not settings.cluster:
        yield LocalWorkerPool(settings.thread_count)
        return
    with connected(settings.cluster, settings.thread_count):
        from pyengines.cluster.worker_pool import ClusterWorkerPool

        with ClusterWorkerPool(settings, warn) as workers:
            yield workers


def _train(arguments: argparse.Namespace) -> None:
    from pyengines.training.launch import train

    plan = plan_of(arguments.game)
    flags = {name: getattr(arguments, name) for name in plan.settings.fields()}
    given = read_toml(plan.settings, arguments.config) if arguments.config else {}
    given |= checked(plan.settings, {name: v for name, v in flags.items() if v is not None})
    if given.get("cluster"):
        check_address(given["cluster"])
    with resumable(arguments.out):
        summary = train(plan, arguments.out, given, _open_workers)
    if arguments.json:
        print(json.dumps(summary))
    else:
        print(
            f"best net: {summary['best']} (generation {summary['best_generation']} of "
            f"{len(summary['generations'])}, {summary['core_hours']:.2f} core-hours)"
        )
