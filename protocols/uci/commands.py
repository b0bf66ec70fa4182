"""The handlers. They run one at a time, in the order in which their commands arrived."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress

from pyengines import Engine, InputError, Search, __version__
from pyengines.engine.options import Option, find_option, options_of
from pyengines.games import find_game
from pyengines.values import read_named, reader_like

from ..pipes import TOO_LONG, Output
from ..refusals import Refusals
from . import debugging, replies
from .go import Go

UCI_OPTIONS = (
    Option("Ponder", False, "Tells the manager that it may send `go ponder`."),
    Option("UCI_ShowWDL", False, "Add win, draw and loss chances to `info` lines."),
    Option("UCI_Chess960", False, "Play Chess960, and write castling as the king taking its rook."),
    replies.Button("Clear Hash", "", "Forget earlier searches."),
)
ALL_OPTIONS = options_of(find_game("chess")) + UCI_OPTIONS
_DEEPEST_PERFT = 20
_DEEPEST_BENCH = 30

Handler = Callable[["Commands", str], None]
HANDLERS: dict[str, Handler] = {}


def command(name: str) -> Callable[[Handler], Handler]:
    return lambda handler: HANDLERS.setdefault(name, handler)


class Commands:
    _output: Output

    def __init__(self) -> None:
        self._engine = Engine("chess")
        self._own_options = {option.name: option.default for option in UCI_OPTIONS}
        self._refusals = Refusals()
        self._setup: tuple[str, list[str]] = ("", [])

    def connect(self, output: Output) -> None:
        self._output = output

    def send(self, *lines: str) -> None:
        self._output.send(*map(str.strip, lines))

    def inform(self, message: str) -> None:
        self.send(f"info string {message}")

    def set_option(self, name: str, value: str) -> list[str]:
        option = find_option(name, ALL_OPTIONS)
        if option not in UCI_OPTIONS:
            with self._refusals.option(option.name):
                return self._engine.set_option(option.name, "" if value == replies.EMPTY else value)
        if option.name == "Clear Hash":
            self._engine.new_game()
        else:
            self._own_options[option.name] = option.parse(value)
        self._restore_position()
        return []

    @command("uci")
    def uci(self, _: str) -> None:
        # What --set chose is the default, or a manager would set it back.
        values = {**self._engine.options, **self._own_options}
        self.send(
            f"id name pyengines {__version__}",
            "id author the pyengines developers",
            *(replies.option_line(option, values[option.name]) for option in ALL_OPTIONS),
            "uciok",
        )

    @command("isready")
    def isready(self, _: str) -> None:
        try:
            self._engine.prepare()
        except InputError as error:
            self.inform(str(error))
        self.send("readyok")

    @command("setoption")
    def setoption(self, arguments: str) -> None:
        name, *value = re.split(r"\svalue(?!\S)", arguments, maxsplit=1)
        if not re.match(r"name\s", name):
            raise InputError("expected: setoption name NAME value VALUE")
        for note in self.set_option(name.removeprefix("name").strip(), "".join(value).strip()):
            self.inform(note)

    @command("ucinewgame")
    def ucinewgame(self, _: str) -> None:
        self._engine.new_game()
        self._set_position("", [])

    @command("position")
    def position(self, arguments: str) -> None:
        with self._refusals.setting("position"):
            self._read_position(arguments.split())

    def overlong(self, name: str, beginning: str) -> None:
        """In place of the handler of a line that is too long to read."""
        subject = "Model" if re.match(r"(?i)name\s+model\s", beginning) else name
        with self._refusals.setting(subject) if subject in ("position", "Model") else nullcontext():
            raise InputError(TOO_LONG)

    def _read_position(self, words: list[str]) -> None:
        end = words.index("moves") if "moves" in words else len(words)
        if words[:end] != ["startpos"] and (words[:1] != ["fen"] or end < 2):
            raise InputError(
                "expected: position startpos [moves ...] or position fen FEN [moves ...]"
            )
        for note in self._set_position(" ".join(words[1:end]), words[end + 1 :]):
            self.inform(note)

    @command("d")
    def display(self, _: str) -> None:
        self._refusals.check()
        self._output.send(*debugging.diagram(self._engine))

    @command("eval")
    def evaluate(self, _: str) -> None:
        self._refusals.check()
        self.send(debugging.evaluation(self._engine))

    @command("flip")
    def flip(self, _: str) -> None:
        self._refusals.check()
        self._set_position(debugging.flipped(self._engine.position), [])

    @command("bench")
    def bench(self, arguments: str) -> None:
        try:
            for line in self.bench_lines(arguments):
                self.send(line)
        finally:
            self._restore_position()

    def bench_lines(self, depth: str) -> Iterator[str]:
        reader = reader_like(debugging.BENCH_DEPTH, 1, _DEEPEST_BENCH, ())
        return debugging.bench(
            self._engine, read_named("bench's depth", reader, depth or debugging.BENCH_DEPTH)
        )

    @command("debug")
    @command("register")
    def ignore(self, _: str) -> None:
        """Known, so that their arguments are not taken for commands."""

    def go(self, go: Go) -> None:
        for problem in go.problems[:5]:
            self.inform(problem)
        try:
            self._refusals.check()
            last_lines = self._perft(go) if "perft" in go.numbers else self._search(go)
        except InputError as error:
            self.inform(str(error))
            go.wait_for_stop()
            last_lines = ["bestmove (none)"]
        go.finished = True  # first: the manager's next command must not find a search running
        self.send(*last_lines)

    def _search(self, go: Go) -> list[str]:
        search = go.start(self._engine, self.inform)
        self._report_progress(search)
        with self._refusals.option("Model"):  # a SavedModel can fail at any time
            analysis = search.result()
        for note in analysis.notes:
            self.inform(note)
        if "mate" in go.numbers and not 0 < (analysis.best.mate or 0) <= go.numbers["mate"]:
            self.inform(f"found no mate in {go.numbers['mate']}")
        return [*replies.info_lines(analysis, self._shows_wdl), replies.bestmove_line(analysis)]

    def _report_progress(self, search: Search) -> None:
        interval, reported = 0.05, None
        while not search.wait(interval):
            analysis = search.analysis()
            if (analysis.nodes, analysis.lines) != reported:
                self.send(*replies.info_lines(analysis, self._shows_wdl))
            interval, reported = min(1, 2 * interval), (analysis.nodes, analysis.lines)

    def _perft(self, go: Go) -> list[str]:
        depth, total = go.numbers["perft"], 0
        if not 0 <= depth <= _DEEPEST_PERFT:
            return [f"info string perft's depth must be from 0 to {_DEEPEST_PERFT}"]
        if depth == 0:
            return ["Nodes searched: 1"]
        for move, count in self._engine._perft(depth, go.stopped):
            if go.stopped.is_set():
                return ["info string perft was stopped"]
            self.send(f"{move}: {count}")
            total += count
        return [f"Nodes searched: {total}"]

    def _set_position(self, fen: str, moves: list[str]) -> list[str]:
        variant = "chess960" if self._own_options["UCI_Chess960"] else ""
        notes = self._engine.set_position(fen, moves, variant=variant)
        self._setup = fen, moves
        return notes

    def _restore_position(self) -> None:
        with suppress(InputError):  # its moves may be legal only in the other notation of castling
            self._set_position(*self._setup)

    @property
    def _shows_wdl(self) -> bool:
        return bool(self._own_options["UCI_ShowWDL"])
