from __future__ import annotations

import re
from collections.abc import Sequence

from pyengines.errors import InputError
from pyengines.match.clients.client import Client, Clocks, Reply
from pyengines.match.faults import Fault, ForfeitError
from pyengines.records.board import Board, StoneBoard
from pyengines.records.record import Score, log_odds

_WIN_RATE = re.compile(r"\swinrate\s+([0-9]{1,5})\b")
#: GTP has no command for a node limit. These are our parameter's name and KataGo's.
_NODE_PARAMETERS = ("Nodes", "maxVisits")


class GtpClient(Client):
    QUIT = "quit"
    INTERRUPT = "# interrupt"

    def greet(self, board: Board) -> None:
        self._stones(board)
        self.name = " ".join(filter(None, (self._try("name"), self._try("version"))))
        self._rules_told: dict[str, int | str] = {}
        self._known = set((self._try("list_commands") or "").split())
        for name, value in self.settings.option.items():
            if "#" in name + value:
                raise InputError(f"cannot be given option.{name}: in GTP, # starts a comment")
            word, problem = name.replace(" ", "_"), f"refuses option.{name}={value}"
            if self._try(f"kata-set-param {word} {value}") is None:
                if self._try(f"kata-get-param {word}") is not None:  # so the value is at fault
                    raise InputError(problem)
                self._refuse_option(name, problem)
        if self.settings.depth:
            raise InputError("cannot be given a depth over GTP")
        nodes = self.settings.nodes
        if nodes and not self._first_of([f"kata-set-param {p} {nodes}" for p in _NODE_PARAMETERS]):
            raise InputError("takes no node limit over GTP; give it a time, or its own arguments")
        self.new_game(board)

    def new_game(self, board: Board) -> None:
        stones = self._stones(board)
        width, height = stones.width, stones.height
        sizes = [f"rectangular_boardsize {width} {height}", f"boardsize {width} {height}"]
        if not self._first_of([*sizes * (width != height), f"boardsize {width}"]):
            raise InputError(f"refuses a board of {width} by {height}")
        self._require("clear_board")
        self._send_rules(stones)
        self._send_time_settings()
        self._plies_known = 0
        self._catch_up(stones)

    def ask(self, board: Board, clocks: Clocks) -> None:
        self._catch_up(self._stones(board))
        colour = "bw"[board.side]
        if (clock := clocks[board.side]) and "time_left" in self._known:
            amounts = (f"{clock.remaining:.3f}", int(clock.remaining))
            self._first_of([f"time_left {colour} {left} {clock.moves_to_go}" for left in amounts])
        analyses = "lz-genmove_analyze" in self._known
        self.process.send(f"lz-genmove_analyze {colour} 100" if analyses else f"genmove {colour}")
        self._plies_known += 1

    def answer(self) -> Reply:
        succeeded, text = self._read_response()
        if not succeeded:
            raise ForfeitError(Fault.ILLEGAL_MOVE, f"refused to move ({text[:100]!r})")
        *analysis, move = text.split("\n")
        move = move.removeprefix("play ").strip()
        rate = _WIN_RATE.search(analysis[-1]) if analysis else None
        score = Score(round(log_odds(min(1, int(rate[1]) / 5000 - 1)))) if rate else None
        return Reply(None if move.lower() == "resign" else move, score)

    def read_move(self, board: Board, text: str) -> str:
        return self._stones(board).read_vertex(text)

    def _send_rules(self, board: StoneBoard) -> None:
        """GTP has no command for them, so these are our own parameters."""
        usual = type(board)().rule_options
        for name, value in board.rule_options.items():
            if name == "BoardSize" or value == self._rules_told.get(name, usual[name]):
                continue
            self._rules_told[name] = value
            if self._try(f"kata-set-param {name} {value}") is None:
                self._warn(f"cannot be told that {name} is {value}, but will be held to it")

    def _send_time_settings(self) -> None:
        """The exact form if the engine has one. Plain GTP has whole seconds and no increment."""
        control, per_move = self.settings.tc, self.settings.st
        if per_move:
            name, times, plain = "byoyomi", f"0 {per_move:.3f} 1", f"0 {_whole(per_move)} 1"
            plain_will_do = per_move.is_integer()
        elif control and control.moves:
            name, times = "canadian", f"0 {control.seconds:.3f} {control.moves}"
            plain = f"0 {_whole(control.seconds)} {control.moves}"
        elif control:
            name, times = "fischer", f"{control.seconds:.3f} {control.increment:.3f}"
            plain = f"{_whole(control.seconds)} 0 0"
        else:
            self._try("kata-time_settings none")
            return
        if control:
            plain_will_do = control.seconds.is_integer() and not control.increment
        if self._first_of([f"kata-time_settings {name} {times}"]):
            told = not (control and control.moves and control.increment)
        else:
            told = self._first_of([f"time_settings {plain}"]) and plain_will_do
        if not told:
            self._warn("cannot be told its exact time limit over GTP, but will be held to it")

    def _catch_up(self, board: StoneBoard) -> None:
        for ply, point in enumerate(board.points()[self._plies_known :], self._plies_known):
            self._require(f"play {'bw'[ply % 2]} {board.vertex(point)}")
        self._plies_known = len(board.moves)

    def _first_of(self, commands: Sequence[str]) -> bool:
        """Sends commands until one succeeds."""
        return any(self._try(command) is not None for command in commands)

    def _require(self, command: str) -> None:
        if self._try(command) is None:
            raise ForfeitError(Fault.ILLEGAL_MOVE, f"refused the legal command {command!r}")

    def _try(self, command: str) -> str | None:
        self.process.send(command)
        succeeded, text = self._read_response()
        return text if succeeded else None

    def _read_response(self) -> tuple[bool, str]:
        """Lines before a response's first are noise."""
        lines: list[str] = []
        while (line := self.process.read_line()) or not lines:
            if lines or line.startswith(("=", "?")):
                lines.append(line)
            if len(lines) > 1000:  # of a long analysis, only the end matters
                del lines[1:500]
        return lines[0][0] == "=", "\n".join(lines)[1:].strip()


def _whole(seconds: float) -> int:
    return max(1, int(seconds))
