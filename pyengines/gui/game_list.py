"""The games of a file, as a list that can be searched while it is still being read."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QFrame, QHeaderView, QLineEdit, QTableView

from pyengines.gui.controls import column, label
from pyengines.records.record import Heading, one_line

_TOP = QModelIndex()
_Index = QModelIndex | QPersistentModelIndex
#: In lines of text, so that it grows with the font.
_WIDTH = 17
#: A page that is narrower than so many lists leaves too little for the board.
_LISTS_IN_A_PAGE = 4
_ACCENT = re.compile("[\u0300-\u036f]")


class Entry(NamedTuple):
    text: str
    #: What a search looks in.
    folded: str

    @classmethod
    def of(cls, index: int, heading: Heading) -> Entry:
        first, second, *facts = (one_line(field[:80]).strip("?.*") for field in heading)
        players = f"{first or '?'} \N{EN DASH} {second or '?'}" * bool(first or second)
        text = f"{index + 1}. {players}\n{'  ·  '.join(filter(None, facts))}"
        return cls(text, _folded(text))


def _folded(text: str) -> str:
    """Without case or accents."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        #: The indices of those that hold every word.
        self.found: list[int] = []
        self._words: list[str] = []

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.found)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role == Qt.ItemDataRole.DisplayRole
        return self.entries[self.found[index.row()]].text if is_text else None

    def search(self, entries: list[Entry], text: str) -> None:
        self.beginResetModel()
        self.entries, self._words = entries, _folded(text).replace(",", " ").split()
        self.found = self._matches(0)
        self.endResetModel()

    def add(self, entries: Sequence[Entry]) -> None:
        self.entries += entries
        if more := self._matches(len(self.entries) - len(entries)):
            self.beginInsertRows(_TOP, len(self.found), len(self.found) + len(more) - 1)
            self.found += more
            self.endInsertRows()

    def _matches(self, first: int) -> list[int]:
        entries, found = self.entries, list(range(first, len(self.entries)))
        for word in self._words:
            found = [index for index in found if word in entries[index].folded]
        return found


class GameList(QFrame):
    """It shows itself for a file of several games, if there is room."""

    #: An index in the file.
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(_WIDTH * self.fontMetrics().height())
        self._model, self._current, self._is_whole = _Model(), -1, True
        self._fits = True
        self._search = QLineEdit(
            placeholderText="Player, event, date or result", clearButtonEnabled=True
        )
        self._search.setAccessibleName("Search games")
        self._search.setAcceptDrops(False)
        self._search.textChanged.connect(lambda _: self._show(self._model.entries))
        self._search.returnPressed.connect(lambda: self._choose_row(0))
        self._count = label(style="muted")
        self._table = table = QTableView(showGrid=False, wordWrap=False)
        table.setAccessibleName("Games")
        table.setModel(self._model)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().lineSpacing() + 10)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.hide()
        table.clicked.connect(lambda index: self._choose_row(index.row()))
        self.setLayout(layout := column(self._search, table, self._count))
        layout.setContentsMargins(10, 14, 10, 10)
        self.hide()

    def begin(self, *, keep_search: bool) -> None:
        """For a file whose entries are about to come."""
        self._is_whole = False
        with QSignalBlocker(self._search):
            self._search.setText(self._search.text() * keep_search)
        self._show([])

    def add(self, entries: Sequence[Entry], *, is_last: bool) -> None:
        first, self._is_whole = len(self._model.entries), is_last
        self._model.add(entries)
        self._show_count()
        if first == 0:
            self.setVisible(len(entries) > 1 and self._fits)
        if self._current >= first:
            self.select(self._current)

    def select(self, index: int) -> None:
        """-1 for a game that is not in the list."""
        self._current, found = index, self._model.found
        self._table.clearSelection()
        if (place := bisect_left(found, index)) < len(found) and found[place] == index:
            self._table.selectRow(place)

    def step(self, way: int) -> None:
        """To the next game that is listed, or with -1 to the one before."""
        self._choose_row(bisect_left(self._model.found, self._current + (way > 0)) - (way < 0))

    def fit(self, page_width: int) -> None:
        fitted, self._fits = self._fits, page_width >= _LISTS_IN_A_PAGE * self.width()
        if fitted != self._fits:
            self.setVisible(self._fits and len(self._model.entries) > 1)

    def toggle(self) -> None:
        self.setVisible(not self.isVisible() and bool(self._model.entries))

    def find_game(self) -> None:
        self.setVisible(bool(self._model.entries))
        self._search.setFocus()
        self._search.selectAll()

    def _choose_row(self, place: int) -> None:
        if 0 <= place < len(self._model.found):
            self.select(self._model.found[place])
            self.chosen.emit(self._current)

    def _show(self, entries: list[Entry]) -> None:
        self._model.search(entries, self._search.text())
        self.select(self._current)
        self._show_count()

    def _show_count(self) -> None:
        found, total = len(self._model.found), len(self._model.entries)
        part = f"{found:,} of " * (found < total)
        self._count.setText(
            f"{part}{total:,} game{'s' * (total != 1)}{' so far' * (not self._is_whole)}"
        )
