"""What the Python side needs to know about a game."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from pyengines import _core
from pyengines.records.board import Board, Setup


class Level(NamedTuple):
    """How a weaker level searches, and the rating that this gives where one has been measured."""

    #: Playouts; or, with no temperature, the nodes of the game's usual search.
    nodes: int
    temperature: float
    elo: int = 0


class RulePart(NamedTuple):
    """A part of a game's variant that an option, or a flag, can set."""

    option: str
    flag: str
    default: int | str
    help: str
    #: Turns a value into the variant's word.
    form: str = "{}"
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()


class Game(NamedTuple):
    name: str
    #: Levels 1 to 9; level 10 is full strength.
    levels: Sequence[Level]
    #: Where this game's training differs from the shared defaults.
    training_defaults: Mapping[str, int | float]
    bench_positions: Sequence[str]
    bench_perft_depth: int
    #: Alpha-beta's nodes that take about as long as one playout.
    nodes_per_playout: int = 5
    #: Further steps for `UCI_Elo`, below and above the levels.
    other_ratings: Sequence[Level] = ()
    #: Reads another library's board; None if the object is not one.
    read_board: Callable[[object], Setup | None] = lambda _: None
    #: Simple players by name, and the move that one of them makes, given its number and a seed.
    opponents: Sequence[str] = ()
    opponent_move: Callable[[_core.Board, int, int], str] | None = None
    #: Whether its board is a StoneBoard, known without importing that.
    has_stones: bool = False
    rule_parts: Sequence[RulePart] = ()
    #: A net serves only the positions of the kind that it was trained on.
    kind_of: Callable[[_core.Board], str] = lambda _: ""
    #: Where this game differs from the shared defaults: options, and the search's constants.
    option_defaults: Mapping[str, int] = {}
    search_parameters: Mapping[str, float] = {}

    @property
    def core(self) -> _core.Game:
        return _core.games[self.name]

    @property
    def has_exact_solver(self) -> bool:
        return self.core.has_exact_solver

    def board_class(self) -> type[Board]:
        """Imported late, so that an engine program never pays for the notation."""
        board: type[Board] = import_module(f"{__package__}.{self.name}.board").BOARD
        return board

    def variant(self, options: Mapping[str, object]) -> str:
        """The rules that options set. A part at its default is left for the others to imply."""
        given = [(part, options.get(part.option, part.default)) for part in self.rule_parts]
        return ",".join(part.form.format(value) for part, value in given if value != part.default)

    def whole_variant(self, variant: str) -> str:
        """With the usual value of each rule that it leaves open."""
        return self.board_class()("", variant).variant

    def board(self, setup: Setup) -> Board:
        return self.board_class()(setup.start, setup.variant).play_all(setup.moves)
