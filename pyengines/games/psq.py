"""Piskvork's game files: a header with the size, a line for each move, and the players' names."""

import re

from pyengines.errors import InputError
from pyengines.games.board import Board, StoneBoard
from pyengines.games.record import Record, TextError, foul_comment

_HEADER = re.compile(r"(?im)^[^\S\n]*piskvor\w*[^\S\n]+([0-9]{1,4})x([0-9]{1,4})\b.*")
_MOVE = re.compile(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*(?:,\s*-?[0-9]+\s*)?")
_NUMBERS = re.compile(r"[-0-9,\s]*")


def split(text: str) -> list[int]:
    starts = [header.start() for header in _HEADER.finditer(text)]
    if not starts and text.strip():
        raise TextError(0, "a psq file begins like 'Piskvorky 20x20, 11:11, 0'")
    return starts


def read(text: str, start: int, end: int, board_class: type[Board], variant: str) -> Record:
    """The file does not name its rules, so `variant` has to."""
    header = _HEADER.match(text, start)
    assert header
    assert issubclass(board_class, StoneBoard)
    board = board_class.of_size(int(header[1]), int(header[2]), "", variant)
    if board is None:
        raise TextError(start, f"{board_class.GAME} has no board of {header[1]} by {header[2]}")
    offset, footer, foul = header.end(), list[str](), ""
    for line in text[offset:end].split("\n"):
        move = _MOVE.fullmatch(line)
        try:
            if move and not footer:
                point = board.coordinates((int(move[1]) - 1, int(move[2]) - 1))
                if foul:
                    raise InputError("the game has ended with a forbidden move")
                if board.is_foul(point):
                    foul = foul_comment(board, point)
                else:
                    board.play(board.move_at(point))
            elif not footer and re.match(r"\s*[0-9]+\s*,\s*[0-9]", line):
                raise InputError(f"{line[:100]!r} is not a move")
            elif move and line.count(",") == 2:
                raise InputError(f"this move comes after {footer[0][:100]!r}, which is not one")
        except InputError as error:
            raise TextError(offset, error) from None
        if line.strip() and (footer or not move):
            footer.append(line.strip())
        offset += len(line) + 1
    record, outcome = Record.of(board), board.outcome()
    record.add_last_comment(foul)
    names = [line for line in footer if not _NUMBERS.fullmatch(line)]
    record.players = (names[0], names[1]) if len(names) >= 2 else record.players
    record.points = outcome.points if outcome else 0.0 if foul else None
    return record
