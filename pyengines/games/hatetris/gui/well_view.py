"""Draws a HATETRIS well."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from pyengines.games.hatetris.game import SPAWN_ROWS, STANDARD, Rows, Turn
from pyengines.gui import theme
from pyengines.gui.look import pen, write

_STACK, _PIECE, _PIECE_MARK, _BAR = "#4876d6", "#f5a233", "#9c5a00", "#d8433b"


class WellView(QWidget):
    """The piece has a mark in each cell, and an outline where it would drop."""

    def __init__(self, turn: Turn) -> None:
        super().__init__(accessibleName="Well", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.turn = turn
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_turn(self, turn: Turn) -> None:
        self.turn = turn
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, well, width = theme.colours(), self.turn.well, STANDARD.width
        cell = max(2, min((self.width() - 16) // width, (self.height() - 16) // len(well)))
        piece = self.turn.piece.rows(STANDARD) if self.turn.piece else []

        def cells(rows: Rows, inset: float) -> Iterator[QRectF]:
            margin = 1 + inset * cell
            for y, row in enumerate(rows):
                for x in (x for x in range(width) if row >> x & 1):
                    yield QRectF(x * cell, y * cell, cell, cell).adjusted(
                        margin, margin, -margin, -margin
                    )

        def fill(rows: Rows, colour: str, inset: float = 0, edge: QPen | None = None) -> None:
            painter.setPen(edge or QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(colour))
            for rect in cells(rows, inset):
                painter.drawRoundedRect(rect, cell / 9, cell / 9)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(
                (self.width() - width * cell) // 2, (self.height() - len(well) * cell) // 2
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.panel))
            painter.drawRoundedRect(QRectF(-8, -8, width * cell + 16, len(well) * cell + 16), 8, 8)
            fill([0] * SPAWN_ROWS + [-1] * (len(well) - SPAWN_ROWS), colours.control)
            fill(well, _STACK)
            fill(_dropped(piece, well), "transparent", 0.04, pen(_PIECE, 1.5))
            fill(piece, _PIECE)
            fill(piece, _PIECE_MARK, 0.33)
            painter.setPen(QPen(QColor(_BAR), 2, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(0, SPAWN_ROWS * cell, width * cell, SPAWN_ROWS * cell))
            if not self.turn.piece:
                write(
                    painter,
                    QRectF(0, 0, width * cell, cell),
                    "Game over",
                    0.65 * cell,
                    colours.text,
                )


def _dropped(piece: Sequence[int], well: Rows) -> Sequence[int]:
    while any(piece) and not piece[-1]:
        lower = [0, *piece[:-1]]
        if any(own & filled for own, filled in zip(lower, well, strict=True)):
            break
        piece = lower
    return piece
