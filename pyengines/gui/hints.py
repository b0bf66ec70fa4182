"""What the board says of the engine's best moves. Figures are the mover's."""

from __future__ import annotations

from collections.abc import Callable

from pyengines import Line
from pyengines.engine.analysis import expected_points
from pyengines.gui.scene import Hint
from pyengines.records.board import Board

_RESULTS = {1: "win", 0: "draw", -1: "loss"}


def count_text(count: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= 0.9995 * size:
            return f"{count / size:.{int(count < 9.95 * size)}f}{letter}"
    return f"{count:.0f}"


def _result(line: Line) -> int | None:
    return (line.score > 0) - (line.score < 0) if line.proven else None


def _score_text(line: Line) -> str:
    if (result := _result(line)) is None:
        return f"{expected_points(line):.0%}"
    return f"{_RESULTS[result]} in {abs(line.mate)}" if line.mate else _RESULTS[result]


HINTS: dict[str, Callable[[Line], str]] = {
    "Expected score": _score_text,
    "Visits": lambda line: count_text(line.visits),
    "Priors": lambda line: f"{line.prior:.0%}",
}


def hint(board: Board, line: Line, kind: str) -> Hint:
    return Hint(board.routes(line.moves[0])[0], HINTS[kind](line), _result(line))
