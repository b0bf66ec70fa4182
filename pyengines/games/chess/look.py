"""The pieces are python-chess's, which Colin M. L. Burnett drew."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import chess
import chess.svg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from pyengines.gui.look import Grid, Look, disc, pen, write
from pyengines.records.board import Diagram, Piece, Point

_SQUARES = ("#f0d9b5", "#b58863")
_LABELS = ("#8a6240", "#f8ead2")


class ChessLook(Look):
    TITLE = "Chess"
    SIDES = ("White", "Black")
    COLOURS = ("#fafafa", "#1b1c1f")
    VARIANTS = {"Standard": "", "Chess960": "chess960"}  # noqa: RUF012 (a ClassVar in Look)

    def paint_ground(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        inset, align = grid.cell / 22, Qt.AlignmentFlag
        for point in grid.points():
            rect, shade = grid.rect(point), sum(point) % 2
            painter.fillRect(rect, QColor(_SQUARES[shade]))
            inside = rect.adjusted(inset, inset / 2, -inset, -inset / 2)
            if point in diagram.marked:
                painter.fillRect(rect, QColor("#6c9bc700"))
                painter.setPen(pen("#80596e00", 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(rect.adjusted(1, 1, -1, -1))
            if grid.cell < 36:
                continue
            size, (x, y) = max(9, grid.cell / 6.5), grid.seen(point)
            if x == 0:
                write(painter, inside, diagram.rows[point[1]], size, _LABELS[shade], align.AlignTop)
            if y == 7:
                corner = align.AlignBottom | align.AlignRight
                write(painter, inside, diagram.columns[point[0]], size, _LABELS[shade], corner)

    def paint_piece(self, painter: QPainter, rect: QRectF, piece: Piece) -> None:
        picture = _picture(piece.letter, round(rect.width() * painter.device().devicePixelRatioF()))
        painter.drawPixmap(rect, picture, QRectF(picture.rect()))

    def paint_front(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        """The last move is marked on the ground."""

    def paint_decisive(self, painter: QPainter, grid: Grid, points: Sequence[Point]) -> None:
        disc(painter, grid.rect(points[0]), 0.46, "#28e01818", "#d81e1e", 0.06)


@functools.lru_cache(96)
def _picture(letter: str, pixels: int) -> QPixmap:
    picture = QPixmap(pixels, pixels)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(chess.svg.piece(chess.Piece.from_symbol(letter)).encode()).render(painter)
    return picture


LOOK = ChessLook()
