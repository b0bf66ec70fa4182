"""A game's evaluation, a position's chances, and a run's curves."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pyengines.gui import theme
from pyengines.gui.game_tree import GameTree, Node
from pyengines.gui.look import Look, pen, write
from pyengines.gui.overlays import paint_sign
from pyengines.training.report import Curve, number_text

_MOST_DOTS = 60
#: In pixels a move. Closer signs would hide the curve, so dots stand for them.
_LEAST_STEP_FOR_SIGNS = 10
_Align = Qt.AlignmentFlag


def _card(painter: QPainter, widget: QWidget) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours().panel))
    painter.drawRoundedRect(widget.rect(), 8, 8)


class EvaluationGraph(QWidget):
    """The first side's expected points along the main line. A click goes to that move."""

    chosen = Signal(object)

    def __init__(self, look: Look, tree: GameTree) -> None:
        super().__init__(accessibleName="Evaluation")
        self.tree = tree
        self._look = look
        self.setMinimumSize(120, 92)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        nodes, plot = self._nodes(), self._plot()
        index = round((event.position().x() - plot.left()) / plot.width() * (len(nodes) - 1))
        self.chosen.emit(nodes[max(0, min(index, len(nodes) - 1))])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, nodes, plot = theme.colours(), self._nodes(), self._plot()
        step = plot.width() / max(1, len(nodes) - 1)
        known = {
            node: QPointF(plot.left() + index * step, plot.bottom() - node.points * plot.height())
            for index, node in enumerate(nodes)
            if node.points is not None
        }
        with QPainter(self) as painter:
            _card(painter, self)
            edge = QRectF(self.rect()).adjusted(10, 6, 0, -6)
            for name, align in zip(
                self._look.SIDES, (_Align.AlignTop, _Align.AlignBottom), strict=True
            ):
                write(painter, edge, name, 11, colours.muted, align, bold=False)
            if len(known) < 2:
                text = "Not reviewed yet"
                write(painter, plot, text, 12, colours.muted, bold=False)
                return
            line, middle = list(known.values()), plot.center().y()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash))
            painter.drawPolygon(
                [QPointF(line[0].x(), middle), *line, QPointF(line[-1].x(), middle)]
            )
            painter.setPen(pen(colours.border, 1))
            painter.drawLine(QPointF(plot.left(), middle), QPointF(plot.right(), middle))
            if self.tree.cursor in nodes:
                x = plot.left() + nodes.index(self.tree.cursor) * step
                painter.setPen(pen(colours.text, 1))
                painter.drawLine(QPointF(x, 4), QPointF(x, self.height() - 4))
            painter.setPen(pen(colours.accent, 1.8))
            painter.drawPolyline(line)
            for node, at in known.items():
                if node.mark and step >= _LEAST_STEP_FOR_SIGNS:
                    paint_sign(painter, at, node.glyph)
                elif node.mark:
                    painter.setPen(pen(theme.mark_colour(node.glyph), 7))
                    painter.drawPoint(at)

    def _nodes(self) -> list[Node]:
        return [self.tree.root, *self.tree.root.onward()]

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(56, 12, -14, -12)


class ChanceBar(QWidget):
    """The first side's win, a draw, and the second side's win, each named below its part."""

    def __init__(self, look: Look) -> None:
        super().__init__(accessibleName="Chances")
        self._look = look
        self._percentages: Sequence[int] = ()
        self.setFixedHeight(30)

    def show_chances(self, percentages: Sequence[int]) -> None:
        self._percentages = percentages
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, look, left = theme.colours(), self._look, 0.0
        names = (look.SIDES[0], "Draw", look.SIDES[1])
        fills = (look.COLOURS[0], "#9098a4", look.COLOURS[1])
        aligns = (_Align.AlignLeft, _Align.AlignHCenter, _Align.AlignRight)
        bar, outline = QRectF(0.5, 0.5, self.width() - 1, 10), QPainterPath()
        outline.addRoundedRect(bar, 4, 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for share, name, fill, align in zip(
                self._percentages, names, fills, aligns, strict=False
            ):
                words = QRectF(0, 14, self.width(), 16)
                write(painter, words, f"{name} {share}%", 12, colours.text, align, bold=False)
                painter.setClipPath(outline)
                painter.fillRect(QRectF(left, 0, share * self.width() / 100, 12), QColor(fill))
                painter.setClipping(False)
                left += share * self.width() / 100
            painter.strokePath(outline, pen(colours.muted if left else colours.border, 1))


class CurveChart(QWidget):
    def __init__(self, title: str, curve: Curve, margins: Sequence[float] = ()) -> None:
        """With `margins`, it has a band that far to either side of each point."""
        super().__init__(accessibleName=title)
        self._curve, self.margins = curve, margins
        self.setFixedHeight(190)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, curve = theme.colours(), self._curve
        unsure = list(zip(curve, self.margins, strict=False))
        band = [(at, value + margin) for (at, value), margin in unsure]
        band += [(at, value - margin) for (at, value), margin in reversed(unsure)]
        across = _ticks((at for at, _ in curve), least_step=1)
        up = _ticks(value for _, value in (*curve, *band))
        plot = QRectF(self.rect()).adjusted(
            26 + 6 * max(len(number_text(t)) for t in up), 42, -18, -38
        )

        def place(generation: float, value: float) -> QPointF:
            x = (generation - across[0]) / (across[-1] - across[0]) * plot.width()
            return plot.bottomLeft() + QPointF(
                x, (up[0] - value) / (up[-1] - up[0]) * plot.height()
            )

        def note(centre: QPointF, text: str, align: _Align = _Align.AlignHCenter) -> None:
            rect = QRectF(centre.x(), centre.y(), 0, 0)
            write(painter, rect, text, 11, colours.muted, align | _Align.AlignVCenter, bold=False)

        with QPainter(self) as painter:
            _card(painter, self)
            top = QRectF(14, 10, self.width() - 32, 18)
            write(
                painter, top, self.accessibleName(), 13, colours.text, _Align.AlignLeft, bold=False
            )
            last = number_text(curve[-1][1]) + (f" ± {self.margins[-1]:.0f}" if band else "")
            write(painter, top, last, 13, colours.text, _Align.AlignRight)
            note(QPointF(plot.center().x(), self.height() - 12), "generation")
            for tick in across:
                note(place(tick, up[0]) + QPointF(0, 12), number_text(tick))
            for tick in up:
                note(place(across[0], tick) - QPointF(8, 0), number_text(tick), _Align.AlignRight)
                painter.setPen(pen(colours.hover, 1))
                painter.drawLine(place(across[0], tick), place(across[-1], tick))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash))
            painter.drawPolygon([place(*each) for each in band])
            line = [place(*each) for each in curve]
            painter.setPen(pen(colours.accent, 2))
            painter.drawPolyline(line)
            painter.setPen(pen(colours.accent, 5))
            painter.drawPoints(line if len(line) <= _MOST_DOTS else line[-1:])


def _ticks(values: Iterable[float], least_step: float = 1e-6) -> list[float]:
    """At least two round numbers, which enclose the values."""
    low, *_, high = sorted([*values] * 2)
    rough = max(least_step, (high - low or abs(high) or 1) / 5)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    first = math.floor(low / step)
    return [count * step for count in range(first, max(first + 1, math.ceil(high / step)) + 1)]
