"""Self-imitation: the net learns games that wide beams have found, until narrow ones can follow."""

from __future__ import annotations

from collections import deque
from pathlib import Path

import numpy as np

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.games.hatetris import replay
from pyengines.games.hatetris.game import SPAWN_ROWS, Hatetris
from pyengines.games.hatetris.training.beams import Beams, Labelled, Wells
from pyengines.records.text_file import read_text
from pyengines.storage.files import write_file

#: Only the scouts' latest games are learned.
_SCOUTED_GAMES = 1000
#: A round labels at most so many games of each kind, since it does that on one thread.
_GAMES_PER_ROUND = 400
_WELLS_PER_ROUND = 20_000
#: Prioritised replay: a well is drawn in proportion to its label less its value, so bounded.
_LEAST_PRIORITY, _MOST_PRIORITY = 0.1 * core.ROW_COST, 2 * core.ROW_COST
#: And to this power of the pieces that follow it, up to a limit: the net knows the endings already.
_LENGTH_EXPONENT, _LONGEST_COUNTED = 1.5, 500


def read_games(path: Path, geometry: core.Geometry) -> list[Wells]:
    """Those of a replay's file, or of a folder of them."""
    if not path.is_dir():
        return [_read_game(path, geometry)]
    if not (files := sorted(path.glob("[!.]*.[tT][xX][tT]"))):
        raise InputError(f"the folder {path} has no replays, whose names would end in .txt")
    return [_read_game(file, geometry) for file in files]


def _read_game(file: Path, geometry: core.Geometry) -> Wells:
    text = read_text(file)
    try:
        return _wells_of(text, geometry)
    except InputError as error:
        raise InputError(f"cannot use the replay {file}: {error}") from None


def _wells_of(text: str, geometry: core.Geometry) -> Wells:
    game = Hatetris(geometry)
    if (unused := replay.play(text, game)) > replay.HARMLESS_KEYS:
        raise InputError(f"{unused:,} keys come after the end of the game; {replay.OTHER_RULES}")
    if not game.placed:
        raise InputError("it places no piece")
    wells = np.array([turn.well for turn in game.turns()], np.uint16)
    return wells[~wells[:, :SPAWN_ROWS].any(1)]


class Rehearsal:
    """The games that were given, and those that scouts add to a folder."""

    def __init__(self, given: list[Wells], folder: Path, geometry: core.Geometry) -> None:
        self._given, self._folder, self._geometry = given, folder, geometry
        files = sorted(folder.glob("[0-9]" * 7 + ".txt"))
        self._next_number = int(files[-1].stem) + 1 if files else 0
        self._scouted = deque(
            (_read_game(file, geometry) for file in files[-_SCOUTED_GAMES:]), _SCOUTED_GAMES
        )

    def __bool__(self) -> bool:
        return bool(self._given or self._scouted)

    def add(self, keys: str) -> None:
        self._folder.mkdir(exist_ok=True)
        write_file(self._folder / f"{self._next_number:07}.txt", replay.to_hex(keys).encode())
        self._next_number += 1
        self._scouted.append(_wells_of(keys, self._geometry))

    def sample(self, beams: Beams, chance: np.random.Generator) -> Labelled:
        """Labelled by that net, and mostly where it is furthest below its labels."""
        games = [
            kind[index]
            for kind in (self._given, self._scouted)
            for index in chance.permutation(len(kind))[:_GAMES_PER_ROUND]
        ]
        labels, values = map(np.concatenate, zip(*map(beams.back_up_game, games), strict=True))
        pieces_left = np.concatenate([np.arange(len(wells), 0, -1) for wells in games])
        weights = np.clip(labels - values, _LEAST_PRIORITY, _MOST_PRIORITY)
        weights = weights * np.minimum(pieces_left, _LONGEST_COUNTED) ** _LENGTH_EXPONENT
        picks = chance.choice(len(labels), _WELLS_PER_ROUND, p=weights / weights.sum())
        return np.concatenate(games)[picks], labels[picks]
