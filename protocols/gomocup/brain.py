"""The commands. The protocol names stones as ours and theirs, in any order, so no list of moves is
kept."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable

from pyengines import Analysis, Engine, InputError, Limits, __version__
from pyengines.engine.analysis import score_of
from pyengines.engine.move_overhead import MoveOverhead
from pyengines.games.gomoku import GAME, swap2
from pyengines.games.gomoku.board import column_and_row
from pyengines.records.board import Point

from ..pipes import Output
from ..refusals import Refusals
from .info import Info
from .requests import Request, Requests

Handler = Callable[["Brain", Request], str | None]
Stones = dict[Point, int]

_OURS, _THEIRS = 1, 2
_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,9}\s*")
_POLL_SECONDS = 0.05
_SHOWN_PLIES = 12
#: Of a game's clock, for the first three stones of swap2.
_OPENING_SHARE = 0.05
_COMMANDS: dict[str, Handler] = {}


def _command(name: str) -> Callable[[Handler], Handler]:
    return lambda handler: _COMMANDS.setdefault(name, handler)


class Brain:
    def __init__(self, engine: Engine, requests: Requests, output: Output) -> None:
        self._engine = engine
        self._requests = requests
        self._output = output
        self._refusals = Refusals(part.option for part in GAME.rule_parts)
        self._info = Info(engine, self._refusals)
        self._overhead = MoveOverhead()
        self._stones: Stones = {}
        self._asked_at = self._replied_at = 0.0
        self._has_thought = False

    def serve(self) -> None:
        for request in self._requests:
            self._asked_at = max(request.received, self._replied_at)
            self._has_thought = False
            try:
                reply = _COMMANDS.get(request.name, Brain.unknown)(self, request)
            except InputError as error:
                reply = f"ERROR {error}"
            if reply:
                self._output.send(reply)
                self._replied_at = time.perf_counter()
                self._overhead.replied()
            if self._has_thought:
                self._info.spend(self._replied_at - self._asked_at)

    def unknown(self, request: Request) -> str:
        problem = f"there is no command {request.name[:100]!r}" if request.name else request.text
        return f"UNKNOWN {problem}"

    @_command("ABOUT")
    def about(self, _: Request) -> str:
        return f'name="pyengines", version="{__version__}"'

    @_command("INFO")
    def info(self, request: Request) -> None:
        self._info.take(request.text)

    @_command("START")
    def start(self, request: Request) -> str:
        with self._refusals.setting("START"):
            return self._start_game(*_numbers(request.text, "a size"))

    @_command("RECTSTART")
    def start_rectangle(self, request: Request) -> str:
        with self._refusals.setting("START"):
            width, height = _numbers(request.text, "width,height")
            if width != height:
                raise InputError("the board must be square")
            return self._start_game(width)

    @_command("RESTART")
    def restart(self, _: Request) -> str:
        return self._start_game(self._size)

    @_command("BEGIN")
    def begin(self, _: Request) -> str:
        self._refusals.lift("BOARD")
        return self._move({})

    @_command("TURN")
    def turn(self, request: Request) -> str:
        x, y = _numbers(request.text, "x,y")
        return self._move(self._with(self._stones, x, y, _THEIRS))

    @_command("BOARD")
    def board(self, request: Request) -> str:
        stones: Stones = {}
        with self._refusals.setting("BOARD"):
            for line in request.stones:
                stones = self._with(stones, *_numbers(line, "x,y,owner"))
        self._stones = stones  # even if no move comes of it, a later TURN is on this board
        return self._move(stones)

    @_command("TAKEBACK")
    def take_back(self, request: Request) -> str:
        x, y = _numbers(request.text, "x,y")
        if not self._stones.pop((x, y), None):
            raise InputError(f"there is no stone on {x},{y}")
        return "OK"

    @_command("SWAP2BOARD")
    def swap2_board(self, request: Request) -> str:
        stones: Stones = {}
        with self._refusals.setting("BOARD"):
            if len(request.stones) not in (0, 3, 5):
                raise InputError(f"swap2 has 0, 3 or 5 stones here, not {len(request.stones)}")
            for ply, line in enumerate(request.stones):
                x, y = _numbers(line, "x,y")
                stones = self._with(stones, x, y, _OURS if ply % 2 else _THEIRS)
        limits = self._prepare(stones)
        if not stones:
            times = [limits.time, limits.clock and _OPENING_SHARE * limits.clock]
            seconds = min((each for each in times if each is not None), default=math.inf)
            moves = swap2.propose(self._engine, self._think, time.perf_counter() + 0.8 * seconds)
            self._stones = dict(
                zip(map(column_and_row, moves), (_OURS, _THEIRS, _OURS), strict=True)
            )
            return " ".join(map(_text, self._stones))
        if move := swap2.answer(self._think, limits):
            return self._play(stones, column_and_row(move))
        self._stones = {point: _OURS + _THEIRS - owner for point, owner in stones.items()}
        return "SWAP"

    @property
    def _size(self) -> int:
        return int(self._engine.options["BoardSize"])

    def _start_game(self, size: int) -> str:
        # Three points a side imply three in a row, which no manager means unless it has said so.
        if not (5 <= size <= 22 or size == self._engine.options["RunLength"] == 3):
            raise InputError(f"the size must be from 5 to 22, or 3 with RunLength 3; not {size}")
        self._engine.set_option("BoardSize", size)
        self._engine.new_game()
        self._info.take_memory(Limits(time=0))
        self._stones = {}
        self._refusals.lift("BOARD")
        self._info.start_game()
        return "OK"

    def _with(self, stones: Stones, x: int, y: int, owner: int) -> Stones:
        if not (0 <= x < self._size and 0 <= y < self._size):
            raise InputError(f"{x},{y} is off the {self._size} by {self._size} board")
        if (x, y) in stones:
            raise InputError(f"{x},{y} is taken")
        if owner not in (_OURS, _THEIRS):
            raise InputError(f"a stone's owner is 1 or 2, not {owner}")
        return stones | {(x, y): owner}

    def _move(self, stones: Stones) -> str:
        if len(stones) == self._size**2:
            raise InputError("the board is full")
        analysis = self._think(self._prepare(stones))
        if not analysis.move:
            raise InputError("the game is over")
        self._output.send(_message(analysis))
        return self._play(stones, column_and_row(analysis.move))

    def _play(self, stones: Stones, point: Point) -> str:
        self._stones = stones | {point: _OURS}
        return _text(point)

    def _prepare(self, stones: Stones) -> Limits:
        """Gives the engine that position, with us to move."""
        self._info.check()
        self._refusals.check()
        size, ours = self._size, list(stones.values()).count(_OURS)
        letters = ".ox" if 2 * ours < len(stones) else ".xo"
        rows = [["."] * size for _ in range(size)]
        for (x, y), owner in stones.items():
            rows[-1 - y][x] = letters[owner]
        self._engine.set_position(f"{'/'.join(map(''.join, rows))} {letters[_OURS]}")
        limits = self._info.limits((size**2 - len(stones) + 1) // 2)
        self._info.take_memory(limits)
        overhead = int(self._engine.options["Move Overhead"]) / 1000
        return self._overhead.limits(limits, self._asked_at, overhead)

    def _think(self, limits: Limits) -> Analysis:
        search, self._has_thought = self._engine.start(limits), True
        while time.perf_counter() < self._requests.closing_time and not search.wait(_POLL_SECONDS):
            pass
        search.stop()
        return search.result()


def _numbers(text: str, form: str) -> list[int]:
    parts = text.split(",")
    if len(parts) != form.count(",") + 1 or not all(map(_NUMBER.fullmatch, parts)):
        raise InputError(f"expected {form}, not {text[:100]!r}")
    return [int(part) for part in parts]


def _text(point: Point) -> str:
    return f"{point[0]},{point[1]}"


def _message(analysis: Analysis) -> str:
    """In the form that managers' logs have from other engines. A win's distance is in plies."""
    score = score_of(analysis.best)
    value = score.centipawns if score.mate is None else str(score)
    line = " ".join(analysis.best.moves[:_SHOWN_PLIES])
    return (
        f"MESSAGE depth {analysis.depth}-{analysis.seldepth} ev {value} n {analysis.nodes}"
        f" tm {round(1000 * analysis.time)} pv {line}"
    )
