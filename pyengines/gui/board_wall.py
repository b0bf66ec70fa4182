"""Several small boards, as large as will fit, each with a caption."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from pyengines.games.game import Game
from pyengines.gui.board_view import BoardView
from pyengines.gui.controls import label
from pyengines.gui.scene import Scene

_GAP = 12


class BoardWall(QWidget):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self._tiles: list[tuple[BoardView, QLabel]] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_games(self, games: Sequence[tuple[Scene, str]], *, slide: bool = False) -> None:
        count = len(self._tiles)
        while len(self._tiles) > len(games):
            for widget in self._tiles.pop():
                widget.hide()
                widget.deleteLater()
        for scene, _ in games[count:]:
            view, caption = BoardView(self._game, scene), label(style="muted")
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._tiles.append((view, caption))
            for widget in (view, caption):
                widget.setParent(self)
                widget.show()
        for (view, caption), (scene, text) in zip(self._tiles, games, strict=True):
            if scene != view.scene:
                view.show_scene(scene, slide=slide)
            caption.setText(text)
        if count != len(games):
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        count, text = len(self._tiles), self.fontMetrics().height() + 4

        def size(columns: int) -> int:
            rows = math.ceil(count / columns)
            return (
                min((self.width() + _GAP) // columns, (self.height() + _GAP) // rows - text) - _GAP
            )

        columns = max(range(1, count + 1), key=size)
        side = size(columns)
        across, down = side + _GAP, side + text + _GAP
        left = (self.width() + _GAP - columns * across) // 2
        top = (self.height() + _GAP - math.ceil(count / columns) * down) // 2
        for index, (view, caption) in enumerate(self._tiles):
            x, y = left + index % columns * across, top + index // columns * down
            view.setGeometry(QRect(x, y, side, side))
            caption.setGeometry(QRect(x - _GAP // 2, y + side, across, text))
