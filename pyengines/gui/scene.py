"""A position as a board view needs it. It does not change, so any thread may make one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyengines.records.board import Board, Diagram, Piece, Point, Route, StoneBoard
from pyengines.records.markup import Shape


class Scene(NamedTuple):
    diagram: Diagram
    decisive: Sequence[Point] = ()
    plies: int = 0
    #: The legal moves, each with the piece that it leaves at its target if a route has several.
    moves: Mapping[Route, Mapping[str, Piece | None]] = {}
    #: What a move from off the board puts down.
    new_piece: Piece | None = None
    #: What the record draws here, and the sign with which it judges the last move.
    shapes: Sequence[Shape] = ()
    sign: str = ""
    #: The points of the moves so far, if their stones are to be numbered.
    numbered: Sequence[Point] = ()

    @classmethod
    def of(cls, board: Board, *, playable: bool = False) -> Scene:
        moves: dict[Route, dict[str, Piece | None]] = {}
        for move in board.legal_moves() if playable else ():
            for route in board.routes(move):
                moves.setdefault(route, {})[move] = None
        for route, alike in moves.items():
            for move in alike if len(alike) > 1 else ():
                with board.detour():
                    board.play(move)
                    alike[move] = board.diagram().pieces[route.target]
        stone = board.STONES[board.side] if isinstance(board, StoneBoard) else None
        return cls(board.diagram(), board.decisive_points(), len(board.moves), moves, stone)

    @property
    def last_route(self) -> Route | None:
        marked = self.diagram.marked
        return Route(marked[0] if len(marked) > 1 else None, marked[-1]) if marked else None


class Hint(NamedTuple):
    """A move that the engine suggests, the best first."""

    route: Route
    text: str
    #: 1, 0 or -1 once it is proven to win, draw or lose.
    result: int | None = None


class Threat(NamedTuple):
    route: Route
    sides: Sequence[int]
    #: It wins only if the opponent misses it.
    is_trap: bool = False


def winning_moves(board: Board) -> list[Threat]:
    """With stones, every point where either side would win; otherwise the mover's wins at once."""
    if isinstance(board, StoneBoard):
        points = [board.threats(side) for side in (0, 1)]
        return [
            Threat(Route(None, point), [side for side in (0, 1) if point in points[side]])
            for point in points[0] | points[1]
        ]
    found, side = [], board.side
    for move in board.legal_moves():
        route = board.routes(move)[0]
        with board.detour():
            board.play(move)
            if (outcome := board.outcome()) and outcome.winner == side:
                found.append(Threat(route, [side]))
    return found
