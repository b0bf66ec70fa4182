"""Files with a position or a list of moves on each line, EPD among them."""

import re

from pyengines.errors import InputError
from pyengines.records.board import Board
from pyengines.records.record import Record, TextError

_LONGEST_LINE = 1 << 18
#: A line that begins with a later move's number goes on with the entry before it.
_CONTINUES = r"(?!1 ?\.(?!\.))[0-9]+ ?\."
# Starting at the line break lets the search skip from line to line.
_ENTRY = re.compile(rf"\n(?=[^\S\n]*+(?!//|{_CONTINUES})[^\s#;%])".encode())
_COMMENT = re.compile(r"(?m)(?:^[^\S\n]*[#;%]|\s#|(?:^|\s)//).*")


def split(data: bytes) -> list[int]:
    """Where each entry starts."""
    starts = list(map(re.Match.start, _ENTRY.finditer(b"\n" + data)))
    has_stray_lead = re.search(rb"(?m)^[^\S\n]*[0-9]", data[: starts[0]] if starts else data)
    return [0, *starts] if has_stray_lead else starts


def read(text: str, board_class: type[Board], variant: str) -> Record:
    board, offset = None, 0
    for line in text.split("\n"):
        try:
            if len(line) > _LONGEST_LINE:
                raise InputError(f"a line may have at most {_LONGEST_LINE} characters")
            words = _COMMENT.sub("", line).strip()
            if board:
                board.read_moves(words)
            elif re.match(_CONTINUES, words):
                raise InputError("this line does not begin with the first move")
            elif words:
                board = board_class.read_listed(words, variant)
        except InputError as error:
            raise TextError(offset, error) from None
        offset += len(line) + 1
    if board is None:
        raise TextError(0, "this is neither a position nor a list of moves")
    return Record.of(board)
