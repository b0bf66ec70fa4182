"""What Yixin Board adds to the protocol. Until it shows itself, a manager sees none of this."""

from __future__ import annotations

import dataclasses
from itertools import product

from pyengines import Engine, InputError, Limits, Search
from pyengines.engine.options import find_option, options_of
from pyengines.games.gomoku import GAME
from pyengines.games.gomoku.board import column_and_row, move_name
from pyengines.records.board import Point

from ..pipes import Output
from .brain import OURS, Brain, Stones, command, numbers, swapped
from .messages import LiveAnalysis
from .requests import Request, Requests

_MOST_LINES = find_option("MultiPV", options_of(GAME)).high


class YixinBrain(Brain):
    def __init__(self, engine: Engine, requests: Requests, output: Output) -> None:
        super().__init__(engine, requests, output)
        #: The points that the user has ruled out as our next move.
        self._blocked: set[Point] = set()
        self._live: LiveAnalysis | None = None

    def handle(self, request: Request) -> str | None:
        if request.name.startswith("YX"):
            self._info.meet_yixin_board()
        return super().handle(request)

    @command("YXSHOWINFO")
    def show_info(self, _: Request) -> None:
        threads, hash_mib = (
            find_option(name, options_of(GAME)).high for name in ("Threads", "Hash")
        )
        self._output.send(
            f"MESSAGE INFO MAX_THREAD_NUM {threads}",
            f"MESSAGE INFO MAX_HASH_SIZE {(hash_mib << 10).bit_length() - 1}",  # log2 of the KiB
        )

    @command("YXBOARD")
    def set_board(self, request: Request) -> None:
        self._set_stones(request)

    @command("YXNBEST")
    def best_moves(self, request: Request) -> str:
        return self._move_showing(*numbers(request.text, "a number of moves"))

    @command("YXSEARCHDEFEND")
    def defences(self, _: Request) -> str:
        return self._move_showing(_MOST_LINES)

    def _move_showing(self, count: int) -> str:
        usual = self._engine.options["MultiPV"]
        self._engine.set_option("MultiPV", min(max(1, count), _MOST_LINES))
        try:
            return self._move(self._movers_stones())
        finally:
            self._engine.set_option("MultiPV", usual)

    @command("YXSHOWFORBID")
    def show_forbidden(self, _: Request) -> str:
        self._refusals.check()
        self._set_position(self._movers_stones())
        legal = set(map(column_and_row, self._engine.legal_moves()))
        empty = set(product(range(self._size), repeat=2)) - self._stones.keys()
        forbidden = sorted(empty - legal) if legal else []
        return f"FORBID {''.join(f'{x:02}{y:02}' for x, y in forbidden)}."

    @command("YXBLOCK")
    def block(self, request: Request) -> None:
        self._blocked |= set(map(self._point, request.stones))

    @command("YXBLOCKUNDO")
    def unblock(self, request: Request) -> None:
        self._blocked -= set(map(self._point, request.stones))

    @command("YXBLOCKRESET")
    def unblock_all(self, _: Request) -> None:
        self._blocked.clear()

    @command("YXHASHCLEAR")
    def clear_hash(self, _: Request) -> None:
        self._engine.new_game()

    @command("YXQUERYDATABASEALL", "YXQUERYDATABASEALLT", "YXQUERYDATABASETEXT", "YXBLOCKPATHRESET")
    def ignore(self, _: Request) -> None:
        """The board sends these unasked, about a database and blocked paths that we never have."""

    def _movers_stones(self) -> Stones:
        """With the side to move as ours."""
        return self._stones if self._mover == OURS else swapped(self._stones)

    def _new_game(self, size: int) -> None:
        """The board sends START before each position, and has YXHASHCLEAR to forget the last."""
        if size != self._size or not self._info.is_yixin_board:
            self._blocked.clear()
            super()._new_game(size)

    def _search(self, limits: Limits) -> Search:
        if self._blocked and (legal := self._engine.legal_moves()):
            moves = sorted(set(legal) - set(map(move_name, self._blocked)))
            if not moves:
                raise InputError("every legal move is blocked")
            limits = dataclasses.replace(limits, moves=moves)
        if self._info.is_yixin_board:
            self._live = LiveAnalysis(self._size, self._info.number("show_detail"))
        return super()._search(limits)

    def _show_progress(self, search: Search) -> None:
        if self._live:
            self._output.send(*self._live.progress(search))

    def _show_result(self, search: Search) -> None:
        if self._live:
            self._output.send(*self._live.report(search.analysis(), search))
        else:
            super()._show_result(search)

    def _after_move(self) -> None:
        """Pondering searches the opponent's position, and so fills the hash for any reply."""
        if self._info.number("pondering") > 0:
            self._set_position(self._movers_stones())
            search = self._engine.start(Limits(infinite=True))
            self._requests.pass_stops_to(search.stop, self._received_at)
