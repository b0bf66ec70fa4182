"""Referees one game. Only the board decides what is legal and who has won."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyengines.match.adjudicator import Adjudicator
from pyengines.match.clock import Clock
from pyengines.match.faults import Fault, ForfeitError
from pyengines.match.player import Player
from pyengines.records.board import Board, Outcome
from pyengines.records.record import Ply


class Verdict(NamedTuple):
    outcome: Outcome
    #: For the record: the Termination tag, and a sentence.
    termination: str
    text: str
    fault: Fault | None = None
    #: The side at fault.
    offender: int | None = None


def play_game(
    board: Board, players: Sequence[Player], adjudicator: Adjudicator, opening_number: int
) -> tuple[list[Ply], Verdict]:
    """Plays on from the opening on `board`. `players` is by side."""
    plies = [Ply(move, "book") for move in board.moves]
    verdict = _play_on(board, players, adjudicator, opening_number, plies)
    for player in players:
        player.end_game(verdict.outcome)
    return plies, verdict


def _play_on(
    board: Board,
    players: Sequence[Player],
    adjudicator: Adjudicator,
    opening_number: int,
    plies: list[Ply],
) -> Verdict:
    clocks = [player.settings.tc and Clock(player.settings.tc) for player in players]
    side = 0
    try:
        for side in (0, 1):
            players[side].new_game(board)
        while True:
            side = board.side
            ply = players[side].move(board, clocks, players[1 - side], opening_number)
            if ply is None:
                return _verdict(board, Outcome(1 - side, "resignation"), "resignation")
            plies.append(ply)
            if outcome := board.outcome():
                return _verdict(board, outcome, "normal")
            if outcome := adjudicator.hear(board, ply.score):
                return _verdict(board, outcome, "adjudication")
    except ForfeitError as error:
        players[side].stop(politely=False)
        return _forfeit(board, side, error)


def _verdict(board: Board, outcome: Outcome, termination: str) -> Verdict:
    return Verdict(outcome, termination, board.describe(outcome))


def _forfeit(board: Board, side: int, error: ForfeitError) -> Verdict:
    text, winner = f"{board.SIDES[side]} {error}", 1 - side
    outcome = Outcome(winner, error.fault)
    if error.fault == Fault.TIME and not board.can_win(winner):
        text, outcome = f"{text}, but {board.SIDES[winner]} cannot win", Outcome(None, error.fault)
    return Verdict(outcome, error.fault.termination, text, error.fault, side)
