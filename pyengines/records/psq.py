"""Piskvork's game files: a header with the size, a line for each move, and the players' names."""

import re

from pyengines.errors import InputError
from pyengines.records.board import Board, StoneBoard
from pyengines.records.record import Record, TextError, forbidden_comment

_HEADER = r"(?im)^[^\S\n]*piskvor\w*[^\S\n]+([0-9]{1,4})x([0-9]{1,4})\b.*"
_MOVE = re.compile(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*(?:,\s*-?[0-9]+\s*)?")
_NUMBERS = re.compile(r"[-0-9,\s]*")


def split(data: bytes) -> list[int]:
    """Text without a header is one game, for `read` to refuse."""
    starts = [header.start() for header in re.finditer(_HEADER.encode(), data)]
    return starts or [0] * bool(data.strip())


def read(text: str, board_class: type[Board], variant: str) -> Record:
    """The file does not name its rules, so `variant` has to."""
    if not (header := re.search(_HEADER, text)):
        raise TextError(0, "a psq file begins like 'Piskvorky 20x20, 11:11, 0'")
    assert issubclass(board_class, StoneBoard)
    board = board_class.of_size(int(header[1]), int(header[2]), "", variant)
    if board is None:
        problem = f"{board_class.GAME} has no board of {header[1]} by {header[2]}"
        raise TextError(header.start(), problem)
    offset, footer, forbidden = header.end(), list[str](), ""
    for line in text[offset:].split("\n"):
        move = _MOVE.fullmatch(line)
        try:
            if move and not footer:
                point = board.coordinates((int(move[1]) - 1, int(move[2]) - 1))
                if forbidden:
                    raise InputError("the game has ended with a forbidden move")
                if board.is_forbidden(point):
                    forbidden = forbidden_comment(board, point)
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
    record = Record.of_finished(board, forbidden)
    names = [line for line in footer if not _NUMBERS.fullmatch(line)]
    record.players = (names[0], names[1]) if len(names) >= 2 else record.players
    return record
