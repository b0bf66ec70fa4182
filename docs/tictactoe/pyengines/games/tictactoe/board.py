"""Tic-tac-toe as people write it. `StoneBoard` adds SGF and GTP."""

import re
from collections.abc import Mapping
from typing import Self

from pyengines.errors import InputError
from pyengines.records.board import Diagram, Piece, Point, StoneBoard

_POINTS = {f"{'abc'[x]}{3 - y}": (x, y) for x in range(3) for y in range(3)}
_LINES = [
    *({(x, y) for x in range(3)} for y in range(3)),
    *({(x, y) for y in range(3)} for x in range(3)),
    {(0, 0), (1, 1), (2, 2)},
    {(0, 2), (1, 1), (2, 0)},
]


class TicTacToeBoard(StoneBoard):
    GAME = "tictactoe"
    MOVE_EXAMPLES = "b2"
    width = height = run = 3

    @classmethod
    def of_size(cls, width: int, height: int, rules: str, variant: str) -> Self | None:
        return cls() if width == height == 3 else None

    def read_move(self, text: str) -> str:
        move = text.strip().lower()
        self._core.parse_move(move)
        return move

    def read_moves(self, text: str) -> Self:
        return self.play_all(re.findall(r"[a-z][0-9]+|[^\s,]", text.lower()))

    def point_of(self, move: str) -> Point:
        return _POINTS[move]

    def move_at(self, point: Point) -> str:
        for move in self.legal_moves():
            if _POINTS[move] == point:
                return move
        raise InputError("no stone can go there")

    def points(self) -> list[Point]:
        return [_POINTS[move] for move in self.moves]

    def threats(self, side: int) -> set[Point]:
        stones = self.stones()
        own = {point for point, stone in stones.items() if stone.side == side}
        return {point for line in _LINES if len(line & own) == 2 for point in line} - set(stones)

    def diagram(self) -> Diagram:
        return Diagram("abc", "321", self.stones(), self.points()[-1:])

    def arranged(self, pieces: Mapping[Point, Piece], side: int) -> Self:
        return self.with_stones({point: stone.side for point, stone in pieces.items()}, None)

    def _from_diagram(self, rows: str, side: int | None) -> Self:
        board = type(self)(rows)
        if side not in (None, board.side):
            raise InputError(f"with these stones it is {self.SIDES[board.side]}'s turn")
        return board

    def _ending(self, winner: int | None) -> str:
        return "a full board" if winner is None else "three in a row"


BOARD = TicTacToeBoard
