from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pyengines.records.record import Score

Method = Literal["alphabeta", "mcts"]


@dataclass(frozen=True, kw_only=True)
class Line:
    """One move and the play expected after it. Values are for the side to move."""

    moves: tuple[str, ...]
    #: `win - loss`, carried on past ±1 to tell won positions apart; ±3 when proven.
    score: float
    #: The score that the engine programs print.
    centipawns: int
    #: Whether the true score may be higher (`lower`) or lower (`upper`) than these.
    bound: Literal["lower", "upper"] | None
    win: float
    draw: float
    loss: float
    #: Moves to a proven win, or negative to a proven loss; 0 if the game is already lost.
    mate: int | None
    #: Whether the result is certain. A win's or a loss's distance may still be unknown.
    proven: bool
    visits: int
    prior: float


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What a search has found."""

    #: As many as `MultiPV`, the move to play first. If there is no move, one line without moves.
    lines: tuple[Line, ...]
    #: The search that ran, as the option `Search` names it.
    method: Method
    #: Alpha-beta's nodes, or playouts. `Line.visits` also counts playouts that were reused.
    nodes: int
    time: float
    #: Alpha-beta's last iteration, or the base-2 logarithm of the playouts; and the longest line.
    depth: int
    seldepth: int
    #: The share of `Hash` in use.
    hash_used: float
    tablebase_hits: int
    #: What the search had to do without, such as a damaged table.
    notes: tuple[str, ...]

    @property
    def best(self) -> Line:
        return self.lines[0]

    @property
    def move(self) -> str | None:
        """The move to play; None if there is none."""
        return self.best.moves[0] if self.best.moves else None


@dataclass(frozen=True, kw_only=True)
class Trap:
    """A move that wins by force unless the opponent sees the danger."""

    move: str
    #: How it would win if the opponent passed: both sides' moves in turn, starting with ours.
    plan: tuple[str, ...]
    #: The plies from the move to the win.
    difficulty: int
    #: That the opponent's reply does not thwart it.
    chance: float


class ForcedWin(NamedTuple):
    """How far a search for one kind of win has got."""

    #: Of the shortest win so far, against the longest defence; 0 if there is none.
    plies: int
    line: tuple[str, ...]
    #: Whether every line of that kind has been tried.
    is_final: bool
    nodes: int


class Assessment(NamedTuple):
    """The fields of a `Line` that a game may calibrate."""

    score: float
    centipawns: int
    win: float
    draw: float
    loss: float


def score_of(line: Line) -> Score:
    return Score(line.centipawns, line.mate)


def ranked(lines: Iterable[Line]) -> list[Line]:
    """By the scores that people see. A search has them in the order in which it trusts them."""

    def worth(line: Line) -> tuple[int, int]:
        return score_of(line).value, -(line.mate or 0)

    return sorted(lines, key=worth, reverse=True)


def nodes_name(analysis: Analysis) -> str:
    return "playouts" if analysis.method == "mcts" else "nodes"


def expected_points(line: Line) -> float:
    return line.win + line.draw / 2


def rounded_chances(line: Line, total: int) -> tuple[int, int, int]:
    """Win, draw and loss, rounded so that they add up to `total`."""
    win = round(total * line.win)
    loss = min(round(total * line.loss), total - win)
    return win, total - win - loss, loss
