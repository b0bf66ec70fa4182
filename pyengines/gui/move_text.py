"""Running text in which moves can be clicked."""

from __future__ import annotations

import functools
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from pyengines.gui import theme

T = TypeVar("T")

NO_BREAK = "\N{NO-BREAK SPACE}"


class MoveText(QTextEdit, Generic[T]):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setUndoRedoEnabled(False)
        self.setAcceptDrops(False)
        self.setMinimumHeight(56)
        policy = self.sizePolicy()
        policy.setVerticalStretch(4)
        self.setSizePolicy(policy)
        self.document().setDocumentMargin(0)
        #: Where each move stands in the text.
        self.spans: dict[T, range] = {}

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if move := self._move_at(event.position().toPoint()):
            self.chosen.emit(move)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "spans"):
            self._write()

    def _write(self) -> None:
        """All the text, in the theme's colours."""
        raise NotImplementedError

    def _move_at(self, position: QPoint) -> T | None:
        nearest = self.cursorForPosition(position)
        reach = self.fontMetrics().height()
        if not self.cursorRect(nearest).adjusted(-reach, -3, reach, 6).contains(position):
            return None
        place = nearest.position()
        return next((m for m, span in self.spans.items() if span.start <= place <= span.stop), None)

    def _highlight(self, span: range) -> None:
        selection: Any = QTextEdit.ExtraSelection()
        mark, look = QTextCursor(self.document()), QTextCharFormat()
        mark.setPosition(span.start)
        mark.setPosition(span.stop, QTextCursor.MoveMode.KeepAnchor)
        look.setBackground(QColor(theme.colours().accent))
        look.setForeground(QColor("white"))
        selection.cursor, selection.format = mark, look
        self.setExtraSelections([selection])


def unbroken(move: str) -> str:
    """So that no line ends within it."""
    return move.replace("-", "-\N{WORD JOINER}").replace(" ", NO_BREAK)


def style(*, muted: bool = False, colour: str = "", **shape: bool) -> QTextCharFormat:
    colours = theme.colours()
    return _format(colour or (colours.muted if muted else colours.text), **shape)


@functools.cache
def _format(
    colour: str, *, bold: bool = False, small: bool = False, italic: bool = False
) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setForeground(QColor(colour))
    made.setFontItalic(italic)
    made.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    made.setProperty(QTextCharFormat.Property.FontSizeAdjustment, -1 if small else 0)
    return made
