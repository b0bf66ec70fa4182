"""What a run shows: a line for each generation, a bar with the time left, TensorBoard curves."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Self

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from tensorboard.plugins.custom_scalar import layout_pb2 as layout
from tensorboard.plugins.custom_scalar import summary as custom_scalar

from pyengines._terminal import plain_console
from pyengines.nets.tensorflow_setup import tf
from pyengines.storage.files import remove
from pyengines.training.run_folder import Record
from pyengines.training.strength import Strength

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


def write_strength(folder: Path, curve: Sequence[Strength]) -> None:
    """Each fit moves the earlier points too, so the curve is a run of its own, written anew.
    TensorBoard draws the band under Custom Scalars."""
    series = layout.MarginChartContent.Series(
        value="strength/elo", lower="strength/low", upper="strength/high"
    )
    chart = layout.Chart(title="Elo", margin=layout.MarginChartContent(series=[series]))
    charts = layout.Layout(category=[layout.Category(title="strength", chart=[chart])])
    remove(folder / "strength")
    writer = tf.summary.create_file_writer(str(folder / "strength"), max_queue=3 * len(curve) + 1)
    with writer.as_default():
        tf.summary.experimental.write_raw_pb(custom_scalar.pb(charts).SerializeToString(), step=0)
        for generation, elo, margin in curve:
            for name, value in {"elo": elo, "low": elo - margin, "high": elo + margin}.items():
                tf.summary.scalar(f"strength/{name}", value, step=generation)
    writer.close()
