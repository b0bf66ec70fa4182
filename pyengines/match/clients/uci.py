from __future__ import annotations

import difflib
import re
from collections import deque
from typing import NamedTuple

from pyengines.errors import InputError
from pyengines.games.board import Board
from pyengines.games.record import Score
from pyengines.match.clients.client import Client, Clocks, Reply, milliseconds

_OPTION = re.compile(r"option\s+name\s+(.{1,200}?)\s+type\s+(\w+)(.*)")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([+-]?[0-9]{1,9})\b")
_DEPTH = re.compile(r"\sdepth\s+([0-9]{1,6})\b")
#: UCI has no way to refuse an option, so engines say it in their own words.
_COMPLAINT = re.compile(
    r"(?i)\b(cannot|could not|unable|error|failed|invalid|is not a|not for|not enough|needs)\b"
)
_LESSER_LINE = re.compile(r"\smultipv\s+(?!1\b)")


class _Option(NamedTuple):
    name: str
    kind: str
    details: str

    def checked(self, value: str) -> str:
        """Engines ignore a bad value in silence, and the match would measure something else."""
        wanted = ""
        bounds = re.search(r"\smin\s+(-?\d{1,30})\s+max\s+(-?\d{1,30})", self.details)
        if self.kind == "check":
            value = value.lower()
            wanted = "" if value in ("true", "false") else "true or false"
        elif self.kind == "spin" and bounds:
            fits = re.fullmatch(r"-?\d{1,30}", value) and int(bounds[1]) <= int(value) <= int(
                bounds[2]
            )
            wanted = "" if fits else f"a whole number from {bounds[1]} to {bounds[2]}"
        elif self.kind == "combo":
            choices = [choice.strip() for choice in re.split(r"\svar(?=\s)", self.details)[1:]]
            fits_one = not choices or value.lower() in map(str.lower, choices)
            wanted = "" if fits_one else f"one of {', '.join(choices)}"
        if wanted:
            raise InputError(f"needs {self.name} to be {wanted}, not {value[:100]!r}")
        return value


class UciClient(Client):
    QUIT = "quit"
    INTERRUPT = "stop"

    def greet(self, board: Board) -> None:
        self._options: dict[str, _Option] = {}
        self._variant = ""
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
        given = {name.lower() for name in self.settings.option}
        if "uci_elo" in given and "uci_limitstrength" not in given:
            self._warn("will ignore UCI_Elo without option.UCI_LimitStrength=true")
        self._set_variant(board.variant)

    def new_game(self, board: Board) -> None:
        self._set_variant(board.variant)
        self.process.send("ucinewgame")
        self._synchronise()

    def ask(self, board: Board, clocks: Clocks) -> None:
        position = f"position fen {board.start}" if board.start else "position startpos"
        if board.moves:
            position += f" moves {' '.join(board.moves)}"
        self._scored_lines: deque[str] = deque(maxlen=300)
        self._sign = -1 if self.settings.whitepov and board.side == 1 else 1
        self.process.send(position, self._go(board.side, clocks))

    def answer(self) -> Reply:
        while True:
            line = self.process.read_line()
            if line.startswith("bestmove") and (words := line.split())[0] == "bestmove":
                return Reply("".join(words[1:2]), self._last_score())
            if line.startswith("info") and "score" in line:
                self._scored_lines.append(line[:1000])

    def read_move(self, board: Board, text: str) -> str:
        return text

    def _go(self, side: int, clocks: Clocks) -> str:
        limits: dict[str, int | None] = {}
        if own := clocks[side]:
            both = [clock or own for clock in clocks]
            limits |= {"wtime": milliseconds(both[0].remaining)}
            limits |= {"btime": milliseconds(both[1].remaining)}
            if any(clock.increment for clock in both):
                limits |= {"winc": round(1000 * both[0].increment)}
                limits |= {"binc": round(1000 * both[1].increment)}
            limits["movestogo"] = own.moves_to_go or None
        limits["movetime"] = milliseconds(self.settings.st) if self.settings.st else None
        limits |= {"nodes": self.settings.nodes, "depth": self.settings.depth}
        return " ".join(["go", *(f"{k} {v}" for k, v in limits.items() if v is not None)])

    def _last_score(self) -> Score | None:
        for line in reversed(self._scored_lines):
            line = line.partition(" string ")[0]
            if (score := _SCORE.search(line)) and not _LESSER_LINE.search(line):
                value, depth = self._sign * int(score[2]), _DEPTH.search(line)
                plies = int(depth[1]) if depth else None
                return Score(value, None, plies) if score[1] == "cp" else Score(0, value, plies)
        return None

    def _set_option(self, name: str, value: str) -> None:
        option = self._options.get(name.lower()) or self._options.get(
            name.lower().replace("_", " ")
        )
        if option is None:
            close = difflib.get_close_matches(name.lower(), self._options, 1, 0.75)
            hint = f" (did you mean {self._options[close[0]].name!r}?)" if close else ""
            self._refuse_option(name, f"has no option {name!r}{hint}")
        elif option.kind == "button":
            self.process.send(f"setoption name {option.name}")
        else:
            self.process.send(f"setoption name {option.name} value {option.checked(value)}")

    def _set_variant(self, variant: str) -> None:
        if variant != self._variant:
            if "uci_chess960" not in self._options:
                raise InputError(f"cannot play {variant}: it has no option UCI_Chess960")
            self._set_option("UCI_Chess960", str(bool(variant)))
            self._variant = variant

    def _synchronise(self) -> list[str]:
        """Returns the first things that the engine had to say."""
        self.process.send("isready")
        lines = iter(self.process.read_line, "readyok")
        remarks = [line[12:312] for line in lines if line.startswith("info string ")]
        return remarks[:3]
