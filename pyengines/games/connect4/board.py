"""Connect4. A move is a column from 1 to 7, and a position is the columns played so far."""

from __future__ import annotations

import re
import string
from collections.abc import Mapping
from typing import Self

from pyengines import _core
from pyengines.errors import InputError
from pyengines.records.board import Diagram, Piece, Point, StoneBoard

_COLUMNS = "1234567"
_LETTERS = "abcdefg"
#: More moves than a person would group, and then a number as large as a score can be.
_SCORED = re.compile(r"([1-7]{3,42})[\s,;]+([-+]?(?:1?[0-9]|2[01]))")


class Connect4Board(StoneBoard):
    GAME = "connect4"
    MOVE_EXAMPLES = "4, d or d1"
    SHORT_MOVES = frozenset(string.ascii_uppercase + string.digits)
    width, height, run = 7, 6, 4

    @classmethod
    def of_size(cls, width: int, height: int, rules: str, variant: str) -> Self | None:
        # GoGui knows only square boards, and writes this one as 7 by 7.
        fits = width == 7 and height in (6, 7) and not re.search("(?i)gomoku|renju", rules)
        return cls() if fits else None

    @classmethod
    def read_position(cls, text: str, variant: str = "") -> Self:
        if scored := _SCORED.fullmatch(text.strip()):
            moves, number = scored.groups()
            if set(number) <= set(_COLUMNS):
                raise InputError(
                    f"{number} after the moves is ambiguous, as it may be a benchmark's score: "
                    f"write {moves}, or {moves}{number}"
                )
            text = moves
        return super().read_position(text, variant)

    @classmethod
    def read_listed(cls, line: str, variant: str) -> Self:
        """Pascal Pons's benchmark files have a score after each line's moves."""
        scored = _SCORED.fullmatch(line)
        board = cls.read_position(scored[1] if scored else line, variant)
        if scored and set(scored[2]) <= set(_COLUMNS):
            board.notes.append(f"took {scored[2]} for the position's score, not for moves")
        return board

    def read_moves(self, text: str) -> Self:
        """Columns as digits or letters, or points such as d1; separators are optional."""
        for word in re.findall(r"[A-Za-z][0-9]?|[^\s,;-]", text):
            self.play(self.read_move(word))
        return self

    def write_move(self, move: str) -> str:
        return f"column {move}"

    def write_briefly(self, move: str) -> str:
        return move

    def read_move(self, text: str) -> str:
        plain = text.strip().lower().removeprefix("column").strip()
        if re.fullmatch(r"[a-z][0-9]+", plain):
            return self.read_vertex(plain)
        if len(plain) != 1 or plain not in _COLUMNS + _LETTERS:
            raise InputError(f"{text[:100]!r} is not a move; write one like {self.MOVE_EXAMPLES}")
        move = plain.translate(str.maketrans(_LETTERS, _COLUMNS))
        self._core.parse_move(move)
        return move

    def point_of(self, move: str) -> Point:
        return self._landing(move, self.moves)

    def _landing(self, move: str, earlier: list[str]) -> Point:
        column = _COLUMNS.index(move)
        set_up = self.start[column :: self.width + 1].replace(".", "")
        return column, self.height - 1 - len(set_up) - earlier.count(move)

    def move_at(self, point: Point) -> str:
        if not (0 <= point[0] < self.width and 0 <= point[1] < self.height):
            raise InputError("that point is off the board")
        move = self.read_move(_COLUMNS[point[0]])
        if (landing := self.point_of(move)) != point:
            raise InputError(f"a disc lands on {self.vertex(landing)}, not {self.vertex(point)}")
        return move

    def points(self) -> list[Point]:
        return [self._landing(move, self.moves[:ply]) for ply, move in enumerate(self.moves)]

    def threats(self, side: int) -> set[Point]:
        cells = _core.connect4.threats(self._core, side)
        return {(bit // 7, self.height - 1 - bit % 7) for bit in range(49) if cells >> bit & 1}

    def diagram(self) -> Diagram:
        return Diagram(_COLUMNS, [""] * self.height, self.stones(), self.points()[-1:])

    def arranged(self, pieces: Mapping[Point, Piece], side: int) -> Self:
        """A position is its moves, so this looks for an order in which to play them."""
        board, dead_ends = type(self)(), set[str]()
        turns = {point: turn for turn, point in enumerate(pieces)}

        def fill() -> bool:
            if len(board.moves) == len(pieces):
                return True
            if (played := "".join(sorted(board.moves))) not in dead_ends:
                for move in sorted(
                    board.legal_moves(), key=lambda m: turns.get(board.point_of(m), 0)
                ):
                    if pieces.get(board.point_of(move)) == self.STONES[board.side]:
                        board.play(move)
                        if fill():
                            return True
                        board.undo()
                dead_ends.add(played)
            return False

        if any(y + 1 < self.height and (x, y + 1) not in pieces for x, y in pieces):
            raise InputError("a disc has nothing under it")
        if 2 * sum(disc.side for disc in pieces.values()) not in (len(pieces), len(pieces) - 1):
            raise InputError("the first side must have as many discs as the second, or one more")
        if not fill():
            raise InputError("no order of moves leads to these discs")
        return board

    def _from_diagram(self, rows: str, side: int | None) -> Self:
        board = type(self)(rows)
        if side not in (None, board.side):
            raise InputError(f"with these discs it is {self.SIDES[board.side]}'s turn")
        return board

    def _ending(self, winner: int | None) -> str:
        return "a full board" if winner is None else "four in a row"


BOARD = Connect4Board
