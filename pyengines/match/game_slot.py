"""One of the places where a match's games are played at the same time."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from datetime import date

from pyengines.games.game import Game
from pyengines.match.adjudicator import Adjudicator, Oracle
from pyengines.match.arbiter import play_game
from pyengines.match.engine_settings import EngineSettings
from pyengines.match.journal import Entry
from pyengines.match.outputs import copies
from pyengines.match.player import Player
from pyengines.match.schedule import Fixture
from pyengines.match.settings import MatchSettings
from pyengines.records.board import Board
from pyengines.records.game_file import record_text
from pyengines.records.record import Record, one_line


class GameSlot:
    """Keeps its engines running from one game to the next, for as long as they play here."""

    def __init__(
        self,
        game: Game,
        settings: MatchSettings,
        names: Sequence[str],
        players: Sequence[Player],
        tablebases: Oracle | None,
    ) -> None:
        self._game = game
        self._settings = settings
        self._names = names
        self._players = players
        self._tablebases = tablebases

    def play(self, fixture: Fixture, opening: int, board: Board) -> Entry:
        first, second = fixture.players
        for index, player in enumerate(self._players):
            if index not in fixture.players:
                player.stop()

        opening_plies, opening_side = len(board.moves), board.side
        tags = self._tags(board, fixture.name, first, second)
        players = [self._players[first], self._players[second]]
        adjudicator = Adjudicator(self._settings, self._tablebases)
        plies, verdict = play_game(board, players, adjudicator, fixture.opening_number)

        names = self._names[first], self._names[second]
        tags |= {"Termination": verdict.termination, "PlyCount": str(len(plies))}
        record = Record(board.start, board.variant, plies, names, verdict.outcome.points, tags)
        record.add_last_comment(one_line(verdict.text))
        seconds = [round(ply.seconds or 0, 4) for ply in plies[opening_plies:]]
        return Entry(
            number=fixture.number,
            players=(first, second),
            points=verdict.outcome.points,
            text=one_line(verdict.text),
            fault=verdict.fault,
            offender=verdict.offender,
            key=hashlib.sha256(" ".join([board.start, *board.moves]).encode()).hexdigest()[:16],
            plies=len(seconds),
            slowest=[max(seconds[side ^ opening_side :: 2], default=0) for side in (0, 1)],
            record=record_text(self._game, record),
            opening=opening,
            copies=copies(self._settings, record, board),
        )

    def close(self) -> None:
        for player in self._players:
            player.stop()

    def _tags(self, board: Board, round_name: str, first: int, second: int) -> dict[str, str]:
        settings = self._settings
        tags = {"Event": settings.event or "pyengines match", "Site": settings.site or "?"}
        tags |= {"Date": f"{date.today():%Y.%m.%d}", "Round": round_name}
        controls = [_time_control(settings.engines[index]) for index in (first, second)]
        if controls[0] == controls[1]:
            return tags | {"TimeControl": controls[0]}
        return tags | {f"{board.SIDES[side]}TimeControl": controls[side] for side in (0, 1)}


def _time_control(engine: EngineSettings) -> str:
    return str(engine.tc) if engine.tc else f"{engine.st:.10g}/move" if engine.st else "-"
