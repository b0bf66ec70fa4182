"""A game or a position under the engine's eye."""

from __future__ import annotations

import copy
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QMenu

from pyengines import Analysis, InputError, Limits
from pyengines.engine.analysis import expected_points, nodes_name, rounded_chances
from pyengines.engine.review import review
from pyengines.games.game import Game
from pyengines.gui import autosave, reading
from pyengines.gui.charts import ChanceBar, EvaluationGraph
from pyengines.gui.controls import button, choice, column, form, label, number, row
from pyengines.gui.engine_page import EnginePage
from pyengines.gui.game_tree import GameTree, Node
from pyengines.gui.line_table import HINTS, LineTable, count_text
from pyengines.gui.position_editor import PositionEditor
from pyengines.gui.scene import Hint, Threat
from pyengines.gui.worker import Task
from pyengines.records.board import Board
from pyengines.records.game_file import GameFile, record_text
from pyengines.records.record import Ply, Record, one_line, result_text
from pyengines.records.text_file import GAME_SUFFIXES, PACKED_SUFFIXES, check_text_name
from pyengines.storage.files import write_file

_REVIEW_SECONDS = 0.25
_FILES = f"Games (*{' *'.join(GAME_SUFFIXES + PACKED_SUFFIXES)});;All files (*)"


class _Source(NamedTuple):
    """A game, and where it has come from."""

    tree: GameTree
    file: GameFile | None = None
    number: int = 1
    #: The file's games; None until they are counted.
    games: int | None = None
    is_handmade: bool = False


class AnalysisPage(EnginePage):
    def __init__(self, game: Game, *, threats: bool) -> None:
        super().__init__(game, {"MultiPV": 4, "Move Overhead": 0}, threats=threats)
        self._source = _Source(self.tree)
        self._is_saved = True
        self._is_reviewing = False
        self._build()
        self._take(self._source)

    def _build(self) -> None:
        self._graph = EvaluationGraph(self._look, self.tree)
        self._graph.chosen.connect(self._go_to)
        self._chances, self._lines = ChanceBar(self._look), LineTable()
        self._lines.chosen.connect(self._on_move)
        self._moves.menu_wanted.connect(self._show_menu)
        self._moves.setPlaceholderText("Play a move, open a file, or paste")
        self._searching = QCheckBox("Search")
        self._searching.setChecked(True)
        self._searching.setToolTip("Analyse this position (Space)")
        self._searching.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._searching.toggled.connect(lambda _: self._go_on())
        self._bind("Space", self._searching.toggle)
        self._effort, self._title = label(style="muted"), label(style="status", wraps=True)
        self._hint = choice({name: name for name in HINTS})
        self._hint.activated.connect(lambda _: self._go_on())
        self._review = button(
            "Review", self._toggle_review, "R", "Find the main line's mistakes", "primary"
        )
        self._play_button = button("Play on", self._play_on, tip="Play the engine from here")
        self._number = number(1, 1, 1)
        self._number.setPrefix("Game ")
        self._number.setAccessibleName("Game")
        self._number.valueChanged.connect(self._read_game)
        self._lay_out(
            column(self.view, self._graph),
            row(self._searching, self._threats, 1, self._effort),
            self._chances,
            self._lines,
            self._title,
            self._number,
            self._moves,
            self._stepper,
            row(
                self._review,
                button("Flip", self.view.flip, "F"),
                self._play_button,
            ),
            row(
                button("Open…", self._open, "Ctrl+O"),
                button("Save…", self._save, "Ctrl+S"),
                button("Paste", self._paste, "Ctrl+V", "A position, moves or a record"),
                button("Copy", self._copy, "Ctrl+C", "This position"),
            ),
            row(button("Set up…", self._set_up), self._settings),
            form({"Hints": self._hint, "Model": self._model}),
        )

    def take_up(self, subject: Record) -> None:
        self._load(lambda: _Source(GameTree(self._game, subject)))

    def settle(self) -> None:
        self._cancel()
        super().settle()

    def showEvent(self, event: QShowEvent) -> None:
        self._go_on()

    def hideEvent(self, event: QHideEvent) -> None:
        if not self._is_reviewing:
            self._cancel()

    def _load(self, read: Callable[[], _Source]) -> None:
        """If it fails, the game on the board stays."""

        def load(task: Task) -> None:
            task.tell(loaded, source := read())
            if source.file and source.games is None:  # after the first game is on the board
                task.tell(counted, source.file, len(source.file))

        def loaded(source: _Source) -> None:
            self._keep()
            self._take(source)
            if notes := source.tree.header.notes:
                self._complain("; ".join(notes))

        def counted(file: GameFile, games: int) -> None:
            if file is self._source.file:
                self._source = self._source._replace(games=games)
                self._show_number()

        self._cancel()
        self._worker.run(load, failed=self._go_on)

    def _take(self, source: _Source) -> None:
        self._cancel()
        self._source, self._is_saved = source, not source.is_handmade
        self.tree = self._graph.tree = source.tree
        self.tree.step(2)
        self._show_number()
        self._moves.show_tree(self.tree)
        self._show_position()

    def _show_number(self) -> None:
        games = self._source.games or 0
        with QSignalBlocker(self._number):
            self._number.setMaximum(max(1, games))
            self._number.setValue(self._source.number)
        self._number.setSuffix(f" of {games:,}")
        self._number.setVisible(games > 1)

    def _open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open", str(autosave.folder("games")), _FILES)

        def read() -> _Source:
            index, record = reading.first_good_game(file := GameFile(Path(name), self._game))
            return _Source(GameTree(self._game, record), file, index + 1)

        if name:
            self._load(read)

    def _read_game(self, number: int) -> None:
        self.view.setFocus()
        file, games = self._source.file, self._source.games
        if file:
            self._load(
                lambda: _Source(GameTree(self._game, file.read(number - 1)), file, number, games)
            )

    def _paste(self) -> None:
        text, variant = QApplication.clipboard().text(), self.tree.board.variant
        self._load(lambda: _Source(reading.pasted(self._game, text, variant)))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.tree.board.position_text)
        self._tell("the position is on the clipboard")

    def _set_up(self) -> None:
        def use(board: Board) -> None:
            self._load(lambda: _Source(GameTree(self._game, Record.of(board)), is_handmade=True))

        PositionEditor(self, self._game, self._game.board(self.tree.setup), use).open()

    def _save(self) -> None:
        suffix = self.tree.board.RECORD_FORMAT
        dialog = QFileDialog(self, "Save", f"{self._game.name}.{suffix}", f"*.{suffix}")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.fileSelected.connect(lambda name: self._attempt(lambda: self._write(Path(name))))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _write(self, path: Path) -> None:
        file = self._source.file
        check_text_name(path)
        if file and self._source.games != 1 and path.resolve() == file.path.resolve():
            raise InputError(f"{path} holds other games too; give this one another name")
        write_file(path, record_text(self._game, self.tree.record()).encode())
        self._is_saved = True
        self._tell(f"saved as {path}")

    def _keep(self) -> None:
        if not self._is_saved and (self.tree.root.children or self.tree.header.start):
            self._is_saved = True
            self._autosave(
                f"{self._game.name}-analysis", *autosave.as_file(self._game, self.tree.record())
            )

    def _play_on(self) -> None:
        self.handed_over.emit("Play", self.tree.setup)

    def _on_move(self, move: str) -> None:
        if all(child.ply.move != move for child in self.tree.cursor.children):
            self._edit(lambda: self.tree.play(move))
        else:
            self._go_to(self.tree.play(move))

    def _show_menu(self, node: Node, place: QPoint) -> None:
        menu = QMenu(self)
        menu.addAction(
            "Make this the main line", lambda: self._edit(lambda: self.tree.promote(node))
        )
        menu.addAction("Delete from here", lambda: self._edit(lambda: self.tree.remove(node)))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(place)

    def _edit(self, change: Callable[[], object]) -> None:
        tree = self.tree
        main = [*tree.root.onward()]
        if not self._attempt(change):
            return
        if main != [*tree.root.onward()][: len(main)]:
            self._cancel()
        self._is_saved = False
        self._moves.show_tree(tree)
        self._show_position()

    def _show_position(self) -> None:
        players, board, result = self.tree.header.players, self.tree.board, self.tree.result
        facts = [one_line(" vs ".join(players)[:200])] * (players != Record().players)
        facts += [result_text(result)] * (result is not None)
        facts += [board.variant.replace(",", " ")] * bool(board.variant)
        ending = self._look.describe(outcome) if (outcome := board.outcome()) else ""
        self._title.setText(f"{', '.join(facts)}\n{ending}".strip())
        self._title.setVisible(bool(self._title.text()))
        self._review.setEnabled(bool(self.tree.root.children))
        self._play_button.setEnabled(not outcome)
        self._show_board(playable=not outcome)
        self._graph.update()
        self._go_on()

    def _show_threats(self) -> None:
        self._go_on()

    def _go_on(self) -> None:
        if self._is_reviewing:
            return
        self._cancel()
        self._show_analysis(None)
        self.view.mark()
        if self.tree.board.outcome() or not self.isVisible():
            return
        setup, threats, searching = (
            self.tree.setup,
            self._threats.isChecked(),
            self._searching.isChecked(),
        )

        def show_threats(found: list[Threat]) -> None:
            self.view.mark(self.view.hints, found)

        def analyse(task: Task) -> Analysis | None:
            if threats:
                task.tell(show_threats, self._find_threats(setup))
            limits = Limits(infinite=True)
            return self._search(task, setup, limits, self._show_analysis) if searching else None

        self._task = self._worker.run(analyse, self._show_analysis)

    def _show_analysis(self, analysis: Analysis | None) -> None:
        board = self.tree.board
        lines = [line for line in analysis.lines if line.moves] if analysis else []
        lines = lines[: int(self._options["MultiPV"])]
        self._lines.show_lines(board, lines)
        if not (analysis and lines):
            self._chances.show_chances(())
            self._effort.clear()
            return
        best, text = lines[0], HINTS[self._hint.currentData()]
        hints = [Hint(board.routes(line.moves[0])[0], text(line)) for line in lines]
        self.view.mark(hints, self.view.threats)
        self._chances.show_chances(rounded_chances(best, 100)[:: -1 if board.side else 1])
        effort = f"{count_text(analysis.nodes)} {nodes_name(analysis)}"
        self._effort.setText("solved" if best.proven else effort)
        self.tree.cursor.points = abs(board.side - expected_points(best))
        self._graph.update()

    def _toggle_review(self) -> None:
        was_reviewing = self._is_reviewing
        self._cancel()
        if was_reviewing:
            self._go_on()
            return
        nodes, record = [*self.tree.root.onward()], copy.deepcopy(self.tree.record())

        def judge(task: Task) -> None:
            board = self._game.board(record.setup)
            lines = self._engine.options["MultiPV"]
            self._engine.set_option("MultiPV", 1)
            try:
                steps = review(record, board, self._engine, Limits(time=_REVIEW_SECONDS))
                for index, _ in zip(reversed(range(len(nodes))), steps, strict=True):
                    task.tell(judged, index, record.plies[index])
                    if task.cancelled.is_set():
                        break
            finally:
                self._engine.set_option("MultiPV", lines)

        def judged(index: int, ply: Ply) -> None:
            self.tree.annotate(nodes[index], ply)
            self._is_saved = False
            self._effort.setText(f"reviewing, {index} to go")
            self._graph.update()
            if nodes[index].glyph:
                self._moves.show_tree(self.tree)

        def ended(_: None = None) -> None:
            self._cancel()
            self._go_on()

        self._show_analysis(None)
        self.view.mark()
        self._is_reviewing = True
        self._review.setText("Stop")
        self._task = self._worker.run(judge, ended, ended)

    def _cancel(self) -> None:
        super()._cancel()
        self._is_reviewing = False
        self._review.setText("Review")
