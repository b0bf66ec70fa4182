"""The engine's best lines, each whole. Scores are the first side's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QMouseEvent, QTextBlockFormat, QTextCursor, QTextOption

from pyengines import Line
from pyengines.gui.move_text import MoveText, style, unbroken
from pyengines.records.board import Board

#: With its number, where the notation has one.
_MOVE = re.compile(r"(?:[0-9]+\.+ ?)?\S+")

Moves = tuple[str, ...]


class WrittenLine(NamedTuple):
    score: str
    moves: Moves
    #: One for each move.
    words: Sequence[str]

    @classmethod
    def of(cls, board: Board, line: Line) -> WrittenLine:
        words = map(unbroken, _MOVE.findall(board.write_line(line.moves)))
        return cls(_score_text(line, board.side), line.moves, tuple(words))


def _score_text(line: Line, side: int) -> str:
    sign = -1 if side else 1
    if line.mate:
        return f"#{sign * line.mate}"
    if line.proven:
        return "Draw" if line.score == 0 else "1-0" if sign * line.score > 0 else "0-1"
    return f"{sign * line.centipawns / 100:+.2f}"


class LineList(MoveText[Moves]):
    """A move is known by the line up to it. The text stands still while one is pointed at."""

    #: With no moves once the pointer has left them.
    pointed = Signal(object)

    def __init__(self) -> None:
        self.lines: Sequence[WrittenLine] = ()
        self._waiting: Sequence[WrittenLine] = ()
        self._pointed: Moves = ()
        super().__init__("Best lines")
        self.setMouseTracking(True)

    def show_lines(self, lines: Sequence[WrittenLine]) -> None:
        """No lines are shown at once, since the position has changed."""
        self._waiting = lines
        if not lines:
            self._pointed = ()
        if not self._pointed and lines != self.lines:
            self.lines = lines
            self._write()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._move_at(event.position().toPoint()) or ())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(())

    def _point_at(self, moves: Moves) -> None:
        if moves != self._pointed:
            self._pointed = moves
            self._highlight(self.spans.get(moves, range(0)))
            self.pointed.emit(moves)
            self.show_lines(self._waiting)

    def _write(self) -> None:
        scrolled, self.spans = self.verticalScrollBar().value(), {}
        self.clear()
        indent = self.fontMetrics().horizontalAdvance("+88.88") + 12
        paragraph = QTextBlockFormat()
        paragraph.setLeftMargin(indent)
        paragraph.setTextIndent(-indent)
        paragraph.setBottomMargin(5)
        paragraph.setTabPositions([QTextOption.Tab(indent, QTextOption.TabType.LeftTab)])
        pen = QTextCursor(self.document())
        pen.beginEditBlock()
        for index, (score, moves, words) in enumerate(self.lines):
            (pen.insertBlock if index else pen.setBlockFormat)(paragraph)
            pen.insertText(f"{score}\t", style(bold=True))
            start = pen.position()
            for plies, word in enumerate(words, 1):
                self.spans[moves[:plies]] = range(start, start + len(word))
                start += len(word) + 1
            pen.insertText(words[0], style(bold=True))
            pen.insertText(" ".join(["", *words[1:]]), style())
        pen.endEditBlock()
        self.verticalScrollBar().setValue(scrolled)
