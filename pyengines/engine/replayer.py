"""Turns a start and its moves into a board."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from pyengines import _core
from pyengines.games.game import Game
from pyengines.records.board import LONGEST_GAME, check_length, encoded


class Replayer:
    """Managers send the whole game before every move. Only what is new in it is played."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._start: tuple[str, str] | None = None
        self._moves: list[str] = []
        self._board: _core.Board | None = None
        self._notes: list[str] = []

    def replay(
        self, start: str, variant: str, moves: Iterable[object]
    ) -> tuple[_core.Board, list[str]]:
        """A board of the caller's own, and a note for each repair to the start."""
        wanted = list(map(str, islice(moves, LONGEST_GAME + 1)))
        board, known = self._board, len(self._moves)
        self._board = None  # an illegal move would leave it half played
        if board is None or (start, variant) != self._start or wanted[:known] != self._moves:
            board, self._notes = self._game.core.parse(encoded(start), encoded(variant))
            known = 0
        for move in wanted[known:]:
            play(board, move)
        self._start, self._moves, self._board = (start, variant), wanted, board
        return board.copy(), list(self._notes)


def play(board: _core.Board, move: object) -> None:
    check_length(board.ply() + 1)
    board.play(encoded(move))


def history(board: _core.Board) -> tuple[str, list[str]]:
    """The text of its start, and its moves."""
    first = board.copy()
    played = first.rewind()
    return first.text(), first.format_line(played)
