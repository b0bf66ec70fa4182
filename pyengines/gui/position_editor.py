"""A dialog in which pieces are put on a board."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QDialog, QGridLayout, QPushButton, QWidget

from pyengines import InputError
from pyengines.games.game import Game
from pyengines.gui.board_view import BoardView
from pyengines.gui.controls import button, choice, column, form, label, row, sentence
from pyengines.gui.look import Look, disc, look_of
from pyengines.gui.option_forms import RuleFields
from pyengines.gui.scene import Scene
from pyengines.records.board import Board, Piece, Point, Setup, StoneBoard


class _PieceButton(QPushButton):
    def __init__(self, look: Look, piece: Piece) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self.setAccessibleName(piece.letter)
        self._look, self._piece = look, piece
        self.setFixedSize(44, 44)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        rect = QRectF(5, 5, 34, 34)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            disc(painter, rect, 0.54, "#c4c8cf")
            self._look.paint_piece(painter, rect, self._piece)


class _LooseBoard(BoardView):
    """Any piece can be dragged anywhere."""

    #: A point, and whether it was the left button.
    clicked = Signal(object, bool)
    #: From a point to another, or to None for off the board.
    dragged = Signal(object, object)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        point = self._pressed = self.grid.point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and point in self.scene.diagram.pieces:
            self._picked, self._is_dragging = point, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, picked = self.grid.point_at(event.position()), self._picked
        self._picked, self._is_dragging = None, False
        if point and point == self._pressed:
            self.clicked.emit(point, event.button() == Qt.MouseButton.LeftButton)
        elif picked:
            self.dragged.emit(picked, point)


class PositionEditor(QDialog):
    def __init__(
        self, parent: QWidget, game: Game, board: Board, done: Callable[[Board], object]
    ) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle("Set up a position")
        self._game, self._done, look = game, done, look_of(game.name)
        self._given = board
        self.view = _LooseBoard(game, Scene.of(board))
        self.view.setMinimumSize(360, 360)
        self.view.clicked.connect(self._on_click)
        self.view.dragged.connect(self._on_drag)
        self._side = choice({name: side for side, name in enumerate(look.SIDES)})
        self._rules = RuleFields(game, self._follow_rules)
        self._rules.show_rules(board)
        self._problem = label(style="status", wraps=True)
        self._palette, pieces = QButtonGroup(self), QGridLayout()
        for index, piece in enumerate(board.PIECES):
            self._palette.addButton(each := _PieceButton(look, piece), index)
            pieces.addWidget(each, *divmod(index, 6))
        pieces.setAlignment(Qt.AlignmentFlag.AlignLeft)
        pieces.setSpacing(4)
        self._palette.button(0).setChecked(True)
        hint = "Choose a piece and click a point, or drag one. A right click takes it off."
        panel = QWidget()
        panel.setFixedWidth(284)
        panel.setLayout(
            column(
                pieces,
                label(hint, "muted", wraps=True),
                form({"To move": self._side} | self._rules.widgets),
                row(
                    button("Clear", partial(self._show, {})),
                    button("Start position", self._restart),
                ),
                self._problem,
                1,
                row(button("Cancel", self.reject), button("Use", self._use, style="primary")),
            )
        )
        self.setLayout(layout := row(self.view, panel))
        layout.setContentsMargins(16, 16, 16, 16)
        layout.setSpacing(16)
        self.finished.connect(self.deleteLater)
        self.resize(parent.size().boundedTo(QSize(820, 520)))
        self._take(board)

    def _take(self, board: Board) -> None:
        self._board, self._diagram = board, board.diagram()
        self._side.setCurrentIndex(board.side)
        # Stones stay in the order in which they were played, whatever else is changed.
        played = board.points() if isinstance(board, StoneBoard) else []
        pieces = self._diagram.pieces
        self._show({at: pieces[at] for at in [*sorted(pieces.keys() - played), *played]})

    def _follow_rules(self) -> bool:
        """Whether the fields make sense. The pieces that still fit stay around the centre."""
        try:
            self._board = self._game.board(Setup(variant=self._rules.variant))
        except InputError as error:
            self._problem.setText(sentence(str(error)))
            return False
        earlier, self._diagram = self.view.scene.diagram, self._board.diagram()
        columns, rows = range(len(self._diagram.columns)), range(len(self._diagram.rows))
        across, down = (
            len(columns) // 2 - len(earlier.columns) // 2,
            len(rows) // 2 - len(earlier.rows) // 2,
        )
        moved = (((x + across, y + down), each) for (x, y), each in earlier.pieces.items())
        self._show({(x, y): each for (x, y), each in moved if x in columns and y in rows})
        return True

    def _restart(self) -> None:
        if self._follow_rules():
            self._take(self._board)

    def _show(self, pieces: dict[Point, Piece]) -> None:
        self._problem.clear()
        self.view.show_scene(Scene(self._diagram._replace(pieces=pieces, marked=())))

    def _on_click(self, point: Point, is_left: bool) -> None:
        pieces, chosen = (
            dict(self.view.scene.diagram.pieces),
            self._board.PIECES[self._palette.checkedId()],
        )
        if pieces.pop(point, None) != chosen and is_left:
            pieces[point] = chosen
        self._show(pieces)

    def _on_drag(self, origin: Point, target: Point | None) -> None:
        pieces = self.view.scene.diagram.pieces
        moved = ((target if at == origin else at, pieces[at]) for at in pieces if at != target)
        self._show({at: piece for at, piece in moved if at})

    def _use(self) -> None:
        if not self._follow_rules():
            return
        try:
            board = self._board_shown()
        except InputError as error:
            self._problem.setText(sentence(str(error)))
            return
        if board.setup != self._given.setup:
            self._done(board)
        self.accept()

    def _board_shown(self) -> Board:
        """A position that is as it was keeps its history and its rights, if the rules allow."""
        pieces, side, given = self.view.scene.diagram.pieces, self._side.currentData(), self._given
        with suppress(InputError):
            same = self._game.board(given.setup._replace(variant=self._board.variant))
            if (same.diagram().pieces, same.side, same.variant) == (
                pieces,
                side,
                self._board.variant,
            ):
                return same
        return self._board.arranged(pieces, side)
