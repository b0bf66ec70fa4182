"""Openings that a match makes for itself. Each depends only on the seed and its number."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.errors import InputError
from pyengines.games.game import Game
from pyengines.match.seeded_random import random_numbers
from pyengines.match.settings import OpeningSettings
from pyengines.records.board import Board, Setup

_TRIES = 1000
#: Ever longer searches, each with the most that its chance of a win may differ from that of a loss.
_BALANCE_TESTS = ((1, 0.3), (2000, 0.25), (40_000, 0.2))
#: The two games of a pair, and all pairings of a round, ask for the same opening.
_REMEMBERED = 64


class GeneratedOpenings:
    def __init__(self, game: Game, own: OpeningSettings, variant: str, seed: int) -> None:
        self._game, self._variant, self._seed = game, variant, seed
        self._plies = own.random or own.balanced
        self._engine = (
            Engine(game.name, {"Hash": 4, "MoveTime": 3_600_000}) if own.balanced else None
        )
        self._setup = lru_cache(_REMEMBERED)(self._make)

    def board(self, number: int) -> Board:
        return self._game.board(self._setup(number))

    def _make(self, number: int) -> Setup:
        numbers = random_numbers(self._seed, number)
        for _ in range(_TRIES):
            board = self._play_randomly(numbers)
            if not board.outcome() and self._is_balanced(board.setup):
                return board.setup
        if self._engine:
            raise InputError(
                f"too few openings are even with balanced={self._plies}; give more plies"
            )
        raise InputError(f"too few games last for {self._plies} random plies")

    def _play_randomly(self, numbers: Iterator[int]) -> Board:
        board = self._game.board_class().usual_start(self._variant, next(numbers))
        while len(board.moves) < self._plies and not board.outcome():
            moves = sorted(board.opening_moves())
            board.play(moves[next(numbers) % len(moves)])
        return board

    def _is_balanced(self, setup: Setup) -> bool:
        if not (engine := self._engine):
            return True
        engine.new_game()
        engine.set_position(setup.start, setup.moves, variant=setup.variant)
        lines = ((engine.search(Limits(nodes=nodes)).best, most) for nodes, most in _BALANCE_TESTS)
        return all(abs(best.win - best.loss) <= most for best, most in lines)
