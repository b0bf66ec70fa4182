"""`train status` and `train report`, which look at a run from outside and need no TensorFlow."""

from __future__ import annotations

import argparse
import json
import math
from typing import Any

from pyengines.cli import arguments as shared
from pyengines.errors import InputError
from pyengines.storage.files import write_file

_MOST_POINTS = 8


def configure(subparsers: Any) -> None:
    status = subparsers.add_parser("status", help="how a run is doing", allow_abbrev=False)
    report = subparsers.add_parser("report", help="a run's curves as a page", allow_abbrev=False)
    for parser, view in ((status, _status), (report, _report)):
        parser.add_argument("folder", type=shared.path, metavar="DIR", help="the run's folder")
        parser.set_defaults(view=view)
        shared.add_json(parser)
    report.add_argument(
        "--out", type=shared.path, metavar="FILE", help="the page (default DIR/report.html)"
    )


def _status(arguments: argparse.Namespace) -> None:
    from pyengines.training.run_folder import RunFolder
    from pyengines.training.status import STAGE_NAMES, read_status

    status = read_status(RunFolder(arguments.folder))
    if arguments.json:
        print(json.dumps(status))
        return
    stage = STAGE_NAMES[status["stage"]] if status["running"] else "not running"
    rows = {
        "game": status["game"],
        "generation": f"{status['generation']}, {stage}; the best is {status['best_generation']}",
        "so far": "{positions:,} positions, {minutes:.1f} minutes, {core_hours:.2f} core-hours",
    }
    if status["gate_share"]:
        rows["time in gates"] = "{gate_share:.0%}"
    if strength := status["strength"]:
        # Evenly spread, with the best and the latest.
        shown = {*range(0, len(strength), math.ceil(len(strength) / _MOST_POINTS))}
        points = (
            strength[at] for at in sorted(shown | {status["best_generation"], len(strength) - 1})
        )
        line = "generation {generation:>3} {elo:+6.0f} ± {margin:.0f} Elo"
        rows["strength"] = f"\n{'':16}".join(map(line.format_map, points))
    if status["running"]:
        rows["workers"] = "{workers} on {machines} machine" + "s" * (status["machines"] != 1)
        rows["games a second"] = "{games_per_second:,.1f} ({positions_per_second:,.0f} positions)"
        rows["server"] = "{server}" if status["server"] else "none"
    if status["server"]:
        is_idle = status["batch_fill"] is None
        rows["batch fill"] = "no batches lately" if is_idle else "{batch_fill:.0%}"
    for name, text in rows.items():
        print(f"{name:<15} {text.format_map(status)}")


def _report(arguments: argparse.Namespace) -> None:
    from pyengines.training import report
    from pyengines.training.run_folder import RunFolder
    from pyengines.training.status import read_run
    from pyengines.training.strength import strength_curve

    state = read_run(RunFolder(arguments.folder))
    file = arguments.out or arguments.folder / "report.html"
    shared.check_writable(file)
    if file.exists() and file.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{file} exists and is not a page; give another name")
    strength = strength_curve(state.history)
    page = report.page(arguments.folder.resolve().name, state, strength)
    write_file(file, page.encode(errors="replace"))
    if arguments.json:
        print(json.dumps({"page": str(file), "curves": report.curves_of(state, strength)}))
    else:
        print(file)
