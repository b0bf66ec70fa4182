"""Opens and saves an analysis page's games, and lists the games of the open file."""

from __future__ import annotations

from collections import deque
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
class _Document:
    """One game, and where it is saved. Each save updates it for any that is queued behind."""

    tree: GameTree
    origin: Origin | None = None
    #: Whether it can be written back there.
    is_writable: bool = False
    #: As it was last saved, and as it was last kept without being asked for.
    saved: Record | None = None
    kept: Record | None = None
    is_changed: bool = False


@dataclass
class _Listing:
    """A save replaces the file, so that a read in line behind it finds the new game."""

    file: GameFile


class GameFiles(QObject):
    """It has a worker of its own, so that neither a search nor a file waits for the other. Only
    that touches the files. If a game cannot be read, the one on the board stays."""

    #: The user has asked for something.
    began = Signal()
    #: While `to_keep` is still about the earlier game.
    replacing = Signal()
    #: A tree.
    loaded = Signal(object)
    #: News for the user.
    saved = Signal(str)

    def __init__(
        self,
        page: QWidget,
        game: Game,
        tree: GameTree,
        memory: Memory,
        complain: Callable[[str], None],
    ) -> None:
        super().__init__(page)
        self._page, self._game, self._memory = page, game, memory
        self._suffix = game.board_class().RECORD_FORMAT
        self._worker = Worker(self, complain)
        self.games = GameList()
        self.games.chosen.connect(self._read)
        self.recent = QMenu("Recent files", page)
        self._show_recent()
        self._listing: _Listing | None = None
        self._document = _Document(tree)
        #: Changed games that the user has left, and may come back to.
        self._left: dict[Origin, _Document] = {}
        self._loading: Task | None = None
        self._indexing: Task | None = None
        self._waiting_writes = deque[Callable[[], tuple[GameFile, int, bool]]]()

    def settle(self) -> None:
        """Stops reading, and does the saves that were asked for."""
        self._worker.finish()
        while self._waiting_writes:
            self._waiting_writes.popleft()()

    def carry_on(self) -> None:
        if self._listing:
            self._list(self._listing.file, True)

    @property
    def state(self) -> str:
        """For the user."""
        document = self._document
        name = document.origin.path.name if document.origin else ""
        return ", ".join(filter(None, [name, "not saved" * document.is_changed]))

    def note_change(self) -> None:
        self._document.is_changed = True

    def to_keep(self) -> Record | None:
        """The game, if it has changes that are in no file. It gives them only once."""
        document = self._document
        if not document.is_changed:
            return None
        record, earlier = document.tree.record(), document.kept
        document.kept = record
        return (
            None if record in (document.saved, earlier, Record(variant=record.variant)) else record
        )

    def ask_and_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._page, "Open", str(self._folder()), _FILES)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        def read(task: Task) -> None:
            index, record = reading.first_good_game(file := GameFile(path, self._game))
            self._post_game(task, file, index, record)
            task.tell(self._list, file, False)

        self._load(read)

    def take(self, make: Callable[[], GameTree], *, is_new: bool = False) -> None:
        """A game that is not from a file."""
        self._load(lambda task: task.tell(self._show, _Document(make(), is_changed=is_new)))

    def save(self) -> None:
        if self._document.origin and self._document.is_writable:
            self._write(self._document.origin.path, in_place=True)
        else:
            self.save_as()

    def save_as(self) -> None:
        usual = self._folder() / f"{self._game.name}.{self._suffix}"
        title = "Save, or add to a file of games"
        dialog = QFileDialog(self._page, title, str(usual), f"*.{self._suffix}")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setDefaultSuffix(self._suffix)
        dialog.fileSelected.connect(lambda name: self._write(Path(name), in_place=False))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _read(self, index: int) -> None:
        def read(task: Task) -> None:
            if listing and listing.file.has(index):
                self._post_game(task, listing.file, index, listing.file.read(index))

        listing = self._listing
        self._load(read)

    def _load(self, job: Callable[[Task], None]) -> None:
        self.began.emit()
        if self._loading:
            self._loading.cancel()
        self._loading = self._worker.run(job)

    def _post_game(self, task: Task, file: GameFile, index: int, record: Record) -> None:
        """For the worker."""
        is_writable = file.format == self._suffix and is_text_name(file.path)
        document = _Document(GameTree(self._game, record), Origin.of(file, index), is_writable)
        task.tell(self._show, document)

    def _show(self, document: _Document) -> None:
        self.replacing.emit()
        if self._document.origin and self._document.is_changed:
            self._left[self._document.origin] = self._document
        self._document = self._left.pop(document.origin, document) if document.origin else document
        self.games.select(document.origin.position if document.origin else -1)
        self.loaded.emit(self._document.tree)

    def _write(self, path: Path, *, in_place: bool) -> None:
        def write() -> tuple[GameFile, int, bool]:
            origin = document.origin if in_place else None
            if (
                origin and not document.saved
            ):  # it may have what no reader keeps, such as its layout
                original = origin.source.decode(errors="surrogateescape")
                autosave.keep(f"{self._game.name}-original", self._suffix, f"{original}\n")
            file, index = save_game(origin.path if origin else path, self._game, record, origin)
            document.origin, document.saved, document.is_writable = (
                Origin.of(file, index),
                record,
                True,
            )
            if listing and file.path.resolve() == listing.file.path.resolve():
                listing.file = file
            return file, index, file.has(1)

        def written(result: tuple[GameFile, int, bool]) -> None:
            file, index, has_others = result
            self._remember(file.path)
            document.is_changed = document.tree.record() != record
            if self._listing is None or self._listing.file is file:
                self._list(file, True)
                if document is self._document:
                    self.games.select(index)
            self.saved.emit(f"saved as {f'game {index + 1:,} of ' * has_others}{file.path}")

        document, listing, record = self._document, self._listing, self._document.tree.record()
        self.began.emit()
        self._waiting_writes.append(write)
        self._worker.run(lambda _: self._waiting_writes.popleft()(), written)

    def _list(self, file: GameFile, is_same: bool) -> None:
        def entries(first: int) -> list[Entry]:
            indices = takewhile(file.has, range(first, first + _ENTRIES_PER_JOB))
            return [Entry.of(index, file.heading(index)) for index in indices]

        def go_on(first: int) -> None:
            self._indexing = self._worker.run(lambda _: entries(first), partial(add, first))

        def add(first: int, more: list[Entry]) -> None:
            self.games.add(more, is_last=len(more) < _ENTRIES_PER_JOB)
            if len(more) == _ENTRIES_PER_JOB:
                go_on(first + len(more))

        if self._indexing:
            self._indexing.cancel()
        self._listing = self._listing if is_same and self._listing else _Listing(file)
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
