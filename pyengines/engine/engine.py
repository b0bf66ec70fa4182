from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from itertools import chain
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, Self, overload

from pyengines import _core
from pyengines.engine.analysis import Analysis, Trap
from pyengines.engine.board import setup_of
from pyengines.engine.extension import extension_of
from pyengines.engine.limits import REVIEW_SECONDS, Limits, check_moves
from pyengines.engine.options import OptionValue, find_option, options_of
from pyengines.engine.replayer import Replayer, play
from pyengines.engine.search import Search
from pyengines.engine.strength import PRIOR_VISITS, handicap
from pyengines.errors import InputError
from pyengines.games import find_game
from pyengines.nets.model import BUILTIN, Model
from pyengines.nets.serving import ModelFunction
from pyengines.records.board import encoded

if TYPE_CHECKING:
    import chess
    import numpy as np
    from numpy.typing import NDArray

    from pyengines.engine.board import Board, Position
    from pyengines.engine.game_review import Review

#: A searcher is made with these, and with the game's own.
_SEARCHER_OPTIONS = ("Threads", "Hash", "Tactics", "BatchSize", "Kernel")
#: A forced move's search is only for the graph that the next one reuses.
_SECONDS_FOR_A_FORCED_MOVE = 0.25


class Engine:
    """Holds a position and searches it. Use it from one thread at a time.

    A call that raises InputError changes neither the position nor the options.
    """

    def __init__(
        self,
        game: str = "chess",
        options: Mapping[str, object] | None = None,
        *,
        model: ModelFunction | str | os.PathLike[str] | None = None,
    ) -> None:
        self._game = find_game(game)
        self._extension = extension_of(game)
        self._options = {option.name: option.default for option in options_of(self._game)}
        self._board, _ = self._game.core.parse("", "")
        self._replayer = Replayer(self._game)
        self._model: Model | None = None
        #: While there is one, it stands in for the option `Model`.
        self._function = model if callable(model) else None
        self._searcher: _core.Searcher | None = None
        self._searcher_uses_model = True
        self._search: Search | None = None
        self._game_seed = _fresh_seed()
        if not isinstance(options, Mapping | None):
            raise InputError(f"options must map names to values, not be {options!r:.100}")
        if model is not None and "model" in map(str.lower, map(str, options or {})):
            raise InputError("give either model= or the option Model")
        if model is not None and not callable(model):
            self.set_option("Model", model)
        for name, value in (options or {}).items():
            _warn(self.set_option(name, value))

    @property
    def options(self) -> Mapping[str, OptionValue]:
        return MappingProxyType(self._options)

    def set_option(self, name: str, value: object) -> list[str]:
        """A new model or memory size stops the search and empties the graph. New rules bring
        the start position. Returns a note for each part of the value that is of no use."""
        option = find_option(str(name), options_of(self._game))
        parsed = option.parse(value)
        options = self._options | {option.name: parsed}
        shapes_searcher = option.name in _SEARCHER_OPTIONS or option in self._extension.options
        if option.name == "Model":  # even the same path: training may have replaced the file
            model = Model(self._game, str(parsed))
            self.close()
            self._model, self._function = model, None
        elif shapes_searcher and options != self._options:
            self._drop_searcher()
            if option.name in ("Hash", "Threads"):  # only taking the memory shows that it is there
                self._searcher = self._new_searcher(options, option.name)
        elif (variant := self._game.variant(options)) != self._game.variant(self._options):
            self._board, _ = self._game.core.parse("", variant)
        self._options = options
        return self._extension.notes_on(option.name, parsed)

    def prepare(self) -> None:
        """Loads the net and takes the memory now, rather than in the first search."""
        self._ready_searcher()

    def new_game(self) -> None:
        """Forgets earlier searches and returns to the start position."""
        self._end_search()
        if self._searcher:
            self._searcher.clear()
        self._game_seed = _fresh_seed()
        self.set_position()

    def set_position(
        self, position: Position = "", moves: Iterable[object] = (), *, variant: str = ""
    ) -> list[str]:
        """Takes the game's text for a position (empty for the start) or a board with its history,
        then plays `moves`. Returns a note for each thing that had to be repaired."""
        setup = setup_of(self._game, position, variant)
        check_moves(moves)
        variant = ",".join(filter(None, (self._game.variant(self._options), str(setup.variant))))
        self._board, notes = self._replayer.replay(setup.start, variant, chain(setup.moves, moves))
        return notes

    @property
    def position(self) -> str:
        """As `set_position` reads it: a FEN in chess."""
        return self._board.text()

    @property
    def side_to_move(self) -> int:
        """0 for the player who moves first, 1 for the other."""
        return self._board.side()

    def legal_moves(self) -> list[str]:
        return self._board.legal_moves()

    def is_legal(self, move: object) -> bool:
        try:
            self._board.parse_move(encoded(move))
        except InputError:
            return False
        return True

    def play(self, move: object) -> None:
        play(self._board, move)

    def undo(self) -> None:
        self._board.undo()

    def search(self, limits: Limits | None = None, position: Position | None = None) -> Analysis:
        """Searches `position`, or else the engine's own, and waits for the result."""
        limits, board = _finite(limits), self._board
        try:
            if position is not None:
                _warn(self.set_position(position))
            search = self.start(limits)
        except InputError:
            self._board = board
            raise
        try:
            analysis = search.result()
        finally:
            search.stop()
        _warn(analysis.notes)
        return analysis

    def start(self, limits: Limits | None = None) -> Search:
        """Starts a search in the background, after ending any earlier one."""
        core_limits = self._core_limits(_checked(limits))
        (model := self._ready_model()).check_serves(self._board)
        self._end_search()
        searcher, board = self._ready_searcher(), self._board.copy()
        searcher.start(board, core_limits)
        self._search = Search(searcher, board, model, core_limits, self._extension)
        return self._search

    @overload
    def evaluate(
        self, positions: Iterable[Position], *, policy: Literal[False] = False
    ) -> NDArray[np.float32]: ...
    @overload
    def evaluate(
        self, positions: Iterable[Position], *, policy: Literal[True]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def evaluate(self, positions: Iterable[Position], *, policy: bool = False) -> object:
        """The net's own opinion of each position, without a search: its chance of a win less that
        of a loss, for the side to move. With `policy`, also each action's probability."""
        from pyengines.engine.evaluation import evaluate

        model, variant = self._ready_model(), self._game.variant(self._options)
        player = model.player()
        player.kernel = str(self._options["Kernel"])
        values, policies = evaluate(self._game, model, player, positions, variant, policy)
        return (values, policies) if policy else values

    def review(self, game: Board | chess.Board, limits: Limits | None = None) -> Review:
        """Judges each move that has led to a board, within limits for each.
        It forgets earlier searches, and keeps its position."""
        from pyengines.engine.game_review import review_game

        limits, board = _finite(limits or Limits(time=REVIEW_SECONDS)), self._board
        if isinstance(game, str):
            raise InputError("a review needs a board with its moves, not a position's text")
        try:
            return review_game(self, setup_of(self._game, game), limits)
        finally:
            self._board = board

    def traps(self) -> list[Trap]:
        """Those that the side to move can set, the best first."""
        return self._extension.traps(self._player(self._options), self._board)

    def close(self) -> None:
        """Ends the search and frees the memory and the model. A later search takes them again."""
        self._drop_searcher()
        if self._model:
            self._model.close()
            self._model = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _perft(self, depth: int, cancel: _core.Flag) -> Iterable[tuple[str, int]]:
        """Each legal move, with the number of sequences of `depth` moves that it starts."""
        for move in self.legal_moves():
            board = self._board.copy()
            board.play(move)
            yield move, board.perft(depth - 1, cancel)

    def _static_eval(self) -> int:
        """In centipawns. Only a game with alpha-beta has one."""
        self._end_search()
        model = self._ready_model()
        line = self._game.core.static_eval(self._player(self._options), self._board)
        model.check()
        return self._extension.assess(line, self._board).centipawns

    def _core_limits(self, limits: Limits) -> _core.SearchLimits:
        core = _core.SearchLimits()
        nodes = [] if limits.nodes is None else [limits.nodes]
        if self._number("Nodes"):
            nodes.append(self._number("Nodes"))
        is_alpha_beta = self._wants_alpha_beta()
        core.method = _core.Method.alphabeta if is_alpha_beta else _core.Method.mcts
        if limits.depth is not None and not is_alpha_beta:
            nodes.append(2 ** _within(limits.depth, 0, 62))
        elif limits.depth is not None and not limits.infinite:
            core.depth = _within(limits.depth, 1, 1000)
        if nodes and not limits.infinite:
            core.nodes = _within(min(nodes), 1, 2**62)
        if limits.mate is not None:
            core.win_plies = 2 * _within(limits.mate, 1, 1000) - 1

        core.time.move_time, core.time.remaining = limits.time, limits.clock
        core.time.increment = max(0, limits.increment)
        core.time.moves_to_go = _within(limits.moves_to_go or 0, 0, 1000)
        core.time.overhead = self._number("Move Overhead") / 1000
        finds_wins = self._game.core.has_solver and not self._game.core.has_exact_solver
        solver_ends_it = limits.mate is not None and finds_wins
        if not (nodes or solver_ends_it) and limits.time is limits.clock is limits.depth is None:
            core.time.move_time = self._number("MoveTime") / 1000
        if core.time.move_time and limits.moves is None and self._is_forced():
            core.time.move_time = min(core.time.move_time, _SECONDS_FOR_A_FORCED_MOVE)

        if limits.moves is not None:
            core.moves = [self._board.parse_move(encoded(move)) for move in limits.moves]
        core.infinite, core.ponder = limits.infinite, limits.ponder
        core.lines = self._number("MultiPV")
        core.temperature = self._number("Temperature") / 100
        core.seed = self._number("Seed") or self._game_seed
        if level := handicap(self._game, self._options):
            core.nodes = min(core.nodes, level.nodes)
            core.temperature = max(core.temperature, level.temperature)
            core.prior_visits, core.handicapped = PRIOR_VISITS, level.temperature > 0
        if (
            limits.moves is None
            and not limits.infinite
            and (move := self._opponents_move(core.seed))
        ):
            core.moves, core.nodes, core.handicapped = [self._board.parse_move(move)], 1, True
        return core

    def _wants_alpha_beta(self) -> bool:
        """Only playouts can sample a move or wait for a SavedModel."""
        method = self._options.get("Search", "mcts")
        level = handicap(self._game, self._options)
        samples = self._number("Temperature") or (level and level.temperature)
        if method == "mcts" or samples or self._ready_model().is_batched:
            return False
        return method == "alphabeta" or bool(self._options["Tactics"])

    def _is_forced(self) -> bool:
        wants_one = self._game.core.has_candidates and self._number("MultiPV") == 1
        return wants_one and len(self._board.candidates()) == 1

    def _opponents_move(self, seed: int) -> str | None:
        game, name = self._game, self._options.get("Opponent")
        if not game.opponent_move or name not in game.opponents or not self.legal_moves():
            return None
        return game.opponent_move(self._board, game.opponents.index(name), seed)

    def _number(self, option: str) -> int:
        return int(self._options[option])

    def _ready_model(self) -> Model:
        if self._model and self._model.has_failed:  # which its search reports
            self.close()
        self._model = self._model or Model(
            self._game, self._function or str(self._options["Model"])
        )
        return self._model

    def _ready_searcher(self) -> _core.Searcher:
        if self._searcher_uses_model != self._ready_model().serves(self._board):
            self._drop_searcher()
        self._searcher = self._searcher or self._new_searcher(self._options)
        return self._searcher

    def _new_searcher(
        self, options: Mapping[str, OptionValue], changed: str = ""
    ) -> _core.Searcher:
        self._searcher_uses_model = self._ready_model().serves(self._board)
        try:
            return self._game.core.Searcher(
                self._player(options), int(options["Threads"]), int(options["Hash"]) << 20
            )
        except MemoryError:
            names = [changed] if changed else ["Hash", "Threads"]
            wanted = " and ".join(f"{name} {options[name]}" for name in names)
            raise InputError(f"there is not enough memory for {wanted}") from None

    def _player(self, options: Mapping[str, OptionValue]) -> _core.Player:
        model = self._ready_model()
        player = (model if model.serves(self._board) else Model(self._game, BUILTIN)).player()
        player.tactics = bool(options["Tactics"])
        player.batch_size = int(options["BatchSize"])
        player.kernel = str(options["Kernel"])
        self._extension.configure(player, options)
        return player

    def _end_search(self) -> None:
        if self._search:
            self._search._detach()
            self._search = None

    def _drop_searcher(self) -> None:
        self._end_search()
        self._searcher = None


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def _checked(limits: object) -> Limits:
    if limits is not None and not isinstance(limits, Limits):
        raise InputError(f"limits must be a pyengines.Limits, not {type(limits).__name__}")
    return limits or Limits()


def _finite(limits: object) -> Limits:
    checked = _checked(limits)
    if checked.infinite or checked.ponder:
        raise InputError("this search would never end; use Engine.start")
    return checked


def _within(number: float, low: int, high: int) -> int:
    return int(max(low, min(number, high)))


def _fresh_seed() -> int:
    return int.from_bytes(os.urandom(8))
