"""The commands that keep a game of stones and answer questions about it. None of them searches."""

from __future__ import annotations

import re
from abc import ABC
from pathlib import Path

from pyengines import InputError
from pyengines.engine.options import OptionValue, options_of
from pyengines.games.game import Game
from pyengines.records.board import LONGEST_GAME, Setup, StoneBoard
from pyengines.records.game_file import GameFile

from .clock import read_amounts
from .parameters import ServerWithOptions, unquoted
from .server import command, refused_as

COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}
_COUNT = re.compile(r"[0-9]{1,9}")


class Referee(ServerWithOptions, ABC):
    def __init__(self, game: Game) -> None:
        super().__init__(options_of(game), (part.option for part in game.rule_parts))
        self.game = game
        self.board = self._board(Setup())
        #: Go's controllers end a game with passes, so those are allowed once it is over.
        self._passes = 0
        #: GoGui 1.6 crashes on a board that is wider than high, so a controller is told of a square
        #: one, with empty rows on top, unless it has named a height itself.
        self._knows_rectangles = False
        self._sees_a_square = False

    def start_game(self, board: StoneBoard) -> None:
        self.board, self._passes = board, 0
        self.refusals.lift("position")

    def change_rules(self, option: str, value: OptionValue) -> None:
        """The game goes on under the new rules, unless the board has another size."""
        variant = self.game.variant({**self.options(), option: value})
        board = self._board(Setup(variant=variant))
        if board.width != self.board.width:
            self.start_game(board)
        else:
            if self.board.start:
                start = self._board(Setup(self.board.start, (), self.board.variant))
                sides = {point: stone.side for point, stone in start.stones().items()}
                board = board.with_stones(sides, start.side)
            self.board = board.play_all(self.board.moves)
            self._passes *= bool(board.outcome())

    def pass_turn(self) -> None:
        self._passes = min(self._passes + 1, LONGEST_GAME)

    @command("clear_board")
    def clear_board(self, _: list[str]) -> None:
        self.start_game(self._board(Setup(variant=self.board.variant)))

    @command("boardsize")
    @command("rectangular_boardsize")
    def boardsize(self, words: list[str]) -> None:
        if len(words) not in (1, 2) or not all(map(_COUNT.fullmatch, words)):
            raise InputError("syntax error")
        board = self.board.of_size(int(words[0]), int(words[-1]), "", self._usual_variant())
        with self.refusals.setting("BoardSize"):
            if board is None or (len(words) == 2 and board.height != int(words[1])):
                raise InputError("unacceptable size")
        self._knows_rectangles |= len(words) == 2
        self.start_game(board)

    @command("komi")
    def komi(self, words: list[str]) -> None:
        if len(read_amounts(words)) != 1:
            raise InputError("syntax error")

    @command("play")
    def play(self, words: list[str]) -> None:
        if len(words) != 2:
            raise InputError("syntax error")
        side, text, board = read_colour(words[:1]), words[1].upper(), self.board
        is_vertex = board.VERTEX.fullmatch(text)
        if not (is_vertex or text == "PASS" or text in board.SHORT_MOVES):
            raise InputError("syntax error")
        with refused_as("illegal move"):
            if text == "PASS" and board.outcome():
                self.pass_turn()
            elif text == "PASS" or board.outcome():
                raise InputError("a pass is the move after the game's end, and only then")
            elif side != board.side:
                raise InputError(f"it is {board.SIDES[board.side]}'s turn")
            else:
                board.play(board.read_vertex(text) if is_vertex else board.read_move(text))

    @command("undo")
    def undo(self, _: list[str]) -> None:
        if self._passes:
            self._passes -= 1
        elif self.board.moves:
            self.board.undo()
        else:
            raise InputError("cannot undo")

    @command("loadsgf")
    def loadsgf(self, words: list[str]) -> None:
        if not words:
            raise InputError("syntax error")
        name, plies = self.request.last_words(len(words)), None
        if len(words) > 1 and _COUNT.fullmatch(words[-1]):
            name, plies = name.removesuffix(words[-1]).rstrip(" \t"), max(0, int(words[-1]) - 1)
        with refused_as("cannot load file"), self.refusals.setting("position"):
            path = Path(unquoted(name))
            record = GameFile(
                path, self.game, "psq" if path.suffix == ".psq" else "sgf", self._usual_variant()
            ).read(0)
            self.start_game(self._board(Setup(record.start, record.moves[:plies], record.variant)))
        self._passes = record.passes
        if plies is not None:
            self._passes = min(record.passes, plies - len(self.board.moves))

    @command("final_score")
    def final_score(self, _: list[str]) -> str:
        if not (outcome := self.board.outcome()):
            raise InputError("cannot score")
        return {0: "B+1", 1: "W+1", None: "0"}[outcome.winner]

    @command("showboard")
    def showboard(self, _: list[str]) -> list[str]:
        board = self.board
        letters = " ".join(board.vertex((column, 0))[0] for column in range(board.width))
        rows = [f"{board.height - index:2} {row}" for index, row in enumerate(self._rows(0))]
        return ["", *rows, f"   {letters}"]

    @command("gogui-rules_game_id")
    def rules_game_id(self, _: list[str]) -> str:
        return self.game.name.capitalize()

    @command("gogui-rules_board_size")
    def rules_board_size(self, _: list[str]) -> str:
        width, height = self.board.width, self.board.height
        self._sees_a_square = width == height or not self._knows_rectangles
        return str(width) if self._sees_a_square else f"{width} {height}"

    @command("gogui-rules_board")
    def rules_board(self, _: list[str]) -> list[str]:
        return self._rows(self.board.width - self.board.height if self._sees_a_square else 0)

    @command("gogui-rules_side_to_move")
    def rules_side_to_move(self, _: list[str]) -> str:
        return self.board.SIDES[(self.board.side + self._passes) % 2].lower()

    @command("gogui-rules_legal_moves")
    def rules_legal_moves(self, _: list[str]) -> str:
        points = map(self.board.point_of, self.board.legal_moves())
        return " ".join(map(self.board.vertex, sorted(points, key=lambda p: (p[0], -p[1]))))

    @command("gogui-rules_final_result")
    def rules_final_result(self, _: list[str]) -> str:
        if not (outcome := self.board.outcome()):
            return "Game not over"
        return "Draw" if outcome.winner is None else f"{self.board.SIDES[outcome.winner]} wins"

    def _usual_variant(self) -> str:
        return self.game.variant(self.options())

    def _rows(self, spare: int) -> list[str]:
        letters = {point: stone.letter for point, stone in self.board.diagram().pieces.items()}
        return [
            " ".join(letters.get((column, row), ".") for column in range(self.board.width))
            for row in range(-spare, self.board.height)
        ]

    def _board(self, setup: Setup) -> StoneBoard:
        board = self.game.board(setup)
        assert isinstance(board, StoneBoard)
        return board


def read_colour(words: list[str]) -> int:
    if len(words) != 1 or words[0].lower() not in COLOURS:
        raise InputError("syntax error")
    return COLOURS[words[0].lower()]
