"""Writes Portable Game Notation, laid out as python-chess does it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator

import chess

from pyengines.records.board import Board
from pyengines.records.record import Ply, Record, one_line, result_text

#: The tags that every game has, in their order, each with the value that means unknown.
TAG_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}
_COLUMNS = 80
_EVAL = re.compile(r"\[%eval\s[^\]\[]*\]")


def write(
    record: Record,
    board_class: type[Board],
    notation: str = "san",
    tags: Container[str] | None = None,
    *,
    comments: bool = True,
) -> str:
    """`notation` is san, lan or uci. With `tags`, only those are written."""
    header = "".join(
        '[{} "{}"]\n'.format(name, one_line(value).replace("\\", "\\\\").replace('"', '\\"'))
        for name, value in _tags(record).items()
        if tags is None or name in tags
    )
    board = board_class(record.start, record.variant)
    tokens = [
        *_comment(record.comment * comments),
        *_line(board, record.plies, notation, comments),
        result_text(record.points),
    ]
    return f"{header}\n{''.join(_wrapped(tokens))}\n\n"


def _tags(record: Record) -> dict[str, str]:
    tags = TAG_ROSTER | {"White": record.players[0], "Black": record.players[1]} | record.tags
    if record.points is not None:
        tags["Result"] = result_text(record.points)
    if record.variant:
        tags["Variant"] = "Chess960"
    if record.start:
        tags |= {
            "FEN": chess.Board(record.start, chess960=bool(record.variant)).fen(),
            "SetUp": "1",
        }
    return tags


def _line(board: Board, plies: list[Ply], notation: str, comments: bool) -> Iterator[str]:
    """Plays it on the board."""
    is_interrupted = True
    for ply in plies:
        white_moves, after = board.side == 0, []
        if comments and ply.comment_before:
            yield from _comment(ply.comment_before)
            is_interrupted = True
        if comments:
            after = _comment(f"{ply.effort} {_commands(ply, white_moves)} {_own_text(ply)}")
        if white_moves or is_interrupted:
            yield board.move_label
        yield _written(board, ply.move, notation)
        if comments and ply.glyphs:
            yield from (f"${glyph}" for glyph in sorted(set(ply.glyphs)))
        yield from after
        for variation in ply.variations:
            with board.detour():
                yield from ("(", *_line(board, variation, notation, comments), ")")
        board.play(ply.move)
        is_interrupted = bool(after or ply.variations)


def _written(board: Board, move: str, notation: str) -> str:
    if notation == "uci":
        return move
    san = board.write_move(move)
    if notation == "san" or san[0] in "O-":
        return san
    piece, link = san[0] * san[0].isupper(), "x" if "x" in san else "-"
    return f"{piece}{move[:2]}{link}{san[san.rindex(move[2:4]) :]}"


def _commands(ply: Ply, white_moves: bool) -> str:
    """The evaluation, for White and after the move, and the clock, as viewers read them."""
    commands = []
    if score := ply.score:
        sign = 1 if white_moves else -1
        depth = "" if score.depth is None else f",{score.depth}"
        if score.mate is None:
            commands.append(f"[%eval {sign * score.centipawns / 100:.2f}{depth}]")
        elif moves := score.mate - (score.mate > 0):
            commands.append(f"[%eval #{sign * moves}{depth}]")
    if ply.clock is not None:
        minutes, milliseconds = divmod(round(1000 * ply.clock), 60_000)
        commands.append(f"[%clk {minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}]")
    return " ".join(commands)


def _own_text(ply: Ply) -> str:
    """A move can have only one evaluation, so a new one replaces any in the comment."""
    return _EVAL.sub("", ply.comment) if ply.score else ply.comment


def _comment(text: str) -> list[str]:
    text = " ".join(one_line(text).replace("{", "(").replace("}", ")").split())
    return [f"{{ {text} }}"] if text else []


def _wrapped(tokens: Iterable[str]) -> Iterator[str]:
    """No token is split, so a long comment makes a long line."""
    column = 0
    for token in tokens:
        if column + len(token) >= _COLUMNS and column:
            column = 0
            yield "\n"
        yield f" {token}" if column else token
        column += len(token) + 1
