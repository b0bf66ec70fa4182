"""Live analysis, as Leela Zero and KataGo write it."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyengines import Analysis, InputError, Line
from pyengines.engine.analysis import expected_points
from pyengines.records.board import StoneBoard

#: Go GUIs ask for these by habit. Each takes a value, and none changes the search.
_IGNORED = {"minmoves", "ownership", "ownershipstdev", "movesownership", "pvvisits", "rootinfo"}


class Format(NamedTuple):
    seconds: float
    most_moves: int
    #: Rates from 0 to 1 rather than from 0 to 10000.
    fractions: bool

    @classmethod
    def read(cls, words: list[str], *, fractions: bool) -> Format:
        words = [word.lower() for word in words]
        if words and words[0].isdigit():
            words.insert(0, "interval")
        numbers = {"interval": 100, "maxmoves": 1000}
        if len(words) % 2:
            raise InputError("syntax error")
        for name, value in zip(words[::2], words[1::2], strict=True):
            if name in numbers and re.fullmatch("[0-9]{1,9}", value):
                numbers[name] = max(1, int(value))
            elif name not in _IGNORED:
                raise InputError("syntax error")
        return cls(numbers["interval"] / 100, numbers["maxmoves"], fractions)

    def write(self, analysis: Analysis, board: StoneBoard) -> str:
        best, *others = analysis.lines
        lines = [best, *(line for line in others if line.visits or line.proven)]
        return " ".join(
            self._entry(line, order, board) for order, line in enumerate(lines[: self.most_moves])
        )

    def _entry(self, line: Line, order: int, board: StoneBoard) -> str:
        with board.detour():
            points = board.play_all(line.moves).points()[-len(line.moves) :]
        vertices = [board.vertex(point) for point in points]
        # A solved move may have no visits, and GUIs divide by them.
        return (
            f"info move {vertices[0]} visits {max(1, line.visits)}"
            f" winrate {self._rate(expected_points(line))} prior {self._rate(line.prior)}"
            f" order {order} pv {' '.join(vertices)}"
        )

    def _rate(self, share: float) -> str:
        share = min(share, 1)
        return f"{share:.4f}" if self.fractions else str(round(10_000 * share))
