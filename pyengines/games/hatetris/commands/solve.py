"""Runs `pyengines hatetris solve`: progress, checkpoints, and the end of the game."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from rich.console import Console

from pyengines import InputError
from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.cli.resuming import interruptible
from pyengines.games.hatetris.beam_search import BeamSearch, model_for
from pyengines.games.hatetris.game import Hatetris
from pyengines.games.hatetris.timed_search import new_search
from pyengines.storage.files import PARTIAL_SUFFIX, locked

#: How often progress is shown: in place, or without a terminal as a line.
_STATUS_SECONDS, _LINE_SECONDS = 0.1, 30
#: Checkpoints are spaced so that they take no more than this share of the time.
_SAVING_SHARE = 0.03


def solve(
    game: Hatetris,
    arguments: argparse.Namespace,
    report: Callable[[Hatetris, dict[str, Any]], None],
) -> None:
    """Reports a game even after Ctrl-C."""
    game.rewind(game.placed)
    model, console = (
        model_for(arguments.model, game.geometry),
        plain_console(stderr=True, soft_wrap=True),
    )
    if model.net is None and not arguments.model:
        console.print("the shipped net is for a well of another width, so the heuristic searches")
    seconds = None if arguments.minutes is None else 60 * arguments.minutes
    search = new_search(
        game, model, arguments.width, arguments.threads, arguments.quiescence, seconds
    )
    checkpoint = _checkpoint(search, arguments, console)
    with interruptible(), checkpoint as path:
        try:
            ended = _run(search, path, arguments, console)
        except KeyboardInterrupt:
            _save(search, path, console)
            facts = {"finished": False, "loop": None, "seconds": search.seconds}
            report(search.game(ended=False), facts)
            raise

        found = search.game(ended=ended)
        loop = found.loop() if search.beam.found_loop else None
        if arguments.minutes and search.seconds < 30 * arguments.minutes and not loop:
            console.print("the search ends early, since --width allows no wider beam")
        report(
            found, {"finished": ended, "loop": loop and loop._asdict(), "seconds": search.seconds}
        )
        if arguments.checkpoint:
            _save(search, path, console)
        elif path:
            path.unlink(missing_ok=True)


def _run(
    search: BeamSearch, path: Path | None, arguments: argparse.Namespace, console: Console
) -> bool:
    """False if it stopped at the limit on pieces."""
    wells, started = 0, time.perf_counter()
    next_save, next_line = (
        started + arguments.checkpoint_seconds,
        started + (0 if console.is_terminal else 2),
    )
    with console.status("searching") as status:
        while arguments.max_pieces is None or search.beam.depth < arguments.max_pieces:
            wells += search.beam.size
            if not search.advance():
                return True
            now = time.perf_counter()
            if now >= next_line:
                progress = f"{search.progress()}, {wells / (now - started) / 1000:,.0f}k/s"
                (status.update if console.is_terminal else console.print)(progress)
                next_line = now + (_STATUS_SECONDS if console.is_terminal else _LINE_SECONDS)
            if now >= next_save:
                _save(search, path, console)
                pause = arguments.checkpoint_seconds
                next_save = now + (
                    pause and max(pause, (time.perf_counter() - now) / _SAVING_SHARE)
                )
    return False


@contextmanager
def _checkpoint(
    search: BeamSearch, arguments: argparse.Namespace, console: Console
) -> Iterator[Path | None]:
    """Resumes from the checkpoint if there is one. Trouble with the usual one is only a warning."""
    given, max_pieces = arguments.checkpoint, arguments.max_pieces
    if given:
        shared.check_writable(given)
    path = given or _usual_path(search, max_pieces or arguments.minutes)
    lock = path.with_name(f"{path.name}.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, f"another search is using {path}"))
        except (InputError, OSError) as error:
            if given:
                raise
            console.print(f"warning: searching without checkpoints: {error}")
            yield None
            return
        stack.callback(_remove_lock, lock)
        path.with_name(path.name + PARTIAL_SUFFIX).unlink(missing_ok=True)
        try:
            if path.exists():
                if not search.restore(path):
                    console.print("the shipped net has changed, and the new one goes on")
                if max_pieces is not None and search.beam.depth > max_pieces:
                    raise InputError(
                        f"the checkpoint {path} is at piece {search.beam.depth:,}, "
                        "which is past --max-pieces"
                    )
                console.print(f"resuming at piece {search.piece:,} from {path}")
        except InputError as error:
            if given:
                raise
            console.print(f"warning: {error}; starting again")
        yield path


def _remove_lock(lock: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        lock.unlink()


def _usual_path(search: BeamSearch, limit: float | None) -> Path:
    """A short search has its own, or it would end and delete a long one's."""
    name = hashlib.sha256(json.dumps([search.settings, limit]).encode()).hexdigest()[:16]
    cache = os.environ.get("XDG_CACHE_HOME") or shared.path("~/.cache")
    return Path(cache, "pyengines", f"hatetris-{name}.beam")


def _save(search: BeamSearch, path: Path | None, console: Console) -> None:
    try:
        if path:
            search.save(path)
    except OSError as error:  # hours of search are worth more than their checkpoint
        console.print(f"warning: cannot write the checkpoint {path}: {error.strerror}")
