"""A game as record files hold it, whichever the format."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from pyengines.errors import InputError
from pyengines.records.board import Board, Point, Setup, StoneBoard

#: How deeply a file's variations may nest.
DEEPEST_VARIATION = 100
#: Persian, Indic scripts and emoji are spelled with these.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_SCALE, _KNEE = 182, 0.95


class Mark(IntEnum):
    """The numbers are PGN's annotation glyphs."""

    INACCURACY = 6
    MISTAKE = 2
    BLUNDER = 4


MarkName = Literal["inaccuracy", "mistake", "blunder"]
MARK_NAMES: dict[Mark, MarkName] = {
    Mark.INACCURACY: "inaccuracy",
    Mark.MISTAKE: "mistake",
    Mark.BLUNDER: "blunder",
}
#: PGN's glyphs that judge a move, from the best to the worst. A move can carry only one.
JUDGEMENTS = {3: "!!", 1: "!", 5: "!?", 6: "?!", 2: "?", 4: "??"}


def log_odds(score: float) -> float:
    """A search's score, on a scale where 100 is a lead of a half. Past a near-certain win the
    scale is linear."""
    size = _SCALE * math.atanh(min(abs(score), _KNEE)) + 1000 * max(0.0, abs(score) - _KNEE)
    return math.copysign(size, score)


class Score(NamedTuple):
    """For the player who makes the move. `mate` is in moves, and negative for a loss."""

    centipawns: int = 0
    mate: int | None = None
    depth: int | None = None

    @property
    def value(self) -> int:
        """In centipawns, with a mate beyond any threshold."""
        return self.centipawns if self.mate is None else 10**9 if self.mate > 0 else -(10**9)

    @property
    def margin(self) -> float:
        """About the chance of a win less that of a loss."""
        return math.tanh(self.value / _SCALE)

    @property
    def for_opponent(self) -> Score:
        """Who is to move next."""
        mate = self.mate and -self.mate + (self.mate > 1)
        return Score(-self.centipawns, mate, self.depth)

    def __str__(self) -> str:
        """As tournament managers write it: +0.31/12, or -M6 with the mate in plies."""
        if self.mate is None:
            text = f"{self.centipawns / 100:+.2f}"
        else:
            text = f"+M{2 * self.mate - 1}" if self.mate > 0 else f"-M{-2 * self.mate}"
        return text if self.depth is None else f"{text}/{self.depth}"


@dataclass
class Ply:
    move: str
    comment: str = ""
    comment_before: str = ""
    glyphs: list[int] = field(default_factory=list)
    score: Score | None = None
    #: The time that the move took, and what the mover's clock showed after it.
    seconds: float | None = None
    clock: float | None = None
    #: Lines that could have been played in place of this move.
    variations: list[list[Ply]] = field(default_factory=list)
    #: SGF properties that mean nothing here, kept with their escapes to be written back.
    properties: dict[str, list[str]] = field(default_factory=dict)

    def add_comment(self, text: str) -> None:
        self.comment = f"{self.comment} {text}".strip()

    @property
    def judgement(self) -> int | None:
        return next((glyph for glyph in self.glyphs if glyph in JUDGEMENTS), None)

    @property
    def effort(self) -> str:
        """The score and the time, such as `+0.31/12 0.523s`."""
        if self.seconds is None:
            return ""
        return f"{self.score or ''} {self.seconds:.3f}s".strip()


@dataclass
class Record:
    start: str = ""
    variant: str = ""
    plies: list[Ply] = field(default_factory=list)
    #: The first side's player, then the second's.
    players: tuple[str, str] = ("?", "?")
    #: The first side's points; None if the game is unfinished.
    points: float | None = None
    #: By their names in PGN: Event, Date, Termination and so on.
    tags: dict[str, str] = field(default_factory=dict)
    comment: str = ""
    properties: dict[str, list[str]] = field(default_factory=dict)
    #: Those that a Go program wrote after the end.
    passes: int = 0
    #: What had to be repaired to read it.
    notes: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def of(cls, board: Board) -> Record:
        plies = [Ply(move) for move in board.moves]
        return cls(board.start, board.variant, plies, notes=board.notes)

    @classmethod
    def of_finished(cls, board: Board, forbidden: str) -> Record:
        """With the result that the board shows, or that of a `forbidden_comment`."""
        record, outcome = cls.of(board), board.outcome()
        record.add_last_comment(forbidden)
        record.points = outcome.points if outcome else 0.0 if forbidden else None
        return record

    @property
    def moves(self) -> list[str]:
        return [ply.move for ply in self.plies]

    @property
    def setup(self) -> Setup:
        return Setup(self.start, self.moves, self.variant)

    def set_result(self, points: float | None) -> None:
        """What the file said of another result goes with that."""
        if points != self.points:
            self.points = points
            self.tags = {k: v for k, v in self.tags.items() if k not in ("Result", "Termination")}
            self.properties = {k: v for k, v in self.properties.items() if k != "RE"}

    def add_last_comment(self, text: str) -> None:
        if self.plies:
            self.plies[-1].add_comment(text)
        else:
            self.comment = f"{self.comment} {text}".strip()


class Heading(NamedTuple):
    """What a list shows of a game."""

    first_player: str = ""
    second_player: str = ""
    result: str = ""
    date: str = ""
    event: str = ""

    @property
    def players(self) -> tuple[str, str]:
        return self[:2]


def forbidden_comment(board: StoneBoard, point: Point) -> str:
    """A forbidden move cannot be played on a board, so a record keeps it as text."""
    return f"{board.SIDES[board.side]} then lost by the forbidden move {board.vertex(point)}."


def result_text(points: float | None) -> str:
    return {1: "1-0", 0.5: "1/2-1/2", 0: "0-1", None: "*"}[points]


def printable(text: str) -> str:
    """Text from outside that can no longer start a line, steer a terminal or fail to encode."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _JOINERS else " " if c.isspace() else "?" for c in text
    )


def one_line(text: str) -> str:
    return printable(text).strip()


class TextError(InputError):
    """What is wrong at one place in a file's text, or in its bytes."""

    def __init__(self, offset: int, problem: object) -> None:
        super().__init__(str(problem))
        self.offset = offset
