"""What a run shows: a line for each generation, a bar with the time left, TensorBoard curves."""

from __future__ import annotations

import time
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Self

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from pyengines._terminal import plain_console
from pyengines.nets.tensorflow_setup import tf
from pyengines.training.run_folder import Record

_LOG_SECONDS = 60


class Display:
    """Writes to stderr. Without a terminal, the bar becomes a line a minute."""

    def __init__(self) -> None:
        self._console = plain_console(stderr=True, soft_wrap=True)
        self._bar = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[eta]}"),
            console=self._console,
            transient=True,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("starting", total=1, eta="")
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def say(self, text: str, style: str = "") -> None:
        self._console.print(text, style=style)
        self._last_line = time.monotonic()

    def warn(self, text: str) -> None:
        self.say(f"warning: {text}", "yellow")

    def stage(self, name: str, done: float, seconds_left: float) -> None:
        done = min(1, done)
        self._bar.update(self._task, description=name, completed=done, eta=_eta(seconds_left))
        if self._bar.disable and time.monotonic() - self._last_line > _LOG_SECONDS:
            self.say(f"{name} {done:.0%}, {_eta(seconds_left)}")

    def generation(self, record: Record, result: str, losses: str, seconds_left: float) -> None:
        verdict = "promoted" if record["promoted"] else "not promoted"
        self.say(
            f"generation {record['generation']}: {result}, {verdict}\n"
            f"  {record['positions']:,} positions, {losses}, {_eta(seconds_left)}"
        )


def _eta(seconds: float) -> str:
    return f"ETA {timedelta(seconds=round(max(0, seconds)))}"


def write_curves(folder: Path, generation: int, curves: Mapping[str, float]) -> None:
    writer = tf.summary.create_file_writer(str(folder))
    with writer.as_default(step=generation):
        for name, value in curves.items():
            tf.summary.scalar(name, value)
    writer.close()
