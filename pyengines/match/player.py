"""One engine in a match: started when it is needed, timed, and replaced after any fault."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress

from pyengines.errors import InputError
from pyengines.match.adjudicator import lookups
from pyengines.match.clients import CLIENTS
from pyengines.match.clients.client import Client, Clocks, Reply
from pyengines.match.clock import Clock, TimeControl
from pyengines.match.engine_settings import EngineSettings
from pyengines.match.faults import EngineGoneError, Fault, ForfeitError
from pyengines.match.move_details import move_details
from pyengines.match.processes.engine_process import Cancellation, EngineProcess, Log
from pyengines.match.seeded_random import random_numbers
from pyengines.match.settings import MatchSettings
from pyengines.records.board import NULL_MOVE, Board, Outcome
from pyengines.records.record import Ply

#: An engine that moves this soon after its flag fell was slow; otherwise it has stalled.
_SECONDS_TO_STALL = 1.0
_STARTS = 3
_SECONDS_FOR_A_TRIAL = 0.2


class Player:
    def __init__(
        self,
        settings: EngineSettings,
        match: MatchSettings,
        cancellation: Cancellation,
        warn: Callable[[str], None],
        log: Log | None,
        changed_file: Callable[[], str],
    ) -> None:
        """`changed_file` names one that makes it another engine than the match began with."""
        self.settings = settings
        self._match = match
        self._cancellation = cancellation
        self._warn = warn
        self._log = log
        self._changed_file = changed_file
        self._client: Client | None = None

    def check(self, boards: Sequence[Board]) -> Client:
        """Raises InputError unless it can play each of those openings with its settings."""
        client = self._start(boards[0])
        if objection := next(filter(None, map(client.objection, boards)), ""):
            raise InputError(objection)
        for variant, board in {board.variant: board for board in boards}.items():
            if variant != boards[0].variant:
                self._prepare(client, board)
        if self.settings.initstr or (self.settings.option and not client.CONFIRMS_OPTIONS):
            self._try_a_move(client, boards[0])
        self._book_move(boards[0], 0)
        if self.settings.timemargin and not (self.settings.tc or self.settings.st):
            self._warn("has no time limit, so timemargin does nothing")
        return client

    @property
    def pondering_process(self) -> EngineProcess | None:
        return self._client.process if self._client and self.settings.ponder else None

    def new_game(self, board: Board) -> None:
        if self._client and self._client.is_reusable and self.settings.restart != "on":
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

    def move(
        self, board: Board, clocks: Clocks, opponent: Player, opening_number: int
    ) -> Ply | None:
        """Plays its move on the board and charges its clock. None if it resigns. Games of the
        same `opening_number` follow the same line of a book."""
        client, clock = self._client, clocks[board.side]
        assert client is not None
        if move := self._book_move(board, opening_number):
            board.play(move)
            if clock:
                clock.charge(0)
            return Ply(board.moves[-1], "book")
        pondering = opponent.pondering_process
        with client.process.draining(pondering) if pondering else nullcontext():
            reply = self._reply(
                client, board, clocks, clock.remaining if clock else self.settings.st
            )
        if reply.move is None:
            return None
        score = reply.score
        if score and self.settings.whitepov and board.SIDES[board.side] != "White":
            score = score._replace(centipawns=-score.centipawns, mate=score.mate and -score.mate)
        try:
            if (move := client.read_move(board, reply.move)) == NULL_MOVE:
                raise InputError("only a record may have a null move")
            board.play(move)
        except InputError:
            deed = f"made an illegal move ({reply.move[:100]!r})"
            raise ForfeitError(Fault.ILLEGAL_MOVE, deed) from None
        ply = Ply(board.moves[-1], score=score, seconds=client.process.seconds)
        if clock:
            clock.charge(client.process.seconds)
            ply.clock = clock.remaining
        if self._match.pgnout:
            ply.comment = move_details(self._match.pgnout, ply, reply.info, reply.lines)
        if self.settings.ponder and reply.expected:
            with suppress(ForfeitError):  # the move stands; the fault shows on its next turn
                client.ponder(board, clocks, reply.expected)
        return ply

    def end_game(self, outcome: Outcome) -> None:
        if client := self._client:
            try:
                client.process.begin("stop", self.settings.timeout)
                client.end_game(outcome)
            except ForfeitError as error:
                self._warn(f"{error} between games, and was restarted")
                self.stop(politely=False)

    def stop(self, *, politely: bool = True) -> None:
        client, self._client = self._client, None
        if client:
            client.process.close(client.QUIT if politely else "")

    def _start(self, board: Board) -> Client:
        kind = CLIENTS[self.settings.proto]
        process = EngineProcess(self.settings, self._cancellation, self._log, kind.LINE_ENDING)
        self._client = client = kind(process, self.settings, self._warn)
        process.begin(f"finish its {self.settings.proto} handshake", self.settings.timeout)
        if self.settings.initstr:
            process.send(*self.settings.initstr.split("\\n"))
        client.greet(board)
        return client

    def _restart(self, board: Board) -> Client:
        self.stop()
        for _ in range(_STARTS):
            try:
                client = self._start(board)
            except (ForfeitError, InputError) as error:
                problem = str(error)
                self.stop(politely=False)
            else:
                if change := self._changed_file():  # only now has it read them
                    raise EngineGoneError(f"{change} during the match")
                return client
        raise EngineGoneError(
            f"{self.settings.name or self.settings.cmd} no longer starts: {problem}"
        )

    def _prepare(self, client: Client, board: Board) -> None:
        client.settle(board)
        client.process.begin("get ready for a game", self.settings.timeout)
        client.new_game(board)

    def _try_a_move(self, client: Client, board: Board) -> None:
        """An engine may say only now that it has refused a setting. It would lose every game."""
        self._prepare(client, board)
        client.process.begin("make a trial move", self.settings.timeout + (self.settings.st or 0))
        client.ask(board, [Clock(TimeControl(_SECONDS_FOR_A_TRIAL))] * 2)
        reply = client.answer()
        try:
            board.read_move(client.read_move(board, reply.move or ""))
        except InputError:
            said = " ".join([*reply.lines, reply.move or ""][-2:])
            raise InputError(f"gives no move with its settings: {said[:400]!r}") from None

    def _book_move(self, board: Board, opening_number: int) -> str | None:
        if not self.settings.book:
            return None
        seed = next(random_numbers(self._match.srand, (opening_number, len(board.moves))))
        book_move = lookups(board.GAME, "book=").book_move
        move: str | None = book_move(self.settings.book, self.settings.bookdepth, board, seed)
        return move

    def _reply(self, client: Client, board: Board, clocks: Clocks, limit: float | None) -> Reply:
        process = client.process
        allowed = self.settings.timeout if limit is None else limit + self.settings.margin
        client.settle(board)
        process.begin("move", allowed)
        if limit is not None:
            process.allow_overtime(_SECONDS_TO_STALL, client.INTERRUPT)
        client.ask(board, clocks)
        reply = client.answer()
        if limit is not None and process.seconds > allowed:
            late = f"{1000 * (process.seconds - limit):.0f} ms late"
            raise ForfeitError(Fault.TIME, f"lost on time ({late})")
        return reply
