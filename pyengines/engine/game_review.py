"""A review as the API gives it."""

from __future__ import annotations

from dataclasses import dataclass

from pyengines.engine.accuracy import performances
from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.engine.review import Finding, Reviewer
from pyengines.records.board import Setup
from pyengines.records.game_file import record_text
from pyengines.records.record import MARK_NAMES, MarkName, Ply, Record


@dataclass(frozen=True, kw_only=True)
class ReviewedMove:
    move: str
    #: The mover's, as a `Line` that begins with this move has them.
    centipawns: int
    mate: int | None
    mark: MarkName | None
    #: The line that should have been played, if the move has a mark.
    better: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Review:
    moves: tuple[ReviewedMove, ...]
    #: The first side's, then the second's; None for a side without a move.
    accuracy: tuple[float | None, ...]
    average_loss: tuple[float | None, ...]
    #: The annotated game, as PGN or SGF.
    record: str


def review_game(engine: Engine, setup: Setup, limits: Limits) -> Review:
    game = engine._game
    board = game.board(setup)
    record = Record.of_finished(board, "")
    findings = [*Reviewer(engine, limits, lambda: False).review(record, board)][::-1]
    marks = [finding and finding.mark for finding in findings]
    sides = performances(engine._extension, record, board.side, marks)
    return Review(
        moves=tuple(map(_reviewed, record.plies, findings)),
        accuracy=tuple(side and side.accuracy for side in sides),
        average_loss=tuple(side and side.average_loss for side in sides),
        record=record_text(game, record),
    )


def _reviewed(ply: Ply, finding: Finding | None) -> ReviewedMove:
    assert ply.score
    return ReviewedMove(
        move=ply.move,
        centipawns=ply.score.centipawns,
        mate=ply.score.mate,
        mark=MARK_NAMES[finding.mark] if finding else None,
        better=finding.best.moves if finding else (),
    )
