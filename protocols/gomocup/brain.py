"""The commands. The protocol names stones as ours and theirs, in any order, so no list of moves is
kept."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from pyengines import Analysis, Engine, InputError, Limits, Search, __version__
from pyengines.engine.move_overhead import MoveOverhead
from pyengines.games.gomoku import GAME, swap2
from pyengines.games.gomoku.board import column_and_row
from pyengines.records.board import Point

from ..pipes import Output
from ..refusals import Refusals
from .info import Info
from .messages import point_text, summary
from .requests import Request, Requests

Handler = TypeVar("Handler", bound=Callable[[Any, Request], str | None])
Stones = dict[Point, int]

OURS, THEIRS = 1, 2
_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,9}\s*")
_POLL_SECONDS = 0.025
#: Of a game's clock, for the first three stones of swap2.
_OPENING_SHARE = 0.05
#: The name of each command's method.
_COMMANDS: dict[str, str] = {}


def command(*names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _COMMANDS.update(dict.fromkeys(names, handler.__name__))
        return handler

    return register


class Brain:
    def __init__(self, engine: Engine, requests: Requests, output: Output) -> None:
        self._engine = engine
        self._requests = requests
        self._output = output
        self._refusals = Refusals(part.option for part in GAME.rule_parts)
        self._info = Info(engine, self._refusals)
        self._overhead = MoveOverhead()
        self._stones: Stones = {}
        #: Whose turn it is.
        self._mover = OURS
        self._received_at = self._asked_at = self._replied_at = 0.0
        self._has_thought = False

    def serve(self) -> None:
        for request in self._requests:
            self._received_at = request.received
            self._asked_at = max(request.received, self._replied_at)
            self._has_thought = False
            try:
                reply = self.handle(request)
            except InputError as error:
                reply = f"ERROR {error}"
            if reply:
                self._output.send(reply)
                self._replied_at = time.perf_counter()
                self._overhead.replied()
            if self._has_thought:
                self._info.spend(self._replied_at - self._asked_at)
                if self._mover == THEIRS:
                    with suppress(InputError):  # it can have no reply
                        self._after_move()

    def handle(self, request: Request) -> str | None:
        reply: str | None = getattr(self, _COMMANDS.get(request.name, "unknown"))(request)
        return reply

    def unknown(self, request: Request) -> str:
        problem = f"there is no command {request.name[:100]!r}" if request.name else request.text
        return f"UNKNOWN {problem}"

    @command("ABOUT")
    def about(self, _: Request) -> str:
        return f'name="pyengines", version="{__version__}"'

    @command("INFO")
    def info(self, request: Request) -> None:
        self._info.take(request.text)

    @command("START")
    def start(self, request: Request) -> str:
        with self._refusals.setting("START"):
            # Yixin Board gives the width and the height.
            sides = {numbers(side, "a size")[0] for side in request.text.split(maxsplit=1) or [""]}
            return self._start_square(sides)

    @command("RECTSTART")
    def start_rectangle(self, request: Request) -> str:
        with self._refusals.setting("START"):
            return self._start_square(set(numbers(request.text, "width,height")))

    @command("RESTART")
    def restart(self, _: Request) -> str:
        return self._start_game(self._size)

    @command("BEGIN")
    def begin(self, _: Request) -> str:
        self._refusals.lift("BOARD")
        return self._move({})

    @command("TURN")
    def turn(self, request: Request) -> str:
        x, y = numbers(request.text, "x,y")
        return self._move(self._with(self._stones, x, y, THEIRS))

    @command("BOARD")
    def board(self, request: Request) -> str:
        self._set_stones(request)  # even if no move comes of it, a later TURN is on this board
        return self._move(self._stones)

    @command("TAKEBACK")
    def take_back(self, request: Request) -> str:
        x, y = numbers(request.text, "x,y")
        if (x, y) not in self._stones:
            raise InputError(f"there is no stone on {x},{y}")
        self._mover = self._stones.pop((x, y))
        return "OK"

    @command("SWAP2BOARD")
    def swap2_board(self, request: Request) -> str:
        stones: Stones = {}
        with self._refusals.setting("BOARD"):
            if len(request.stones) not in (0, 3, 5):
                raise InputError(f"swap2 has 0, 3 or 5 stones here, not {len(request.stones)}")
            for ply, line in enumerate(request.stones):
                x, y = numbers(line, "x,y")
                stones = self._with(stones, x, y, OURS if ply % 2 else THEIRS)
        limits = self._prepare(stones)
        if not stones:
            times = [limits.time, limits.clock and _OPENING_SHARE * limits.clock]
            seconds = min((each for each in times if each is not None), default=math.inf)
            moves = swap2.propose(self._engine, self._think, time.perf_counter() + 0.8 * seconds)
            self._stones = dict(zip(map(column_and_row, moves), (OURS, THEIRS, OURS), strict=True))
            return " ".join(map(point_text, self._stones))
        if move := swap2.answer(self._think, limits):
            return self._play(stones, column_and_row(move))
        self._stones = swapped(stones)
        return "SWAP"

    @property
    def _size(self) -> int:
        return int(self._engine.options["BoardSize"])

    def _start_square(self, sides: set[int]) -> str:
        if len(sides) > 1:
            raise InputError("the board must be square")
        return self._start_game(*sides)

    def _start_game(self, size: int) -> str:
        # Three points a side imply three in a row, which no manager means unless it has said so.
        if not (5 <= size <= 22 or size == self._engine.options["RunLength"] == 3):
            raise InputError(f"the size must be from 5 to 22, or 3 with RunLength 3; not {size}")
        self._new_game(size)
        self._info.take_memory(Limits(time=0))
        self._stones, self._mover = {}, OURS
        self._refusals.lift("BOARD")
        self._info.start_game()
        return "OK"

    def _new_game(self, size: int) -> None:
        self._engine.set_option("BoardSize", size)
        self._engine.new_game()

    def _set_stones(self, request: Request) -> None:
        stones: Stones = {}
        with self._refusals.setting("BOARD"):
            for line in request.stones:
                stones = self._with(stones, *numbers(line, "x,y,owner"))
        self._stones, self._mover = stones, OURS

    def _point(self, text: str) -> Point:
        return self._on_board(*numbers(text, "x,y"))

    def _on_board(self, x: int, y: int) -> Point:
        if not (0 <= x < self._size and 0 <= y < self._size):
            raise InputError(f"{x},{y} is off the {self._size} by {self._size} board")
        return x, y

    def _with(self, stones: Stones, x: int, y: int, owner: int) -> Stones:
        self._on_board(x, y)
        if (x, y) in stones:
            raise InputError(f"{x},{y} is taken")
        if owner not in (OURS, THEIRS):
            raise InputError(f"a stone's owner is 1 or 2, not {owner}")
        return stones | {(x, y): owner}

    def _move(self, stones: Stones) -> str:
        if len(stones) == self._size**2:
            raise InputError("the board is full")
        search = self._search(self._prepare(stones))
        if not (move := search.result().move):
            raise InputError("the game is over")
        self._show_result(search)
        return self._play(stones, column_and_row(move))

    def _play(self, stones: Stones, point: Point) -> str:
        self._stones, self._mover = stones | {point: OURS}, THEIRS
        return point_text(point)

    def _prepare(self, stones: Stones) -> Limits:
        """Gives the engine that position, with us to move."""
        self._info.check()
        self._refusals.check()
        self._set_position(stones)
        limits = self._info.limits((self._size**2 - len(stones) + 1) // 2)
        self._info.take_memory(limits)
        overhead = int(self._engine.options["Move Overhead"]) / 1000
        return self._overhead.limits(limits, self._asked_at, overhead)

    def _set_position(self, stones: Stones) -> None:
        ours = list(stones.values()).count(OURS)
        letters = ".ox" if 2 * ours < len(stones) else ".xo"
        rows = [["."] * self._size for _ in range(self._size)]
        for (x, y), owner in stones.items():
            rows[-1 - y][x] = letters[owner]
        self._engine.set_position(f"{'/'.join(map(''.join, rows))} {letters[OURS]}")

    def _think(self, limits: Limits) -> Analysis:
        return self._search(limits).result()

    def _search(self, limits: Limits) -> Search:
        """Returns once it has been stopped."""
        search, self._has_thought = self._engine.start(limits), True
        self._requests.pass_stops_to(search.stop, self._received_at)
        while time.perf_counter() < self._requests.closing_time and not search.wait(_POLL_SECONDS):
            self._show_progress(search)
        search.stop()
        return search

    def _show_progress(self, search: Search) -> None:
        """A manager is told only the result."""

    def _show_result(self, search: Search) -> None:
        analysis = search.analysis()
        self._output.send(summary(analysis, analysis.best.moves))

    def _after_move(self) -> None:
        """A manager's opponent is owed the processor."""


def swapped(stones: Stones) -> Stones:
    return {point: OURS + THEIRS - owner for point, owner in stones.items()}


def numbers(text: str, form: str) -> list[int]:
    parts = text.split(",")
    if len(parts) != form.count(",") + 1 or not all(map(_NUMBER.fullmatch, parts)):
        raise InputError(f"expected {form}, not {text[:100]!r}")
    return [int(part) for part in parts]
