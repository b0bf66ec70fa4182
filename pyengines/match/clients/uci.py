from __future__ import annotations

import difflib
import re
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from pyengines.errors import InputError
from pyengines.match.clients.client import Client, Clocks, Reply, milliseconds
from pyengines.records.board import NULL_MOVE, Board, Outcome
from pyengines.records.record import Score
from pyengines.values import number, one_of, switch

_OPTION = re.compile(r"option\s+name\s+(.{1,200}?)\s+type\s+(\w+)(.*)")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([+-]?[0-9]{1,9})\b")
_DEPTH = re.compile(r"\sdepth\s+([0-9]{1,6})\b")
#: UCI has no way to refuse an option, so engines say it in their own words.
_COMPLAINT = re.compile(
    r"(?i)\b(cannot|could not|unable|error|failed|invalid|is not a|not for|not enough|needs)\b"
)
#: A line that is not the best, or whose score is only a bound.
_NOT_THE_SCORE = re.compile(r"\s(?:multipv\s+(?!1\b)|(?:lower|upper)bound\b)")


class _Option(NamedTuple):
    name: str
    kind: str
    details: str

    def checked(self, value: str) -> str:
        """Engines ignore a bad value in silence, and the match would measure something else."""
        bounds = re.search(r"\smin\s+(-?\d{1,30})\s+max\s+(-?\d{1,30})", self.details)
        choices = [choice.strip() for choice in re.split(r"\svar(?=\s)", self.details)[1:]]
        try:
            if self.kind == "check":
                return str(switch(value)).lower()
            if self.kind == "spin" and bounds:
                return str(number(int(bounds[1]), int(bounds[2]), int)(value))
            if self.kind == "combo" and choices:
                one_of(*choices)(value)
        except ValueError as error:
            raise InputError(
                f"needs {self.name} to be {str(error).removeprefix('must be ')}"
            ) from None
        return value


class UciClient(Client):
    QUIT = "quit"
    INTERRUPT = "stop"

    def greet(self, board: Board) -> None:
        self._options: dict[str, _Option] = {}
        self._variant = ""
        #: The game as it would be after the move that the engine is pondering on.
        self._pondered: list[str] | None = None
        self.process.send("uci")
        while (line := self.process.read_line()) != "uciok":
            if name := re.match(r"id\s+name\s+(.*)", line):
                self.name = name[1]
            elif option := _OPTION.match(line):
                self._options[option[1].lower()] = _Option(*option.groups())
        self._synchronise()
        for key, value in self.settings.option.items():
            self._set_option(key, value)
            for remark in self._synchronise():
                if _COMPLAINT.search(remark):
                    raise InputError(f"refuses option.{key}: {remark}")
                self._warn(f"says of option.{key}: {remark}")
        given = {name.lower(): value.lower() for name, value in self.settings.option.items()}
        if "uci_elo" in given and "uci_limitstrength" not in given:
            self._warn("will ignore UCI_Elo without option.UCI_LimitStrength=true")
        self._ponders = self.settings.ponder and "ponder" in self._options
        if self._ponders:
            self._set_option("Ponder", "true")
        elif self.settings.ponder:
            self._warn("will not ponder, as it has no option Ponder")
        elif given.get("ponder") == "true":
            self._warn("will not ponder: option.Ponder does nothing without the setting ponder")
        # Engines write castling by this option, so it has to follow each opening.
        self._variant = "chess960" * (given.get("uci_chess960") == "true")
        if "uci_chess960" in given and self._variant != board.variant:
            self._warn("has option.UCI_Chess960 set by each opening; --variant sets it for all")

    def objection(self, board: Board) -> str:
        lacks_it = board.variant and "uci_chess960" not in self._options
        return f"cannot play {board.variant}: it has no option UCI_Chess960" if lacks_it else ""

    def new_game(self, board: Board) -> None:
        self._set_variant(board.variant)
        self.process.send("ucinewgame")
        self._synchronise()

    def settle(self, board: Board) -> None:
        if self._pondered != board.moves:
            self._stop_pondering()
            super().settle(board)

    def ask(self, board: Board, clocks: Clocks) -> None:
        if self._pondered is None:
            self.process.send(_position(board), self._go(board.side, clocks))
        else:
            self._pondered = None
            self.process.send("ponderhit")

    def answer(self) -> Reply:
        lines: deque[str] = deque(maxlen=300)
        scored = ""
        while not (line := self.process.read_line()[:1000]).startswith("bestmove"):
            lines.append(line)
            if line.startswith("info") and "score" in line:
                figures = line.partition(" string ")[0]
                if _SCORE.search(figures) and not _NOT_THE_SCORE.search(figures):
                    scored = figures
        _, move, word, expected, *_ = [*line.split(), "", "", ""]
        return Reply(move, _score(scored), expected * (word == "ponder"), scored, lines)

    def ponder(self, board: Board, clocks: Clocks, expected: str) -> None:
        if not self._ponders or expected == NULL_MOVE or board.outcome():
            return
        with board.detour(), suppress(InputError):  # an illegal move is only not pondered on
            board.play(expected)
            if not board.outcome():
                self._pondered = [*board.moves]
                go = self._go(board.side, clocks).replace("go", "go ponder", 1)
                self.process.send(_position(board), go)

    def end_game(self, outcome: Outcome) -> None:
        self._stop_pondering()

    def _stop_pondering(self) -> None:
        if self._pondered is not None:
            self._pondered = None
            self.process.begin("stop pondering", self.settings.timeout)
            self.process.send("stop")
            self.answer()

    def read_move(self, board: Board, text: str) -> str:
        return text

    def _go(self, side: int, clocks: Clocks) -> str:
        settings, go = self.settings, "go"
        if own := clocks[side]:
            white, black = clocks[0] or own, clocks[1] or own
            go += f" wtime {milliseconds(white.remaining)} btime {milliseconds(black.remaining)}"
            if white.increment or black.increment:
                go += f" winc {round(1000 * white.increment)} binc {round(1000 * black.increment)}"
            if own.moves_to_go:
                go += f" movestogo {own.moves_to_go}"
        if settings.st:
            go += f" movetime {milliseconds(settings.st)}"
        if settings.nodes is not None:
            go += f" nodes {settings.nodes}"
        return go if settings.depth is None else f"{go} depth {settings.depth}"

    def _set_option(self, name: str, value: str) -> None:
        option = self._options.get(name.lower()) or self._options.get(
            name.lower().replace("_", " ")
        )
        if option is None:
            close = difflib.get_close_matches(name.lower(), self._options, 1, 0.75)
            hint = f" (did you mean {self._options[close[0]].name!r}?)" if close else ""
            self._refuse_option(name, f"has no option {name!r}{hint}")
        elif option.kind == "button":
            self.process.send(*[f"setoption name {option.name}"] * (value.lower() != "false"))
        else:
            self.process.send(f"setoption name {option.name} value {option.checked(value)}")

    def _set_variant(self, variant: str) -> None:
        if variant != self._variant:
            self._set_option("UCI_Chess960", str(bool(variant)))
            self._variant = variant

    def _synchronise(self) -> list[str]:
        """Returns the first things that the engine had to say."""
        self.process.send("isready")
        lines = iter(self.process.read_line, "readyok")
        remarks = [line[12:312] for line in lines if line.startswith("info string ")]
        return remarks[:3]


def _position(board: Board) -> str:
    start = f"position fen {board.engine_start}" if board.start else "position startpos"
    return f"{start} moves {' '.join(board.moves)}" if board.moves else start


def _score(info: str) -> Score | None:
    if not (score := _SCORE.search(info)):
        return None
    value, depth = int(score[2]), _DEPTH.search(info)
    plies = int(depth[1]) if depth else None
    return Score(value, None, plies) if score[1] == "cp" else Score(0, value, plies)
