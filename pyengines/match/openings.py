"""The position that each round starts from."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator
from pathlib import Path

from pyengines.errors import InputError
from pyengines.games.board import Board, StoneBoard
from pyengines.games.game import Game, Setup
from pyengines.games.game_file import GameFile
from pyengines.match.settings import MatchSettings

#: This many openings are checked before the first game, and the others when their turn comes.
_CHECKED_AT_ONCE = 2000
_TRIES = 1000


class Openings:
    """Chance comes from a hash of the seed, so that a resumed match meets the same openings under
    any version of Python."""

    def __init__(self, game: Game, settings: MatchSettings) -> None:
        self._game = game
        self._settings = own = settings.openings
        self._variant = settings.variant
        self._seed = settings.srand
        self.rounds = (settings.games + 1) // 2
        if own.file and own.random:
            raise InputError("--openings takes file=FILE or random=PLIES, but not both")
        self._file = GameFile(Path(own.file), game, own.format, self._variant) if own.file else None
        #: How many the file has.
        self.count = len(self._file or ())
        #: The same for files that differ only in how they are written.
        self.fingerprint = self._check() if self._file else ""

    def board(self, round_index: int) -> Board:
        if self._file:
            return self._read(self._file, self._file_index(round_index))
        draws = self._draws(round_index)
        for _ in range(_TRIES):
            board = self._game.board_class().usual_start(self._variant, next(draws))
            while len(board.moves) < self._settings.random and not board.outcome():
                moves = sorted(board.opening_moves())
                board.play(moves[next(draws) % len(moves)])
            if not board.outcome():
                return board
        raise InputError(f"too few games last for {self._settings.random} random plies")

    def _check(self) -> str:
        if self._settings.start > self.count:
            raise InputError(f"--openings start is past the file's {self.count} openings")
        digest = hashlib.sha256(str(self.count).encode())
        for board in map(self.board, range(min(self.count, _CHECKED_AT_ONCE))):
            digest.update(" ".join(["\n", board.variant, board.start, *board.moves]).encode())
        return digest.hexdigest()[:12]

    def _file_index(self, round_index: int) -> int:
        """The random order is a random stride, which visits each opening once without a list."""
        place = self._settings.start - 1 + round_index
        if self._settings.order == "random":
            draws = self._draws(-1)
            stride = next(draw for draw in draws if math.gcd(draw, self.count) == 1)
            place = place * stride + next(draws)
        return place % self.count

    def _read(self, file: GameFile, index: int) -> Board:
        record = file.read(index)
        moves = record.moves[: self._settings.plies]
        board = self._game.board(Setup(record.start, moves, record.variant))
        if not board.obeys(self._variant):
            problem = f"this opening is for {board.variant}, not for {self._variant}"
            raise InputError(f"{file.place(index)}: {problem}")
        if board.start and isinstance(board, StoneBoard):
            raise InputError(f"{file.place(index)}: engines cannot be given a diagram; write moves")
        if outcome := board.outcome():
            hint = "; cut it short with plies=N" if moves else ""
            raise InputError(f"{file.place(index)}: this opening ends in {outcome.reason}{hint}")
        return board

    def _draws(self, index: int) -> Iterator[int]:
        digest = f"{self._seed} {index}".encode()
        while True:
            digest = hashlib.sha256(digest).digest()
            yield int.from_bytes(digest[:8])
