"""What Gomoku adds to `Engine`: searching a share of the candidate moves, traps and puzzles."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import count
from typing import ClassVar

from pyengines import _core
from pyengines.engine.analysis import ForcedWin, Trap
from pyengines.engine.extension import Extension
from pyengines.engine.options import Option, OptionValue

#: About ten milliseconds.
_NODES_PER_SLICE = 50_000
#: Once there is a win, a shorter one is looked for until the search has had so many times its work.
_PATIENCE = 10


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
        solver, first_win = _core.gomoku.Solver(board, kind == "vcf"), 0
        for slices in count(1):
            solver.advance(_NODES_PER_SLICE)
            line = tuple(board.format_line(solver.line()))
            yield ForcedWin(line, solver.finished(), slices * _NODES_PER_SLICE)
            first_win = first_win or slices * bool(line)
            if solver.finished() or 0 < _PATIENCE * (first_win and first_win + 2) <= slices:
                return


EXTENSION = GomokuExtension()
