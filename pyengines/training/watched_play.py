"""Self-play outside a run, which can be watched, into a folder that a run can learn from."""

from __future__ import annotations

import atexit
import os
import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Self

from pyengines import _core
from pyengines.engine.options import usable_cores
from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.nets.model import SHIPPED, Model
from pyengines.nets.serving import ModelFunction
from pyengines.storage.files import locked, user_path, write_file
from pyengines.training.players import Played, self_play_rules, wake_without_preempting
from pyengines.training.run_folder import RunFolder
from pyengines.training.self_play_records import LiveGame, RecordWriter, live_game
from pyengines.training.self_play_settings import Settings
from pyengines.training.settings import checked
from pyengines.training.shards import ShardStore

#: A kill loses at most this much.
_SAVE_SECONDS = 30
#: At full speed, a game is shown again after about this much work.
_PLAYOUTS_PER_VIEW = 2000


class _GameSlot:
    def __init__(self, player: _core.SelfPlay) -> None:
        self.player = player
        self.view: tuple[_core.Board, float | None] | None = None


class SelfPlay:
    """Plays on its own threads between `start` and `stop`. `close` it, or use `with`."""

    def __init__(
        self,
        game: str,
        folder: str | os.PathLike[str],
        *,
        model: str | os.PathLike[str] | ModelFunction = "",
        parallel_games: int = 1,
        playouts: int = 64,
        variant: str = "",
    ) -> None:
        self._game, self._folder = find_game(game), user_path(folder)
        if callable(model):  # whose planes are of one shape, so no rule is left to chance
            variant = self._game.whole_variant(variant)
        given = {"parallel_games": parallel_games, "playouts": playouts, "variant": variant}
        settings = Settings(**{**self._game.training_defaults, **checked(Settings, given)})
        #: Seconds between a game's moves. It may be changed at any time.
        self.pause = 0.0
        self._source = source = model if callable(model) else os.fspath(model) or SHIPPED
        self._teacher = source if isinstance(source, str) else "a function"
        self._records = RecordWriter(self._game, Path(self._teacher).name)
        self._moves_per_view = max(1, _PLAYOUTS_PER_VIEW // settings.playouts)
        self._unsaved: list[tuple[Played, str]] = []
        self._saved_at = time.monotonic()
        self._filing = threading.Lock()
        self._threads: list[threading.Thread] = []
        self._stopped, self._cancel = threading.Event(), _core.Flag()
        self._failure: Exception | None = None
        with ExitStack() as stack:
            self._model = Model(self._game, source)
            stack.callback(lambda: self._model.close())
            start, _ = self._game.core.parse("", self._game.board_class().read_variant(variant))
            self._model.check_serves(start)
            if not self._model.serves(start):
                raise InputError(f"the shipped net is not for {variant}; give a model, or builtin")
            self._rules = self_play_rules(settings)
            self._slots = self._new_slots(settings.parallel_games)
            self._shards = self._open_folder(stack, variant)
            self._resources = stack.pop_all()
        #: What the folder holds, and what will be added to it at the next save.
        self.games = sum(shard.games for shard in self._shards.shards)
        self.positions = sum(shard.positions for shard in self._shards.shards)

    def start(self) -> None:
        if self._threads:
            return
        if not self._slots:
            raise InputError("this self-play has been closed")
        if self._model.has_failed:  # the games under way have moves that no net has judged
            self._model.close()
            self._model = Model(self._game, self._source)
            self._slots = self._new_slots(len(self._slots))
        self._stopped, self._cancel = threading.Event(), _core.Flag()
        # A thread that waits for a net uses no core, and many of them fill a batch.
        count = min(len(self._slots), 1024 if self._model.is_batched else usable_cores())
        self._threads = [
            threading.Thread(target=self._play, args=[self._slots[first::count]], daemon=True)
            for first in range(count)
        ]
        atexit.register(self.stop)
        for thread in self._threads:
            thread.start()

    @property
    def running(self) -> bool:
        """False too once a failure has ended it, which `stop` then raises."""
        return bool(self._threads) and not self._stopped.is_set()

    def watch(self, index: int) -> LiveGame | None:
        """One of the parallel games as it stands; None before its first move."""
        view = self._slots[index].view
        return view and live_game(self._game, *view)

    def stop(self) -> None:
        """Saves the finished games. The others go on at the next `start`."""
        atexit.unregister(self.stop)
        self._end()
        for thread in self._threads:
            thread.join()
        self._threads, failure, self._failure = [], self._failure, None
        self._save()
        if failure:
            raise failure

    def close(self) -> None:
        """Call `stop` first to be able to try again if the games cannot be saved."""
        with self._resources:
            try:
                self.stop()
            finally:
                self._slots, self._unsaved = [], []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _new_slots(self, count: int) -> list[_GameSlot]:
        new = partial(self._game.core.SelfPlay, self._model.player(), self._rules)
        return [_GameSlot(new(secrets.randbits(64))) for _ in range(count)]

    def _open_folder(self, stack: ExitStack, variant: str) -> ShardStore:
        folder = self._folder
        if RunFolder(folder).has_state() or RunFolder(folder.resolve().parent).has_state():
            raise InputError(f"{folder} belongs to a training run; give another folder")
        try:
            stack.enter_context(locked(folder / "games.lock", f"{folder} is already in use"))
        except OSError as error:
            raise InputError(f"cannot write in {folder}: {error.strerror}") from None
        shards = ShardStore(folder, self._game, lambda _: None, variant)
        shards.check_all_fit()
        # Records may have outlived their shards.
        numbers = (int(path.name[:7]) + 1 for path in folder.glob("[0-9]" * 7 + ".*"))
        shards.next_number = max(numbers, default=0)
        return shards

    def _end(self) -> None:
        self._stopped.set()
        self._cancel.set()

    def _play(self, slots: Sequence[_GameSlot]) -> None:
        try:
            if self._model.is_batched:
                wake_without_preempting()
            while not self._stopped.wait(self.pause):
                for slot in slots:
                    self._advance(slot)
        except Exception as error:  # whatever it is, `stop` reports it
            self._failure = error
            self._end()

    def _advance(self, slot: _GameSlot) -> None:
        games = slot.player.advance(1 if self.pause else self._moves_per_view, self._cancel)
        self._model.check()
        if not (board := slot.player.board()):
            return
        points = (games.results[0] + 1) / 2 if games.positions else None
        if games.playouts or games.positions:
            slot.view = board, points
        # One thread at a time, or together they would keep the GIL from the caller's.
        with self._filing:
            if points is not None:
                self._unsaved.append(
                    (Played.of(self._teacher, games), self._records.text(board, points))
                )
                self.games += 1
                self.positions += games.positions
            if time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self._save()

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        if not self._unsaved:
            return
        games, records = zip(*self._unsaved, strict=True)
        name = f"{self._shards.next_number:07}.{self._game.board_class().RECORD_FORMAT}"
        self._folder.mkdir(parents=True, exist_ok=True)
        write_file(self._folder / name, "".join(records).encode())
        self._shards.add(Played.joined(games), 0)
        self._unsaved = []
