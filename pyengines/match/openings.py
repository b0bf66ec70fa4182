"""The position that each game starts from."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from pyengines.errors import InputError
from pyengines.games.board import Board, Setup, StoneBoard
from pyengines.games.game import Game
from pyengines.games.game_file import GameFile
from pyengines.match.settings import MatchSettings

#: This many openings are checked before the first game, and the others when their turn comes.
_CHECKED_AT_ONCE = 2000
_TRIES = 1000
_MOST_WARNINGS = 20


class Openings:
    """A place is an opening's number in the order of play. A bad opening is passed over, so a
    turn's place may be later than the turn. Use it from one thread at a time."""

    def __init__(self, game: Game, settings: MatchSettings, warn: Callable[[str], None]) -> None:
        self._game = game
        self._settings = own = settings.openings
        self._variant = settings.variant
        self._seed = settings.srand
        self._warn = warn
        self._warnings: list[str] = []
        self._places: dict[int, int] = {}
        self._file = GameFile(Path(own.file), game, own.format, self._variant) if own.file else None
        #: How many the file has.
        self.count = len(self._file or ())
        #: By variant, an opening that each engine has to accept before the match begins.
        self.samples: dict[str, Board] = {}
        #: The same for files that differ only in how they are written.
        self.checksum = ""
        if self._file:
            self._stride, self._shift = self._order()
            self._check(self._file)
        else:
            self.samples[""] = self._random(0)

    def remember(self, turn: int, place: int) -> None:
        """Of a game that was played before."""
        self._places[turn] = place

    def take(self, turn: int) -> tuple[int, Board]:
        """Its place, and a new board. Every earlier turn has been taken or remembered."""
        if not self._file:
            return turn, self._random(turn)
        place = self._places.get(turn, self._places.get(turn - 1, -1) + 1)
        while (board := self._playable(self._file, place)) is None:
            place += 1
        self._places[turn] = place
        return place, board

    def _random(self, turn: int) -> Board:
        numbers = draws(self._seed, turn)
        for _ in range(_TRIES):
            board = self._game.board_class().usual_start(self._variant, next(numbers))
            while len(board.moves) < self._settings.random and not board.outcome():
                moves = sorted(board.opening_moves())
                board.play(moves[next(numbers) % len(moves)])
            if not board.outcome():
                return board
        raise InputError(f"too few games last for {self._settings.random} random plies")

    def _order(self) -> tuple[int, int]:
        """The random order is a random stride, which visits each opening once without a list."""
        if self._settings.start > self.count:
            raise InputError(f"--openings start is past the file's {self.count} openings")
        if self._settings.order != "random":
            return 1, 0
        numbers = draws(self._seed, -1)
        return next(draw for draw in numbers if math.gcd(draw, self.count) == 1), next(numbers)

    def _check(self, file: GameFile) -> None:
        digest, errors = hashlib.sha256(str(self.count).encode()), []
        for place in range(min(self.count, _CHECKED_AT_ONCE)):
            try:
                board, _ = self._read(file, place)
            except InputError as error:
                errors.append(error)
                continue
            self.samples.setdefault(board.variant, board)
            digest.update(" ".join(["\n", board.variant, board.start, *board.moves]).encode())
        if not self.samples:
            raise errors[0]
        for each in errors:
            self._report(f"{each}; this opening is passed over")
        self.checksum = digest.hexdigest()[:12]

    def _playable(self, file: GameFile, place: int) -> Board | None:
        try:
            board, notes = self._read(file, place)
            if board.variant and board.variant not in self.samples:  # an engine may lack it
                problem = f"the book's first openings are not for {board.variant}"
                raise InputError(f"{file.place(self._index(place))}: {problem}")
        except InputError as error:
            self._report(f"{error}; this opening is passed over")
            return None
        for note in notes:
            self._report(note)
        return board

    def _index(self, place: int) -> int:
        return ((self._settings.start - 1 + place) * self._stride + self._shift) % self.count

    def _read(self, file: GameFile, place: int) -> tuple[Board, list[str]]:
        record = file.read(index := self._index(place))
        moves = record.moves[: self._settings.plies]
        board = self._game.board(Setup(record.start, moves, record.variant))
        if len(board.setup.moves) < len(moves):  # from after a null move
            board = self._game.board(board.setup)
        if board.start and isinstance(board, StoneBoard):
            board = board.arranged(board.stones(), board.side)
        problem = ""
        if not board.obeys(self._variant):
            problem = f"this opening is for {board.variant}, not for {self._variant}"
        elif board.start and isinstance(board, StoneBoard):
            problem = "engines cannot be given a diagram whose stones were not played in turn"
        elif outcome := board.outcome():
            hint = " (cut it short with plies=N)" if moves else ""
            problem = f"this opening ends in {outcome.reason}{hint}"
        if problem:
            raise InputError(f"{file.place(index)}: {problem}")
        return board, record.notes

    def _report(self, text: str) -> None:
        if len(self._warnings) < _MOST_WARNINGS and text not in self._warnings:
            self._warnings.append(text)
            is_last = len(self._warnings) == _MOST_WARNINGS
            self._warn(text + "; no more of this book's faults are named" * is_last)


def draws(seed: int, index: object) -> Iterator[int]:
    """Chance comes from a hash, so that a resumed match meets the same under any Python."""
    digest = f"{seed} {index}".encode()
    while True:
        digest = hashlib.sha256(digest).digest()
        yield int.from_bytes(digest[:8])
