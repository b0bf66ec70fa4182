"""Opens and saves an analysis page's games, and lists the games of the open file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from pyengines.games.game import Game
from pyengines.gui import autosave, reading
from pyengines.gui.game_list import Entry, GameList
from pyengines.gui.game_tree import GameTree
from pyengines.gui.memory import Memory
from pyengines.gui.worker import Task, Worker
from pyengines.records.game_file import GameFile
from pyengines.records.record import Record, one_line
from pyengines.records.saving import Origin, save_game
from pyengines.records.text_file import GAME_SUFFIXES, PACKED_SUFFIXES, is_text_name

_FILES = f"Games (*{' *'.join(GAME_SUFFIXES + PACKED_SUFFIXES)});;All files (*)"
_MOST_RECENT = 10
#: Between these, the worker is free to read a game that the user has chosen.
_ENTRIES_PER_JOB = 2000


@dataclass
class _Home:
    """Where one game can be saved without asking. Each save moves it on for the next in line."""

    origin: Origin | None


class Filing(QObject):
    """It has a worker of its own, so that neither a search nor a file waits for the other. Only
    that touches the files. If a game cannot be read, the one on the board stays."""

    #: The user has asked for something.
    began = Signal()
    #: A tree, and whether it is one that no file has.
    loaded = Signal(object, bool)
    #: The record, and news for the user.
    saved = Signal(object, str)

    def __init__(
        self, page: QWidget, game: Game, memory: Memory, complain: Callable[[str], None]
    ) -> None:
        super().__init__(page)
        self._page, self._game, self._memory = page, game, memory
        self.worker = Worker(self, complain)
        self.games = GameList()
        self.games.chosen.connect(self._read)
        self.recent = QMenu("Recent files", page)
        self._show_recent()
        self._listed: GameFile | None = None
        self._home = _Home(None)
        self._loading: Task | None = None

    def ask_and_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._page, "Open", str(self._folder()), _FILES)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        def read(task: Task) -> None:
            index, record = reading.first_good_game(file := GameFile(path, self._game))
            self._hand_in(task, file, index, record)
            task.tell(self._list, file, False)

        self._load(read)

    def take(self, make: Callable[[], GameTree], *, is_new: bool = False) -> None:
        """A game that is not from a file."""
        self._load(lambda task: task.tell(self._show, make(), None, -1, is_new))

    def save(self, record: Callable[[], Record]) -> None:
        if origin := self._home.origin:
            self._write(origin.path, record())
        else:
            self.save_as(record)

    def save_as(self, record: Callable[[], Record]) -> None:
        suffix = self._game.board_class().RECORD_FORMAT
        usual = self._folder() / f"{self._game.name}.{suffix}"
        dialog = QFileDialog(
            self._page, "Save, or add to a file of games", str(usual), f"*.{suffix}"
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setDefaultSuffix(suffix)
        dialog.fileSelected.connect(lambda name: self._write(Path(name), record()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _read(self, index: int) -> None:
        if file := self._listed:
            self._load(lambda task: self._hand_in(task, file, index, file.read(index)))

    def _load(self, job: Callable[[Task], None]) -> None:
        self.began.emit()
        if self._loading:
            self._loading.cancel()
        self._loading = self.worker.run(job)

    def _hand_in(self, task: Task, file: GameFile, index: int, record: Record) -> None:
        """For the worker."""
        is_ours = file.format == self._game.board_class().RECORD_FORMAT and is_text_name(file.path)
        origin = Origin.of(file, index) if is_ours else None
        task.tell(self._show, GameTree(self._game, record), origin, index, False)

    def _show(self, tree: GameTree, origin: Origin | None, index: int, is_new: bool) -> None:
        self._home = _Home(origin)
        self.games.select(index)
        self.loaded.emit(tree, is_new)

    def _write(self, path: Path, record: Record) -> None:
        def write(_: Task) -> tuple[GameFile, int, bool]:
            file, index = save_game(path, self._game, record, home.origin)
            home.origin = Origin.of(file, index)
            return file, index, file.has(1)

        def written(result: tuple[GameFile, int, bool]) -> None:
            file, index, has_others = result
            self._remember(path)
            if self._listed is None or path.resolve() == self._listed.path.resolve():
                self._list(file, True)
                if home is self._home:
                    self.games.select(index)
            self.saved.emit(record, f"saved as {f'game {index + 1:,} of ' * has_others}{path}")

        home = self._home
        self.began.emit()
        self.worker.run(write, written)

    def _list(self, file: GameFile, is_same: bool) -> None:
        def entries(first: int) -> list[Entry]:
            indices = takewhile(file.has, range(first, first + _ENTRIES_PER_JOB))
            return [Entry.of(index, file.heading(index)) for index in indices]

        def go_on(first: int) -> None:
            self.worker.run(lambda _: entries(first), lambda more: add(first, more))

        def add(first: int, more: list[Entry]) -> None:
            if file is self._listed:
                self.games.add(more, is_last=len(more) < _ENTRIES_PER_JOB)
                if len(more) == _ENTRIES_PER_JOB:
                    go_on(first + len(more))

        self._listed = file
        self._remember(file.path)
        self.games.begin(keep_search=is_same)
        go_on(0)

    def _recent_paths(self) -> list[Path]:
        return [Path(str(name)) for name in self._memory.get("recent", list[str]())]

    def _folder(self) -> Path:
        return next((path.parent for path in self._recent_paths()), autosave.folder("games"))

    def _remember(self, path: Path) -> None:
        paths = [*dict.fromkeys([path.absolute(), *self._recent_paths()])][:_MOST_RECENT]
        self._memory.put("recent", [*map(str, paths)])
        self._show_recent()

    def _show_recent(self) -> None:
        self.recent.clear()
        for path in self._recent_paths():
            text = one_line(f"{path.name}  ({path.parent})").replace("&", "&&")
            self.recent.addAction(text, partial(self.open, path))
        self.recent.setEnabled(not self.recent.isEmpty())
