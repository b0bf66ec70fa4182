"""A player's piece, name and clock, above or below the board."""

from __future__ import annotations

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pyengines.gui import theme
from pyengines.gui.board_view import BoardView
from pyengines.gui.controls import label, restyle, row
from pyengines.gui.look import Look, disc
from pyengines.records.board import Outcome

_HEIGHT, _TOKEN = 34, 18
_TENTHS_BELOW_SECONDS = 10


class PlayerBar(QWidget):
    """It keeps to the width of the board."""

    def __init__(self, look: Look, view: BoardView) -> None:
        super().__init__()
        self._look, self._view, self._side = look, view, 0
        self._name, self._clock = label(), label(style="clock")
        self._name.setMinimumWidth(1)
        self._clock.setFont(theme.font(20))
        self._row = row(self._name, 1, self._clock)
        self.setLayout(self._row)
        self.setFixedHeight(_HEIGHT)
        view.resized.connect(self._align)

    def show_player(
        self, side: int, name: str, seconds: float | None, state: Outcome | int
    ) -> None:
        """`state` is how the game has ended, or else the side to move."""
        self._side, is_to_move = side, state == side
        doing = " to move" * is_to_move
        if isinstance(state, Outcome):
            doing = {None: " draws", side: " wins"}.get(
                state.winner, " loses"
            ) + f" by {state.reason}"
        self._name.setText(f"{name}  ·  {self._look.SIDES[side]}{doing}")
        self._name.setFont(theme.font(self.fontInfo().pixelSize(), bold=isinstance(state, Outcome)))
        self._clock.setVisible(seconds is not None)
        self._clock.setText(clock_text(seconds or 0))
        restyle(self._clock, "running", is_to_move)
        self._align()

    def _align(self) -> None:
        board = self._view.grid.outer.toRect()
        self._row.setContentsMargins(
            board.left() + _TOKEN + 10, 0, self._view.width() - board.right(), 0
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        token = QRectF(self._view.grid.outer.left() + 1, (_HEIGHT - _TOKEN) / 2, _TOKEN, _TOKEN)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            disc(painter, token, 0.5, self._look.COLOURS[self._side], theme.colours().muted, 0.06)


def clock_text(seconds: float) -> str:
    if seconds < _TENTHS_BELOW_SECONDS:
        return f"0:{math.floor(10 * seconds) / 10:04.1f}"
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
