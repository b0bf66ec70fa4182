from __future__ import annotations

import re
import time

from pyengines.errors import InputError
from pyengines.match.clients.client import Client, Clocks, Reply, milliseconds
from pyengines.records.board import Board
from pyengines.records.record import Score

_NO_LIMIT = 2**31 - 1
#: Rapfi misreads a line that arrives within a millisecond or two of its own move.
_SECONDS_TO_SETTLE = 0.005
_NAME = re.compile(r'\bname\s*=\s*"([^"]*)"(?:.*\bversion\s*=\s*"([^"]*)")?', re.IGNORECASE)
_POINT = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})")
#: The protocol has no scores, but many engines put one in a MESSAGE.
_EVALUATION = re.compile(r"\bev(?:al)?[ :=]+([+-]?)(M?)([0-9]{1,9})\b", re.IGNORECASE)
_DEPTH = re.compile(r"\bdepth[ :=]+([0-9]{1,6})", re.IGNORECASE)


class GomocupClient(Client):
    QUIT = "END"
    CONFIRMS_OPTIONS = False
    LINE_ENDING = "\r\n"
    _listens_at = 0.0

    def greet(self, board: Board) -> None:
        self._stones(board)
        self.process.send("ABOUT")  # some engines never answer it, so nothing waits for that
        self._about_is_open = True
        self.new_game(board)
        # Only once: an option may load a net, which the next START waits for off the clock.
        options = self.settings.option.items()
        self.process.send(*(f"INFO {name.replace(' ', '_')} {value}" for name, value in options))

    def new_game(self, board: Board) -> None:
        stones, settings = self._stones(board), self.settings
        width, height = stones.width, stones.height
        start = f"START {width}" if width == height else f"RECTSTART {width},{height}"
        self.process.send(start)
        while (line := self.process.read_line()).upper() != "OK":
            if line.upper().startswith("UNKNOWN") and self._about_is_open:
                self._about_is_open = False
            elif line.upper().startswith(("ERROR", "UNKNOWN")):
                raise InputError(
                    f"refuses a board of {width} by {height} ({start}): {line[:200]!r}"
                )
            if name := _NAME.search(line[:1000]):
                self.name = " ".join(filter(None, name.groups()))
                self._about_is_open = False
        if stones.rule_options and stones.gomocup_rule is None:
            self._warn(f"cannot be told {board.variant} over Gomocup, but will be held to it")
        limits = {
            "rule": stones.gomocup_rule,
            "timeout_match": milliseconds(settings.tc.seconds) if settings.tc else 0,
            "time_increment": settings.tc and (round(1000 * settings.tc.increment) or None),
            "max_node": settings.nodes,
            "max_depth": settings.depth,
        }
        given = {name: value for name, value in limits.items() if name not in settings.option}
        self.process.send(*(f"INFO {k} {v}" for k, v in given.items() if v is not None))
        self._has_position = False

    def ask(self, board: Board, clocks: Clocks) -> None:
        stones, clock = self._stones(board), clocks[board.side]
        points = [stones.coordinates(point) for point in stones.points()]
        left = milliseconds(clock.remaining) if clock else _NO_LIMIT
        turn = left if clock else milliseconds(self.settings.st or self.settings.timeout / 2)
        if self._has_position:
            request = [f"TURN {points[-1][0]},{points[-1][1]}"]
        elif points:
            owned = [(*point, 1 + (ply - board.side) % 2) for ply, point in enumerate(points)]
            request = ["BOARD", *(f"{x},{y},{owner}" for x, y, owner in owned), "DONE"]
        else:
            request = ["BEGIN"]
        self._has_position = True
        self._score: Score | None = None
        self.process.send(f"INFO timeout_turn {turn}", f"INFO time_left {left}", *request)

    def answer(self) -> Reply:
        while True:
            line = self.process.read_line()
            if line.upper().startswith(("MESSAGE", "DEBUG")):
                self._score = _score(line[:1000]) or self._score
            elif line.upper().startswith("SUGGEST "):  # it moves once the manager has agreed
                self.process.send(f"PLAY {line[8:100].replace(' ', '')}")
            elif _POINT.fullmatch(line) or line.upper().startswith(("ERROR", "UNKNOWN")):
                self._listens_at = time.perf_counter() + _SECONDS_TO_SETTLE
                return Reply(line, self._score)

    def settle(self, board: Board) -> None:
        time.sleep(max(0, self._listens_at - time.perf_counter()))
        super().settle(board)

    def read_move(self, board: Board, text: str) -> str:
        point = _POINT.fullmatch(text)
        if not point:
            raise InputError(f"{text[:100]!r} is not a point")
        stones = self._stones(board)
        return stones.move_at(stones.coordinates((int(point[1]), int(point[2]))))


def _score(message: str) -> Score | None:
    found, depth = _EVALUATION.search(message), _DEPTH.search(message)
    if not found:
        return None
    sign, size, plies = -1 if found[1] == "-" else 1, int(found[3]), depth and int(depth[1])
    return (
        Score(0, sign * ((size + 1) // 2), plies) if found[2] else Score(sign * size, None, plies)
    )
