"""The `.pos` files of renju programs: a byte for the number of moves, and one for each move."""

from pyengines.errors import InputError
from pyengines.records.board import Board, StoneBoard
from pyengines.records.record import Record, TextError, forbidden_comment

#: Renju's board, which is the only one that its programs' files can hold.
SIZE = 15


def empty_board(board_class: type[Board], variant: str) -> StoneBoard:
    assert issubclass(board_class, StoneBoard)
    if (board := board_class.of_size(SIZE, SIZE, "", variant)) is None:
        raise TextError(0, f"{board_class.GAME} has no board of {SIZE} by {SIZE}")
    return board


def split(data: bytes) -> list[int]:
    """An archive's files follow each other."""
    starts = [0]
    while starts[-1] < len(data):
        starts.append(starts[-1] + 1 + data[starts[-1]])
    return starts[:-1]


def read(data: bytes, board_class: type[Board], variant: str) -> Record:
    """A move is 15 times its column plus its row from the top, as Yixin Board reads it. The file
    does not name its rules, so `variant` has to."""
    board, forbidden = empty_board(board_class, variant), ""
    if len(data) <= data[0]:
        raise TextError(
            len(data), f"the file is cut short after {len(data) - 1} of {data[0]} moves"
        )
    for offset, code in enumerate(data[1:], 1):
        point = divmod(code, SIZE)
        try:
            if offset == data[0] and board.is_forbidden(point):
                forbidden = forbidden_comment(board, point)
            else:
                board.play(board.move_at(point))
        except InputError as error:
            raise TextError(offset, error) from None
    return Record.of_finished(board, forbidden)
