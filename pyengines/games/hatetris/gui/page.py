"""HATETRIS: play it, scrub through a replay, or let a beam search go on from any well."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QSlider

from pyengines import InputError
from pyengines.engine.options import usable_cores
from pyengines.games.hatetris import replay
from pyengines.games.hatetris.beam_search import BeamSearch, model_for
from pyengines.games.hatetris.game import STANDARD, Hatetris, Turn
from pyengines.games.hatetris.gui.well_view import WellView
from pyengines.gui import theme
from pyengines.gui.controls import (
    ModelField,
    Stepper,
    button,
    choice,
    column,
    form,
    heading,
    label,
    number,
    row,
)
from pyengines.gui.memory import Memory
from pyengines.gui.page import Page
from pyengines.gui.worker import Task
from pyengines.records.text_file import read_text

#: A search stops only between pieces, and a wider one would take too long over each.
_WIDEST_BEAM = 200_000
_VIEW_SECONDS = 0.15
_KEYS = {"Left": "L", "Right": "R", "Down": "D", "Up": "U"}
_ENCODINGS = {"Hex": replay.to_hex, "Base2048": replay.to_base2048}
_HELP = "Left, Right and Down move the piece, Up turns it, and Space drops it."


class HatetrisPage(Page):
    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.game = Hatetris()
        #: The keys of games that are in a file, or came from outside.
        self._kept = {""}
        #: Set to end the search under way, which then gives what it has.
        self._enough: Event | None = None
        #: A replay that was cut short by playing on, and the pieces after which it was.
        self._uncut: tuple[Hatetris, int] | None = None
        self._build()
        self._take(self.game)

    def _build(self) -> None:
        self.view = WellView(self.game.now)
        self._score, self._place, self._progress = label(), label(style="muted"), label(wraps=True)
        self._score.setFont(theme.font(28, bold=True))
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setAccessibleName("Piece")
        self._slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._slider.valueChanged.connect(self.acted)
        self._slider.valueChanged.connect(self._show)
        self._stepper = Stepper(self._step, "PgUp", "PgDown")
        self._width, self._model = number(1000, 1, _WIDEST_BEAM), ModelField()
        self._model.asked.connect(self._try_model)
        self._encoding = choice({name: name for name in _ENCODINGS})
        self._memory.keep({"Width": self._width, "Encoding": self._encoding})
        self._switch = button(
            "Search from this well", self._toggle_search, "S", "Start or stop", "primary"
        )
        self._changers = [
            button("New game", self._new_game, "Ctrl+N"),
            button("Undo", self._undo, "Z"),
            button("Paste", self._paste, "Ctrl+V", "Hex, Base2048 or Base65536"),
            button("Copy", self._copy, "Ctrl+C"),
        ]
        for key, letter in _KEYS.items():
            self._bind(key, partial(self._press, letter))
        self._bind("Space", self._drop)
        self._lay_out(
            column(self.view),
            self._score,
            label(_HELP, "muted", wraps=True),
            row(*self._changers[:2]),
            heading("Replay"),
            self._place,
            self._slider,
            self._stepper,
            row(*self._changers[2:], self._encoding),
            heading("Beam search"),
            form({"Width": self._width, "Model": self._model}),
            self._switch,
            self._progress,
            1,
        )

    def open_file(self, path: Path) -> None:
        if self._enough:
            self._complain("stop the search before opening a replay")
        else:
            self._read(partial(read_text, path), str(path))

    def settle(self) -> None:
        if self._enough:
            self._enough.set()
        self._show_searching(None)
        super().settle()

    def carry_on(self) -> None:
        self._show(self._slider.value())

    def _take(self, game: Hatetris) -> None:
        if not game.keys.startswith(self.game.keys):
            self._keep()
            self._progress.clear()
        self.game = game
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(game.placed)
            self._slider.setValue(game.placed)
        self._show(game.placed)
        self.view.setFocus()
        if game.piece is None:
            self._keep()

    def _new_game(self) -> None:
        self.acted.emit()
        self._take(Hatetris())

    def _show(self, placed: int) -> None:
        total = self.game.placed
        self._show_turn(self.game.turn(placed), f"{placed:,} of {total:,} pieces placed")
        self._stepper.allow(placed > 0, placed < total)

    def _show_turn(self, turn: Turn, place: str) -> None:
        self.view.show_turn(turn)
        self._score.setText(f"{turn.score:,} line{'s' * (turn.score != 1)}")
        self._place.setText(place)

    def _step(self, reach: int) -> None:
        slider = self._slider
        slider.setValue(slider.value() + (reach if abs(reach) == 1 else reach * slider.maximum()))

    def _shown_game(self) -> Hatetris:
        """To go on with: the game itself, or a copy that ends at the well that is shown."""
        self.acted.emit()
        placed = self._slider.value()
        if placed == self.game.placed:
            return self.game
        self._uncut = self.game, placed
        self._tell("the game now goes on from here; Undo brings back the rest")
        return self.game.until(placed)

    def _press(self, key: str) -> None:
        if not self._enough:
            (game := self._shown_game()).press(key)
            self._take(game)

    def _drop(self) -> None:
        if not self._enough:
            (game := self._shown_game()).drop()
            self._take(game)

    def _undo(self) -> None:
        self.acted.emit()
        placed, uncut = self._slider.value(), self._uncut
        if placed < self.game.placed:
            self._step(-1)
            return
        self.game.undo()
        if uncut and self.game.placed == uncut[1] and uncut[0].keys.startswith(self.game.keys):
            self._uncut = None
            self._take(uncut[0])
            self._slider.setValue(uncut[1])
        else:
            self._take(self.game)

    def _paste(self) -> None:
        text = QApplication.clipboard().text()
        self._read(lambda: text, "the clipboard")

    def _read(self, text: Callable[[], str], source: str) -> None:
        def read(_: Task) -> Hatetris:
            game = Hatetris()
            replay.play(text(), game)
            if not game.keys:
                raise InputError(f"{source} holds no replay")
            return game

        def take(game: Hatetris) -> None:
            self._kept.add(game.keys)
            self._take(game)

        self.acted.emit()
        self._worker.run(read, take)

    def _copy(self) -> None:
        QApplication.clipboard().setText(_ENCODINGS[self._encoding.currentData()](self.game.keys))
        self._tell("the replay is on the clipboard")

    def _keep(self) -> None:
        self._keep_game(self.game)

    def _keep_game(self, game: Hatetris) -> None:
        if game.keys not in self._kept and game.placed:
            self._kept.add(game.keys)
            self._autosave("hatetris", "txt", f"{replay.to_hex(game.keys)}\n")

    def _try_model(self, source: str) -> None:
        self.acted.emit()
        self._worker.run(
            lambda _: model_for(source, STANDARD), lambda _: self._model.accept(source)
        )

    def _toggle_search(self) -> None:
        self.acted.emit()
        if self._enough:
            self._enough.set()
            return
        if self.view.turn.piece is None:
            self._complain("this game is over; step back to an earlier well, or start a new game")
            return

        def ended(game: Hatetris | None = None) -> None:
            self._show_searching(None)
            said = self._progress.text()
            self._take(game or self.game)
            self._progress.setText(said)

        start, enough = self.game.until(self._slider.value()), Event()
        search = partial(self._search, start, self._model.model_source, self._width.value(), enough)
        self._worker.run(search, ended, ended)
        self._show_searching(enough)

    def _search(
        self, game: Hatetris, model: str, width: int, enough: Event, task: Task
    ) -> Hatetris:
        search = BeamSearch(game, model_for(model, STANDARD), width, usable_cores(), None)
        shown_at = 0.0
        while (goes_on := search.advance()) and not enough.is_set():
            if time.monotonic() - shown_at > _VIEW_SECONDS:
                game = search.game(ended=False)
                task.tell(self._show_turn, game.now, f"{game.placed:,} pieces placed")
                task.tell(self._progress.setText, f"{search.beam.size:,} wells in the beam")
                shown_at = time.monotonic()
        game = search.game(ended=not goes_on)
        if task.cancelled.is_set():  # the window is closing, and its thread waits for this
            self._keep_game(game)
        task.tell(self._progress.setText, f"The search took {search.seconds:.1f} seconds")
        return game

    def _show_searching(self, enough: Event | None) -> None:
        self._enough = enough
        self._switch.setText("Stop" if enough else "Search from this well")
        for widget in (*self._changers, self._slider, self._width, self._model):
            widget.setEnabled(not enough)
        self._stepper.allow(False, False)


PAGE = HatetrisPage
