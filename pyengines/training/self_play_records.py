"""Self-play's games as people see them: live, and as PGN or SGF."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from pyengines import _core
from pyengines.engine.replayer import history
from pyengines.games.game import Game
from pyengines.records.board import Setup
from pyengines.records.game_file import record_text
from pyengines.records.record import Ply, Record, result_text


@dataclass(frozen=True, kw_only=True)
class LiveGame:
    #: As `Engine.set_position` takes them.
    start: str
    moves: tuple[str, ...]
    variant: str
    #: The first side's, once the game has ended or been adjudicated.
    points: float | None


def live_game(game: Game, now: _core.Board, points: float | None) -> LiveGame:
    start, played = history(now)
    opening = game.board_class().of_start(start)
    moves = (*opening.moves, *played)
    return LiveGame(start=opening.start, moves=moves, variant=opening.variant, points=points)


class RecordWriter:
    """The core writes the moves where it can, since Python would hold every thread up."""

    def __init__(self, game: Game, player: str) -> None:
        self._game, self._player = game, player
        self._frame = lru_cache(1024)(self._frame_of)

    def text(self, end: _core.Board, points: float) -> str:
        ending = "adjudication" if end.result() is None else "normal"
        if not hasattr(self._game.core, "movetext"):
            return self.plain_text(end, points, ending)
        start, moves = self._game.core.movetext(end)
        head, tail = self._frame(start, points, ending)
        return head + moves + tail

    def plain_text(self, end: _core.Board, points: float, ending: str) -> str:
        game = live_game(self._game, end, points)
        return self._written(Setup(game.start, game.moves, game.variant), points, ending)

    def _frame_of(self, start: str, points: float, ending: str) -> tuple[str, str]:
        """What stands before the moves from that start, and after them."""
        opening = self._game.board_class().of_start(start)
        text = self._written(opening.setup, points, ending)
        cut = text.rindex(result_text(points) if opening.RECORD_FORMAT == "pgn" else ")")
        return text[:cut], text[cut:]

    def _written(self, setup: Setup, points: float, ending: str) -> str:
        record = Record(setup.start, setup.variant, [Ply(move) for move in setup.moves])
        record.players, record.points = (self._player,) * 2, points
        record.tags = {"Event": "Self-play", "Termination": ending}
        return record_text(self._game, record)
