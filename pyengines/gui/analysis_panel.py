"""What a search has found: the chances, the lines and the effort."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from pyengines import Analysis, Line
from pyengines.engine.analysis import nodes_name, ranked, rounded_chances
from pyengines.gui.charts import ChanceBar
from pyengines.gui.controls import column, label
from pyengines.gui.hints import count_text
from pyengines.gui.line_list import LineList, WrittenLine
from pyengines.gui.look import Look
from pyengines.records.board import Board

#: Against the list of moves, which has 4.
_STRETCH = 7


class Report(NamedTuple):
    """Writing the lines is slow enough for the worker."""

    lines: list[Line]
    written: list[WrittenLine]
    #: The first side's percentages.
    chances: tuple[int, ...]
    effort: str

    @classmethod
    def of(cls, board: Board, analysis: Analysis) -> Report:
        lines = ranked(line for line in analysis.lines if line.moves)
        depth = f"depth {analysis.depth}, " * (analysis.method == "alphabeta")
        work = f"{depth}{count_text(analysis.nodes)} {nodes_name(analysis)}"
        effort = work if analysis.nodes else "solving…"
        is_exact = all(line.proven and (line.mate or not line.score) for line in lines)
        chances = rounded_chances(lines[0], 100)[:: -1 if board.side else 1] if lines else ()
        written = [WrittenLine.of(board, line) for line in lines]
        return cls(lines, written, chances, "solved" if lines and is_exact else effort)


NO_REPORT = Report([], [], (), "")


class AnalysisPanel(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._chances, self.lines, self.effort = ChanceBar(look), LineList(), label(style="muted")
        self.setLayout(column(self._chances, self.lines, self.effort))
        policy = self.lines.sizePolicy()
        policy.setVerticalStretch(_STRETCH)
        self.setSizePolicy(policy)

    def show_report(self, report: Report) -> None:
        self._chances.show_chances(report.chances)
        self.lines.show_lines(report.written)
        self.effort.setText(report.effort)
