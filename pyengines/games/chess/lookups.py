"""What a match looks up in chess: moves in Polyglot books, and results in Syzygy tablebases."""

from __future__ import annotations

import random
from contextlib import closing

import chess.polyglot
import chess.syzygy

from pyengines.errors import InputError, summary
from pyengines.games.chess.board import ChessBoard
from pyengines.games.chess.syzygy import find_tables
from pyengines.match.settings import TablebaseRule
from pyengines.records.board import Outcome


def book_move(book: str, moves: int, board: ChessBoard, seed: int) -> str | None:
    """By the book's weights, for as long as the game is within that many moves."""
    position = board.position()
    try:
        with closing(chess.polyglot.open_reader(book)) as reader:
            entry = reader.weighted_choice(position, random=random.Random(seed))
    except IndexError:
        return None
    except OSError as error:
        raise InputError(f"cannot read the book {book}: {error.strerror or error}") from None
    return position.uci(entry.move) if position.fullmove_number <= moves else None


class Tablebases:
    """Any thread may probe them."""

    def __init__(self, rule: TablebaseRule) -> None:
        self._rule = rule
        self._tables = chess.syzygy.Tablebase()
        files, problems = find_tables(rule.paths)
        tables = [file for file in files if file.suffix == ".rtbw"]
        if problems or not tables:
            cause = (
                problems[0]
                if problems
                else f"{rule.paths!r}, which has no tables with names such as KQvK.rtbw"
            )
            raise InputError(f"--tb names {cause}")
        for table in tables:
            self._tables.add_file(table)
        self._pieces = min(rule.pieces, max(len(table.stem) - 1 for table in tables))

    def outcome(self, board: ChessBoard) -> Outcome | None:
        position, rule = board.position(), self._rule
        if position.occupied.bit_count() > self._pieces:
            return None
        try:
            wdl = self._tables.get_wdl(position)
        except Exception as error:  # python-chess trusts the file, so damage shows in any way
            raise OSError(f"a table in {rule.paths} is damaged: {summary(error)}") from None
        if wdl is None:
            return None
        if abs(wdl) < (1 if rule.ignore50 else 2):
            return (
                None if rule.adjudicate == "win_loss" else Outcome(None, "tablebase adjudication")
            )
        # A table's win counts the fifty moves from now, so it is certain only at a fresh count.
        if rule.adjudicate == "draw" or not (rule.ignore50 or board.made_progress):
            return None
        return Outcome(board.side if wdl > 0 else 1 - board.side, "tablebase adjudication")
