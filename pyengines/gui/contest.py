"""A game between a person and the engine, with its clocks. It knows nothing of Qt."""

from __future__ import annotations

import copy
import time
from datetime import date

from pyengines import Limits
from pyengines.games.game import Game
from pyengines.match.clock import Clock, TimeControl
from pyengines.records.board import Outcome, Setup
from pyengines.records.record import Ply, Record

_TERMINATIONS = {"resignation": "resignation", "timeout": "time forfeit"}


class Contest:
    def __init__(self, game: Game, setup: Setup, side: int, control: TimeControl | None) -> None:
        self.board = game.board(setup)
        #: The person's.
        self.side = side
        self.control = control
        #: Where it began.
        self.opening = setup
        #: The engine's name when it last moved.
        self.opponent = ""
        self._date = date.today()
        self._clocks = [Clock(control), Clock(control)] if control else []
        #: As they stood at the start of each move since the opening.
        self._earlier_clocks: list[list[Clock]] = []
        self._verdict: Outcome | None = None
        #: When the mover's clock was last started; None while it stands.
        self._since: float | None = None
        self._used = 0.0

    @property
    def setup(self) -> Setup:
        return self.board.setup

    @property
    def outcome(self) -> Outcome | None:
        return self._verdict or self.board.outcome()

    @property
    def awaits_person(self) -> bool:
        return self.board.side == self.side and not self.outcome

    @property
    def has_begun(self) -> bool:
        """Whether the person has made a move."""
        return len(self.board.moves) - len(self.opening.moves) >= 1 + (self.board.side == self.side)

    def seconds_left(self, side: int) -> float:
        spent = self._spent() if side == self.board.side else 0
        return max(0, self._clocks[side].remaining - spent)

    def limits(self) -> Limits:
        if not self.control:
            return Limits()
        return Limits(clock=self.seconds_left(self.board.side), increment=self.control.increment)

    def run_clock(self, running: bool) -> None:
        """No clock runs until the person has moved."""
        self._used = self._spent()
        self._since = time.monotonic() if running and self.has_begun and not self.outcome else None

    def check_clock(self) -> bool:
        """Whether the mover has just run out of time."""
        mover = self.board.side
        if self._since is None or not self.control or self.seconds_left(mover):
            return False
        self._end(Outcome(1 - mover if self.board.can_win(1 - mover) else None, "timeout"))
        return True

    def play(self, move: str) -> None:
        """It is not played if it comes too late."""
        if self.check_clock():
            return
        mover = self.board.side
        self.board.play(move)
        self._earlier_clocks.append(copy.deepcopy(self._clocks))
        if self._clocks and self._since is not None:
            self._clocks[mover].charge(self._spent())
        self._since, self._used = None, 0

    def resign(self) -> None:
        self._end(Outcome(1 - self.side, "resignation"))

    def undo(self) -> None:
        """Takes back a resignation, or else the person's last move and what followed."""
        verdict, self._verdict = self._verdict, None
        if verdict and verdict.reason == "resignation":
            return
        self._since, self._used = None, 0
        for _ in range(self.has_begun * (1 + (self.board.side == self.side))):
            self.board.undo()
            self._clocks = self._earlier_clocks.pop()

    def record(self) -> Record:
        outcome, board = self.outcome, self.board
        tags = {"Event": "Casual game", "Date": f"{self._date:%Y.%m.%d}"}
        if self.control:
            tags["TimeControl"] = str(self.control)
        if outcome:
            tags["Termination"] = _TERMINATIONS.get(outcome.reason, "normal")
        return Record(
            board.start,
            board.variant,
            [Ply(move) for move in board.moves],
            (self.opponent, "Player") if self.side else ("Player", self.opponent),
            outcome.points if outcome else None,
            tags,
        )

    def _spent(self) -> float:
        return self._used + (0 if self._since is None else time.monotonic() - self._since)

    def _end(self, verdict: Outcome) -> None:
        self._verdict = verdict
        self.run_clock(False)
