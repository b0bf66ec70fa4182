"""The figures of `pyengines bench hatetris`."""

from __future__ import annotations

import argparse
import time
import zlib
from collections.abc import Mapping
from typing import Any

from pyengines._core import hatetris as core
from pyengines.cli import arguments as shared
from pyengines.engine.options import OPTIONS, Option, find_option
from pyengines.games.hatetris.beam_search import WIDEST_BEAM, BeamSearch, model_for
from pyengines.games.hatetris.game import STANDARD, Hatetris

_PIECES = 40
_EMULATED_WELLS = 1_000_000
_OPTIONS = (
    *(find_option(name, OPTIONS) for name in ("Threads", "Model")),
    Option("Quiescence", "auto", "", choices=("auto", "true", "false")),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--width",
        type=shared.number(1, WIDEST_BEAM, int),
        default=10_000,
        metavar="N",
        help="in HATETRIS, the beam's width (default %(default)s)",
    )


def measure(arguments: argparse.Namespace, assignments: Mapping[str, str]) -> dict[str, Any]:
    """The emulator deals a piece for each well of the beam, and finds all its placements."""
    import numpy as np

    width = arguments.width
    options = {option.name: option.default for option in _OPTIONS}
    for name, value in assignments.items():
        option = find_option(name, _OPTIONS)
        options[option.name] = option.parse(value)
    quiescence = {"true": True, "false": False}.get(str(options["Quiescence"]))
    model, threads = model_for(str(options["Model"]), STANDARD), int(options["Threads"])
    search = BeamSearch(Hatetris(), model, width, threads, quiescence)
    steps, expanded = [], 0
    while search.beam.depth < _PIECES:
        expanded += search.beam.size
        if not search.advance():
            break
        steps.append(search.beam.wells()[:: 1 + width // 500].copy())
    wells = np.concatenate(steps)
    rounds, started = 1 + _EMULATED_WELLS // len(wells), time.perf_counter()
    core.expand_wells(STANDARD, wells, rounds)
    return {
        "game": "hatetris",
        "threads": threads,
        "emulator_wells_per_second": round(rounds * len(wells) / (time.perf_counter() - started)),
        "beam_wells_per_second": round(expanded / search.seconds),
        "signature": f"{zlib.crc32(wells.tobytes()):08x}",
    }


def describe(figures: Mapping[str, Any]) -> str:
    return (
        f"beam wells/s      {figures['beam_wells_per_second']:>10,}"
        f"  (threads: {figures['threads']})\n"
        f"emulator wells/s  {figures['emulator_wells_per_second']:>10,}\n"
        f"signature         {figures['signature']:>10}"
    )
