"""Finds a game's mistakes and writes them into its record."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from typing import NamedTuple

from pyengines.engine.analysis import Line, score_of
from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.records.board import NULL_MOVE, Board
from pyengines.records.record import Mark, Ply, Record

#: Missing a win in this many moves, or walking into one, is marked however the game stood.
_PLAIN_WIN = 3
_SHOWN_PLIES = 6
#: PGN's glyphs that judge a move. A move can carry only one.
_JUDGEMENTS = range(1, 7)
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


def review(
    record: Record, board: Board, engine: Engine, limits: Limits
) -> Iterator[Finding | None]:
    """Annotates the record, and yields once for each move. `board` is at the game's end.

    It works backwards, so that each search can use what was found later in the game.
    """
    engine.new_game()
    reply = _reply_at(board, engine, limits) if record.plies else None
    for index, ply in reversed(list(enumerate(record.plies))):
        if board.undo() == NULL_MOVE:  # the engine knows the game only since the last of these
            reply = _reply_at(board, engine, limits)
            yield None
            continue
        engine.undo()
        _forget_verdict(ply)
        played, best = _judge(engine, limits, ply.move, reply)
        reply = max(played, best, key=lambda line: line.score)
        ply.score = score_of(played)
        finding = None
        if mark := _mark(engine, played, best):
            text = f"{board.move_label} {board.write_move(ply.move)}"
            better = board.write_move(best.moves[0])
            finding = Finding(
                index, board.side, mark, played, best, text, better, _loss(engine, played, best)
            )
            _annotate(ply, finding)
        yield finding


def _reply_at(board: Board, engine: Engine, limits: Limits) -> Line | None:
    """Gives the engine the position where the moves end, and finds the best answer to the last."""
    start, moves, variant = board.setup
    engine.set_position(start, moves, variant=variant)
    return engine.search(limits).best if moves and not board.outcome() else None


def _judge(engine: Engine, limits: Limits, move: str, reply: Line | None) -> tuple[Line, Line]:
    """The played move's line and the best one. A search neglects a move that it dislikes, and may
    miss what refutes one that it likes, so a move is judged by the best reply to it."""
    best = engine.search(limits).best
    was_best = best.moves[0] == move
    if was_best and (best.proven or reply is None):
        return best, best
    if reply is None:
        return engine.search(dataclasses.replace(limits, moves=[move])).best, best
    played = _answered(move, reply)
    if not was_best:
        return played, best
    others = [other for other in engine.legal_moves() if other != move]
    if others and _mark(engine, played, best):
        return played, engine.search(dataclasses.replace(limits, moves=others)).best
    return played, played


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


def _loss(engine: Engine, played: Line, best: Line) -> float:
    points = engine._extension.review_points
    return points(best) - points(played)


def _mark(engine: Engine, played: Line, best: Line) -> Mark | None:
    for least, mark in engine._extension.marks:
        if _loss(engine, played, best) >= least:
            return mark
    missed = 0 < (best.mate or 0) <= _PLAIN_WIN and (played.mate or 0) <= 0
    allowed = -_PLAIN_WIN <= (played.mate or 0) < 0 and best.mate is None
    return Mark.INACCURACY if missed or allowed else None


def _forget_verdict(ply: Ply) -> None:
    """That of an earlier review, which the new one replaces."""
    marks = [Mark[name.upper()] for name in _OWN_COMMENT.findall(ply.comment) if name.istitle()]
    ply.glyphs = [glyph for glyph in ply.glyphs if glyph not in marks]
    ply.comment = _OWN_COMMENT.sub("", ply.comment).strip()


def _annotate(ply: Ply, finding: Finding) -> None:
    """Where the file has a verdict of its own, only the better move is added."""
    best, verdict = finding.best, "pyengines"
    if not any(glyph in _JUDGEMENTS for glyph in ply.glyphs):
        ply.glyphs.insert(0, finding.mark)
        verdict = finding.mark.name.capitalize()
    ply.add_comment(f"{verdict}: {finding.better} was better.")
    if all(line[0].move != best.moves[0] for line in ply.variations):
        line = [Ply(move) for move in (best.moves if best.mate else best.moves[:_SHOWN_PLIES])]
        line[0].score = score_of(best)
        ply.variations.append(line)
