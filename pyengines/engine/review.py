"""Finds a game's mistakes and writes them into its record."""

from __future__ import annotations

import dataclasses
import re
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import NamedTuple

from pyengines.engine.analysis import Line, score_of
from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.records.board import NULL_MOVE, Board
from pyengines.records.record import Mark, Ply, Record, Score

#: A search notices this soon that it is no longer wanted.
_SLICE_SECONDS = 0.02
_SHOWN_PLIES = 6
#: What `_annotate` writes.
_OWN_COMMENT = re.compile(
    r"\s*\b(Inaccuracy|Mistake|Blunder|pyengines): (?:column )?\S+ was better\."
)


class Finding(NamedTuple):
    #: From 0.
    ply: int
    side: int
    mark: Mark
    played: Line
    best: Line
    #: For people: the move with its number, and the better one.
    text: str
    better: str
    #: In expected points of the game.
    loss: float


class Reviewer:
    def __init__(self, engine: Engine, limits: Limits, is_cancelled: Callable[[], bool]) -> None:
        self._engine, self._extension = engine, engine._extension
        self._limits = limits
        self._is_cancelled = is_cancelled

    def review(self, record: Record, board: Board) -> Iterator[Finding | None]:
        """Annotates the record, and yields once for each move. `board` is at the game's end.

        It works backwards, so that each search can use what was found later in the game. Once it
        is cancelled it raises CancelledError, and leaves the earlier moves as they were.
        """
        self._engine.new_game()
        reply = self._reply_at(board) if record.plies else None
        for index, ply in reversed(list(enumerate(record.plies))):
            if board.undo() == NULL_MOVE:  # the engine knows the game only since the last of these
                reply = self._reply_at(board)
                yield None
                continue
            self._engine.undo()
            played, best = self._judge(ply.move, reply)
            reply = max(played, best, key=lambda line: line.score)
            score, finding = score_of(played), None
            if mark := self._mark(played, best):
                text = f"{board.move_label} {board.write_move(ply.move)}"
                better, points = board.write_move(best.moves[0]), self._extension.review_points
                loss = points(score_of(best)) - points(score)
                finding = Finding(index, board.side, mark, played, best, text, better, loss)
            annotate(ply, score, finding)
            yield finding

    def _reply_at(self, board: Board) -> Line | None:
        """Gives the engine the position where the moves end, and finds the best answer there."""
        start, moves, variant = board.setup
        self._engine.set_position(start, moves, variant=variant)
        return self._best() if moves and not board.outcome() else None

    def _judge(self, move: str, reply: Line | None) -> tuple[Line, Line]:
        """The played move's line and the best one. A search neglects a move that it dislikes, and
        may miss what refutes one that it likes, so a move is judged by the best reply to it."""
        best = self._best()
        was_best = best.moves[0] == move
        if was_best and (best.proven or reply is None):
            return best, best
        if reply is None:
            return self._best([move]), best
        played = _answered(move, reply)
        if not was_best:
            return played, best
        others = [other for other in self._engine.legal_moves() if other != move]
        return played, self._best(others) if others and self._mark(played, best) else played

    def _best(self, moves: list[str] | None = None) -> Line:
        search = self._engine.start(dataclasses.replace(self._limits, moves=moves))
        while not self._is_cancelled():
            if search.wait(_SLICE_SECONDS):
                analysis = search.result()
                for note in analysis.notes:
                    warnings.warn(note, stacklevel=1)
                return analysis.best
        search.stop()
        raise CancelledError

    def _mark(self, played: Line, best: Line) -> Mark | None:
        return self._extension.mark(score_of(best), score_of(played))


def _answered(move: str, reply: Line) -> Line:
    return dataclasses.replace(
        reply,
        moves=(move, *reply.moves),
        score=-reply.score,
        centipawns=-reply.centipawns,
        bound=None,
        win=reply.loss,
        loss=reply.win,
        mate=reply.mate and -reply.mate + (reply.mate < 0),
    )


def annotate(ply: Ply, score: Score, finding: Finding | None) -> None:
    """In place of what an earlier review wrote."""
    _forget_verdict(ply)
    ply.score = score
    if finding:
        _add_verdict(ply, finding)


def _forget_verdict(ply: Ply) -> None:
    marks = [Mark[name.upper()] for name in _OWN_COMMENT.findall(ply.comment) if name.istitle()]
    ply.glyphs = [glyph for glyph in ply.glyphs if glyph not in marks]
    ply.comment = _OWN_COMMENT.sub("", ply.comment).strip()


def _add_verdict(ply: Ply, finding: Finding) -> None:
    """Where the file has a verdict of its own, only the better move is added."""
    best, verdict = finding.best, "pyengines"
    if not ply.judgement:
        ply.glyphs.insert(0, finding.mark)
        verdict = finding.mark.name.capitalize()
    ply.add_comment(f"{verdict}: {finding.better} was better.")
    if all(line[0].move != best.moves[0] for line in ply.variations):
        line = [Ply(move) for move in (best.moves if best.mate else best.moves[:_SHOWN_PLIES])]
        line[0].score = score_of(best)
        ply.variations.append(line)
