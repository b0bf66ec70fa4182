"""A review's summary of each side, with its buttons."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy

from pyengines.engine.accuracy import Performance
from pyengines.gui.controls import Action, button, column, label, row
from pyengines.gui.look import Look
from pyengines.records.record import JUDGEMENTS, Mark


class ReviewCard(QFrame):
    def __init__(self, look: Look, unit: str, review: Action, go: Callable[[int], object]) -> None:
        """`go` gets 1 for the next mistake, and -1 for the one before."""
        super().__init__()
        self.setObjectName("panel")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.switch = button("Review", review, "R", "Find the main line's mistakes", "primary")
        self._steps = [
            button("\u2039 ?", partial(go, -1), "Shift+M", "The mistake before"),
            button("? \u203a", partial(go, 1), "M", "The next mistake"),
        ]
        for step, name in zip(self._steps, ("Last mistake", "Next mistake"), strict=True):
            step.setAccessibleName(name)
        titles = {"Accuracy": "By Lichess's formula", "Loss": f"The mean for a move, in {unit}"}
        titles |= {JUDGEMENTS[mark]: mark.name.capitalize() for mark in Mark}
        table = QGridLayout()
        table.setHorizontalSpacing(10)
        table.setVerticalSpacing(1)
        self._cells = [[label() for _ in titles] for _ in look.SIDES]
        for place, (title, tip) in enumerate(titles.items(), 1):
            table.addWidget(heading := label(title, "muted"), 0, place, Qt.AlignmentFlag.AlignRight)
            heading.setToolTip(tip)
            table.setColumnMinimumWidth(place, self.fontMetrics().horizontalAdvance("88"))
        for line, (side, cells) in enumerate(zip(look.SIDES, self._cells, strict=True), 1):
            table.addWidget(label(side, "muted"), line, 0)
            for place, (title, cell) in enumerate(zip(titles, cells, strict=True), 1):
                cell.setAccessibleName(f"{side} {title}")
                table.addWidget(cell, line, place, Qt.AlignmentFlag.AlignRight)
        self.setLayout(layout := column(table, row(self.switch, *self._steps)))
        layout.setContentsMargins(10, 6, 10, 8)
        layout.setSpacing(4)

    def show_sides(self, sides: Sequence[Performance | None]) -> None:
        for side, cells in zip(sides, self._cells, strict=True):
            figures = ["\N{EN DASH}"] * len(cells)
            if side:
                means = [f"{side.accuracy:.0f}%", f"{side.average_loss:.0f}"]
                figures = means + [str(side.marks[mark]) for mark in Mark]
            for cell, figure in zip(cells, figures, strict=True):
                cell.setText(figure)

    def allow(self, back: bool, forward: bool) -> None:
        for step, is_allowed in zip(self._steps, (back, forward), strict=True):
            step.setEnabled(is_allowed)
