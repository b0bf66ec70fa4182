"""The engine against itself, on many boards, for a trainer to learn from."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from pyengines import InputError, LiveGame, SelfPlay
from pyengines.games.game import Game
from pyengines.gui import autosave
from pyengines.gui.board_wall import BoardWall
from pyengines.gui.controls import (
    FolderField,
    ModelField,
    button,
    choice,
    column,
    form,
    label,
    number,
)
from pyengines.gui.memory import Memory
from pyengines.gui.page import Page
from pyengines.gui.scene import Scene
from pyengines.gui.worker import Task
from pyengines.records.board import Setup
from pyengines.records.record import result_text

_MOST_SHOWN = 16
_PAUSES = {"A move a second": 1.0, "Three a second": 0.33, "Full speed": 0.0}
_VIEW_SECONDS = 0.15


class SelfPlayPage(Page):
    """Only the worker's jobs make, start or end the self-play."""

    def __init__(self, game: Game, memory: Memory) -> None:
        super().__init__(memory)
        self._game = game
        self._play: SelfPlay | None = None
        self._terms: dict[str, Any] = {}
        self._task: Task | None = None
        self._is_watched, self._pause = False, 0.0
        self._build()
        self._show_empty_boards()
        self._show_running(False)

    def _build(self) -> None:
        usual = autosave.folder("self-play") / self._game.name
        self._folder = FolderField(
            str(self._memory.settings.value(f"games/{self._game.name}", str(usual)))
        )
        self._folder.chosen.connect(self.acted)
        self._model = ModelField()
        self._model.asked.connect(self.acted)
        self._model.asked.connect(self._model.accept)
        self._parallel, self._playouts = number(4, 1, 256), number(200, 2, 100_000)
        self._parallel.valueChanged.connect(self._show_empty_boards)
        self._speed = choice(_PAUSES, 0.33)
        self._speed.activated.connect(self._on_speed)
        fields = {"Parallel games": self._parallel, "Simulations": self._playouts}
        self._memory.keep({**fields, "Speed": self._speed})
        self._on_speed()
        self._fixed: dict[str, QWidget] = {
            "Model": self._model,
            "Folder": self._folder,
            "Parallel games": self._parallel,
            "Simulations a move": self._playouts,
        }
        self._switch = button("Start", self._toggle, "Space", "Start or stop", "primary")
        self._status, self._totals = label(style="status"), label(wraps=True)
        self._train = button("Train on these games", self._hand_over)
        self.wall = BoardWall(self._game)
        hint = "Finished games are saved in the folder, as records to open and as data to train on."
        self._lay_out(
            column(self.wall),
            form(self._fixed | {"Speed": self._speed}),
            self._switch,
            self._status,
            self._totals,
            1,
            label(hint, "muted", wraps=True),
            self._train,
        )

    def settle(self) -> None:
        self._task = None
        self._show_running(False)
        self._worker.finish(self._stop)

    def release(self) -> None:
        with suppress(OSError):  # `settle` has reported it
            self._worker.finish(self._close)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_watched = True

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_watched = False

    def _on_speed(self) -> None:
        self._pause = self._speed.currentData()

    def _toggle(self) -> None:
        self.acted.emit()
        if self._task:
            self._halt()
            return
        terms = {
            "folder": self._folder.path,
            "model": self._model.model_source,
            "parallel_games": self._parallel.value(),
            "playouts": self._playouts.value(),
        }
        self._task = self._worker.run(lambda task: self._watch(task, terms), failed=self._halt)
        self._show_running(True)

    def _halt(self, then: Callable[[], object] = lambda: None) -> None:
        def stopped(totals: str) -> None:
            self._totals.setText(totals)
            then()

        if self._task:
            self._task.cancel()
        self._task = None
        self._show_running(False)
        self._worker.run(lambda _: self._stop(), stopped)

    def _hand_over(self) -> None:
        folder = self._folder.path
        self._halt(lambda: self.handed_over.emit("Training", folder))

    def _watch(self, task: Task, terms: dict[str, Any]) -> None:
        if not terms["folder"]:
            raise InputError("choose a folder for the games")
        if not self._play or terms != self._terms:
            self._close()
            self._play, self._terms = SelfPlay(self._game.name, **terms), terms
        play, shown = self._play, range(min(_MOST_SHOWN, terms["parallel_games"]))
        play.pause, games, started = self._pause, play.games, time.monotonic()
        play.start()
        task.tell(self._memory.settings.setValue, f"games/{self._game.name}", terms["folder"])
        while play.running and not task.cancelled.wait(_VIEW_SECONDS):
            play.pause = self._pause
            if self._is_watched:
                rate = 60 * (play.games - games) / (time.monotonic() - started)
                tiles = [self._tile(table, play.watch(table)) for table in shown]
                task.tell(self._show_games, tiles, f"{_totals(play)}\n{rate:,.0f} games a minute")
        play.stop()

    def _stop(self) -> str:
        if not self._play:
            return ""
        self._play.stop()
        return _totals(self._play)

    def _close(self) -> None:
        play, self._play = self._play, None
        if play:
            play.close()

    def _tile(self, table: int, game: LiveGame | None) -> tuple[Scene, str]:
        if game is None:
            return Scene.of(self._game.board(Setup())), f"Board {table + 1}"
        board = self._game.board(Setup(game.start, game.moves, game.variant))
        state = (
            f"move {board.move_label.rstrip('.')}"
            if game.points is None
            else result_text(game.points)
        )
        return Scene.of(board), f"Board {table + 1}, {state}"

    def _show_empty_boards(self) -> None:
        shown = range(min(_MOST_SHOWN, self._parallel.value()))
        self.wall.show_games([self._tile(table, None) for table in shown])

    def _show_games(self, tiles: list[tuple[Scene, str]], totals: str) -> None:
        self.wall.show_games(tiles, slide=bool(self._pause))
        self._totals.setText(totals)

    def _show_running(self, running: bool) -> None:
        count = self._parallel.value()
        playing = (
            f"Playing; {_MOST_SHOWN} of {count} boards shown" if count > _MOST_SHOWN else "Playing"
        )
        self._status.setText(playing if running else "Stopped" if self._play else "")
        self._switch.setText("Stop" if running else "Go on" if self._play else "Start")
        for field in self._fixed.values():
            field.setEnabled(not running)


def _totals(play: SelfPlay) -> str:
    return (
        f"{play.games:,} game{'s' * (play.games != 1)} in the folder, {play.positions:,} positions"
    )
