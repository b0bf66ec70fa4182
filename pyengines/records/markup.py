"""What a record says of a position besides its words: arrows, marks, a clock and a score.

PGN keeps them as commands in the comment, and SGF as properties. They stay there, so that whatever
is not understood or not changed is written back as it was.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple

from pyengines.errors import InputError
from pyengines.records import sgf
from pyengines.records.board import Board, Point, Route, StoneBoard
from pyengines.records.record import Ply, Score


class Shape(NamedTuple):
    """An arrow; or, with no origin, a mark on a point."""

    route: Route
    #: PGN's letter for a colour, or SGF's property.
    kind: str
    label: str = ""


class Markup(ABC):
    """That of the position after a ply, which it changes in place."""

    #: The kinds that a user can draw.
    ARROWS: ClassVar[Sequence[str]]
    MARKS: ClassVar[Sequence[str]]
    #: The parts of a comment that are for programs.
    _COMMAND: ClassVar[re.Pattern[str]]

    def __init__(self, ply: Ply) -> None:
        self._ply = ply

    @property
    def words(self) -> str:
        return self._COMMAND.sub("", self._ply.comment).strip()

    @words.setter
    def words(self, text: str) -> None:
        commands = [found[0].strip() for found in self._COMMAND.finditer(self._ply.comment)]
        self._ply.comment = " ".join(filter(None, [*commands, self._escaped(text.strip())]))

    def toggle(self, route: Route, choice: int) -> None:
        """Draws that one of the kinds in place of any other, or takes it away if it is there."""
        kinds = self.ARROWS if route.origin else self.MARKS
        shape, shapes = Shape(route, kinds[choice % len(kinds)]), self.shapes()
        others = [each for each in shapes if each.route != route or each.label]
        self._store(others + [shape] * (shape not in shapes))

    @abstractmethod
    def shapes(self) -> list[Shape]: ...

    @abstractmethod
    def clock(self, side: int) -> float | None:
        """The seconds that the mover, who is that side, has left."""

    @abstractmethod
    def score(self, side: int) -> Score | None:
        """For the mover, who is that side."""

    @abstractmethod
    def _store(self, shapes: Sequence[Shape]) -> None: ...

    @abstractmethod
    def _escaped(self, words: str) -> str:
        """So that none is taken for a command."""


class PgnMarkup(Markup):
    ARROWS = MARKS = "GRBY"
    _COMMAND = re.compile(r"\s*\[%[^][]*]")
    _DRAWING = re.compile(r"\s*\[%c[as]l\s([^][]*)]")
    _SHAPE = re.compile(r"\b([GRBY])([a-h][1-8])?([a-h][1-8])\b")
    _CLOCK = re.compile(r"\[%clk\s+(?:(\d{1,4}):)?(\d{1,4}):(\d\d?(?:\.\d{1,9})?)\s*]")
    _EVAL = re.compile(r"\[%eval\s+(?:#([-+]?\d{1,4})|([-+]?\d{1,4}(?:\.\d{1,9})?))[\s,\]]")

    def shapes(self) -> list[Shape]:
        listed = " ".join(self._DRAWING.findall(self._ply.comment))
        return [
            Shape(Route(_square(start) if start not in ("", end) else None, _square(end)), colour)
            for colour, start, end in self._SHAPE.findall(listed)
        ]

    def clock(self, side: int) -> float | None:
        if not (found := self._CLOCK.search(self._ply.comment)):
            return None
        return 3600 * int(found[1] or 0) + 60 * int(found[2]) + float(found[3])

    def score(self, side: int) -> Score | None:
        if not (found := self._EVAL.search(self._ply.comment)):
            return None
        sign = -1 if side else 1
        if found[2]:
            return Score(round(100 * sign * float(found[2])))
        moves = sign * int(found[1])
        return Score(mate=moves + (moves >= 0))  # the file counts from after the move

    def _store(self, shapes: Sequence[Shape]) -> None:
        self._ply.comment = self._DRAWING.sub("", self._ply.comment)
        for command, squares in (("csl", 1), ("cal", 2)):
            names = [[_name(point) for point in shape.route if point] for shape in shapes]
            values = [
                s.kind + "".join(n) for s, n in zip(shapes, names, strict=True) if len(n) == squares
            ]
            self._ply.add_comment(f"[%{command} {','.join(values)}]" * bool(values))

    def _escaped(self, words: str) -> str:
        return words.replace("[%", "[ %")


class SgfMarkup(Markup):
    ARROWS, MARKS = ("AR",), ("CR", "MA", "SQ", "TR")
    _COMMAND = re.compile(r"^([-+])(?:(\d{1,4}\.\d\d)|M(\d{1,4}))(?:/\d+)?(?: [\d.]+s)?(?!\S)")

    def __init__(self, ply: Ply, board: StoneBoard) -> None:
        super().__init__(ply)
        self._board = board

    def shapes(self) -> list[Shape]:
        found: list[Shape] = []
        for kind in (*self.MARKS, *self.ARROWS, "LB"):
            for value in self._ply.properties.get(kind, ()):
                with suppress(InputError):
                    found += self._shapes_of(kind, value)
        return found

    def clock(self, side: int) -> float | None:
        value = "".join(self._ply.properties.get(("BL", "WL")[side], ())).strip()
        return float(value) if re.fullmatch(r"\d{1,9}(\.\d*)?", value) else None

    def score(self, side: int) -> Score | None:
        if not (found := self._COMMAND.match(self._ply.comment)):
            return None
        sign = int(f"{found[1]}1")
        if found[2]:
            return Score(round(100 * sign * float(found[2])))
        return Score(mate=sign * ((int(found[3]) + 1) // 2))

    def _shapes_of(self, kind: str, value: str) -> Iterator[Shape]:
        if kind in self.MARKS:
            yield from (Shape(Route(None, at), kind) for at in sgf.points_in(value, self._board))
            return
        first, _, second = value.partition(":")
        for point in sgf.points_in(first, self._board):
            if kind == "LB":
                yield Shape(Route(None, point), kind, sgf.plain_text(second))
            else:
                yield from (
                    Shape(Route(point, at), kind) for at in sgf.points_in(second, self._board)
                )

    def _store(self, shapes: Sequence[Shape]) -> None:
        drawn = (*self.ARROWS, *self.MARKS)
        properties = {
            name: each for name, each in self._ply.properties.items() if name not in drawn
        }
        for route, kind, _ in shapes:
            if kind in drawn:
                value = ":".join(sgf.point_value(point, self._board) for point in route if point)
                properties.setdefault(kind, []).append(value)
        self._ply.properties = properties

    def _escaped(self, words: str) -> str:
        return "\N{ZERO WIDTH NON-JOINER}" * bool(self._COMMAND.match(words)) + words


def markup_of(ply: Ply, board: Board) -> Markup:
    """Any board of the game's size will do."""
    return SgfMarkup(ply, board) if isinstance(board, StoneBoard) else PgnMarkup(ply)


def _square(name: str) -> Point:
    return ord(name[0]) - ord("a"), 8 - int(name[1])


def _name(point: Point) -> str:
    return f"{'abcdefgh'[point[0]]}{8 - point[1]}"
