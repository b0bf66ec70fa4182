"""The frame of every page: a stage, a panel beside it, and a worker."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from pyengines import InputError
from pyengines.gui import autosave
from pyengines.gui.controls import Action, Part, column, row
from pyengines.gui.memory import Memory
from pyengines.gui.worker import Worker, describe

#: In lines of text, so that it grows with the font.
_PANEL_WIDTH = 20


class Page(QWidget):
    #: A line for the user, and whether it is a problem.
    noticed = Signal(str, bool)
    #: The user has asked for something new, so an earlier problem is past unless it comes again.
    acted = Signal()
    #: Another page of this game, and what it should take up.
    handed_over = Signal(str, object)

    def __init__(self, memory: Memory) -> None:
        super().__init__()
        self._memory = memory
        self._worker = Worker(self, self._complain)
        #: Those that could not be saved yet: a name, a suffix and a text.
        self._unsaved_files: list[tuple[str, str, str]] = []
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def take_up(self, subject: Any) -> None:
        """What another page has handed over."""

    def open_file(self, path: Path) -> None:
        """For a page that shows games."""

    def settle(self) -> None:
        """Stops all work and saves what would be lost."""
        self._worker.finish()
        self._keep()
        self._flush()

    def carry_on(self) -> None:
        """It has settled, but the window stays open."""

    def release(self) -> None:
        """The window is closing."""

    def _keep(self) -> None:
        """Shelves whatever is about to be lost."""

    def _autosave(self, name: str, suffix: str, text: str) -> None:
        self._unsaved_files.append((name, suffix, text))
        self._attempt(self._flush)

    def _flush(self) -> None:
        while self._unsaved_files:
            self._tell(f"kept a copy as {autosave.keep(*self._unsaved_files[0])}")
            del self._unsaved_files[0]

    def _lay_out(self, stage: QLayout, *parts: Part, grows: bool = False) -> None:
        """A panel that `grows` takes a share of a wide window."""
        inside = QWidget()
        inside.setObjectName("clear")
        inside.setLayout(contents := column(*parts))
        contents.setContentsMargins(14, 14, 14, 14)
        panel = QFrame()
        panel.setObjectName("panel")
        panel.setFixedWidth(width := max(320, _PANEL_WIDTH * self.fontMetrics().height()))
        panel.setMaximumWidth(2 * width if grows else width)
        panel.setLayout(column(scrolling(inside)))
        self.setLayout(layout := row(stage, panel))
        layout.setStretch(0, 7)
        layout.setStretch(1, 3)
        layout.setSpacing(14)

    def _bind(self, key: str, action: Action) -> None:
        QShortcut(QKeySequence(key), self).activated.connect(action)

    def _tell(self, text: str) -> None:
        self.noticed.emit(text, False)

    def _complain(self, text: str) -> None:
        self.noticed.emit(text, True)

    def _attempt(self, action: Callable[[], object]) -> bool:
        """Whether it worked. If not, the user is told why."""
        try:
            action()
        except (InputError, OSError) as error:
            self._complain(describe(error))
            return False
        return True


def scrolling(inside: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(inside)
    return area
