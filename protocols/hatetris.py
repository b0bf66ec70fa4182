"""HATETRIS for outside programs, in GTP's framing."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pyengines import InputError
from pyengines._core import hatetris as core
from pyengines.engine.options import OPTIONS, Option, OptionValue, find_option
from pyengines.games.hatetris import replay
from pyengines.games.hatetris.beam_search import fitted
from pyengines.games.hatetris.game import STANDARD, Hatetris, Landing, Rows
from pyengines.games.hatetris.move_choice import choose_move
from pyengines.games.hatetris.nets.well_net import open_model

from .gtp.parameters import ServerWithOptions
from .gtp.server import command
from .program import engine_program

HATETRIS_OPTIONS = (
    *(find_option(name, OPTIONS) for name in ("Threads", "Model", "MoveTime")),
    Option("WellWidth", STANDARD.width, "Columns.", *core.WIDTH_LIMITS),
    Option("WellHeight", STANDARD.height, "Rows, four of them above the bar.", *core.HEIGHT_LIMITS),
    Option(
        "LoopPrevention", True, "Deal so as to keep wells from repeating, as the real game does."
    ),
)
_RULES = ("WellWidth", "WellHeight", "LoopPrevention")


class Runner(ServerWithOptions):
    NAME = "pyengines-hatetris"

    def __init__(self) -> None:
        super().__init__(HATETRIS_OPTIONS, _RULES)
        self._options = {option.name: option.default for option in HATETRIS_OPTIONS}
        self._game = self._new_game()
        self._model = open_model("")

    def options(self) -> Mapping[str, OptionValue]:
        return self._options

    def set_option(self, name: str, value: str) -> None:
        """A change of the rules starts a new game."""
        option = find_option(name, HATETRIS_OPTIONS)
        parsed = option.parse(value)
        if option.name == "Model":
            self._model = open_model(str(parsed))
        changed, self._options[option.name] = self._options[option.name] != parsed, parsed
        if changed and option.name in _RULES:
            self.clear_board([])

    @command("clear_board")
    def clear_board(self, _: list[str]) -> None:
        with self.refusals.setting("position"):
            self._game = self._new_game()

    @command("set_well")
    def set_well(self, words: list[str]) -> None:
        with self.refusals.setting("position"):
            self._game = self._new_game(_rows(words))

    @command("load_replay")
    def load_replay(self, words: list[str]) -> None:
        with self.refusals.setting("position"):
            if not words:
                raise InputError("syntax error: load_replay takes a replay")
            game = self._new_game()
            game.press(replay.decode(" ".join(words)))
        game.rewind(game.core.placed)
        self._game = game

    @command("get_well")
    def get_well(self, _: list[str]) -> str:
        return _text(self._game.now.well)

    @command("showboard")
    @command("show_well")
    def showboard(self, _: list[str]) -> list[str]:
        return ["", *self._game.diagram(self._game.now._replace(piece=None))]

    @command("next_piece")
    def next_piece(self, _: list[str]) -> str:
        return self._piece()

    @command("game_over")
    def game_over(self, _: list[str]) -> str:
        return str(self._game.piece is None).lower()

    @command("placements")
    def placements(self, words: list[str]) -> list[str]:
        dealt = self._piece()
        piece = " ".join(words).upper() or dealt
        return [_describe(landing) for landing in self._game.landings(piece)]

    @command("play")
    def play(self, words: list[str]) -> str:
        """Takes a line of `placements`, its well, its number from 0, or one piece's keys."""
        landings = self._game.landings(self._piece())
        if not words:
            raise InputError("syntax error: play takes a placement, its number, or keys")
        if re.fullmatch("[LRDUlrdu]+", keys := "".join(words)):
            return self._press(keys.upper())
        if len(words) == 1 and re.fullmatch("[0-9]{1,9}", words[0]):
            chosen = landings[int(words[0]) :][:1]
        else:
            well = _rows(words[: self._game.geometry.height])
            chosen = [landing for landing in landings if landing.well == well]
        if not chosen:
            raise InputError(
                f"illegal move: it is none of the {len(landings)} placements of {self._game.piece}"
            )
        self._game.place([chosen[0].placement])
        return self._last_move()

    @command("genmove")
    def genmove(self, words: list[str]) -> str:
        self.refusals.check()
        limit = find_option("MoveTime", OPTIONS).parse(" ".join(words) or self._options["MoveTime"])
        model = fitted(self._model, str(self._options["Model"]), self._game.geometry)
        seconds, threads = int(limit) / 1000, int(self._options["Threads"])
        self._game.place(
            [choose_move(self._game, model, threads, seconds, self.request.interrupted.is_set)]
        )
        return self._last_move()

    @command("undo")
    def undo(self, _: list[str]) -> None:
        if not self._game.core.placed:
            raise InputError("cannot undo")
        self._game.rewind(self._game.core.placed - 1)

    @command("score")
    def score(self, _: list[str]) -> str:
        return str(self._game.now.score)

    @command("replay")
    def get_replay(self, _: list[str]) -> str:
        if any(next(self._game.turns()).well):
            raise InputError("a replay starts from an empty well, and this game began at set_well")
        return replay.to_hex(self._game.keys)

    def _new_game(self, well: Rows | None = None) -> Hatetris:
        width, height, prevent_loops = (int(self._options[name]) for name in _RULES)
        return Hatetris(core.Geometry(width, height), prevent_loops=bool(prevent_loops), well=well)

    def _piece(self) -> str:
        if self._game.piece is None:
            raise InputError("the game is over")
        return self._game.piece

    def _press(self, keys: str) -> str:
        game, placed = self._game, self._game.core.placed
        game.press(keys[:-1])
        early = game.core.placed > placed
        game.press(keys[-1])
        if early or game.core.placed == placed:
            game.rewind(placed)
            raise InputError("illegal move: the last key, and no other, must lock the piece")
        return self._last_move()

    def _last_move(self) -> str:
        """Its keys."""
        return self._game.keys[self._game.core.turn(self._game.core.placed - 1)[3] :]


def _rows(words: list[str]) -> list[int]:
    numbers = re.sub(r"[][,]", " ", " ".join(words)).split()
    if not all(re.fullmatch("-?[0-9]{1,18}", number) for number in numbers):
        raise InputError("syntax error: a well is one whole number for each row, from the top")
    return list(map(int, numbers))


def _text(rows: Rows) -> str:
    return " ".join(map(str, rows))


def _describe(landing: Landing) -> str:
    return f"{_text(landing.well)} lines={landing.lines} over={str(landing.lost).lower()}"


def main() -> None:
    runner = Runner()
    about = "HATETRIS on stdin and stdout, in GTP's framing."
    with engine_program(about, runner.set_option) as output:
        runner.serve(output)
