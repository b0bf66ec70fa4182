"""Self-play records on disk."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.storage.envelope import Format, Header
from pyengines.training._loader import stripe
from pyengines.training.players import Played

SHARD = Format("shard", b"PYENGSHD", 1)


class Shard(NamedTuple):
    path: Path
    generation: int
    positions: int
    games: int
    duplicates: int
    draws: int
    #: Tells its games from all others, wherever they are copied.
    id: str = ""


def _described(path: Path, header: Header) -> Shard:
    counts: list[Any] = [header.get(name) for name in Shard._fields[1:-1]]
    if not all(isinstance(count, int) and count >= 0 for count in counts):
        raise InputError(f"cannot use the shard {path}: its header is damaged")
    return Shard(path, *counts)._replace(id=str(header.get("id", "")))


class ShardStore:
    """The folder itself is the record of what the generation under way has played."""

    def __init__(
        self, folder: Path, game: Game, warn: Callable[[str], None], variant: str = ""
    ) -> None:
        self._folder = folder
        self._game = game
        self._warn = warn
        self._variant = variant
        self._kind = kind = game.kind_of(game.core.parse("", variant)[0])
        self.game_name = game.name
        #: Shards are checked as they are first used, since all of them may take minutes to read.
        self._checked: set[Path] = set()
        self._changing = threading.Lock()
        self._seen: set[int] = set()
        self._misfits: list[str] = []
        self.shards: list[Shard] = []
        paths = sorted(folder.glob("[0-9]" * 7 + ".shard"))
        self.next_number = int(paths[-1].stem) + 1 if paths else 0
        for path in paths:
            try:
                header, _ = SHARD.read(path, mapped=True, checked=False)
                if header.get("game") != game.name or header.get("kind", kind) != kind:
                    wanted = f"{game.name} {kind}".strip()
                    self._misfits.append(f"the shard {path} is not for {wanted}")
                    raise InputError(self._misfits[-1])
                self.shards.append(_described(path, header))
            except InputError as error:
                self._skip(error)

    def check_all_fit(self) -> None:
        if self._misfits:
            raise InputError(self._misfits[0])

    def add(self, played: Played, generation: int) -> None:
        """One thread may add while another reads."""
        hashes = played.hashes
        if self.shards and self.shards[-1].generation != generation:
            self._seen.clear()
        fresh = set(hashes) - self._seen
        self._seen |= fresh
        counts = played.positions, len(hashes), len(hashes) - len(fresh), played.draws
        shard = Shard(self._next_path(), generation, *counts, secrets.token_hex(8))
        self._write(shard, played.teacher, played.records)

    def adopt(self, folder: Path, generation: int, positions: int) -> None:
        """Copies the shards that it lacks, until the generation has that many positions."""
        known = {shard.id for shard in self.shards}
        room = positions - self.positions(generation)
        for shard in ShardStore(folder, self._game, self._warn, self._variant).shards:
            if room > 0 and shard.id not in known:
                try:
                    header, records = SHARD.read(shard.path)
                except InputError as error:
                    self._skip(error)
                    continue
                copy = shard._replace(path=self._next_path(), generation=generation)
                self._write(copy, str(header.get("model")), bytes(records))
                known.add(shard.id)
                room -= shard.positions

    def _next_path(self) -> Path:
        return self._folder / f"{self.next_number:07}.shard"

    def _write(self, shard: Shard, teacher: str, records: bytes) -> None:
        header = {"game": self._game.name, "kind": self._kind, "model": teacher, **shard._asdict()}
        del header["path"]
        self._folder.mkdir(exist_ok=True)
        SHARD.write(shard.path, header, records)
        self._checked.add(shard.path)
        self.shards.append(shard)
        self.next_number += 1

    def of_generation(self, generation: int) -> list[Shard]:
        return [shard for shard in self.shards if shard.generation == generation]

    def positions(self, generation: int) -> int:
        return sum(shard.positions for shard in self.of_generation(generation))

    def newest(self, positions: int, generation: int) -> list[Shard]:
        """The newest shards up to that generation that together hold `positions`."""
        found = []
        for shard in self.shards[::-1]:
            if positions > 0 and shard.generation <= generation:
                found.append(shard)
                positions -= shard.positions
        return found

    def stripe(self, shard: Shard, first: int, step: int) -> NDArray[np.uint8]:
        """Every `step`th record. A shard that cannot be used is named once, and has none.
        Several threads may ask at once."""
        try:
            is_new = shard.path not in self._checked
            _, records = SHARD.read(shard.path, mapped=True, checked=is_new)
            self._checked.add(shard.path)
            return stripe(self._game.name, records, first, step)
        except ValueError as error:
            with self._changing:
                if shard in self.shards:
                    self._skip(error)
                    self.shards.remove(shard)
        return np.empty(0, np.uint8)

    def _skip(self, error: ValueError) -> None:
        self._warn(f"{error}; training goes on without it")
