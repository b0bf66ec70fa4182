"""Positions from random play."""

import random


def random_boards(game, count):
    rng, board = random.Random(0), None
    for _ in range(count):
        if board is None or board.result() is not None or board.ply() > 80:
            board, _ = game.core.parse("", "")
        yield board
        board.play(rng.choice(board.legal_moves()))
