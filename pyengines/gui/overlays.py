"""Draws the engine's hints and threats over a board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from pyengines.gui.look import Grid, Look, disc, pen, write
from pyengines.gui.scene import Hint, Threat
from pyengines.gui.theme import font
from pyengines.records.board import Piece, Point, Route

_BEST, _OTHER, _WIN, _TRAP = "#1c62d6", "#4d5b70", "#c41e17", "#7a3fc4"


def paint_hints(painter: QPainter, grid: Grid, hints: Sequence[Hint]) -> None:
    """The best is the thickest, and has a white edge."""
    ranked = [(route, text, rank == 0) for rank, (route, text) in enumerate(hints)]
    for route, _, is_best in reversed(ranked):
        _arrow(painter, grid, route, _BEST if is_best else _OTHER, 0.19 if is_best else 0.1)
    taken: Counter[Point] = Counter()
    for route, text, is_best in ranked:
        rect, colour = grid.rect(route.target), _BEST if is_best else _OTHER
        if route.origin:
            shift = (0, 0.3, -0.3)[taken[route.target] % 3] * grid.cell
            _tag(painter, rect.center() + QPointF(0, shift), text, grid.cell / 5.5, colour, is_best)
            taken[route.target] += 1
            continue
        inset = (0.05 if grid.cell < 56 else 0.22) * grid.cell  # a square, unlike any stone
        tile = rect.adjusted(inset, inset, -inset, -inset)
        painter.setPen(pen("white" if is_best else _BEST, 1.5 if is_best else 1))
        painter.setBrush(QColor(_BEST if is_best else "#d3e2fb"))
        painter.drawRoundedRect(tile, tile.width() / 5, tile.width() / 5)
        pixels = min(1.35 * tile.width() / max(3.4, len(text)), 17)
        write(painter, rect, text, pixels, "white" if is_best else "#123a80")


def paint_threats(
    painter: QPainter, grid: Grid, look: Look, pieces: Sequence[Piece], threats: Sequence[Threat]
) -> None:
    """A win shows a small piece of whoever would make it, in a ring. A trap is a triangle."""
    for route, sides, is_trap in threats:
        rect = grid.rect(route.target)
        if is_trap:
            corners = (QPointF(0, -0.36), QPointF(0.36, 0.27), QPointF(-0.36, 0.27))
            painter.setPen(pen("white", 1.2))
            painter.setBrush(QColor(_TRAP))
            painter.drawPolygon([rect.center() + corner * grid.cell for corner in corners])
            write(painter, rect.translated(0, grid.cell / 16), "!", 0.4 * grid.cell, "white")
        elif route.origin:
            _arrow(painter, grid, route, _WIN, 0.16)
            _tag(painter, rect.center(), "wins", grid.cell / 5.5, _WIN, True)
        else:
            disc(painter, rect, 0.36, "#c8aeb4bd", _WIN, 0.07)
            size = (0.46 if len(sides) == 1 else 0.32) * grid.cell
            for place, side in enumerate(sides):
                small = QRectF(0, 0, size, size)
                small.moveCenter(rect.center() + QPointF((place - (len(sides) - 1) / 2) * size, 0))
                look.paint_piece(painter, small, pieces[side])


def _arrow(painter: QPainter, grid: Grid, route: Route, colour: str, width: float) -> None:
    if route.origin is None:
        return
    line = QLineF(grid.rect(route.origin).center(), grid.rect(route.target).center())
    tip, half = line.length() - 0.1 * grid.cell, width * grid.cell / 2
    neck, wing = tip - 0.2 * grid.cell - 2 * half, 1.6 * half + 0.08 * grid.cell
    side = [(0.22 * grid.cell, half), (neck, half), (neck, wing)]
    painter.save()
    painter.translate(line.p1())
    painter.rotate(-line.angle())
    painter.setOpacity(0.8)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    outline = [*side, (tip, 0), *((x, -y) for x, y in reversed(side))]
    painter.drawPolygon([QPointF(x, y) for x, y in outline])
    painter.restore()


def _tag(
    painter: QPainter, centre: QPointF, text: str, pixels: float, colour: str, edged: bool
) -> None:
    pixels = max(10, pixels)
    width = QFontMetricsF(font(pixels, bold=True)).horizontalAdvance(text) + 0.8 * pixels
    rect = QRectF(0, 0, width, 1.5 * pixels)
    rect.moveCenter(centre)
    painter.setPen(pen("white" if edged else colour, 1.5))
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    write(painter, rect, text, pixels, "white")
