"""What a game has to draw, and where its points are on the screen."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pyengines.games import load_part
from pyengines.gui.theme import font
from pyengines.records.board import Diagram, Outcome, Piece, Point, Route

#: Coordinates would be illegible in smaller cells.
_LEAST_LABELLED_CELL = 19


class Grid:
    """The largest board that fits an area, with cells of whole pixels."""

    def __init__(self, look: Look, diagram: Diagram, area: QRectF, flipped: bool) -> None:
        self.columns, self.rows = len(diagram.columns), len(diagram.rows)
        self._mirrors = flipped, flipped and look.TURNS_OVER
        left, top, right, bottom = look.MARGINS
        across, down = self.columns + left + right, self.rows + top + bottom
        self.cell = cell = max(1, math.floor(min(area.width() / across, area.height() / down)))
        corner = area.center() + QPointF(left - across / 2, top - down / 2) * cell
        self.inner = QRectF(
            round(corner.x()), round(corner.y()), self.columns * cell, self.rows * cell
        )
        self.outer = self.inner + QMarginsF(left, top, right, bottom) * cell
        self.has_labels = cell >= _LEAST_LABELLED_CELL

    def points(self) -> Iterator[Point]:
        return ((x, y) for x in range(self.columns) for y in range(self.rows))

    def seen(self, point: Point) -> Point:
        """Where it is on the screen; and the other way round."""
        (x, y), (across, down) = point, self._mirrors
        return self.columns - 1 - x if across else x, self.rows - 1 - y if down else y

    def rect(self, point: Point) -> QRectF:
        corner = self.inner.topLeft() + QPointF(*self.seen(point)) * self.cell
        return QRectF(corner.x(), corner.y(), self.cell, self.cell)

    def point_at(self, position: QPointF) -> Point | None:
        offset = (position - self.inner.topLeft()) / self.cell
        x, y = math.floor(offset.x()), math.floor(offset.y())
        return self.seen((x, y)) if 0 <= x < self.columns and 0 <= y < self.rows else None


class Look(ABC):
    TITLE: ClassVar[str]
    SIDES: ClassVar[tuple[str, str]]
    COLOURS: ClassVar[tuple[str, str]]
    #: Of a number on each side's stone; and of the last move's.
    NUMBER_COLOURS: ClassVar = (("white", "#222"), ("#ffd84d", "#c41e17"))
    #: In cells: left, top, right and bottom.
    MARGINS: ClassVar[tuple[float, float, float, float]] = (0, 0, 0, 0)
    #: Whether flipping swaps the top and the bottom, as well as the left and the right.
    TURNS_OVER: ClassVar[bool] = True
    #: Those that no option sets, by their titles.
    VARIANTS: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def paint_ground(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None: ...

    @abstractmethod
    def paint_piece(self, painter: QPainter, rect: QRectF, piece: Piece) -> None: ...

    def paint_front(self, painter: QPainter, grid: Grid, diagram: Diagram) -> None:
        """Over the pieces. By default, a dot on the last one played."""
        for point in diagram.marked:
            ink = "white" if diagram.pieces[point].side == 0 else "#222"
            disc(painter, grid.rect(point), 0.12, ink)

    def paint_decisive(self, painter: QPainter, grid: Grid, points: Sequence[Point]) -> None:
        ends = grid.rect(points[0]).center(), grid.rect(points[-1]).center()
        for colour, width in (("#10331c", 0.2), ("#4fe07e", 0.12)):
            painter.setPen(pen(colour, width * grid.cell))
            painter.drawLine(*ends)

    def paint_choices(
        self, painter: QPainter, grid: Grid, diagram: Diagram, legal: set[Point]
    ) -> None:
        """Shows where a new piece may go."""
        for point in legal:
            disc(painter, grid.rect(point), 0.08, "#70808a98")

    def aim(self, point: Point, routes: Iterable[Route]) -> Route:
        """What a click there means, when no piece has been picked up."""
        return Route(None, point)

    def entrance(self, route: Route) -> Point | None:
        """Where the piece is seen to come from."""
        return route.origin

    def describe(self, outcome: Outcome) -> str:
        result = "Draw" if outcome.winner is None else f"{self.SIDES[outcome.winner]} wins"
        return f"{result} by {outcome.reason}"


def look_of(game_name: str) -> Look:
    look: Look = load_part(game_name, "look").LOOK
    return look


def pen(colour: str, width: float) -> QPen:
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def disc(
    painter: QPainter, rect: QRectF, radius: float, fill: str = "", edge: str = "", width: float = 0
) -> None:
    """The sizes are shares of the rectangle's width."""
    painter.setPen(pen(edge, width * rect.width()) if edge else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(fill or "transparent"))
    painter.drawEllipse(rect.center(), radius * rect.width(), radius * rect.width())


def write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    pixels: float,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
    *,
    bold: bool = True,
) -> None:
    painter.setFont(font(pixels, bold=bold))
    painter.setPen(QColor(colour))
    painter.drawText(rect, align | Qt.TextFlag.TextDontClip, text)
