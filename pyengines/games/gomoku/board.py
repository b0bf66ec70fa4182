"""Gomoku and renju. A move is written h8: a column, i included, and a row from the bottom."""

from __future__ import annotations

import re
import string
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from pyengines import _core
from pyengines.errors import InputError
from pyengines.records.board import Diagram, Piece, Point, StoneBoard, encoded

_COLUMNS = string.ascii_lowercase
#: Gomocup's numbers, which c-gomoku-cli also writes in its records.
NUMBERED_RULES = {0: "freestyle", 1: "exact", 4: "renju", 5: "renju", 8: "caro", 9: "exact-caro"}
_RULE_WORD = re.compile(r"freestyle|exact-caro|exact|standard|caro|[0-9]-in-a-row")
_OFFSETS = re.compile(r"(?>[-+]?[0-9]{1,3}+(?:[\s,;]++|$)){2,}+")
_RUNS = {3: "three", 4: "four", 5: "five", 6: "six"}


def column_and_row(move: str) -> Point:
    """Counted from 0 at a1, so the same on a board of any size."""
    return _COLUMNS.index(move[0]), int(move[1:]) - 1


def move_name(point: Point) -> str:
    """The inverse of `column_and_row`."""
    return f"{_COLUMNS[point[0]]}{point[1] + 1}"


class GomokuBoard(StoneBoard):
    GAME = "gomoku"
    MOVE_EXAMPLES = "h8"

    def __init__(self, start: str = "", variant: str = "") -> None:
        super().__init__(start, variant)
        #: Whole, so that it means the same under any options.
        self.variant = _core.gomoku.rules(self._core)
        self.rule, size, run = self.variant.split(",")
        self.width = self.height = int(size.partition("x")[0])
        self.run = int(run[0])

    @classmethod
    def read_variant(cls, name: str) -> str:
        _core.games[cls.GAME].parse("", encoded(name))
        return ",".join(name.lower().replace(",", " ").split())

    @classmethod
    def reads(cls, record_format: str) -> bool:
        return record_format in ("sgf", "psq", "lib", "pos")

    @classmethod
    def of_start(cls, text: str) -> Self:
        board = cls(text)
        return board.arranged(board.stones(), board.side)

    @classmethod
    def of_size(cls, width: int, height: int, rules: str, variant: str) -> Self | None:
        rules = (
            NUMBERED_RULES.get(int(rules), "?") if re.fullmatch("[0-9]", rules) else rules.lower()
        )
        if width != height or re.search(r"connect|^[?0-9]+$", rules):
            return None
        named = _RULE_WORD.findall(rules) + ["renju"] * bool(re.search(r"renju|\brif\b", rules))
        try:
            return cls("", ",".join([variant, str(width), *named]))
        except InputError:
            return None

    @property
    def rules_name(self) -> str:
        words = ["Renju" if self.rule == "renju" else f"Gomoku, {self.rule}"]
        return ", ".join(words + [f"{self.run}-in-a-row"] * (self.run != 5))

    @property
    def rule_options(self) -> dict[str, int | str]:
        # The smallest board implies its run.
        run: dict[str, int | str] = {"RunLength": self.run} if self.width > 3 else {}
        return {"BoardSize": self.width, "Rule": self.rule, **run}

    @property
    def gomocup_rule(self) -> int | None:
        numbers = (number for number, rule in NUMBERED_RULES.items() if rule == self.rule)
        return next(numbers) if self.run == 5 else None

    def obeys(self, variant: str) -> bool:
        try:
            return type(self)("", f"{self.variant},{variant}").variant == self.variant
        except InputError:
            return False

    def read_moves(self, text: str) -> Self:
        """Separators, numbers such as `1.` and a result at the end are optional."""
        if _OFFSETS.fullmatch(text.strip()):
            return self._read_offsets([int(number) for number in re.findall(r"-?[0-9]+", text)])
        text = re.sub(r"\s(?:1-0|0-1|1/2-1/2|\*)\s*$", "", text)
        for word in re.findall(r"[A-Za-z][0-9]*|[0-9]+\.+|[^\s,;-]+", text):
            if not re.fullmatch(r"[0-9]+\.+", word):
                self.play(word)
        return self

    def _read_offsets(self, numbers: list[int]) -> Self:
        """Gomocup's form for an opening: x and y from the centre."""
        if len(numbers) % 2:
            raise InputError("offsets from the centre come in pairs, such as 0,0, 1,-1")
        centre = self.width // 2
        for x, y in zip(numbers[::2], numbers[1::2], strict=True):
            try:
                self.play(self.move_at(self.coordinates((centre + x, centre + y))))
            except InputError as error:
                raise InputError(f"the offset {x},{y} from the centre: {error}") from None
        return self

    def read_move(self, text: str) -> str:
        return self._core.format_line([self._core.parse_move(encoded(text.strip()))])[0]

    def point_of(self, move: str) -> Point:
        column, row = column_and_row(move)
        return column, self.height - 1 - row

    def move_at(self, point: Point) -> str:
        if not (0 <= point[0] < self.width and 0 <= point[1] < self.height):
            raise InputError(f"that point is off the {self.width} by {self.height} board")
        return self.read_move(move_name(self.coordinates(point)))

    def is_forbidden(self, point: Point) -> bool:
        if not 0 <= min(point) <= max(point) < self.width:
            return False
        return (
            _core.gomoku.is_forbidden(self._core, *self.coordinates(point)) and not self.outcome()
        )

    def coordinates(self, point: Point) -> Point:
        return point[0], self.height - 1 - point[1]

    def points(self) -> list[Point]:
        return [self.point_of(move) for move in self.moves]

    def threats(self, side: int) -> set[Point]:
        return set(map(self.point_of, _core.gomoku.fives(self._core, side)))

    def diagram(self) -> Diagram:
        rows = [str(self.height - row) for row in range(self.height)]
        return Diagram(_COLUMNS[: self.width], rows, self.stones(), self.points()[-1:])

    def arranged(self, pieces: Mapping[Point, Piece], side: int) -> Self:
        """As moves if the stones can be played in turn, since Gomocup has no other positions."""
        board = type(self)("", self.variant)
        black, white = ([at for at in pieces if pieces[at] == stone] for stone in self.STONES)
        if len(black) - len(white) == side:
            with suppress(InputError):
                for ply in range(len(pieces)):
                    board.play(board.move_at((black, white)[ply % 2][ply // 2]))
                return board
        return self.with_stones({at: stone.side for at, stone in pieces.items()}, side)

    def _from_diagram(self, rows: str, side: int | None) -> Self:
        return type(self)(rows if side is None else f"{rows} {'xo'[side]}", self.variant)

    def _ending(self, winner: int | None) -> str:
        if winner is None:
            return "a full board"
        lines = _core.gomoku.has_won(self._core, winner)
        return f"{_RUNS[self.run]} in a row" if lines else "leaving Black only forbidden points"


BOARD = GomokuBoard
