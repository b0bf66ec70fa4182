"""One engine in a match: started when it is needed, timed, and replaced after any fault."""

from __future__ import annotations

from collections.abc import Callable

from pyengines.errors import InputError
from pyengines.games.board import Board
from pyengines.games.record import Ply
from pyengines.match.clients import CLIENTS
from pyengines.match.clients.client import Client, Clocks, Reply
from pyengines.match.faults import EngineGoneError, Fault, ForfeitError
from pyengines.match.process import Cancellation, EngineProcess, Log
from pyengines.match.settings import EngineSettings

#: An engine that moves this soon after its flag fell was slow; otherwise it has stalled.
_SECONDS_TO_STALL = 1.0
_STARTS = 3


class Player:
    def __init__(
        self,
        settings: EngineSettings,
        cancellation: Cancellation,
        warn: Callable[[str], None],
        log: Log | None = None,
    ) -> None:
        self.settings = settings
        self._cancellation = cancellation
        self._warn = warn
        self._log = log
        self._client: Client | None = None

    def start(self, board: Board) -> Client:
        """Raises InputError if the engine cannot play with its settings."""
        process = EngineProcess(self.settings, self._cancellation, self._log)
        self._client = client = CLIENTS[self.settings.proto](process, self.settings, self._warn)
        process.begin(f"finish its {self.settings.proto} handshake", self.settings.timeout)
        if self.settings.initstr:
            process.send(*self.settings.initstr.split("\\n"))
        client.greet(board)
        return client

    def new_game(self, board: Board) -> None:
        if self._client and self.settings.restart != "on":
            try:
                return self._prepare(self._client, board)
            except (ForfeitError, InputError) as error:
                # Between games nothing is at stake, so only a fresh process can forfeit.
                self._warn(f"{error} between games, and was restarted")
                self.stop(politely=False)
        client = self._restart(board)
        try:
            return self._prepare(client, board)
        except InputError as error:
            raise ForfeitError(Fault.CRASH, f"failed to start a game (it {error})") from None

    def move(self, board: Board, clocks: Clocks) -> Ply | None:
        """Plays the engine's move on the board and charges its clock. None if it resigns."""
        client, clock = self._client, clocks[board.side]
        assert client is not None
        limit = clock.remaining if clock else self.settings.st
        reply = self._reply(client, board, clocks, limit)
        if reply.move is None:
            return None
        try:
            board.play(client.read_move(board, reply.move))
        except InputError:
            deed = f"made an illegal move ({reply.move[:100]!r})"
            raise ForfeitError(Fault.ILLEGAL_MOVE, deed) from None
        seconds = client.process.seconds
        if clock:
            clock.charge(seconds)
        remaining = clock.remaining if clock else None
        return Ply(board.moves[-1], score=reply.score, seconds=seconds, clock=remaining)

    def stop(self, *, politely: bool = True) -> None:
        client, self._client = self._client, None
        if client:
            client.process.close(client.QUIT if politely else "")

    def _restart(self, board: Board) -> Client:
        self.stop()
        for _ in range(_STARTS):
            try:
                return self.start(board)
            except (ForfeitError, InputError) as error:
                problem = str(error)
                self.stop(politely=False)
        raise EngineGoneError(
            f"{self.settings.name or self.settings.cmd} no longer starts: {problem}"
        )

    def _prepare(self, client: Client, board: Board) -> None:
        client.settle()
        client.process.discard_output()
        client.process.begin("get ready for a game", self.settings.timeout)
        client.new_game(board)

    def _reply(self, client: Client, board: Board, clocks: Clocks, limit: float | None) -> Reply:
        process = client.process
        allowed = self.settings.timeout if limit is None else limit + self.settings.margin
        client.settle()
        process.discard_output()
        process.begin("move", allowed)
        if limit is not None:
            process.allow_overtime(_SECONDS_TO_STALL, client.INTERRUPT)
        client.ask(board, clocks)
        reply = client.answer()
        if limit is not None and process.seconds > allowed:
            late = f"{1000 * (process.seconds - limit):.0f} ms late"
            raise ForfeitError(Fault.TIME, f"lost on time ({late})")
        return reply
