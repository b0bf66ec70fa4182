"""The engine's best lines as a table, and as hints for the board. Scores are the first side's."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from pyengines import Line
from pyengines.engine.analysis import expected_points
from pyengines.records.board import Board

_SHOWN_PLIES = 12
_SHOWN_ROWS = 4


def count_text(count: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= 0.9995 * size:
            return f"{count / size:.{int(count < 9.95 * size)}f}{letter}"
    return f"{count:.0f}"


#: What a hint on the board may say, for the side to move.
HINTS: dict[str, Callable[[Line], str]] = {
    "Expected score": lambda line: f"{expected_points(line):.0%}",
    "Visits": lambda line: count_text(line.visits),
    "Priors": lambda line: f"{line.prior:.0%}",
}


def score_text(line: Line, side: int) -> str:
    sign = -1 if side else 1
    if line.mate:
        return f"#{sign * line.mate}"
    if line.proven:
        return "Draw" if line.score == 0 else "1-0" if sign * line.score > 0 else "0-1"
    return f"{sign * line.centipawns / 100:+.2f}"


class LineTable(QTreeWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName("Best lines")
        self._moves: list[str] = []
        self.setHeaderLabels(["Score", "Visits", "Prior", "Line"])
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.header().setMinimumSectionSize(1)
        for index, widest in enumerate(("+88.88", "Visits", "100%")):
            self.setColumnWidth(index, self.fontMetrics().horizontalAdvance(widest) + 12)
        self.setFixedHeight((_SHOWN_ROWS + 1) * (self.fontMetrics().height() + 7))
        self.itemClicked.connect(self._on_click)

    def show_lines(self, board: Board, lines: Sequence[Line]) -> None:
        """Rows are changed in place, so that one stays under the pointer."""
        self._moves = [line.moves[0] for line in lines]
        while self.topLevelItemCount() > len(lines):
            self.takeTopLevelItem(len(lines))
        for index, line in enumerate(lines):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            play = board.write_line(line.moves[:_SHOWN_PLIES])
            cells = score_text(line, board.side), HINTS["Visits"](line), HINTS["Priors"](line), play
            for place, text in enumerate(cells):
                item.setText(place, text)
                item.setToolTip(place, play)

    def _on_click(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(self._moves[self.indexOfTopLevelItem(item)])
