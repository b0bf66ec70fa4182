"""Connect4 in plain Python, written apart from the core so that it can judge it."""

from functools import cache

FOURS = [
    frozenset((column + step * across, row + step * up) for step in range(4))
    for column in range(7)
    for row in range(6)
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    if column + 3 * across < 7 and 0 <= row + 3 * up < 6
]


def stones(moves):
    cells = [(int(move) - 1, moves[:ply].count(move)) for ply, move in enumerate(moves)]
    return frozenset(cells[::2]), frozenset(cells[1::2])


@cache
def has_four(cells):
    return any(four <= cells for four in FOURS)


def winner(moves):
    return next((side for side, cells in enumerate(stones(moves)) if has_four(cells)), None)


def open_columns(moves):
    return [] if winner(moves) is not None else [c for c in "1234567" if moves.count(c) < 6]


def winning_columns(moves):
    return [column for column in open_columns(moves) if winner(moves + column) is not None]


def quiet_game(plies, chance):
    """Random moves that never leave a win on the board."""
    while True:
        moves = ""
        while safe := [
            column
            for column in open_columns(moves)
            if winner(moves + column) is None and not winning_columns(moves + column)
        ]:
            moves += chance.choice(safe)
            if len(moves) == plies:
                return moves


def outlook(moves):
    """For the side that has just moved: its moves to a win, counting that one, or the opponent's
    as a negative number, or 0 for a draw."""
    first, second = stones(moves)
    score = -_score(*((second, first) if len(moves) % 2 else (first, second)))
    plies_left = 100 - abs(score) - len(moves)
    return 0 if not score else plies_left // 2 + 1 if score > 0 else -(plies_left + 1) // 2


@cache
def _score(ours, theirs):
    taken = ours | theirs
    if has_four(theirs):
        return len(taken) - 100
    cells = [(column, sum(cell[0] == column for cell in taken)) for column in range(7)]
    return max((-_score(theirs, ours | {cell}) for cell in cells if cell[1] < 6), default=0)
