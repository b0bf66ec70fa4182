"""Draws over a board: the engine's hints and threats, and a record's shapes, signs and numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from pyengines.gui.look import Grid, Look, disc, pen, write
from pyengines.gui.scene import Hint, Scene, Threat
from pyengines.gui.theme import font, mark_colour
from pyengines.records.board import Piece, Point, Route
from pyengines.records.markup import Shape
from pyengines.records.record import one_line

_BEST, _OTHER, _WIN, _TRAP = "#1c62d6", "#4d5b70", "#c41e17", "#7a3fc4"
#: By a hint's result: a strong colour, a pale one, and the ink for that.
_HINTS = {
    None: (_BEST, "#d3e2fb", "#123a80"),
    1: ("#17803d", "#cdeed8", "#0d4a23"),
    0: ("#5a6472", "#e2e5ea", "#2b313a"),
    -1: ("#b8322b", "#f9d9d6", "#7a1c17"),
}
_PGN_COLOURS = {"G": "#15781b", "R": "#b02020", "B": "#1f4fb0", "Y": "#e68f00"}
_SGF_COLOUR = "#0c8f3c"
#: A cell of this many pixels has room for whole words.
_ROOMY_CELL = 56


def paint_hints(painter: QPainter, grid: Grid, hints: Sequence[Hint]) -> None:
    """The best is the thickest, and has a white edge."""
    for rank, (route, _, _) in reversed([*enumerate(hints)]):
        _arrow(painter, grid, route, _OTHER if rank else _BEST, 0.1 if rank else 0.19)
    taken: Counter[Point] = Counter()
    for rank, hint in enumerate(hints):
        if not hint.route.origin:
            _tile(painter, grid, hint, is_best=not rank)
            continue
        target, colour = hint.route.target, _OTHER if rank else _BEST
        centre = grid.rect(target).center() + QPointF(
            0, (0, 0.3, -0.3)[taken[target] % 3] * grid.cell
        )
        _tag(painter, centre, hint.text, grid.cell / 5.5, colour, not rank)
        taken[target] += 1


def _tile(painter: QPainter, grid: Grid, hint: Hint, *, is_best: bool) -> None:
    """A square, unlike any stone. Where it is small, `win in 5` is `W5`."""
    rect, (strong, pale, ink) = grid.rect(hint.route.target), _HINTS[hint.result]
    is_roomy, (word, _, distance) = grid.cell >= _ROOMY_CELL, hint.text.partition(" in ")
    rows = (
        hint.text.split(" ", 1) if is_roomy or not word.isalpha() else [word[0].upper() + distance]
    )
    inset = (0.2 if is_roomy else 0.05) * grid.cell
    tile = rect.adjusted(inset, inset, -inset, -inset)
    painter.setPen(pen("white" if is_best else strong, 1.5 if is_best else 1))
    painter.setBrush(QColor(strong if is_best else pale))
    painter.drawRoundedRect(tile, tile.width() / 5, tile.width() / 5)
    pixels = min(1.35 * tile.width() / max(3.4, *map(len, rows), 2.3 * len(rows)), 17)
    write(painter, rect, "\n".join(rows), pixels, "white" if is_best else ink)


def paint_record(painter: QPainter, grid: Grid, look: Look, scene: Scene) -> None:
    for number, point in enumerate(scene.numbered, 1):
        if piece := scene.diagram.pieces.get(point):
            ink = look.NUMBER_COLOURS[point in scene.diagram.marked][piece.side]
            write(
                painter, grid.rect(point), str(number), grid.cell / max(2.4, len(str(number))), ink
            )
    for shape in scene.shapes:
        _shape(painter, grid, shape)
    if scene.sign and scene.last_route:
        corner = QPointF(0.32, -0.32) * grid.cell
        paint_sign(
            painter,
            grid.rect(scene.last_route.target).center() + corner,
            scene.sign,
            0.36 * grid.cell,
        )


def paint_sign(painter: QPainter, centre: QPointF, sign: str, pixels: float = 0) -> None:
    size = max(17, pixels)
    badge = QRectF(0, 0, size, size)
    badge.moveCenter(centre)
    disc(painter, badge, 0.5, mark_colour(sign), "white", 0.06)
    write(painter, badge, sign, 0.6 * size, "white")


def _shape(painter: QPainter, grid: Grid, shape: Shape) -> None:
    rect, colour = grid.rect(shape.route.target), _PGN_COLOURS.get(shape.kind, _SGF_COLOUR)
    inner = rect.adjusted(*(grid.cell * way * 0.27 for way in (1, 1, -1, -1)))
    painter.setPen(pen(colour, grid.cell / 10))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if shape.route.origin:
        _arrow(painter, grid, shape.route, colour, 0.16)
    elif shape.label:
        _tag(painter, rect.center(), one_line(shape.label[:8]), grid.cell / 2.6, colour, True)
    elif shape.kind == "MA":
        painter.drawLine(inner.topLeft(), inner.bottomRight())
        painter.drawLine(inner.topRight(), inner.bottomLeft())
    elif shape.kind == "SQ":
        painter.drawRect(inner)
    elif shape.kind == "TR":
        top = QPointF(inner.center().x(), inner.top() - grid.cell / 20)
        painter.drawPolygon([top, inner.bottomLeft(), inner.bottomRight()])
    else:
        disc(painter, rect, 0.26 if shape.kind == "CR" else 0.45, edge=colour, width=0.08)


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
