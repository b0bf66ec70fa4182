"""The one window: a bar of games and of their pages, a line for notices, and the page."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QPushButton, QStackedWidget, QWidget

from pyengines.games import GAMES, SOLITAIRES, load_part
from pyengines.gui import reading, theme
from pyengines.gui.analysis_page import AnalysisPage
from pyengines.gui.controls import button, column, row
from pyengines.gui.look import look_of
from pyengines.gui.memory import Memory
from pyengines.gui.notice import Notice
from pyengines.gui.page import Page
from pyengines.gui.play_page import PlayPage
from pyengines.gui.self_play_page import SelfPlayPage
from pyengines.gui.training_page import TrainingPage
from pyengines.gui.worker import Worker, describe

_TITLES = {name: look_of(name).TITLE for name in GAMES} | SOLITAIRES
_WARNING_SECONDS = 30
_MODES = ("Play", "Analyse", "Self-play", "Training")


class Window(QWidget):
    """A page is made when it is first shown, and keeps its game while others are."""

    def __init__(self, game: str | None, theme_name: str | None, *, threats: bool) -> None:
        super().__init__(windowTitle="pyengines")
        ini, user = QSettings.Format.IniFormat, QSettings.Scope.UserScope
        self._memory = QSettings(ini, user, "pyengines", "gui", self)
        self._threats = threats
        self._pages: dict[tuple[str, str], Page] = {}
        #: Until then, the window closes even if a game cannot be saved.
        self._warned_until = 0.0
        self._build()
        self._use_theme(theme_name or self._recall("theme", theme.THEMES) or theme.system_theme())
        self._game = game or self._recall("game", _TITLES) or next(iter(GAMES))
        self._mode = self._recall("page", _MODES) or "Play"
        self._worker = Worker(self, lambda problem: self.notice.show_text(problem, True))
        self.setAcceptDrops(True)
        self.setMinimumSize(760, 560)
        self.resize(1100, 760)
        if isinstance(geometry := self._memory.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._go_to()

    def _build(self) -> None:
        def tab(text: str, key: str, **place: str) -> QPushButton:
            made = button(text, partial(self._go_to, **place), key, style="tab")
            made.setCheckable(True)
            return made

        games, modes = enumerate(_TITLES.items(), 1), enumerate(_MODES, 1)
        self._game_tabs = {name: tab(text, f"Alt+{n}", game=name) for n, (name, text) in games}
        self._mode_tabs = {mode: tab(mode, f"Ctrl+{n}", mode=mode) for n, mode in modes}
        self._theme_switch = button("", self._switch_theme, tip="Change the theme", style="flat")
        bar = QFrame()
        bar.setObjectName("bar")
        tabs = row(*self._game_tabs.values(), 1, *self._mode_tabs.values(), 1, self._theme_switch)
        tabs.setContentsMargins(10, 0, 10, 1)
        tabs.setSpacing(2)
        bar.setLayout(tabs)
        self._stack = QStackedWidget()
        self._stack.setContentsMargins(14, 14, 14, 0)
        self.notice = Notice()
        self.setLayout(layout := column(bar, self._stack, self.notice))
        layout.setSpacing(0)

    @property
    def page(self) -> Page:
        return self._pages[self._game, self._mode]

    def open_file(self, path: Path) -> None:
        """On the page of the game that it is a record of; or else on the present game's."""

        def show(game: str) -> None:
            self._go_to(game, "Analyse")
            self.page.open_file(path)

        present = self._game
        self._worker.run(lambda _: reading.game_of(path, present), show)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if len(files) == 1:
            self.open_file(Path(files[0]))
        else:
            self.notice.show_text("drop one file at a time", True)

    def quit(self) -> None:
        """For a signal, when nobody may be there to read a warning."""
        self._warned_until = math.inf
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._memory.setValue("geometry", self.saveGeometry())
        self._worker.finish()
        problems = []
        for page in self._pages.values():
            try:
                page.settle()
            except Exception as error:  # whatever it is, the other pages have games too
                problems.append(describe(error))
        if problems and time.monotonic() > self._warned_until:
            self._warned_until = time.monotonic() + _WARNING_SECONDS
            self.notice.show_text(f"{problems[0]}; close again to leave without saving", True)
            for page in self._pages.values():
                page.carry_on()
            event.ignore()
            return
        self.hide()
        for page in self._pages.values():
            page.release()
        event.accept()

    def _recall(self, key: str, allowed: Container[str]) -> str | None:
        value = str(self._memory.value(key))
        return value if value in allowed else None

    def _makers(self, name: str) -> dict[str, Callable[[Memory], Page]]:
        training = partial(TrainingPage, name)
        if name not in GAMES:
            return {"Play": load_part(name, "gui.page").PAGE, "Training": training}
        return {
            "Play": partial(PlayPage, GAMES[name], threats=self._threats),
            "Analyse": partial(AnalysisPage, GAMES[name], threats=self._threats),
            "Self-play": partial(SelfPlayPage, GAMES[name]),
            "Training": training,
        }

    def _go_to(self, game: str = "", mode: str = "") -> None:
        self._game, self._mode = game or self._game, mode or self._mode
        makers = self._makers(self._game)
        self._mode = self._mode if self._mode in makers else "Play"
        if (self._game, self._mode) not in self._pages:
            page = makers[self._mode](Memory(self._memory, f"{self._game}-{self._mode}"))
            self._pages[self._game, self._mode] = page
            page.acted.connect(self.notice.drop_problem)
            page.noticed.connect(self.notice.show_text)
            page.handed_over.connect(partial(self._hand_over, self._game))
            self._stack.addWidget(page)
        self.notice.drop_problem()
        self._stack.setCurrentWidget(self.page)
        self.page.setFocus()
        self._memory.setValue("game", self._game)
        self._memory.setValue("page", self._mode)
        for name, tab in self._game_tabs.items():
            tab.setChecked(name == self._game)
        for name, tab in self._mode_tabs.items():
            tab.setChecked(name == self._mode)
            tab.setEnabled(name in makers)

    def _hand_over(self, game: str, mode: str, subject: object) -> None:
        self._go_to(game, mode)
        self.page.take_up(subject)

    def _switch_theme(self) -> None:
        self._use_theme(self._theme_switch.text().lower())
        self._memory.setValue("theme", self._theme)

    def _use_theme(self, name: str) -> None:
        self._theme = name
        theme.apply(name)
        self._theme_switch.setText("Light" if name == "dark" else "Dark")
