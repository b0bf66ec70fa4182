"""What Gomoku adds to `Engine`: searching a share of the candidate moves, traps and puzzles."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from itertools import count
from typing import ClassVar

from pyengines import _core
from pyengines.engine.analysis import ForcedWin, Trap
from pyengines.engine.extension import Extension
from pyengines.engine.options import Option, OptionValue

#: About ten milliseconds.
_NODES_PER_SLICE = 50_000
#: A shorter win is looked for this long, and for ten times as long as the first one took.
_SLICES_TO_SHORTEN = 20


class GomokuExtension(Extension):
    forced_wins: ClassVar[Mapping[str, str]] = {
        "vcf": "a victory by continuous fours",
        "vct": "a victory by continuous threats, which may be threes too",
    }
    options = (
        Option("OwnShare", 100, "The percentage of our candidate moves that is searched.", 1, 100),
        Option(
            "OpponentShare",
            100,
            "The percentage of the opponent's candidate moves that is searched.",
            1,
            100,
        ),
    )

    def configure(self, player: _core.Player, options: Mapping[str, OptionValue]) -> None:
        shares = [int(options[option.name]) / 100 for option in self.options]
        _core.gomoku.settings(player).move_shares = shares

    def traps(self, player: _core.Player, board: _core.Board) -> list[Trap]:
        return [
            Trap(
                move=board.format_line([trap.move])[0],
                plan=tuple(board.format_line(trap.plan)),
                difficulty=trap.difficulty,
                chance=trap.chance,
            )
            for trap in _core.gomoku.traps(player, board)
        ]

    def find_forced_win(self, board: _core.Board, kind: str) -> Iterator[ForcedWin]:
        solver, last_slice = _core.gomoku.Solver(board, kind == "vcf"), math.inf
        for slices in count(1):
            solver.advance(_NODES_PER_SLICE)
            line = tuple(board.format_line(solver.line()))
            yield ForcedWin(solver.plies(), line, solver.finished(), slices * _NODES_PER_SLICE)
            if line:
                last_slice = min(last_slice, _SLICES_TO_SHORTEN + 10 * slices)
            if solver.finished() or slices >= last_slice:
                return


EXTENSION = GomokuExtension()
