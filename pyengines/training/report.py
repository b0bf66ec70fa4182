"""A run's learning curves, as one HTML page that needs nothing else."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from pyengines.training.run_folder import RunState
from pyengines.training.strength import Strength, gate_share

#: A generation, and its value.
Curve = Sequence[tuple[int, float]]

STRENGTH = "strength/elo"

_BLUE = "#3b82f6"
#: Grey shows on both light and dark pages.
_CHART_STYLE: Any = {
    **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), "#808080"),
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.alpha": 0.3,
    "font.size": 8.5,
    "svg.fonttype": "none",
}
_MOST_DOTS = 60
_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 84rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2rem 0 .5rem; border-bottom: 1px solid rgba(128, 128, 128, .3) }
h2::first-letter, figcaption::first-letter { text-transform: uppercase }
figure { display: inline-block; width: 26rem; max-width: 100%; margin: .5rem 1rem .5rem 0 }
figcaption b { float: right; margin-right: 3% }
img { width: 100% }
th { text-align: left; font-weight: normal; padding-right: 2rem; opacity: .75 }
"""


def curves_of(state: RunState, strength: Sequence[Strength]) -> dict[str, Curve]:
    """Each is named GROUP/NAME, as in TensorBoard."""
    curves: dict[str, list[tuple[int, float]]] = {}
    if strength:
        curves[STRENGTH] = [(point.generation, point.elo) for point in strength]
    for record in state.history:
        for name, value in record["curves"].items():
            if math.isfinite(value):
                curves.setdefault(name, []).append((record["generation"], value))
    return dict(curves)


def page(name: str, state: RunState, strength: Sequence[Strength]) -> str:
    groups: dict[str, list[str]] = {}
    for path, curve in curves_of(state, strength).items():
        group, _, title = path.partition("/")
        margins = [point.margin for point in strength if path == STRENGTH]
        groups.setdefault(group, []).append(_figure(title, curve, margins))
    sections = "".join(
        f"<h2>{_words(group)}</h2>\n<section>\n{''.join(figures)}</section>\n"
        for group, figures in groups.items()
    )
    summary = {
        "Generations": len(state.history),
        "Best generation": state.best,
        "Positions": f"{sum(record['positions'] for record in state.history):,}",
        "Minutes": f"{state.seconds / 60:.1f}",
        "Core-hours": f"{state.cpu_seconds / 3600:.2f}",
    }
    if share := gate_share(state.history):
        summary["Time in gates"] = f"{share:.0%}"
    heading = escape(f"{name}: {state.game} training")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{heading}</title>\n<style>{_STYLE}</style>\n<h1>{heading}</h1>\n{_table(summary)}"
        f"{sections or '<p>No generation has ended yet.</p>'}"
        f"<h2>Settings</h2>\n{_table(state.settings)}</html>\n"
    )


def _words(name: str) -> str:
    return escape(name.replace("_", " "))


def _table(rows: Mapping[str, object]) -> str:
    cells = (f"<tr><th>{escape(key)}<td>{escape(str(value))}\n" for key, value in rows.items())
    return f"<table>\n{''.join(cells)}</table>\n"


def number_text(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _figure(title: str, curve: Curve, margins: Sequence[float]) -> str:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    generations, values = np.transpose(curve)
    with matplotlib.rc_context(_CHART_STYLE):
        figure = Figure(figsize=(4.2, 2.3))
        axes = figure.add_axes((0.15, 0.19, 0.82, 0.76), xlabel="generation")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(lambda value, _: number_text(round(value, 9)))
        if margins:
            band = values - margins, values + margins
            axes.fill_between(generations, *band, color=_BLUE, alpha=0.2, linewidth=0, gid="band")
        dots = "o" if len(curve) <= _MOST_DOTS else ""
        axes.plot(generations, values, color=_BLUE, marker=dots, markersize=4, gid="curve")
        drawing = io.BytesIO()
        figure.savefig(drawing, format="svg", transparent=True, metadata={"Date": None})
    last = number_text(values[-1]) + (f" ± {margins[-1]:.0f}" if margins else "")
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"
    return (
        f"<figure><figcaption>{_words(title)} <b>{last}</b></figcaption>"
        f'<img alt="{_words(title)} by generation" src="{source}"></figure>\n'
    )
