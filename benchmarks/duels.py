"""Games in one process, between players that differ in ways that no option reaches."""

from __future__ import annotations

import random

from pyengines import _core
from pyengines.games.game import Game
from pyengines.match.results.statistics import PairScores

_HASH_BYTES = 16 << 20
#: An opening is even if a short search scores it within this.
_EVEN = 0.25
#: A game ends once so many searches in a row agree that it is won, or is level late in the game.
_WON, _WON_PLIES = 0.9, 4
_LEVEL, _LEVEL_PLIES, _LATE = 0.05, 8, 60


class Duel:
    def __init__(self, game: Game, limits: _core.SearchLimits, variant: str = "") -> None:
        self._game, self._limits, self._variant = game, limits, variant

    def pair(self, first: _core.Player, second: _core.Player, seed: int) -> int:
        """The first player's half points from the seed's opening, played with both colours."""
        one, other = (self._game.core.Searcher(each, 1, _HASH_BYTES) for each in (first, second))
        opening = self._opening(other, random.Random(seed))
        return 2 + self._play(opening.copy(), one, other) - self._play(opening, other, one)

    def _opening(self, searcher: _core.Searcher, chance: random.Random) -> _core.Board:
        glance = _core.SearchLimits()
        glance.nodes = 300
        while True:
            board = self._game.core.parse("", self._variant)[0]
            for ply in range(chance.randint(3, 6)):
                if board.result() is None:
                    board.play(chance.choice(board.candidates() if ply else board.legal_moves()))
            if board.result() is None and abs(_best(searcher, board, glance).score) < _EVEN:
                return board

    def _play(self, board: _core.Board, *searchers: _core.Searcher) -> int:
        """The result for the first of them, which moves first."""
        for searcher in searchers:
            searcher.clear()
        scores: list[float] = []
        while (result := board.result()) is None:
            turn = len(scores) % 2
            line = _best(searchers[turn], board, self._limits)
            scores.append(-line.score if turn else line.score)
            if (verdict := _verdict(scores)) is not None:
                return verdict
            board.play(board.format_line(line.moves[:1])[0])
        return -result if len(scores) % 2 else result


def summary(scores: PairScores) -> str:
    return f"{scores.score:.1%}, {scores.elo:+.0f} ± {scores.elo_margin:.0f} Elo"


def _best(searcher: _core.Searcher, board: _core.Board, limits: _core.SearchLimits) -> _core.Line:
    searcher.start(board, limits)
    searcher.wait(3600)
    return searcher.report(False).lines[0]


def _verdict(scores: list[float]) -> int | None:
    for sign in (1, -1):
        if len(scores) >= _WON_PLIES and min(sign * s for s in scores[-_WON_PLIES:]) > _WON:
            return sign
    return 0 if len(scores) > _LATE and max(map(abs, scores[-_LEVEL_PLIES:])) < _LEVEL else None
