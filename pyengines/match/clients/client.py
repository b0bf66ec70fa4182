from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from pyengines.errors import InputError
from pyengines.match.clock import Clock
from pyengines.match.engine_settings import EngineSettings
from pyengines.match.processes.engine_process import EngineProcess
from pyengines.records.board import Board, Outcome, StoneBoard
from pyengines.records.record import Score

#: By side; None for a player without one.
Clocks = Sequence[Clock | None]


class Reply(NamedTuple):
    #: As the engine wrote it; None if it resigns.
    move: str | None
    score: Score | None = None
    #: The opponent's move that it would ponder on.
    expected: str = ""
    #: Over UCI: the line that gave the score, and the last lines of all.
    info: str = ""
    lines: Sequence[str] = ()


class Client(ABC):
    """Speaks to one running engine. The caller sets each request's deadline on `process`.

    InputError means that the engine cannot play with these settings.
    """

    QUIT: ClassVar[str]
    #: Asks for the move now; empty if the protocol cannot.
    INTERRUPT: ClassVar[str] = ""
    #: Whether an option that the engine refuses shows at once.
    CONFIRMS_OPTIONS: ClassVar[bool] = True
    LINE_ENDING: ClassVar[str] = "\n"

    def __init__(
        self, process: EngineProcess, settings: EngineSettings, warn: Callable[[str], None]
    ) -> None:
        self.process = process
        self.settings = settings
        #: What the engine calls itself, if it has said.
        self.name = ""
        #: Whether it can play another game.
        self.is_reusable = True
        self._warn = warn

    @abstractmethod
    def greet(self, board: Board) -> None:
        """The handshake and the options, for games on a board like this one."""

    @abstractmethod
    def new_game(self, board: Board) -> None:
        """Returns once the engine is ready to play on from this opening."""

    @abstractmethod
    def ask(self, board: Board, clocks: Clocks) -> None:
        """Starts the engine thinking."""

    @abstractmethod
    def answer(self) -> Reply:
        """Waits for the move."""

    @abstractmethod
    def read_move(self, board: Board, text: str) -> str:
        """Raises InputError, now or when the move is played, if it is not legal."""

    def objection(self, board: Board) -> str:
        """Why the engine cannot play that opening, as far as its handshake shows; or empty."""
        return ""

    def settle(self, board: Board) -> None:
        """Waits, off the clock, until the engine can take a request about that board."""
        self.process.discard_output()

    def ponder(self, board: Board, clocks: Clocks, expected: str) -> None:  # noqa: B027 (optional)
        """After its move, for an engine that thinks on only when it is told to."""

    def end_game(self, outcome: Outcome) -> None:  # noqa: B027 (optional)
        """Stops whatever it is still thinking about."""

    def _refuse_option(self, name: str, problem: str) -> None:
        if name not in self.settings.optional:
            raise InputError(problem)
        self._warn(problem)

    def _stones(self, board: Board) -> StoneBoard:
        if not isinstance(board, StoneBoard):
            raise InputError(f"cannot play {board.GAME} over {self.settings.proto}")
        if board.start:
            raise InputError("cannot be given a diagram; write each opening as moves")
        return board


def milliseconds(seconds: float) -> int:
    """Never 0, which many engines take for no limit."""
    return max(1, int(1000 * seconds + 1e-6))
