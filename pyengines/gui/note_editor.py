"""Edits the comment and the mark of the move that is shown."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from pyengines.gui.controls import choice, row
from pyengines.gui.game_tree import GameTree, Node
from pyengines.records.record import JUDGEMENTS


class NoteEditor(QWidget):
    edited = Signal()

    def __init__(self, tree: GameTree) -> None:
        super().__init__()
        self._tree = tree
        #: The node and its comment, as they were when the box last agreed with them.
        self._shown: tuple[Node, str] | None = None
        self.comment = QPlainTextEdit(tabChangesFocus=True)
        self.comment.setAccessibleName("Comment")
        self.comment.setAcceptDrops(False)
        self.comment.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 14)
        self.comment.textChanged.connect(self._on_text)
        self._mark = choice({"No mark": 0} | {sign: glyph for glyph, sign in JUDGEMENTS.items()})
        self._mark.setAccessibleName("Mark")
        self._mark.setMinimumContentsLength(5)
        self._mark.activated.connect(self._on_mark)
        self.setLayout(layout := row(self.comment, self._mark))
        layout.setStretch(0, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_cursor(self, tree: GameTree) -> None:
        self._tree, node = tree, tree.cursor
        if self._shown != (node, node.ply.comment):
            self._shown = node, node.ply.comment
            with QSignalBlocker(self.comment):
                self.comment.setPlainText(tree.markup.words)
        subject = f"{node.label} {node.text}" if node.parent else "the game"
        self.comment.setPlaceholderText(f"Comment on {subject}")
        self._mark.setCurrentIndex(
            self._mark.findData(int(node.ply.judgement or node.implied_mark or 0))
        )
        self._mark.setEnabled(bool(node.parent))

    def _on_text(self) -> None:
        self._tree.markup.words = self.comment.toPlainText()
        self._shown = self._tree.cursor, self._tree.cursor.ply.comment
        self.edited.emit()

    def _on_mark(self) -> None:
        ply, self._tree.cursor.implied_mark = self._tree.cursor.ply, None
        others = [glyph for glyph in ply.glyphs if glyph not in JUDGEMENTS]
        ply.glyphs = [*filter(None, [self._mark.currentData()]), *others]
        self.edited.emit()
