"""A run's learning curves, as one HTML page that needs nothing else."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from pyengines.training.run_folder import RunState

#: A generation, and its value.
Curve = Sequence[tuple[int, float]]

_WIDTH, _HEIGHT = 420, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 14, 10, 40
_MOST_DOTS = 60
_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 84rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2rem 0 .5rem; border-bottom: 1px solid rgba(128, 128, 128, .3) }
h2::first-letter, figcaption::first-letter { text-transform: uppercase }
figure { display: inline-block; width: 26rem; max-width: 100%; margin: .5rem 1rem .5rem 0 }
figcaption b { float: right; margin-right: 3% }
svg text { fill: currentColor; font-size: 12px; opacity: .75 }
svg line { stroke: rgba(128, 128, 128, .3) }
svg polyline { fill: none; stroke: #3b82f6; stroke-width: 2; stroke-linejoin: round }
svg circle { fill: #3b82f6 }
th { text-align: left; font-weight: normal; padding-right: 2rem; opacity: .75 }
"""


def curves_of(state: RunState) -> dict[str, Curve]:
    """Each is named GROUP/NAME, as in TensorBoard."""
    curves: dict[str, list[tuple[int, float]]] = {}
    for record in state.history:
        for name, value in record["curves"].items():
            if math.isfinite(value):
                curves.setdefault(name, []).append((record["generation"], value))
    return dict(curves)


def page(name: str, state: RunState) -> str:
    groups: dict[str, list[str]] = {}
    for path, curve in curves_of(state).items():
        group, _, title = path.partition("/")
        groups.setdefault(group, []).append(_figure(title, curve))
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


def _figure(title: str, curve: Curve) -> str:
    across = ticks((generation for generation, _ in curve), least_step=1)
    up = ticks(value for _, value in curve)

    def x(generation: float) -> str:
        share = (generation - across[0]) / (across[-1] - across[0])
        return f"{_LEFT + share * (_WIDTH - _LEFT - _RIGHT):.1f}"

    def y(value: float) -> str:
        return f"{_TOP + (up[-1] - value) / (up[-1] - up[0]) * (_HEIGHT - _TOP - _BOTTOM):.1f}"

    def label(at: object, height: object, anchor: str, text: str) -> str:
        return f'<text x="{at}" y="{height}" dy=".35em" text-anchor="{anchor}">{text}</text>'

    parts = [label((_LEFT + _WIDTH - _RIGHT) / 2, _HEIGHT - 9, "middle", "generation")]
    parts += [
        label(x(tick), _HEIGHT - _BOTTOM + 14, "middle", number_text(tick)) for tick in across
    ]
    for tick in up:
        parts.append(f'<line x1="{_LEFT}" x2="{_WIDTH - _RIGHT}" y1="{y(tick)}" y2="{y(tick)}"/>')
        parts.append(label(_LEFT - 6, y(tick), "end", number_text(tick)))
    parts.append(f'<polyline points="{" ".join(f"{x(at)},{y(value)}" for at, value in curve)}"/>')
    parts += [
        f'<circle cx="{x(at)}" cy="{y(value)}" r="3">'
        f"<title>{at}: {number_text(value)}</title></circle>"
        for at, value in (curve if len(curve) <= _MOST_DOTS else curve[-1:])
    ]
    return (
        f"<figure><figcaption>{_words(title)} <b>{number_text(curve[-1][1])}</b></figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{_words(title)}">'
        f"{''.join(parts)}</svg></figure>\n"
    )


def ticks(values: Iterable[float], least_step: float = 1e-6) -> list[float]:
    """At least two round numbers, which enclose the values."""
    low, *_, high = sorted([*values] * 2)
    rough = max(least_step, (high - low or abs(high) or 1) / 5)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    first = math.floor(low / step)
    return [count * step for count in range(first, max(first + 1, math.ceil(high / step)) + 1)]
