"""HATETRIS's emulator and beam search, as the API gives them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from pyengines import values
from pyengines._core import hatetris as core
from pyengines.engine.options import usable_cores
from pyengines.errors import InputError
from pyengines.games.hatetris import game, replay
from pyengines.games.hatetris.beam_search import (
    WIDEST_BEAM,
    model_for,
)
from pyengines.games.hatetris.timed_search import new_search


class Landing(NamedTuple):
    """Where the dealt piece can end up."""

    well: tuple[int, ...]
    lines: int
    game_over: bool


class Hatetris:
    """A well is a number for each row from the top, with bit 0 for the left column."""

    def __init__(
        self, replay: str = "", *, width: int = 10, height: int = 20, loop_prevention: bool = True
    ) -> None:
        geometry = core.Geometry(_whole("width", width, 1000), _whole("height", height, 1000))
        self._game = game.Hatetris(geometry, prevent_loops=bool(loop_prevention))
        self.press(replay)

    @property
    def well(self) -> tuple[int, ...]:
        return tuple(self._game.now.well)

    @property
    def piece(self) -> str | None:
        """The one that has been dealt; None once the game is over."""
        return self._game.piece

    @property
    def score(self) -> int:
        return self._game.now.score

    @property
    def replay(self) -> str:
        """In hex, which pastes into the real game."""
        return replay.to_hex(self._game.keys)

    def press(self, keys: str) -> None:
        """Takes the letters LRDU, or a replay in any encoding."""
        self._game.press(replay.decode(values.read_named("a replay", values.text, keys)))

    def landings(self) -> list[Landing]:
        """One for each distinct well that the dealt piece can lead to."""
        return [*map(_public, self._landings())]

    def play(self, landing: Landing) -> None:
        for each in self._landings():
            if _public(each) == landing:
                self._game.place([each.placement])
                return
        raise InputError("that is not one of this piece's landings")

    def undo(self) -> None:
        """Takes back the falling piece's moves, or else the piece before it."""
        self._game.undo()

    def solve(
        self,
        *,
        width: int | None = None,
        seconds: float | None = None,
        model: str | os.PathLike[str] = "",
        threads: int | None = None,
    ) -> Self:
        """The best game that a beam search finds from here. This one is not changed."""
        if self.piece is None:
            raise InputError("the game is over")
        net = model_for(values.read_named("model", values.text, model), self._game.geometry)
        threads = usable_cores() if threads is None else _whole("threads", threads, 1024)
        if width is not None:
            width = _whole("width", width, WIDEST_BEAM)
        if seconds is not None:
            seconds = values.read_named("seconds", values.number(0, 1e8), seconds)
        search = new_search(self._game, net, width, threads, None, seconds)
        while search.advance():
            pass
        return self._of(search.game(ended=True))

    def __copy__(self) -> Self:
        return self._of(self._game.copy())

    def __deepcopy__(self, _: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        size, prevents_loops = self._game.geometry, self._game.core.prevents_loops
        rules: dict[str, Any] = {
            "width": size.width,
            "height": size.height,
            "loop_prevention": prevents_loops,
        }
        return partial(type(self), **rules), (self._game.keys,)

    def __str__(self) -> str:
        return "\n".join(self._game.diagram(self._game.now))

    @classmethod
    def _of(cls, inner: game.Hatetris) -> Self:
        made = object.__new__(cls)
        made._game = inner
        return made

    def _landings(self) -> Sequence[game.Landing]:
        return self._game.landings(piece) if (piece := self.piece) else ()


def _public(landing: game.Landing) -> Landing:
    return Landing(tuple(landing.well), landing.lines, landing.lost)


def _whole(name: str, value: object, highest: int) -> int:
    return int(values.read_named(name, values.number(1, highest, int), value))
