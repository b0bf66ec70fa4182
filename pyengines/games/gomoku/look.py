"""Stones on the crossings of a wooden board."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRadialGradient

from pyengines.gui.look import Grid, Look, disc, pen, write
from pyengines.records.board import Diagram, Piece, Point

_INK = "#5c4421"
_STONES = (("#5a5c61", "#131416"), ("#ffffff", "#d3d1cb"))


class GomokuLook(Look):
    TITLE = "Gomoku"
    SIDES = ("Black", "White")
    COLOURS = ("#1b1c1f", "#fafafa")
    MARGINS = (0.65, 0.3, 0.3, 0.65)

    def paint_ground(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#e2bb76"))
        painter.drawRoundedRect(grid.outer, 6, 6)
        last, half = grid.columns - 1, grid.cell / 2
        lines = grid.inner.adjusted(half, half, -half, -half)
        painter.setPen(pen(_INK, 1 if grid.has_labels else 0.5))
        for index in range(grid.columns):
            x, y = lines.left() + index * grid.cell, lines.top() + index * grid.cell
            painter.drawLine(QPointF(x, lines.top()), QPointF(x, lines.bottom()))
            painter.drawLine(QPointF(lines.left(), y), QPointF(lines.right(), y))
        stars = [(x, y) for x in (3, last - 3) for y in (3, last - 3)] * (last >= 10)
        for point in stars + [(last // 2, last // 2)] * (last % 2 == 0):
            disc(painter, grid.rect(point), 0.09, _INK)
        size = min(15, max(9, grid.cell / 3))
        for index in range(grid.columns if grid.has_labels else 0):
            x, y = grid.seen((index, index))
            below = grid.rect(grid.seen((index, last))).translated(0, 0.78 * grid.cell)
            beside = grid.rect(grid.seen((0, index))).translated(-0.78 * grid.cell, 0)
            write(painter, below, diagram.columns[x], size, _INK, bold=False)
            write(painter, beside, diagram.rows[y], size, _INK, bold=False)

    def paint_piece(self, painter: QPainter, rect: QRectF, piece: Piece) -> None:
        size = rect.width()
        disc(painter, rect.translated(size / 40, size / 25), 0.46, "#48000000")
        shine = QRadialGradient(rect.center() - QPointF(size, size) / 6, 0.6 * size)
        for place, colour in enumerate(_STONES[piece.side]):
            shine.setColorAt(place, QColor(colour))
        painter.setBrush(shine)
        painter.drawEllipse(rect.center(), 0.455 * size, 0.455 * size)

    def paint_choices(
        self, painter: QPainter, grid: Grid, diagram: Diagram, legal: set[Point]
    ) -> None:
        """Nearly every empty point is legal, so the forbidden ones are crossed out."""
        painter.setPen(pen("#b3160f", grid.cell / 11))
        arm = 0.32 * grid.cell
        for point in set(grid.points()) - legal - set(diagram.pieces):
            cross = grid.rect(point).adjusted(arm, arm, -arm, -arm)
            painter.drawLine(cross.topLeft(), cross.bottomRight())
            painter.drawLine(cross.topRight(), cross.bottomLeft())


LOOK = GomokuLook()
