"""A game or a position under the engine's eye."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from pyengines import Analysis, InputError, Limits
from pyengines.engine.analysis import score_of
from pyengines.engine.extension import extension_of
from pyengines.engine.limits import REVIEW_SECONDS
from pyengines.engine.review import Finding, Reviewer
from pyengines.games.game import Game
from pyengines.gui import autosave, reading
from pyengines.gui.analysis_panel import NO_REPORT, AnalysisPanel, Report
from pyengines.gui.charts import EvaluationGraph
from pyengines.gui.controls import button, check_box, choice, column, menu_button, row
from pyengines.gui.engine_page import EnginePage
from pyengines.gui.game_files import GameFiles
from pyengines.gui.game_header import GameHeader
from pyengines.gui.game_tree import GameTree, Node
from pyengines.gui.hints import HINTS, hint
from pyengines.gui.line_list import Moves
from pyengines.gui.memory import Memory
from pyengines.gui.note_editor import NoteEditor
from pyengines.gui.position_editor import PositionEditor
from pyengines.gui.review_card import ReviewCard
from pyengines.gui.scene import Hint, Threat
from pyengines.gui.tag_dialog import ask_for_tags
from pyengines.gui.worker import Task
from pyengines.records.board import Board, Route
from pyengines.records.record import Record, Score

_USUAL_LINES = 4
#: The list of moves shows a comment once its typing has paused for so long.
_TYPING_MILLISECONDS = 150


class AnalysisPage(EnginePage):
    def __init__(self, game: Game, memory: Memory, *, threats: bool) -> None:
        solves = game.has_exact_solver
        lines = len(game.board_class()().legal_moves()) if solves else _USUAL_LINES
        super().__init__(game, memory, {"MultiPV": lines, "Move Overhead": 0}, threats=threats)
        self._is_reviewing = self._is_previewing = False
        #: What the engine has to show on the board at the cursor.
        self._hints: list[Hint] = []
        self._found_threats: list[Threat] = []
        self._files = GameFiles(self, game, self.tree, memory, self._complain)
        self._files.began.connect(self.acted)
        self._files.loaded.connect(self._take)
        self._files.replacing.connect(self._keep)
        self._files.saved.connect(self._on_saved)
        self._build_stage()
        self._build_panel()
        self._take(self.tree)
        self._recall_options()

    def _build_stage(self) -> None:
        self._header = GameHeader(self._look, self.view)
        self.view.drawn.connect(self._draw)
        self._graph = EvaluationGraph(self._look, self.tree)
        self._graph.chosen.connect(self._go_to)
        unit = extension_of(self._game.name).lead_unit
        self._card = ReviewCard(self._look, unit, self._toggle_review, self._go_to_mistake)
        board = column(self._header.upper, self.view, self._header.lower)
        board.setSpacing(2)
        self._stage = column(row(self._files.games, board), row(self._graph, self._card))
        self._stage.setStretch(0, 7)
        self._stage.setStretch(1, 1)

    def _build_panel(self) -> None:
        self._searching = check_box("Search", "Space", "Analyse this position", self._go_on)
        with QSignalBlocker(self._searching):
            self._searching.setChecked(True)
        self._analysis = AnalysisPanel(self._look)
        self._analysis.lines.chosen.connect(self._enter)
        self._analysis.lines.pointed.connect(self._preview)
        self._moves.menu_wanted.connect(self._show_menu)
        self._moves.setPlaceholderText("Play a move, open a file, or paste")
        self._note, typing = NoteEditor(self.tree), QTimer(self, singleShot=True)
        self._note.edited.connect(self.acted)
        self._note.edited.connect(self._files.note_change)
        self._note.edited.connect(partial(typing.start, _TYPING_MILLISECONDS))
        typing.timeout.connect(self._show_record)
        self._hint = choice({name: name for name in HINTS})
        self._hint.activated.connect(lambda _: self._go_on())
        for name, field in (("Hints", self._hint), ("Model", self._model)):
            field.setAccessibleName(name)
            field.setToolTip(name)
        self._memory.keep({"Search": self._searching, "Hints": self._hint})
        self._stepper.addWidget(button("Flip", self._flip, "F"))
        self._lay_out(
            self._stage,
            row(self._searching, *self._switches, 1),
            self._analysis,
            self._header.title,
            self._moves,
            self._note,
            self._stepper,
            row(
                button("Open…", self._files.ask_and_open, "Ctrl+O"),
                button("Save", self._files.save, "Ctrl+S"),
                self._game_menu(),
                self._settings,
            ),
            row(self._hint, self._model),
            grows=True,
        )

    def _game_menu(self) -> QPushButton:
        menu, games = QMenu(self), self._files.games
        menu.addMenu(self._files.recent)
        return menu_button(
            "Game",
            menu,
            {"Save as…": ("Ctrl+Shift+S", self._files.save_as)},
            {
                "New": ("Ctrl+N", self._start_afresh),
                "Paste": ("Ctrl+V", self._paste),
                "Copy": ("Ctrl+C", self._copy),
                "Set up…": ("", self._set_up),
                "Tags…": (
                    "Ctrl+T",
                    lambda: ask_for_tags(self, self._look, self.tree, self._on_edit),
                ),
                "Play on": ("", self._play_on),
            },
            {
                "Show or hide the games": ("G", games.toggle),
                "Find a game": ("Ctrl+F", games.find_game),
                "Next game": ("PgDown", partial(games.step, 1)),
                "Previous game": ("PgUp", partial(games.step, -1)),
            },
        )

    def take_up(self, subject: Record) -> None:
        self._files.take(lambda: GameTree(self._game, subject))

    def open_file(self, path: Path) -> None:
        self._files.open(path)

    def settle(self) -> None:
        self._cancel()
        try:
            self._files.settle()
        finally:
            super().settle()

    def carry_on(self) -> None:
        self._files.carry_on()
        super().carry_on()

    def showEvent(self, event: QShowEvent) -> None:
        self._go_on()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:  # out of a text field
            self.view.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._files.games.fit(event.size().width())

    def hideEvent(self, event: QHideEvent) -> None:
        if not self._is_reviewing:
            self._cancel()

    def _take(self, tree: GameTree) -> None:
        self._cancel()
        self.tree = self._graph.tree = tree
        tree.step(2)
        self.view.setFocus()
        self._show_record()
        self._show_position()
        if notes := tree.header.notes:
            self._complain("; ".join(notes))

    def _on_saved(self, news: str) -> None:
        self._tell(news)
        self._show_cursor()

    def _keep(self) -> None:
        if record := self._files.to_keep():
            self._autosave(f"{self._game.name}-analysis", *autosave.as_file(self._game, record))

    def _start_afresh(self) -> None:
        self.take_up(Record(variant=self.tree.board.variant))

    def _paste(self) -> None:
        text, variant = QApplication.clipboard().text(), self.tree.board.variant
        self._files.take(lambda: reading.pasted(self._game, text, variant))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.tree.board.position_text)
        self._tell("the position is on the clipboard")

    def _set_up(self) -> None:
        def tree_of(board: Board) -> GameTree:
            """If only the rules are new, the whole game goes on under them where it can."""
            with suppress(InputError):
                if (board.start, tuple(board.moves)) == setup[:2]:
                    return GameTree(self._game, dataclasses.replace(record, variant=board.variant))
            return GameTree(self._game, Record.of(board))

        def use(board: Board) -> None:
            self._files.take(partial(tree_of, board), is_new=True)

        setup, record = self.tree.setup, self.tree.record()
        editor = PositionEditor(self, self._game, self._game.board(setup), use)
        editor.view.flipped = self.view.flipped
        editor.open()

    def _play_on(self) -> None:
        if self.tree.board.outcome():
            self._complain("this game is over; go back to an earlier position")
        else:
            self.handed_over.emit("Play", self.tree.setup)

    def _on_move(self, move: str) -> None:
        self._enter((move,))

    def _enter(self, moves: Moves) -> None:
        if known := self.tree.cursor.after(moves):
            self._go_to(known)
        else:
            self._edit(partial(self.tree.play, moves))

    def _show_menu(self, node: Node, place: QPoint) -> None:
        menu = QMenu(self)
        menu.addAction(
            "Make this the main line", lambda: self._edit(partial(self.tree.promote, node))
        )
        menu.addAction("Delete from here", lambda: self._edit(partial(self.tree.remove, node)))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(place)

    def _edit(self, change: Callable[[], object]) -> None:
        """One that changes the moves."""
        main, result = [*self.tree.root.onward()], self.tree.result
        self._attempt(change)
        if result is not None and self.tree.result is None:
            self._tell("the main line is no longer the game that was played, so it has no result")
        if main != [*self.tree.root.onward()][: len(main)]:
            self._cancel()
        self._on_edit()
        self._show_position()

    def _draw(self, route: Route, kind: int) -> None:
        self.tree.markup.toggle(route, kind)
        self._on_edit()

    def _on_edit(self) -> None:
        self._files.note_change()
        self._show_record()

    def _flip(self) -> None:
        self.view.flip()
        self._show_cursor()

    def _go_to_mistake(self, way: int) -> None:
        if node := self.tree.mistake(way):
            self._go_to(node)

    def _show_record(self) -> None:
        self._moves.show_tree(self.tree)
        self._card.show_sides(self.tree.performances())
        self._card.switch.setEnabled(bool(self.tree.root.children))
        self._show_cursor()

    def _show_position(self) -> None:
        if self._note.comment.hasFocus():  # so that the arrow keys go through the game again
            self.view.setFocus()
        self._show_cursor()
        self._go_on()

    def _show_cursor(self) -> None:
        tree = self.tree
        self._header.show_cursor(tree, self._files.state)
        self._note.show_cursor(tree)
        self._card.allow(bool(tree.mistake(-1)), bool(tree.mistake(1)))
        self._graph.update()
        self._preview(())

    def _preview(self, moves: Moves) -> None:
        """Shows the position after these moves, or with none the cursor's."""
        board, self._is_previewing = self.tree.board, bool(moves)
        if moves:
            with board.detour():
                self.view.show_scene(
                    self._scene(board.play_all(moves), playable=False), slide=False
                )
        else:
            self._show_board(playable=not board.outcome())
        self._mark_board()

    def _mark_board(self) -> None:
        self.view.mark(*() if self._is_previewing else (self._hints, self._found_threats))

    def _show_threats(self) -> None:
        self._go_on()

    def _go_on(self) -> None:
        if self._is_reviewing:
            return
        self._stop_analysis()
        if self.tree.board.outcome() or not self.isVisible():
            return
        setup, threats = self.tree.setup, self._threats.isChecked()
        searching = self._searching.isChecked()

        def show_threats(found: list[Threat]) -> None:
            self._found_threats = found
            self._mark_board()

        def analyse(task: Task) -> None:
            def report(analysis: Analysis) -> None:
                task.tell(self._show_report, Report.of(board, analysis))

            if threats:
                task.tell(show_threats, self._find_threats(setup))
            if searching:
                board = self._game.board(setup)
                report(self._search(task, setup, Limits(infinite=True), report))

        self._task = self._worker.run(analyse)

    def _stop_analysis(self) -> None:
        self._cancel()
        self._found_threats = []
        self._show_report(NO_REPORT)
        if self._is_previewing:
            self._preview(())

    def _show_report(self, report: Report) -> None:
        self._analysis.show_report(report)
        kind = self._hint.currentData()
        self._hints = [hint(self.tree.board, line, kind) for line in report.lines]
        self._mark_board()
        if report.lines and not self.tree.cursor.score:
            self.tree.note_score(score_of(report.lines[0]))
            self._graph.update()

    def _toggle_review(self) -> None:
        self.acted.emit()
        if self._is_reviewing:
            self._end_review()
            return
        nodes, record = [*self.tree.root.onward()], self.tree.record()

        def judge(task: Task) -> None:
            reviewer = Reviewer(self._engine, Limits(time=REVIEW_SECONDS), task.cancelled.is_set)
            lines = self._engine.options["MultiPV"]
            self._engine.set_option("MultiPV", 1)
            try:
                findings = reviewer.review(record, self._game.board(record.setup))
                for index, finding in zip(reversed(range(len(nodes))), findings, strict=True):
                    if score := record.plies[index].score:
                        task.tell(judged, index, score, finding)
            finally:
                self._engine.set_option("MultiPV", lines)

        def judged(index: int, score: Score, finding: Finding | None) -> None:
            self.tree.annotate(nodes[index], score, finding)
            self._files.note_change()
            self._analysis.effort.setText(f"reviewing, {index} to go")
            self._graph.update()
            if nodes[index] is self.tree.cursor:
                self._show_cursor()
            if finding:
                self._moves.show_tree(self.tree)

        self._stop_analysis()
        self._is_reviewing = True
        self._card.switch.setText("Stop")
        self._task = self._worker.run(judge, lambda _: self._end_review(), self._end_review)

    def _end_review(self) -> None:
        self._cancel()
        self._go_on()

    def _cancel(self) -> None:
        super()._cancel()
        if self._is_reviewing:
            self._is_reviewing = False
            self._card.switch.setText("Review")
            self._show_record()
