"""Ends games early, on tablebases or on the engines' own scores, by cutechess-cli's rules."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType

from pyengines.errors import InputError
from pyengines.games import GAMES, has_part, load_part
from pyengines.match.settings import MatchSettings
from pyengines.records.board import Board, Outcome
from pyengines.records.record import Score

#: A position's result, if that is known.
Oracle = Callable[[Board], Outcome | None]


def lookups(game_name: str, flag: str) -> ModuleType:
    """The game's module for opening books and tablebases."""
    if not has_part(game_name, "lookups"):
        others = " and ".join(name for name in GAMES if has_part(name, "lookups"))
        raise InputError(f"{flag} is for {others}, not for {game_name}")
    return load_part(game_name, "lookups")


def open_tablebases(settings: MatchSettings) -> Oracle | None:
    if not settings.tb:
        return None
    oracle: Oracle = lookups(settings.game, "--tb").Tablebases(settings.tb).outcome
    return oracle


class Adjudicator:
    def __init__(self, settings: MatchSettings, tablebases: Oracle | None) -> None:
        self._tablebases = tablebases
        self._settings = settings
        self._level_plies = 0
        # By side: how many moves in a row have had such a score.
        self._losing = [0, 0]
        self._winning = [0, 0]

    def hear(self, board: Board, score: Score | None) -> Outcome | None:
        """After each move. One without a score starts every count again."""
        if self._tablebases and (outcome := self._tablebases(board)):
            return outcome
        draw, resign = self._settings.draw, self._settings.resign
        mover, moves = 1 - board.side, len(board.moves) // 2
        if draw:
            level = score is not None and abs(score.value) <= draw.score and not board.made_progress
            self._level_plies = self._level_plies + 1 if level else 0
            if moves >= draw.movenumber and self._level_plies >= 2 * draw.movecount:
                return Outcome(None, "adjudication")
        if resign:
            value = score.value if score else 0
            self._losing[mover] = self._losing[mover] + 1 if value <= -resign.score else 0
            self._winning[mover] = self._winning[mover] + 1 if value >= resign.score else 0
            for loser in (mover, 1 - mover):
                agreed = not resign.twosided or self._winning[1 - loser] >= resign.movecount
                if agreed and self._losing[loser] >= resign.movecount:
                    return Outcome(1 - loser, "adjudication")
        if 0 < self._settings.maxmoves <= moves:
            return Outcome(None, "adjudication at the move limit")
        return None
