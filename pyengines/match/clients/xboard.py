"""The Chess Engine Communication Protocol, versions 1 and 2."""

from __future__ import annotations

import re
from itertools import count

from pyengines.errors import InputError
from pyengines.match.clients.client import Client, Clocks, Reply
from pyengines.match.faults import Fault, ForfeitError
from pyengines.records.board import Board, Outcome
from pyengines.records.record import Score, result_text

#: An engine that has not ended its features by then speaks version 1.
_SECONDS_FOR_FEATURES = 2
_FEATURE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S*))')
_ACCEPTED = {
    *("done", "myname", "variants", "option", "ping", "setboard", "usermove", "san", "time"),
    *("memory", "smp", "reuse", "sigint", "sigterm", "colors", "draw", "analyze", "name", "debug"),
}
#: Options that are commands, by the feature that offers each.
_COMMANDS = {"memory": "memory", "hash": "memory", "cores": "smp", "threads": "smp"}
_MOVE = re.compile(r"(?:move|[0-9]+\.? \.\.\.) (\S+)")
#: The depth and the score. A line that ends in ! or ? has only a bound.
_THINKING = re.compile(r"([0-9]{1,4})\S? ([-+]?[0-9]{1,9}) [0-9.:]+ [0-9]+(?: .*[^!?])?")
_MATE = 100_000


class XboardClient(Client):
    QUIT = "quit"
    INTERRUPT = "?"

    def greet(self, board: Board) -> None:
        if board.PROTOCOL != "uci":
            raise InputError(f"cannot play {board.GAME} over xboard")
        if self.settings.nodes:
            raise InputError("takes no node limit over xboard; give it a time or a depth")
        if self.settings.st and not self.settings.st.is_integer():
            raise InputError("takes st only in whole seconds over xboard; give it a tc")
        self._features: dict[str, str] = {}
        self._options: dict[str, str] = {}
        self._pings = count(1)
        self._read_features()
        self.name = self._features.get("myname", "")
        self.is_reusable = self._features.get("reuse") != "0"
        for name, value in self.settings.option.items():
            self._set_option(name, value)
        self._synchronise()

    def objection(self, board: Board) -> str:
        if board.variant and "fischerandom" not in self._features.get("variants", ""):
            return f"cannot play {board.variant}: its variants lack fischerandom"
        if board.start and self._features.get("setboard") != "1":
            # With `edit`, a king and a rook on their usual squares may castle, and that is all.
            with board.detour(back=len(board.moves)):
                implied = board.arranged(board.diagram().pieces, board.side).position_text
            if implied.split()[2:4] != board.start.split()[2:4]:
                return f"lacks setboard, so it cannot be told the rights in {board.start}"
        return ""

    def new_game(self, board: Board) -> None:
        self.process.send("new", *["variant fischerandom"] * bool(board.variant), "force")
        if board.start:
            with board.detour(back=len(board.moves)):
                self._send_start(board)
        self.process.send("post", "hard" if self.settings.ponder else "easy", *self._limits())
        self._plies_known, self._is_playing = 0, False
        self.process.send(*self._unknown_moves(board))
        self._synchronise()

    def ask(self, board: Board, clocks: Clocks) -> None:
        moves, times = self._unknown_moves(board), []
        if (own := clocks[board.side]) and self._features.get("time") != "0":
            seconds = own.remaining, (clocks[1 - board.side] or own).remaining
            times = [f"time {max(1, int(100 * seconds[0]))}", f"otim {int(100 * seconds[1])}"]
        if self._is_playing and len(moves) == 1:
            self.process.send(*times, *moves)
        else:
            self.process.send(*["force"] * self._is_playing, *moves, *times, "go")
        self._plies_known, self._is_playing = self._plies_known + 1, True
        self._loss = result_text(float(board.side))

    def answer(self) -> Reply:
        score = None
        while True:
            line = self.process.read_line()[:1000]
            if move := _MOVE.match(line):
                return Reply(move[1], score)
            if line.startswith(("resign", self._loss)):
                return Reply(None)
            if re.match(r"(?i)illegal move", line) and not re.search(
                r"time|otim|force|\bgo\b", line
            ):
                raise ForfeitError(Fault.ILLEGAL_MOVE, f"refused a legal move ({line[:100]!r})")
            if thinking := _THINKING.fullmatch(line):
                score = _score(int(thinking[2]), int(thinking[1]))

    def read_move(self, board: Board, text: str) -> str:
        return board.read_move(text)

    def end_game(self, outcome: Outcome) -> None:
        self.process.send("force", f"result {result_text(outcome.points)} {{{outcome.reason}}}")

    def _read_features(self) -> None:
        self.process.send("xboard", "protover 2")
        while (done := self._features.get("done")) != "1":
            if done is None and not self.process.has_line_by(_SECONDS_FOR_FEATURES):
                return
            line = self.process.read_line()
            for name, quoted, plain in (
                _FEATURE.findall(line) if line.startswith("feature ") else ()
            ):
                self._features[name] = quoted or plain
                if name == "option" and (option := re.match(r"(.*?) -(\w+)", quoted)):
                    self._options[option[1]] = option[2]
                self.process.send(f"{'accepted' if name in _ACCEPTED else 'rejected'} {name}")

    def _set_option(self, name: str, value: str) -> None:
        own = next((known for known in self._options if known.lower() == name.lower()), None)
        feature = _COMMANDS.get(name.lower())
        if own and self._options[own] in ("button", "save", "reset"):
            self.process.send(*[f"option {own}"] * (value.lower() != "false"))
        elif own:
            is_check = self._options[own] == "check"
            value = {"true": "1", "false": "0"}.get(value.lower(), value) if is_check else value
            self.process.send(f"option {own}={value}")
        elif feature and self._features.get(feature) == "1":
            self.process.send(f"{'cores' if feature == 'smp' else feature} {value}")
        else:
            self._refuse_option(name, f"has no option {name!r}")

    def _limits(self) -> list[str]:
        settings = self.settings
        lines = [f"sd {settings.depth}"] if settings.depth else []
        if control := settings.tc:
            minutes, seconds = divmod(max(1, int(control.seconds)), 60)
            base = f"{minutes}:{seconds:02}" if seconds else str(minutes)
            return [*lines, f"level {control.moves} {base} {control.increment:g}"]
        return [*lines, f"st {settings.st or int(max(1, settings.timeout / 2)):g}"]

    def _send_start(self, board: Board) -> None:
        if self._features.get("setboard") == "1":
            self.process.send(f"setboard {board.engine_start}")
            return
        # Version 1's way. The side to move stays as it was, so Black's turn needs a move first.
        diagram, pieces = board.diagram(), (list[str](), list[str]())
        for (x, y), piece in diagram.pieces.items():
            pieces[piece.side].append(piece.letter.upper() + diagram.columns[x] + diagram.rows[y])
        first = [self._move_line("a2a3")] * board.side
        self.process.send(*first, "edit", "#", *pieces[0], "c", *pieces[1], ".")

    def _unknown_moves(self, board: Board) -> list[str]:
        moves, lines = board.moves[self._plies_known :], []
        for _ in moves:
            board.undo()
        for move in moves:
            written = board.write_move(move)
            as_san = self._features.get("san") == "1" or (board.variant and written[0] == "O")
            lines.append(self._move_line(written.rstrip("+#") if as_san else move))
            board.play(move)
        self._plies_known = len(board.moves)
        return lines

    def _move_line(self, move: str) -> str:
        return f"usermove {move}" if self._features.get("usermove") == "1" else move

    def _synchronise(self) -> None:
        if self._features.get("ping") == "1":
            self.process.send(f"ping {(number := next(self._pings))}")
            while self.process.read_line() != f"pong {number}":
                pass


def _score(value: int, depth: int) -> Score:
    if abs(value) > _MATE:
        return Score(0, value - _MATE if value > 0 else value + _MATE, depth)
    return Score(value, None, depth)
