"""A game against the engine."""

from __future__ import annotations

import random
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from pyengines import Analysis, Limits
from pyengines.games.game import Game
from pyengines.gui import autosave, option_forms
from pyengines.gui.contest import Contest
from pyengines.gui.controls import Action, button, choice, column, form, label, row
from pyengines.gui.engine_page import EnginePage
from pyengines.gui.game_tree import GameTree
from pyengines.gui.memory import Memory
from pyengines.gui.player_bar import PlayerBar
from pyengines.gui.scene import Threat
from pyengines.gui.worker import Task
from pyengines.match.clock import TimeControl
from pyengines.records.board import Setup
from pyengines.records.record import Record, result_text

_STRONGEST = 10
_EITHER = -1
_CLOCKS = ((1, 0), (2, 1), (3, 2), (5, 0), (5, 3), (10, 0), (10, 5), (15, 10), (30, 20))
_TICK_MILLISECONDS = 100
#: So that the person sees their own move land first.
_LEAST_REPLY_SECONDS = 0.25


class PlayPage(EnginePage):
    def __init__(self, game: Game, memory: Memory, *, threats: bool) -> None:
        super().__init__(game, memory, {"Move Overhead": 100}, threats=threats)
        self.contest = Contest(game, Setup(), 0, None)
        self._kept: Record | None = None
        self._threat_task: Task | None = None
        self._build()
        self._ticker = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticker.timeout.connect(self._tick)
        self._ticker.start()
        self._on_change()
        self._recall_options()
        self._new_game()

    def _build(self) -> None:
        first, second = self._look.SIDES
        levels = {str(level): level for level in range(1, _STRONGEST + 1)}
        names = {"1": "1, a beginner", str(_STRONGEST): f"{_STRONGEST}, full strength"}
        clocks = {
            f"{minutes:g} min + {more} s": f"{60 * minutes:g}+{more}" for minutes, more in _CLOCKS
        }
        self._side = choice({first: 0, second: 1, "Either": _EITHER})
        self._level = choice({names.get(text, text): n for text, n in levels.items()}, 5)
        self._clock = choice({"None": "", **clocks})
        self._rules = option_forms.RuleFields(self._game, self._on_rules)
        self._side.activated.connect(self._on_terms)
        self._clock.activated.connect(self._on_terms)
        self._level.activated.connect(lambda _: self._go_on())
        self._status = label(style="status", wraps=True)
        self._undo = button("Undo", partial(self._change, lambda: self.contest.undo()), "U")
        self._resign = button("Resign", partial(self._change, lambda: self.contest.resign()))
        self._cheat = button("Move for me", self._move_for_person, "C", "At full strength")
        self._bars = [PlayerBar(self._look, self.view) for _ in range(2)]
        terms = {"You play": self._side, "Level": self._level, "Clock": self._clock}
        self._memory.keep(terms | self._rules.widgets)
        self._lay_out(
            column(self._bars[0], self.view, self._bars[1]),
            form(terms | self._rules.widgets | {"Model": self._model}),
            row(button("New game", self._new_game, "Ctrl+N", style="primary"), self._settings),
            self._status,
            self._moves,
            self._stepper,
            row(self._undo, button("Flip", self.view.flip, "F"), self._resign),
            row(self._cheat, button("Analyse it", self._analyse)),
            row(*self._switches, 1),
        )

    def take_up(self, subject: Setup) -> None:
        board = self._game.board(subject)
        self._rules.show_rules(board)
        self._side.setCurrentIndex(board.side)
        self._begin(subject, board.side)

    def settle(self) -> None:
        self._cancel()
        super().settle()

    def showEvent(self, event: QShowEvent) -> None:
        self._run_clock()
        if not self._task:
            self._go_on()

    def hideEvent(self, event: QHideEvent) -> None:
        self._run_clock()

    def _on_rules(self) -> None:
        if self._may_change_terms():
            self._new_game()

    def _on_terms(self) -> None:
        if self._may_change_terms():
            self._begin(self.contest.opening, self._side.currentData())

    def _may_change_terms(self) -> bool:
        if self.contest.has_begun:
            self._tell("that takes effect in the next game")
        return not self.contest.has_begun

    def _new_game(self) -> None:
        def begin() -> None:
            board = self._game.board_class().usual_start(
                self._rules.variant, random.getrandbits(32)
            )
            self._begin(Setup(board.start, (), board.variant), self._side.currentData())

        self.acted.emit()
        self._attempt(begin)

    def _begin(self, setup: Setup, side: int) -> None:
        self._keep()
        side = random.getrandbits(1) if side == _EITHER else side
        control = TimeControl.parse(clock) if (clock := self._clock.currentData()) else None
        self.contest, self._kept = Contest(self._game, setup, side, control), None
        self.contest.opponent = self._opponent()
        self.view.flipped = side == 1 and self.contest.board.TURNS_ROUND
        self._cancel()
        self._worker.run(lambda _: self._engine.new_game())
        self.view.setFocus()
        self._on_change()

    def _on_move(self, move: str) -> None:
        self._change(lambda: self.contest.play(move))

    def _change(self, action: Action) -> None:
        if self._attempt(action):
            self._on_change()

    def _on_change(self) -> None:
        contest, outcome = self.contest, self.contest.outcome
        self._run_clock()
        self.tree = GameTree(self._game, self.contest.record())
        self.tree.step(2)
        self._moves.show_tree(self.tree)
        self._undo.setEnabled(contest.has_begun or bool(outcome))
        self._resign.setEnabled(not outcome)
        self._cheat.setEnabled(contest.awaits_person)
        self._show_position()
        self._go_on()
        if outcome:
            self._keep()

    def _show_position(self) -> None:
        self._show_board(playable=self.contest.awaits_person and not self.tree.cursor.children)
        self._show_threats()
        self._tick()

    def _show_threats(self) -> None:
        def show(threats: list[Threat]) -> None:
            self.view.mark(threats=threats)

        if self._threat_task:
            self._threat_task.cancel()
        show([])
        if self._threats.isChecked() and self.contest.awaits_person:
            setup = self.tree.setup
            self._threat_task = self._worker.run(lambda _: self._find_threats(setup), show)

    def _go_on(self) -> None:
        self._cancel()
        if self._is_configuring:
            return
        if not (self.contest.outcome or self.contest.awaits_person):
            self.contest.opponent = self._opponent()
            pause = 0 if self.contest.control else _LEAST_REPLY_SECONDS
            self._think(self._level.currentData(), self.contest.limits(), pause)

    def _move_for_person(self) -> None:
        left = self.contest.seconds_left(self.contest.side) if self.contest.control else None
        self._think(_STRONGEST, Limits(time=int(self._options["MoveTime"]) / 1000, clock=left), 0)

    def _think(self, level: int, limits: Limits, least_seconds: float) -> None:
        setup = self.contest.setup

        def think(task: Task) -> Analysis:
            self._engine.set_option("Level", level)
            analysis = self._search(task, setup, limits)
            task.cancelled.wait(max(0, least_seconds - analysis.time))
            return analysis

        self._cancel()
        self._task = self._worker.run(
            think, lambda found: self._on_move(found.best.moves[0]), self._cancel
        )
        self._run_clock()

    def _cancel(self) -> None:
        super()._cancel()
        self._run_clock()

    def _run_clock(self) -> None:
        """The person's stands while another page is shown, and the engine's unless it thinks."""
        self.contest.run_clock(self.isVisible() if self.contest.awaits_person else bool(self._task))

    def _tick(self) -> None:
        contest = self.contest
        if contest.check_clock():
            self._on_change()
        outcome = contest.outcome
        self._status.setText(self._status_text())
        for place, bar in enumerate(self._bars):
            lower = int(self.view.flipped) if contest.board.TURNS_ROUND else contest.side
            side = lower if place else 1 - lower
            name = "You" if side == contest.side else self._opponent()
            seconds = contest.seconds_left(side) if contest.control else None
            bar.show_player(side, name, seconds, outcome or contest.board.side)

    def _status_text(self) -> str:
        if outcome := self.contest.outcome:
            return f"{self._look.describe(outcome)}, {result_text(outcome.points)}"
        if self._is_configuring:
            return "The engine is loading…"
        if self._task:
            return "The engine is thinking…"
        if not self.contest.awaits_person:
            return "The engine cannot move; choose another model"
        return "An earlier position; End returns" if self.tree.cursor.children else "Your move"

    def _opponent(self) -> str:
        return f"pyengines (level {self._level.currentData()})"

    def _analyse(self) -> None:
        self.handed_over.emit("Analyse", self.contest.record())

    def _keep(self) -> None:
        record = self.contest.record()
        if self.contest.has_begun and record != self._kept:
            self._kept = record
            self._autosave(self._game.name, *autosave.as_file(self._game, record))
