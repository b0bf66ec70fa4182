"""The line at the foot of the window, for messages. It keeps its room, so the board never jumps."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from pyengines.gui.controls import button, label, restyle, row, sentence
from pyengines.records.record import one_line

_NEWS_MILLISECONDS = 8000
_LONGEST = 600


class Notice(QWidget):
    """News goes by itself. A problem stays until it is dismissed, or the user has gone on."""

    def __init__(self) -> None:
        super().__init__()
        self._words = label(wraps=True)
        self._words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._frame = QFrame()
        self._frame.setObjectName("notice")
        self._frame.setLayout(
            inside := row(self._words, button("Dismiss", self._clear, "Esc", style="flat"))
        )
        inside.setContentsMargins(10, 0, 0, 0)
        inside.setStretch(0, 1)
        self.setLayout(outside := row(self._frame))
        outside.setContentsMargins(14, 5, 14, 5)
        self.setMinimumHeight(self.fontMetrics().height() + 22)
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._timer.timeout.connect(self._clear)
        self._clear()

    @property
    def text(self) -> str:
        return self._words.text()

    def show_text(self, text: str, is_problem: bool) -> None:
        text = one_line(text[:_LONGEST])
        self._words.setText(f"Problem: {text}" if is_problem else sentence(text))
        restyle(self._frame, "problem", is_problem)
        self._frame.show()
        if is_problem:
            self._timer.stop()
        else:
            self._timer.start()

    def drop_problem(self) -> None:
        if self._frame.property("problem"):
            self._clear()

    def _clear(self) -> None:
        self._words.clear()
        self._frame.hide()
