"""What Gomoku adds to `Engine`: searching a share of the candidate moves, and traps."""

from __future__ import annotations

from collections.abc import Mapping

from pyengines import _core
from pyengines.engine.analysis import Trap
from pyengines.engine.extension import Extension
from pyengines.engine.options import Option, OptionValue


class GomokuExtension(Extension):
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


EXTENSION = GomokuExtension()
