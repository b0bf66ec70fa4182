"""A game's moves, variations and comments as running text that can be clicked."""

from __future__ import annotations

import functools
import re
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QMouseEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from pyengines.gui import theme
from pyengines.gui.game_tree import GameTree, Node
from pyengines.records.record import one_line

_LONGEST_COMMENT = 500
#: Of a longer main line, only the part around the present move is shown.
_MOST_PLIES = 600
#: PGN's commands, such as arrows, are for programs. They stay in the record.
_COMMAND = re.compile(r"\[%(?:clk\s+(?P<clock>[0-9:]+))?[^][]*]")
_NO_BREAK = "\N{NO-BREAK SPACE}"


class MoveList(QTextEdit):
    chosen = Signal(object)
    #: A node, and where on the screen to open its menu.
    menu_wanted = Signal(object, QPoint)

    def __init__(self, placeholder: str) -> None:
        super().__init__(readOnly=True, placeholderText=placeholder)
        self.setAccessibleName("Moves")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setUndoRedoEnabled(False)
        self.setMinimumHeight(64)
        self.document().setDocumentMargin(0)
        self._tree: GameTree | None = None
        self._spans: dict[Node, range] = {}

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_tree(self, tree: GameTree) -> None:
        self._tree, self._spans = tree, {}
        self.clear()
        pen = QTextCursor(self.document())
        pen.beginEditBlock()
        self._write_comment(pen, tree.header.comment)
        main = list(tree.root.onward())
        reached = sum(a is b for a, b in zip(main, tree.cursor.path(), strict=False))
        first = max(0, min(reached - _MOST_PLIES // 2, len(main) - _MOST_PLIES))
        pen.insertText("… " * (first > 0), _style(muted=True))
        self._write_line(pen, main[first : first + _MOST_PLIES], 0)
        pen.insertText("…" * (first + _MOST_PLIES < len(main)), _style(muted=True))
        pen.select(QTextCursor.SelectionType.Document)
        spacing = QTextBlockFormat()
        spacing.setLineHeight(130, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        pen.mergeBlockFormat(spacing)
        pen.endEditBlock()
        self.show_cursor()

    def show_cursor(self) -> None:
        assert self._tree
        if self._tree.cursor.parent and self._tree.cursor not in self._spans:
            self.show_tree(self._tree)
            return
        span, mark = self._spans.get(self._tree.cursor, range(0)), QTextCursor(self.document())
        mark.setPosition(span.start)
        self.setTextCursor(mark)
        self.ensureCursorVisible()
        mark.setPosition(span.stop, QTextCursor.MoveMode.KeepAnchor)
        look = QTextCharFormat()
        look.setBackground(QColor(theme.colours().accent))
        look.setForeground(QColor("white"))
        selection: Any = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = mark, look
        self.setExtraSelections([selection])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if node := self._node_at(event.position().toPoint()):
            self.chosen.emit(node)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if node := self._node_at(event.pos()):
            self.menu_wanted.emit(node, event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and getattr(self, "_tree", None):
            assert self._tree
            self.show_tree(self._tree)

    def _node_at(self, position: QPoint) -> Node | None:
        place = self.cursorForPosition(position).position()
        return next(
            (n for n, span in self._spans.items() if span.start <= place <= span.stop), None
        )

    def _write_line(self, pen: QTextCursor, line: list[Node], depth: int) -> None:
        needs_number = True
        for node in line:
            assert node.parent
            if needs_number or not node.label.endswith("..."):
                pen.insertText(node.label, _style(muted=True, small=True))
            start = pen.position()
            text = f"{_NO_BREAK}{node.text}{node.glyph}{_NO_BREAK}".replace("-", "-\N{WORD JOINER}")
            pen.insertText(text, _style(bold=not depth))
            self._spans[node] = range(start, pen.position())
            pen.insertText(" ", _style())
            self._write_comment(pen, node.ply.comment)
            first, *others = node.parent.children
            needs_number = bool(node.ply.comment or (others and node is first))
            for other in others if node is first else ():
                pen.insertText("(", _style(muted=True))
                self._write_line(pen, [other, *other.onward()], depth + 1)
                pen.deletePreviousChar()
                pen.insertText(") ", _style(muted=True))

    def _write_comment(self, pen: QTextCursor, comment: str) -> None:
        comment = _COMMAND.sub(lambda command: command["clock"] or "", comment)
        if text := one_line(comment[:_LONGEST_COMMENT]) + "…" * (len(comment) > _LONGEST_COMMENT):
            pen.insertText(f"{text} ", _style(muted=True, italic=True))


def _style(*, muted: bool = False, **shape: bool) -> QTextCharFormat:
    colours = theme.colours()
    return _format(colours.muted if muted else colours.text, **shape)


@functools.cache
def _format(
    colour: str, *, bold: bool = False, small: bool = False, italic: bool = False
) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(QColor(colour))
    style.setFontItalic(italic)
    style.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    style.setProperty(QTextCharFormat.Property.FontSizeAdjustment, -1 if small else 0)
    return style
