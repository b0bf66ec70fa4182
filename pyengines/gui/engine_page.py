"""What playing and analysing share: an engine with its settings, a board, and a list of moves."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker

from pyengines import Analysis, Engine, InputError, Limits
from pyengines.engine.options import OptionValue
from pyengines.games.game import Game
from pyengines.gui import option_forms
from pyengines.gui.board_view import BoardView
from pyengines.gui.controls import ModelField, Stepper, button, check_box, form
from pyengines.gui.game_tree import GameTree, Node
from pyengines.gui.look import look_of
from pyengines.gui.memory import Memory
from pyengines.gui.move_list import MoveList
from pyengines.gui.page import Page
from pyengines.gui.scene import Scene, Threat, winning_moves
from pyengines.gui.worker import Task
from pyengines.records.board import Board, Setup, StoneBoard
from pyengines.records.record import Record

#: A search notices this soon that it is no longer wanted, and reports every so many of these.
_SLICE_SECONDS = 0.02
_SLICES_PER_REPORT = 8
_SHOWN_TRAPS = 3


class EnginePage(Page):
    """Only the worker's jobs touch the engine."""

    def __init__(
        self, game: Game, memory: Memory, options: Mapping[str, OptionValue], *, threats: bool
    ) -> None:
        super().__init__(memory)
        self._game, self._look = game, look_of(game.name)
        self._engine = Engine(game.name, options)
        self._usual = self._options = dict(self._engine.options)
        self._task: Task | None = None
        self._is_configuring = False
        self.tree = GameTree(game, Record())
        self.view = BoardView(game, Scene.of(self.tree.board))
        self.view.moved.connect(self.acted)
        self.view.moved.connect(self._on_move)
        self._moves = MoveList(self.tree)
        self._moves.chosen.connect(self._go_to)
        self._stepper = Stepper(self._step, "Left", "Right")
        self._model = ModelField()
        self._model.asked.connect(lambda source: self._configure({"Model": source}))
        self._threats = check_box(
            "Threats", "T", "Mark winning moves and traps", self._show_threats
        )
        self._numbers = check_box("Numbers", "N", "Number the stones", self._show_position)
        #: Those that this game has a use for.
        self._switches = [self._threats, *[self._numbers] * game.has_stones]
        memory.keep({switch.text(): switch for switch in self._switches})
        with QSignalBlocker(self._threats):
            self._threats.setChecked(threats or self._threats.isChecked())
        self._settings = button("Engine…", self._ask_for_options, tip="Threads, memory and more")

    def carry_on(self) -> None:
        self._end_configuring()

    def _end_configuring(self) -> None:
        self._is_configuring = False
        self._go_on()

    def release(self) -> None:
        self._worker.finish(self._engine.close)

    def _on_move(self, move: str) -> None:
        raise NotImplementedError

    def _show_position(self) -> None:
        """The one at the tree's cursor."""
        raise NotImplementedError

    def _go_on(self) -> None:
        """Gives the engine its next work, in place of any that it has."""
        raise NotImplementedError

    def _show_threats(self) -> None:
        raise NotImplementedError

    def _go_to(self, node: Node) -> None:
        self.acted.emit()
        self.tree.go_to(node)
        self._show_position()

    def _step(self, reach: int) -> None:
        self.acted.emit()
        self.tree.step(reach)
        self._show_position()

    def _show_board(self, *, playable: bool) -> None:
        cursor = self.tree.cursor
        scene = self._scene(self.tree.board, playable=playable)
        self.view.show_scene(scene._replace(shapes=self.tree.markup.shapes(), sign=cursor.glyph))
        self._moves.show_cursor()
        self._stepper.allow(bool(cursor.parent), bool(cursor.children))

    def _scene(self, board: Board, *, playable: bool) -> Scene:
        scene = Scene.of(board, playable=playable)
        if isinstance(board, StoneBoard) and self._numbers.isChecked():
            return scene._replace(numbered=board.points())
        return scene

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    def _search(
        self,
        task: Task,
        setup: Setup,
        limits: Limits,
        listener: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """For the worker, which also calls the listener."""
        self._engine.set_position(setup.start, setup.moves, variant=setup.variant)
        search, slices = self._engine.start(limits), 0
        while not (search.wait(_SLICE_SECONDS) or task.cancelled.is_set()):
            if listener and (slices := slices + 1) % _SLICES_PER_REPORT == 2:
                listener(search.analysis())
        search.stop()
        return search.result()

    def _find_threats(self, setup: Setup) -> list[Threat]:
        """For the worker."""
        board = self._game.board(setup)
        if board.outcome():
            return []
        if wins := winning_moves(board):
            return wins
        self._engine.set_position(setup.start, setup.moves, variant=setup.variant)
        traps = self._engine.traps()[:_SHOWN_TRAPS]
        return [Threat(board.routes(trap.move)[0], [board.side], is_trap=True) for trap in traps]

    def _ask_for_options(self) -> None:
        fields = option_forms.engine_fields(self._game, self._options)
        option_forms.ask(
            self, "Engine", form(fields.widgets), "Apply", lambda: self._configure(fields.values())
        )

    def _recall_options(self) -> None:
        """Once the page is built."""
        if options := self._memory.get("engine", dict[str, OptionValue]()):
            self._configure(options)

    def _configure(self, options: Mapping[str, OptionValue]) -> None:
        """What the engine refuses stays as it was."""

        def configure(task: Task) -> dict[str, OptionValue]:
            accepted = {}
            for name, value in options.items():
                try:
                    notes = self._engine.set_option(name, value)
                    accepted[name] = self._engine.options.get(name, value)
                except InputError as error:
                    notes = [str(error)]
                for note in notes:
                    task.tell(self._complain, note)
            return accepted

        def configured(accepted: dict[str, OptionValue]) -> None:
            chosen = self._memory.get("engine", dict[str, OptionValue]()) | accepted
            self._memory.put("engine", {n: v for n, v in chosen.items() if v != self._usual.get(n)})
            self._options = self._options | accepted
            self._model.accept(str(self._options["Model"]))
            self._end_configuring()

        self.acted.emit()
        self._cancel()
        self._is_configuring = True
        self._worker.run(configure, configured, self._end_configuring)
