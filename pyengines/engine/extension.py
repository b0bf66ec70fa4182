"""What a game adds to `Engine`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from pyengines import _core
from pyengines.engine.analysis import Assessment, ForcedWin, Trap
from pyengines.games import has_part, load_part
from pyengines.records.record import Mark, Score, log_odds

if TYPE_CHECKING:
    from pyengines.engine.options import Option, OptionValue

#: Missing a win in this many moves, or walking into one, is marked however the game stood.
_PLAIN_WIN = 3


class Extension:
    """A game's `engine.py` has one, named `EXTENSION`."""

    options: tuple[Option, ...] = ()
    #: The kinds of forced win that `analyse` can be asked for, and what each is.
    forced_wins: ClassVar[Mapping[str, str]] = {}
    #: The least of `review_points` that a move gives away to get each mark.
    marks = ((0.3, Mark.BLUNDER), (0.18, Mark.MISTAKE), (0.1, Mark.INACCURACY))
    #: That of `lead`.
    lead_unit = "hundredths of a point"

    def configure(self, player: _core.Player, options: Mapping[str, OptionValue]) -> None:
        """Gives the core the values of the game's own options."""

    def notes_on(self, option: str, value: OptionValue) -> list[str]:
        """What the user should know of a value that is accepted."""
        return []

    def assess(self, line: _core.Line, board: _core.Board) -> Assessment:
        win, draw, loss = (max(0.0, chance) for chance in line.chances)
        return Assessment(line.score, round(log_odds(line.score)), win, draw, loss)

    def review_points(self, score: Score) -> float:
        """What a person can expect from the game, from 0 to 1."""
        return (1 + score.margin) / 2

    def lead(self, score: Score) -> float:
        """What a player's average loss is counted in."""
        return 100 * self.review_points(score)

    def mark(self, best: Score, played: Score) -> Mark | None:
        loss = self.review_points(best) - self.review_points(played)
        for least, mark in self.marks:
            if loss >= least:
                return mark
        missed = 0 < (best.mate or 0) <= _PLAIN_WIN and (played.mate or 0) <= 0
        allowed = -_PLAIN_WIN <= (played.mate or 0) < 0 and best.mate is None
        return Mark.INACCURACY if missed or allowed else None

    def traps(self, player: _core.Player, board: _core.Board) -> list[Trap]:
        """`Engine.traps` is public for every game."""
        return []

    def find_forced_win(self, board: _core.Board, kind: str) -> Iterator[ForcedWin]:
        """What is known after each short slice of work, until there is no more to know."""
        raise NotImplementedError


@cache
def extension_of(game_name: str) -> Extension:
    has_own = has_part(game_name, "engine")
    return load_part(game_name, "engine").EXTENSION if has_own else Extension()
