"""Gives each of the games that are played at once its own processors."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from pyengines.errors import InputError


def share_processors(listed: str, games: int, each: int) -> list[Sequence[int]]:
    """`listed` is like 3,5,7-11, or empty for all that this process may use."""
    if not hasattr(os, "sched_setaffinity"):
        raise InputError(
            "--use-affinity needs Linux; elsewhere, pin the whole match as you start it"
        )
    usable = os.sched_getaffinity(0)
    processors = _read_list(listed) if listed else sorted(usable, key=_place_on_its_core)
    if lacking := [number for number in processors if number not in usable]:
        raise InputError(f"--use-affinity names processor {lacking[0]}, which cannot be used here")
    if len(processors) < games * each:
        raise InputError(
            f"--use-affinity needs {games * each} processors, {each} for each game at once, "
            f"and has {len(processors)}"
        )
    return [processors[game * each :][:each] for game in range(games)]


def _read_list(text: str) -> list[int]:
    spans = [re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", at.strip()) for at in text.split(",")]
    if not all(spans):
        raise InputError(f"--use-affinity takes a list like 3,5,7-11, not {text[:100]!r}")
    ranges = (range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans if span)
    return list(dict.fromkeys(number for numbers in ranges for number in numbers))


def _place_on_its_core(processor: int) -> tuple[int, int]:
    """A core's second hardware thread is used only once every core has a game."""
    siblings = Path(f"/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list")
    core = _read_list(siblings.read_text()) if siblings.exists() else []
    return sum(sibling < processor for sibling in core), processor
