"""An engine for a game of stones, over GTP: the referee's commands, with clocks and searches."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Mapping
from functools import partial
from types import SimpleNamespace

from pyengines import Engine, InputError, Limits, Search
from pyengines.engine.move_overhead import MoveOverhead
from pyengines.engine.options import OptionValue, find_option
from pyengines.games import GAMES
from pyengines.games.game import Game
from pyengines.records.board import StoneBoard

from ..program import engine_program
from .analysis import Format
from .clock import Clock, TimeRule, read_amounts, read_time_rule
from .referee import COLOURS, Referee, read_colour
from .server import command

_POLL_SECONDS = 0.01


class Player(Referee):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._engine = Engine(game.name)
        self._chosen_rules: dict[str, OptionValue] = {}
        self._overhead = MoveOverhead()
        self._rule: TimeRule | None = None
        #: Without time settings, `time_left` alone starts a clock.
        self._has_settings = False
        self._clocks: dict[int, Clock] = {}

    def options(self) -> Mapping[str, OptionValue]:
        return {**self._engine.options, **self._chosen_rules, **self.board.rule_options}

    def set_option(self, name: str, value: str) -> None:
        option = find_option(name, self._declared)
        if any(part.option == option.name for part in self.game.rule_parts):
            self.change_rules(option.name, option.parse(value))
            self._chosen_rules[option.name] = option.parse(value)
        else:
            self._engine.set_option(name, value)
        if self._clocks:
            self._prepare()

    def start_game(self, board: StoneBoard) -> None:
        super().start_game(board)
        self._engine.new_game()
        self._refill_clocks()

    @command("time_settings")
    def time_settings(self, words: list[str]) -> None:
        self.named_time_settings(["canadian", *words])

    @command("kgs-time_settings")
    @command("kata-time_settings")
    def named_time_settings(self, words: list[str]) -> None:
        rule = read_time_rule("".join(words[:1]), words[1:])
        self._prepare()
        self._rule, self._has_settings = rule, True
        self._refill_clocks()

    @command("time_left")
    def time_left(self, words: list[str]) -> None:
        side, amounts = read_colour(words[:1]), read_amounts(words[1:])
        if len(amounts) != 2:
            raise InputError("syntax error")
        if not self._has_settings:
            self._clocks.setdefault(side, Clock(TimeRule(0)))
        if clock := self._clocks.get(side):
            clock.set_left(amounts[0], int(amounts[1]))

    @command("genmove")
    def genmove(self, words: list[str]) -> str:
        self._check_turn(read_colour(words))
        return next(self._move(None)).removeprefix("play ")

    @command("lz-genmove_analyze")
    def lz_genmove_analyze(self, words: list[str]) -> Iterator[str]:
        return self._move(self._read_format(words, fractions=False))

    @command("kata-genmove_analyze")
    def kata_genmove_analyze(self, words: list[str]) -> Iterator[str]:
        return self._move(self._read_format(words, fractions=True))

    @command("lz-analyze")
    def lz_analyze(self, words: list[str]) -> Iterator[str]:
        return self._analyse(self._read_format(words, fractions=False))

    @command("kata-analyze")
    def kata_analyze(self, words: list[str]) -> Iterator[str]:
        return self._analyse(self._read_format(words, fractions=True))

    @command("gogui-analyze_commands")
    def analyze_commands(self, _: list[str]) -> list[str]:
        return [
            "param/Options/pyengines-param",
            "string/Show Board/showboard",
            "plist/Legal Moves/gogui-rules_legal_moves",
            "string/Result/gogui-rules_final_result",
        ]

    def _read_format(self, words: list[str], *, fractions: bool) -> Format:
        side = COLOURS.get(words[0].lower()) if words else None
        shown = Format.read(words if side is None else words[1:], fractions=fractions)
        self._check_turn(self.board.side if side is None else side)
        return shown

    def _check_turn(self, side: int) -> None:
        """Before every search."""
        self.refusals.check()
        if side != self.board.side and not self.board.outcome():
            raise InputError("out of turn")

    def _move(self, shown: Format | None) -> Iterator[str]:
        board, started = self.board, time.perf_counter()
        if board.outcome():
            self.pass_turn()
            yield "play pass"
            return
        clock = self._clocks.get(board.side)
        self._prepare()
        overhead = int(self.options()["Move Overhead"]) / 1000
        search = self._engine.start(self._overhead.limits(self._limits(clock), started, overhead))
        yield from self._follow(search, shown, self.request.interrupted)
        move = search.result().move
        assert move
        if shown:
            yield shown.write(search.analysis(every_move=True), board)
        if clock:
            clock.spend(time.perf_counter() - started + overhead)
        vertex = board.vertex(board.point_of(move))
        board.play(move)
        self._overhead.replied()
        yield f"play {vertex}"

    def _limits(self, clock: Clock | None) -> Limits:
        if clock:
            empty_points = self.board.width * self.board.height - len(self.board.stones())
            return clock.limits((empty_points + 1) // 2)
        options = self.options()
        return Limits(time=None if options["Nodes"] else int(options["MoveTime"]) / 1000)

    def _analyse(self, shown: Format) -> Iterator[str]:
        if self.board.outcome():
            self.request.followed.wait()
            return
        self._prepare()
        search = self._engine.start(Limits(infinite=True))
        yield from self._follow(search, shown, self.request.followed)
        search.result()

    def _follow(self, search: Search, shown: Format | None, stop: threading.Event) -> Iterator[str]:
        last_shown = time.perf_counter()
        while not stop.is_set() and not search.wait(_POLL_SECONDS):
            if shown and time.perf_counter() - last_shown >= shown.seconds:
                last_shown = time.perf_counter()
                yield shown.write(search.analysis(every_move=True), self.board)
        search.stop()

    def _prepare(self) -> None:
        self._engine.set_position(self.board.start, self.board.moves, variant=self.board.variant)
        self._engine.prepare()

    def _refill_clocks(self) -> None:
        self._clocks = {side: Clock(self._rule) for side in (0, 1)} if self._rule else {}


def serve(game: Game) -> None:
    player = Player(game)
    about = f"A {game.name.capitalize()} engine that speaks GTP on stdin and stdout."
    with engine_program(about, player.set_option) as output:
        player.serve(output)


#: For pyproject.toml's scripts: each game's program, by the game's name.
PROGRAMS = SimpleNamespace(**{name: partial(serve, game) for name, game in GAMES.items()})
