"""A problem of a test suite: a position, with EPD's operations that say what solves it."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyengines.errors import InputError
from pyengines.records.board import Board

#: A word, a quoted text, or the end of an operation.
_TOKEN = re.compile(r'"[^"\n]*"?|;|[^\s;",]+')
#: Those that begin an operation even where the semicolon before it was left out.
_OPCODES = re.compile(r"(?i)bm|am|dm|id|pv|ce|ac[dns]")


class Problem(NamedTuple):
    name: str
    board: Board
    #: Any of these solves it; if there are none, any move but those to avoid.
    best: list[str]
    avoided: list[str]
    #: The engine must also find a mate in so many moves, or fewer.
    mate: int | None

    def is_solved_by(self, move: str | None, mate: int | None) -> bool:
        is_right = move in self.best if self.best else move is not None
        is_soon = self.mate is None or 0 < (mate or 0) <= self.mate
        return is_right and is_soon and move not in self.avoided

    @property
    def goal(self) -> str:
        """For people."""
        write = self.board.write_move
        best, avoided = (" or ".join(map(write, each)) for each in (self.best, self.avoided))
        parts = best, avoided and f"not {avoided}", self.mate and f"mate in {self.mate}"
        return ", ".join(str(part) for part in parts if part)


def read_problem(text: str, board: Board, usual_name: str) -> Problem:
    """`board` has the position that the text begins with."""
    operations = _operations(text)
    best, avoided = (
        [board.read_move(move) for move in operations.get(name, ()) if move.strip("!?+#")]
        for name in ("bm", "am")
    )
    mate = " ".join(operations.get("dm", ()))
    if "dm" in operations and not re.fullmatch("[1-9][0-9]{0,2}", mate):
        raise InputError(f"dm is a number of moves from 1 to 999, so not {mate[:20]!r}")
    if not (best or avoided or mate):
        raise InputError("it has no bm, am or dm to say what solves it")
    name = " ".join(operations.get("id", ())) or usual_name
    return Problem(name, board, best, avoided, int(mate) if mate else None)


def _operations(text: str) -> dict[str, list[str]]:
    (line,) = re.findall(r"(?m)^[^\S\n]*[^\s#;%/].*", text)[:1] or [""]
    operations: dict[str, list[str]] = {}
    operands: list[str] | None = []  # the position's fields
    for token in _TOKEN.findall(line):
        if token == ";":
            operands = None
        elif operands is None and token.startswith(("#", "//")):
            break
        elif operands is None or _OPCODES.fullmatch(token):
            operands = operations.setdefault(token.lower(), [])
        else:
            operands.append(token.strip('"'))
    return operations
