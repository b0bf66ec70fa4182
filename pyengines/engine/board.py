"""The API's board: a game without an engine."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from pyengines.engine.limits import check_moves
from pyengines.engine.replayer import Replayer, history
from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.games.game import Game
from pyengines.records.board import Setup, encoded

if TYPE_CHECKING:
    import chess
    import numpy as np
    from numpy.typing import NDArray


class Board:
    """A position and the moves that led to it. A call that raises InputError changes nothing."""

    __slots__ = ("_core", "_game", "_variant")

    def __init__(
        self,
        game: str = "chess",
        position: Position = "",
        moves: Iterable[object] = (),
        *,
        variant: str = "",
    ) -> None:
        self._game = find_game(game)
        start, earlier, self._variant = setup_of(self._game, position, str(variant))
        check_moves(moves)
        self._core, _ = Replayer(self._game).replay(start, self._variant, [*earlier, *moves])

    @property
    def game(self) -> str:
        return self._game.name

    @property
    def position(self) -> str:
        """As `Engine.set_position` reads it: a FEN in chess."""
        return self._core.text()

    @property
    def moves(self) -> list[str]:
        """Those that `undo` can take back."""
        return [*self._setup().moves]

    @property
    def side_to_move(self) -> int:
        """0 for the player who moves first, 1 for the other."""
        return self._core.side()

    def legal_moves(self) -> list[str]:
        return self._core.legal_moves()

    def play(self, move: object) -> None:
        self._core.play(move if type(move) is str and move.isascii() else encoded(move))

    def undo(self) -> None:
        self._core.undo()

    def result(self) -> float | None:
        """The first side's points: 1, 0.5 or 0. None until the game ends. Every draw that can be
        claimed is."""
        if (outcome := self._core.result()) is None:
            return None
        return (1 - outcome if self._core.side() else 1 + outcome) / 2

    def planes(self) -> NDArray[np.float32]:
        """Rows, columns and planes, as the side to move sees them."""
        planes: NDArray[np.float32] = self._core.planes()[0]
        return planes

    @property
    def action_count(self) -> int:
        return self._core.plane_shape()[3]

    def action_mask(self) -> NDArray[np.bool_]:
        """True for each legal move's action."""
        mask: NDArray[np.bool_] = self._core.action_masks()[0]
        return mask

    def legal_actions(self) -> list[int]:
        """In the order of `legal_moves`."""
        return self._core.legal_actions()

    def move_to_action(self, move: object) -> int:
        return self._core.action_of(encoded(move))

    def action_to_move(self, action: SupportsIndex) -> str:
        try:
            return self._core.move_of(operator.index(action))
        except TypeError:
            raise _no_action(action) from None

    def play_action(self, action: SupportsIndex) -> None:
        try:
            self._core.play_action(operator.index(action))
        except TypeError:
            raise _no_action(action) from None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._game, twin._variant, twin._core = self._game, self._variant, self._core.copy()
        return twin

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.game, *self._setup())

    def __repr__(self) -> str:
        variant = f", variant={self._variant!r}" * bool(self._variant)
        return f"Board({self.game!r}, {self.position!r}{variant})"

    def _repr_svg_(self) -> str:
        from pyengines.records.svg import board_svg

        return board_svg(self._game.board(self._setup()))

    def _setup(self) -> Setup:
        return Setup(*history(self._core), self._variant)


if TYPE_CHECKING:
    Position = str | Board | chess.Board


def setup_of(game: Game, position: object, variant: str = "") -> Setup:
    """Of a game's text, a `Board` or another library's board. A board has its own rules."""
    if isinstance(position, str):
        return Setup(position, (), variant)
    if isinstance(position, Board) and position.game == game.name:
        if variant:
            raise InputError("a Board has its own rules, so it takes no variant")
        return position._setup()
    if (setup := game.read_board(position)) is None:
        raise InputError(f"{position!r:.100} is not a {game.name} position")
    return setup


def _restored(game: str, start: str, moves: list[str], variant: str) -> Board:
    return Board(game, start, moves, variant=variant)


def _no_action(action: object) -> InputError:
    return InputError(f"{action!r:.100} is not an action's number")
