"""The position that each game starts from."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.match.generated_openings import GeneratedOpenings
from pyengines.match.seeded_random import random_numbers
from pyengines.match.settings import MatchSettings
from pyengines.records.board import Board, Setup, StoneBoard
from pyengines.records.game_file import GameFile

#: This many openings are checked before the first game, and the others when their turn comes.
_CHECKED_AT_ONCE = 2000
_MOST_WARNINGS = 20


class Openings:
    """Openings are numbered as they are played. Each has a place in the book's order, which is
    later than its number once a bad one has been passed over. Use it from one thread at a time."""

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
        #: The good ones among the first, which each engine has to accept before the match begins.
        self.checked: list[Board] = []
        self._objections: Sequence[Callable[[Board], str]] = ()
        #: The same for files that differ only in how they are written.
        self.checksum = ""
        if self._file:
            self._stride, self._shift = self._order()
            self._check(self._file)
        else:
            self._generated = GeneratedOpenings(game, own, self._variant, self._seed)
            self.checked.append(self._generated.board(0))
        self._variants = {board.variant for board in self.checked}

    def require(self, objections: Sequence[Callable[[Board], str]]) -> None:
        """Each says why an engine cannot play an opening, which is then passed over."""
        self._objections, self.checked = objections, []

    def remember(self, places: Mapping[int, int]) -> None:
        """Those of the games that were played before, by number."""
        self._places |= places

    def take(self, number: int) -> tuple[int, Board]:
        """Its place, and a new board. Every earlier number has been taken or remembered."""
        if not self._file:
            return number, self._generated.board(number)
        place = self._places.get(number, self._places.get(number - 1, -1) + 1)
        while (board := self._playable(self._file, place)) is None:
            place += 1
        self._places[number] = place
        return place, board

    def _order(self) -> tuple[int, int]:
        """The random order is a random stride, which visits each opening once without a list."""
        if self._settings.start > self.count:
            raise InputError(f"--openings start is past the file's {self.count} openings")
        if self._settings.order != "random":
            return 1, 0
        numbers = random_numbers(self._seed, -1)
        return next(draw for draw in numbers if math.gcd(draw, self.count) == 1), next(numbers)

    def _check(self, file: GameFile) -> None:
        digest, errors = hashlib.sha256(str(self.count).encode()), []
        for place in range(min(self.count, _CHECKED_AT_ONCE)):
            try:
                board, _ = self._read(file, place)
            except InputError as error:
                errors.append(error)
                continue
            self.checked.append(board)
            digest.update(" ".join(["\n", board.variant, board.start, *board.moves]).encode())
        if not self.checked:
            raise errors[0]
        if file.format == "lib":
            self._warn(
                "a library is one opening, its main line; list the others in a file of moves"
            )
        if self._settings.plies and not any(board.moves for board in self.checked):
            self._warn("--openings plies does nothing, as this book has positions and no moves")
        for each in errors:
            self._report(f"{each}; this opening is passed over")
        self.checksum = digest.hexdigest()[:12]

    def _playable(self, file: GameFile, place: int) -> Board | None:
        try:
            board, notes = self._read(file, place)
            problems = [f"an engine {text}" for each in self._objections if (text := each(board))]
            # Only trying shows whether an engine takes another size or rule.
            if isinstance(board, StoneBoard) and board.variant not in self._variants:
                problems.append(f"the book's first openings are not for {board.variant}")
            if problems:
                raise InputError(f"{file.place(self._index(place))}: {problems[0]}")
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
