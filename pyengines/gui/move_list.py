"""A game's moves, variations and comments."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QContextMenuEvent, QTextBlockFormat, QTextCursor

from pyengines.gui import theme
from pyengines.gui.game_tree import GameTree, Node, shared_plies
from pyengines.gui.move_text import MoveText, style, unbroken
from pyengines.records.markup import markup_of
from pyengines.records.record import Ply, one_line

_LONGEST_COMMENT = 500
#: Of a longer main line, only the part around the present move is shown.
_MOST_PLIES = 600


class MoveList(MoveText[Node]):
    #: A node, and where on the screen to open its menu.
    menu_wanted = Signal(object, QPoint)

    def __init__(self, tree: GameTree) -> None:
        self._tree = tree
        super().__init__("Moves")
        self.setPlaceholderText("No moves yet")

    def show_tree(self, tree: GameTree) -> None:
        self._tree = tree
        self._write()

    def show_cursor(self) -> None:
        if self._tree.cursor.parent and self._tree.cursor not in self.spans:
            self._write()
            return
        span, mark = self.spans.get(self._tree.cursor, range(0)), QTextCursor(self.document())
        mark.setPosition(span.start)
        scroller, place = self.verticalScrollBar(), self.cursorRect(mark)
        if place.top() < place.height() or place.bottom() > self.height() - 2 * place.height():
            scroller.setValue(scroller.value() + place.center().y() - self.height() // 2)
        self._highlight(span)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if node := self._move_at(event.pos()):
            self.menu_wanted.emit(node, event.globalPos())

    def _write(self) -> None:
        tree, scrolled, self.spans = self._tree, self.verticalScrollBar().value(), {}
        self.clear()
        pen = QTextCursor(self.document())
        pen.beginEditBlock()
        self._write_comment(pen, tree.root.ply.comment)
        main = list(tree.root.onward())
        reached = shared_plies(main, tree.cursor.path())
        first = max(0, min(reached - _MOST_PLIES // 2, len(main) - _MOST_PLIES))
        pen.insertText("… " * (first > 0), style(muted=True))
        self._write_line(pen, main[first : first + _MOST_PLIES], 0)
        pen.insertText("…" * (first + _MOST_PLIES < len(main)), style(muted=True))
        pen.select(QTextCursor.SelectionType.Document)
        spacing = QTextBlockFormat()
        spacing.setLineHeight(130, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        pen.mergeBlockFormat(spacing)
        pen.endEditBlock()
        self.document().size()  # lays it out, so that the scroll bar knows its range
        self.verticalScrollBar().setValue(scrolled)
        self.show_cursor()

    def _write_line(self, pen: QTextCursor, line: list[Node], depth: int) -> None:
        needs_number = True
        for node in line:
            assert node.parent
            self._write_comment(pen, node.ply.comment_before)
            if needs_number or not node.label.endswith("..."):
                pen.insertText(node.label, style(muted=True, small=True))
            start, colour = pen.position(), theme.mark_colour(node.glyph, as_text=True)
            text = unbroken(f" {node.text}{node.glyph} ")
            pen.insertText(text, style(colour=colour, bold=not depth))
            self.spans[node] = range(start, pen.position())
            pen.insertText(" ", style())
            has_comment = self._write_comment(pen, node.ply.comment)
            first, *others = node.parent.children
            needs_number = has_comment or bool(others and node is first)
            for other in others if node is first else ():
                pen.insertText("(", style(muted=True))
                self._write_line(pen, [other, *other.onward()], depth + 1)
                pen.deletePreviousChar()
                pen.insertText(") ", style(muted=True))

    def _write_comment(self, pen: QTextCursor, comment: str) -> bool:
        """Whether it has any words."""
        words = comment and markup_of(Ply("", comment), self._tree.board).words
        if text := one_line(words[:_LONGEST_COMMENT]) + "…" * (len(words) > _LONGEST_COMMENT):
            pen.insertText(f"{text} ", style(muted=True, italic=True))
        return bool(text)
