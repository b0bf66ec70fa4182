"""How the desktop app draws tic-tac-toe."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from pyengines.gui.look import Grid, Look, write
from pyengines.records.board import Diagram, Piece


class TicTacToeLook(Look):
    TITLE = "Tic-tac-toe"
    SIDES = ("X", "O")
    COLOURS = ("#b3160f", "#2457b8")

    def paint_ground(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        for point in grid.points():
            painter.fillRect(grid.rect(point).adjusted(2, 2, -2, -2), QColor("#f0ead8"))

    def paint_piece(self, painter: QPainter, rect: QRectF, piece: Piece) -> None:
        write(painter, rect, piece.symbol, 0.7 * rect.width(), self.COLOURS[piece.side])


LOOK = TicTacToeLook()
