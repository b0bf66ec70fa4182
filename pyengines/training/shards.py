"""Self-play records on disk, and the window of them that training reads."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pyengines._storage import Format
from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.training._loader import Loader
from pyengines.training.players import Played

SHARD = Format("shard", b"PYENGSHD", 1)
#: Well under the usual limits on open files. Further shards are read into memory.
_MOST_MAPPED = 200


class Shard(NamedTuple):
    path: Path
    generation: int
    positions: int
    games: int
    duplicates: int
    draws: int


class ShardStore:
    """The folder itself is the record of what the generation under way has played."""

    def __init__(self, folder: Path, game: Game, warn: Callable[[str], None]) -> None:
        self._folder = folder
        self._game = game
        self._warn = warn
        self._seen: set[int] = set()
        self.shards: list[Shard] = []
        paths = sorted(folder.glob("[0-9]" * 7 + ".shard"))
        self.next_number = int(paths[-1].stem) + 1 if paths else 0
        for path in paths:
            try:
                header, _ = SHARD.read(path, mapped=True)
                if header.get("game") != game.name:
                    raise InputError(f"the shard {path} is not for {game.name}")
                self.shards.append(Shard(path, *(header[name] for name in Shard._fields[1:])))
            except InputError as error:
                warn(f"{error}; training goes on without it")

    def add(self, played: Played, generation: int) -> None:
        """One thread may add while another reads."""
        hashes = played.hashes
        if self.shards and self.shards[-1].generation != generation:
            self._seen.clear()
        fresh = set(hashes) - self._seen
        self._seen |= fresh
        shard = Shard(
            self._folder / f"{self.next_number:07}.shard",
            generation,
            positions=played.positions,
            games=len(hashes),
            duplicates=len(hashes) - len(fresh),
            draws=played.draws,
        )
        header = {"game": self._game.name, "model": played.teacher, **shard._asdict()}
        del header["path"]
        self._folder.mkdir(exist_ok=True)
        SHARD.write(shard.path, header, played.records)
        self.shards.append(shard)
        self.next_number += 1

    def of_generation(self, generation: int) -> list[Shard]:
        return [shard for shard in self.shards if shard.generation == generation]

    def positions(self, generation: int) -> int:
        return sum(shard.positions for shard in self.of_generation(generation))

    def load(self, positions: int, generation: int) -> Loader:
        """The newest shards up to that generation that together hold `positions`, newest first."""
        loader = Loader(self._game.name)
        due = [shard for shard in self.shards[::-1] if shard.generation <= generation]
        for index, shard in enumerate(due):
            if positions <= 0:
                break
            try:
                loader.add(SHARD.read(shard.path, mapped=index < _MOST_MAPPED)[1])
                positions -= shard.positions
            except ValueError as error:
                self._warn(f"{error}; training goes on without it")
                self.shards.remove(shard)
        return loader
