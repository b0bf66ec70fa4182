"""A game in progress, in people's terms. The core keeps the rules; each game adds its notation."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count, takewhile
from typing import ClassVar, NamedTuple, Self

from pyengines import _core
from pyengines.errors import InputError

#: Longer than the longest game of chess that the rules allow.
LONGEST_GAME = 20_000

#: Skips a turn. Annotators show a threat with it; no engine is given one.
NULL_MOVE = "0000"

#: A column from the left and a row from the top, both from 0.
Point = tuple[int, int]


class Setup(NamedTuple):
    """A position as a start and the moves played from it."""

    start: str = ""
    moves: Sequence[str] = ()
    variant: str = ""


class Route(NamedTuple):
    """How a move is shown, or made with a mouse."""

    #: None for a piece that comes from off the board.
    origin: Point | None
    target: Point


class Outcome(NamedTuple):
    #: The side that won; None for a draw.
    winner: int | None
    reason: str

    @property
    def points(self) -> float:
        """The first side's."""
        return 0.5 if self.winner is None else 1 - self.winner


class Piece(NamedTuple):
    side: int
    letter: str
    symbol: str


class Diagram(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[str]
    pieces: dict[Point, Piece]
    #: The points of the last move.
    marked: Sequence[Point]


class Board(ABC):
    """Moves are in the engine's notation, except where a method says that people's is meant."""

    GAME: ClassVar[str]
    SIDES: ClassVar[tuple[str, str]]
    #: The suffix of its record files, and the protocol that its engines usually speak.
    RECORD_FORMAT: ClassVar[str]
    PROTOCOL: ClassVar[str]
    MOVE_EXAMPLES: ClassVar[str]
    PIECES: ClassVar[Sequence[Piece]]
    #: Whether the second side sees the board from the other end.
    TURNS_ROUND: ClassVar[bool] = False

    def __init__(self, start: str = "", variant: str = "") -> None:
        self.variant = self.read_variant(variant)
        #: The notes name what had to be repaired in the start.
        self._core, self.notes = _core.games[self.GAME].parse(encoded(start), self.variant)
        #: Empty for the usual start.
        self.start = self._core.text() if start else ""
        self.moves: list[str] = []

    @classmethod
    def read_variant(cls, name: str) -> str:
        if name.lower() not in ("", "standard"):
            raise InputError(f"{cls.GAME} has no variant {name[:100]!r}")
        return ""

    @classmethod
    def reads(cls, record_format: str) -> bool:
        return record_format == cls.RECORD_FORMAT

    @classmethod
    def usual_start(cls, variant: str, seed: int) -> Self:
        return cls("", variant)

    @classmethod
    def of_start(cls, text: str) -> Self:
        """From the core's text for a position at which self-play starts."""
        return cls()

    @classmethod
    def read_position(cls, text: str, variant: str = "") -> Self:
        """A position or a list of moves, as people write them."""
        return cls("", variant).read_moves(text)

    @classmethod
    def read_listed(cls, line: str, variant: str) -> Self:
        """A line of a file of positions."""
        return cls.read_position(line, variant)

    @property
    def setup(self) -> Setup:
        """As an engine takes it."""
        return Setup(self.start, tuple(self.moves), self.variant)

    @property
    def engine_start(self) -> str:
        """The start, in the form that most other engines read."""
        return self.start

    @property
    def side(self) -> int:
        return self._core.side()

    @property
    def position_text(self) -> str:
        """As `read_position` takes it."""
        return self._core.text()

    def legal_moves(self) -> list[str]:
        return self._core.legal_moves()

    def obeys(self, variant: str) -> bool:
        """Whether the board's rules agree with all that the variant names."""
        return True

    def core(self) -> _core.Board:
        """A copy, for a search."""
        return self._core.copy()

    def opening_moves(self) -> list[str]:
        """Those that a random opening chooses from."""
        return self._core.candidates()

    def play(self, move: str) -> None:
        check_length(len(self.moves) + 1)
        (move,) = self._core.format_line([self._core.parse_move(encoded(move))])
        self._core.play(move)
        self.moves.append(move)

    def play_all(self, moves: Iterable[str]) -> Self:
        for move in moves:
            self.play(move)
        return self

    def undo(self) -> str:
        self._core.undo()
        return self.moves.pop()

    @contextmanager
    def detour(self, back: int = 0) -> Iterator[None]:
        """Takes back some moves, and afterwards restores the game whatever was played."""
        undone = [self.undo() for _ in range(back)]
        length = len(self.moves)
        try:
            yield
        finally:
            while len(self.moves) > length:
                self.undo()
            self.play_all(reversed(undone))

    def outcome(self) -> Outcome | None:
        """Every draw that can be claimed is."""
        result = self._core.result()
        if result is None:
            return None
        winner = None if result == 0 else self.side if result > 0 else 1 - self.side
        return Outcome(winner, self._ending(winner))

    def describe(self, outcome: Outcome) -> str:
        result = "Draw" if outcome.winner is None else f"{self.SIDES[outcome.winner]} wins"
        return f"{result} by {outcome.reason}"

    def can_win(self, side: int) -> bool:
        """If not, the opponent's loss on time is a draw."""
        return True

    @property
    def made_progress(self) -> bool:
        """Whether the last move restarts the count towards an adjudicated draw."""
        return False

    @abstractmethod
    def read_move(self, text: str) -> str:
        """The legal move that a person means."""

    @abstractmethod
    def read_moves(self, text: str) -> Self:
        """Plays a list of moves as people write it."""

    def write_move(self, move: str) -> str:
        """A legal move, for people."""
        return move

    def write_briefly(self, move: str) -> str:
        """The same, in a list of moves."""
        return self.write_move(move)

    @property
    def move_label(self) -> str:
        """What is written before the next move."""
        return f"{len(self.moves) + 1}."

    def write_line(self, moves: Sequence[str]) -> str:
        return " ".join(moves)

    @abstractmethod
    def diagram(self) -> Diagram: ...

    @abstractmethod
    def routes(self, move: str) -> list[Route]:
        """Those that mean a legal move, the plainest first."""

    @abstractmethod
    def decisive_points(self) -> list[Point]:
        """Those of a winning line, in order; or of a king in check."""

    @abstractmethod
    def arranged(self, pieces: Mapping[Point, Piece], side: int) -> Self:
        """A new board under the same rules. Where the pieces say who is to move, they do. Where
        they become moves, those keep their order as far as they can."""

    @abstractmethod
    def _ending(self, winner: int | None) -> str: ...


class StoneBoard(Board):
    """A game of placing stones on a grid, which is what SGF, GTP and Gomocup describe."""

    SIDES = ("Black", "White")
    RECORD_FORMAT = "sgf"
    PROTOCOL = "gtp"
    PIECES = STONES = (Piece(0, "X", "X"), Piece(1, "O", "O"))
    VERTEX = re.compile(r"([A-HJ-Z])([0-9]{1,2})")
    #: What GTP takes as a move besides a vertex, legal or not.
    SHORT_MOVES: ClassVar[frozenset[str]] = frozenset()

    width: int
    height: int
    #: The stones in a row that win.
    run: int

    @classmethod
    @abstractmethod
    def of_size(cls, width: int, height: int, rules: str, variant: str) -> Self | None:
        """The empty board that a record with this size and these rules means, if it is one of
        this game's. `variant` settles what those leave open."""

    @classmethod
    def read_position(cls, text: str, variant: str = "") -> Self:
        """Moves, or a diagram which the word `moves` and moves may follow."""
        if not re.search("[.xo]/", text):
            return super().read_position(text, variant)
        diagram, _, moves = text.partition(" moves")
        return cls(" ".join(diagram.split()), variant).read_moves(moves)

    def with_stones(self, stones: Mapping[Point, int], side: int | None) -> Self:
        """A new board under the same rules that starts with these sides' stones. Without a `side`
        to move, their numbers decide."""
        columns, rows = range(self.width), range(self.height)
        if not all(x in columns and y in rows for x, y in stones):
            raise InputError(f"a stone is off the {self.width} by {self.height} board")
        lines = ("".join("xo."[stones.get((x, y), 2)] for x in columns) for y in rows)
        return self._from_diagram("/".join(lines), side)

    @abstractmethod
    def _from_diagram(self, rows: str, side: int | None) -> Self: ...

    def stones(self) -> dict[Point, Piece]:
        found = re.finditer("[xo]", self._core.text().partition(" ")[0])
        places = ((divmod(stone.start(), self.width + 1), stone[0]) for stone in found)
        return {(column, row): self.STONES[letter == "o"] for (row, column), letter in places}

    @abstractmethod
    def point_of(self, move: str) -> Point:
        """Where a legal move puts its stone."""

    @abstractmethod
    def move_at(self, point: Point) -> str:
        """The legal move that puts a stone there."""

    @abstractmethod
    def points(self) -> list[Point]:
        """Where each move so far went."""

    @abstractmethod
    def threats(self, side: int) -> set[Point]:
        """The empty points where a stone of that side would win."""

    @property
    def position_text(self) -> str:
        is_usual = not self.start and self.variant == type(self)().variant
        return " ".join(self.moves) if is_usual else super().position_text

    def routes(self, move: str) -> list[Route]:
        return [Route(None, self.point_of(move))]

    def decisive_points(self) -> list[Point]:
        outcome = self.outcome()
        if outcome is None or outcome.winner is None:
            return []
        own = {at for at, stone in self.stones().items() if stone.side == outcome.winner}
        lines = [
            list(takewhile(own.__contains__, zip(count(x, across), count(y, down))))
            for x, y in own
            for across, down in ((1, 0), (0, 1), (1, 1), (1, -1))
            if (x - across, y - down) not in own
        ]
        # Under some rules an earlier, longer line did not count.
        last = set(self.points()[-1:])
        won = [line for line in lines if len(line) >= self.run and last <= set(line)]
        return min(won, key=len, default=[])

    @property
    def rules_name(self) -> str:
        """For a record, which has the size beside it."""
        return self.GAME.capitalize()

    @property
    def rule_options(self) -> dict[str, int | str]:
        """The options that would set up a board like this one."""
        return {}

    @property
    def gomocup_rule(self) -> int | None:
        """Gomocup's number for the rules; None if it has none."""
        return None

    def is_forbidden(self, point: Point) -> bool:
        """Whether only the rules forbid that empty point. A record may end with such a move."""
        return False

    def coordinates(self, point: Point) -> Point:
        """Gomocup's name for a point, and the other way round."""
        return point

    def vertex(self, point: Point) -> str:
        return f"{_GTP_COLUMNS[point[0]]}{self.height - point[1]}"

    def read_vertex(self, text: str) -> str:
        """The legal move at one of GTP's vertices."""
        vertex = self.VERTEX.fullmatch(text.upper())
        if not vertex:
            raise InputError(f"{text[:100]!r} is not a point of the board")
        return self.move_at((_GTP_COLUMNS.index(vertex[1]), self.height - int(vertex[2])))


_GTP_COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"


def check_length(plies: int) -> None:
    if plies > LONGEST_GAME:
        raise InputError(f"a game may have at most {LONGEST_GAME} plies")


def encoded(text: object) -> bytes:
    """For the core, which must be able to refuse any text."""
    return str(text).encode(errors="replace")
