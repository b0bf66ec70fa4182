"""Any two-player game's board: it shows a scene, and turns clicks and drags into moves."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pyengines.games.game import Game
from pyengines.gui import overlays
from pyengines.gui.look import Grid, disc, look_of
from pyengines.gui.scene import Hint, Scene, Threat
from pyengines.records.board import Piece, Point, Route

_SLIDE_MILLISECONDS = 170
_PICKED = "#7014551e"


class BoardView(QWidget):
    moved = Signal(str)
    #: A route that the right button has made, and a number from 0 to 3 for the keys that were held.
    drawn = Signal(object, int)
    resized = Signal()

    def __init__(self, game: Game, scene: Scene) -> None:
        super().__init__(accessibleName="Board")
        self.scene = scene
        self.flipped = False
        self.hints: Sequence[Hint] = ()
        self.threats: Sequence[Threat] = ()
        self._look, self._pieces = look_of(game.name), game.board_class().PIECES
        self._picked: Point | None = None
        self._was_picked = self._is_dragging = False
        self._pointer: QPointF | None = None
        #: A route of several moves, such as a promotion, while the user chooses among them.
        self._fork: Route | None = None
        self._dropped: Route | None = None
        #: Where the right button went down.
        self._drawing_from: Point | None = None
        self._slide = QVariantAnimation(self, duration=_SLIDE_MILLISECONDS)
        self._slide.setStartValue(0.0)
        self._slide.setEndValue(1.0)
        self._slide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self._slide.valueChanged.connect(lambda _: self.update())
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def grid(self) -> Grid:
        return Grid(self._look, self.scene.diagram, QRectF(self.rect()), self.flipped)

    def show_scene(self, scene: Scene, *, slide: bool = True) -> None:
        earlier, self.scene = self.scene, scene
        if scene.diagram != earlier.diagram or not scene.moves:
            self._picked = self._fork = None
            self._is_dragging = False
        if scene.diagram != earlier.diagram:
            self.hints = self.threats = ()
            self._slide.stop()
            is_next = scene.plies == earlier.plies + 1 and scene.last_route != self._dropped
            if slide and is_next and self.isVisible():
                self._slide.start()
            self._dropped = None
        self.update()

    def mark(self, hints: Sequence[Hint] = (), threats: Sequence[Threat] = ()) -> None:
        self.hints, self.threats = hints, threats
        self.update()

    def flip(self) -> None:
        self.flipped = not self.flipped
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, moves = self.grid.point_at(event.position()), self.scene.moves
        is_left = event.button() == Qt.MouseButton.LeftButton
        picked, choices = self._picked, self._choices()
        self._picked = self._fork = None
        self._pointer, self._is_dragging = event.position(), False
        self.update()
        self._drawing_from = point if event.button() == Qt.MouseButton.RightButton else None
        if point is None or not is_left:
            return
        if choices:
            if point in choices:
                self.moved.emit(choices[point][0])
        elif (route := Route(picked, point) if picked else self._look.aim(point, moves)) in moves:
            self._take(route)
        elif any(route.origin == point for route in moves):
            self._picked, self._was_picked, self._is_dragging = point, picked == point, True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its second click must not put down a second stone."""
        if not self.scene.new_piece or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self.scene.moves or self._is_dragging:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, origin = self.grid.point_at(event.position()), self._drawing_from
        self._drawing_from = None
        if origin and point:
            held, key = event.modifiers(), Qt.KeyboardModifier
            choice = bool(held & (key.ShiftModifier | key.ControlModifier)) + 2 * bool(
                held & key.AltModifier
            )
            self.drawn.emit(Route(None if origin == point else origin, point), choice)
        if not self._is_dragging:
            return
        self._is_dragging = False
        if point and (route := Route(self._picked, point)) in self.scene.moves:
            self._picked, self._dropped = None, route
            self._take(route)
        elif point != self._picked or self._was_picked:
            self._picked = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._picked = self._fork = None
            self.update()
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def _take(self, route: Route) -> None:
        first, *others = self.scene.moves[route]
        if others:
            self._fork = route
        else:
            self.moved.emit(first)

    def _choices(self) -> dict[Point, tuple[str, Piece]]:
        """A fork's moves, laid out from its target towards the middle, the best piece first."""
        if not self._fork:
            return {}
        (x, y), moves = self._fork.target, self.scene.moves[self._fork]
        offered = [
            (move, piece) for piece in self._pieces for move in moves if moves[move] == piece
        ]
        return {(x, y + (-step if y else step)): each for step, each in enumerate(offered)}

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, look, scene = self.grid, self._look, self.scene
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            look.paint_ground(painter, grid, scene.diagram)
            self._paint_choices(painter, grid)
            has_landed = self._paint_pieces(painter, grid)
            marked = scene.diagram.marked if has_landed and not scene.numbered else ()
            look.paint_front(painter, grid, scene.diagram._replace(marked=marked))
            if scene.decisive and has_landed:
                look.paint_decisive(painter, grid, scene.decisive)
            overlays.paint_record(painter, grid, look, scene)
            overlays.paint_threats(painter, grid, look, self._pieces, self.threats)
            overlays.paint_hints(painter, grid, self.hints)
            if self._is_dragging and self._picked and self._pointer:
                held = grid.rect(self._picked)
                held.moveCenter(self._pointer)
                look.paint_piece(painter, held, scene.diagram.pieces[self._picked])
            self._paint_fork(painter, grid)

    def _paint_choices(self, painter: QPainter, grid: Grid) -> None:
        scene = self.scene
        targets = {route.target for route in scene.moves if route.origin == self._picked}
        if self._picked:
            painter.fillRect(grid.rect(self._picked), QColor(_PICKED))
            for point in targets:
                if point in scene.diagram.pieces:
                    disc(painter, grid.rect(point), 0.45, edge=_PICKED, width=0.09)
                else:
                    disc(painter, grid.rect(point), 0.14, _PICKED)
        elif targets and scene.new_piece:
            self._look.paint_choices(painter, grid, scene.diagram, targets)
            under = None if self._pointer is None else grid.point_at(self._pointer)
            if under and (route := self._look.aim(under, scene.moves)) in scene.moves:
                painter.setOpacity(0.45)
                self._look.paint_piece(painter, grid.rect(route.target), scene.new_piece)
                painter.setOpacity(1)

    def _paint_pieces(self, painter: QPainter, grid: Grid) -> bool:
        """False while the last one is still on its way."""
        route, pieces = self.scene.last_route, self.scene.diagram.pieces
        is_sliding = self._slide.state() == QVariantAnimation.State.Running
        start = self._look.entrance(route) if route and is_sliding else None
        moving = route.target if route and start else None
        for point in sorted(pieces, key=lambda point: point == moving):
            rect = grid.rect(point)
            if start and point == moving:
                way = grid.rect(start).center() - rect.center()
                rect.translate(way * (1 - self._slide.currentValue()))
            painter.setOpacity(0.3 if self._is_dragging and point == self._picked else 1)
            self._look.paint_piece(painter, rect, pieces[point])
        painter.setOpacity(1)
        return moving is None or self._slide.currentValue() > 0.95

    def _paint_fork(self, painter: QPainter, grid: Grid) -> None:
        if choices := self._choices():
            painter.fillRect(grid.outer, QColor("#a0202226"))
        for point, (_, piece) in choices.items():
            rect, inset = grid.rect(point), grid.cell / 10
            is_under = self._pointer is not None and rect.contains(self._pointer)
            disc(painter, rect, 0.48, "#ffe0a3" if is_under else "#d9dbe0")
            self._look.paint_piece(painter, rect.adjusted(inset, inset, -inset, -inset), piece)
