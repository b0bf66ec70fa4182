"""The first side's discs are red with a ring, and the second's are yellow with a diamond."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from pyengines.gui import theme
from pyengines.gui.look import Grid, Look, disc, pen, write
from pyengines.records.board import Diagram, Piece, Point, Route

_HOLE = 0.41


class Connect4Look(Look):
    TITLE = "Connect4"
    SIDES = ("Red", "Yellow")
    COLOURS = ("#dc3a35", "#f7cd36")
    MARGINS = (0.14, 0.14, 0.14, 0.36)
    TURNS_OVER = False

    def paint_ground(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        painter.fillRect(grid.inner, QColor(theme.colours().panel))
        painter.setClipRect(grid.outer.adjusted(0, grid.cell / 8, 0, 0))

    def paint_piece(self, painter: QPainter, rect: QRectF, piece: Piece) -> None:
        if piece.side == 0:
            disc(painter, rect, _HOLE + 0.01, self.COLOURS[0])
            disc(painter, rect, 0.26, edge="#a5211f", width=0.045)
            return
        disc(painter, rect, _HOLE + 0.01, self.COLOURS[1])
        painter.setPen(pen("#c4950c", 0.045 * rect.width()))
        corners = (QPointF(x, y) for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0)))
        painter.drawPolygon([rect.center() + each * 0.28 * rect.width() for each in corners])

    def paint_front(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        painter.setClipping(False)
        frame, radius = QPainterPath(), _HOLE * grid.cell
        frame.addRoundedRect(grid.outer, grid.cell / 6, grid.cell / 6)
        for point in grid.points():
            frame.addEllipse(grid.rect(point).center(), radius, radius)
        painter.fillPath(frame, QColor("#2457b8"))
        for point in grid.points():
            disc(painter, grid.rect(point), _HOLE, edge="#1a428f", width=0.03)
        for x, name in enumerate(diagram.columns if grid.cell >= 40 else ""):
            below = grid.rect((x, grid.rows - 1)).translated(0, 0.64 * grid.cell)
            write(painter, below, name, max(10, grid.cell / 5.5), "#d5e2fb")
        super().paint_front(painter, grid, diagram)

    def aim(self, point: Point, routes: Iterable[Route]) -> Route:
        return next((each for each in routes if each.target[0] == point[0]), Route(None, point))

    def entrance(self, route: Route) -> Point:
        return route.target[0], -1


LOOK = Connect4Look()
