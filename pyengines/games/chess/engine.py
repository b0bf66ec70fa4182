"""What chess adds to `Engine`: calibrated scores, and Syzygy tablebases."""

from __future__ import annotations

import math
from collections.abc import Mapping

from pyengines import _core
from pyengines.engine.analysis import Assessment
from pyengines.engine.extension import Extension
from pyengines.engine.options import Option, OptionValue
from pyengines.games.chess.syzygy import find_tables
from pyengines.games.chess.win_rate import curve_at
from pyengines.records.record import Mark, Score, log_odds

#: For a win that is certain, as Stockfish prints a tablebase's.
_WON_CENTIPAWNS = 20_000
#: Lichess's curve of what people score from a lead.
_LOGITS_PER_CENTIPAWN = 0.00368208
#: Lichess counts no lead past this, nor a mate as more.
_GREATEST_LEAD = 1000
#: Short of this lead, it is a blunder to miss a mate or to allow one, as on Lichess.
_WON_ANYWAY = 700


class ChessExtension(Extension):
    options = (
        Option(
            "SyzygyPath",
            "",
            "Folders of Syzygy tablebases, separated by `;`. Except on Windows, `:` works too.",
        ),
        Option("SyzygyProbeLimit", 7, "The most men of a position that is looked up.", 0, 7),
        Option("Syzygy50MoveRule", True, "A table's win that takes over fifty moves is a draw."),
    )
    #: Lichess's too.
    marks = ((0.15, Mark.BLUNDER), (0.1, Mark.MISTAKE), (0.05, Mark.INACCURACY))
    lead_unit = "centipawns"

    def configure(self, player: _core.Player, options: Mapping[str, OptionValue]) -> None:
        path, limit, fifty_move_rule = (options[option.name] for option in self.options)
        if files := find_tables(str(path)).files:
            tables = _core.chess.SyzygyTables(files)
            _core.chess.set_tablebases(player, tables, int(limit), bool(fifty_move_rule))

    def notes_on(self, option: str, value: OptionValue) -> list[str]:
        problems = find_tables(str(value)).problems if option == "SyzygyPath" else []
        return [f"SyzygyPath names {problem}" for problem in problems]

    def assess(self, line: _core.Line, board: _core.Board) -> Assessment:
        _, draw, _ = line.chances
        if line.proven or draw == 1:  # the line ends the game, and leaves nothing to chance
            certain = super().assess(line, board)
            return certain._replace(centipawns=round(certain.win - certain.loss) * _WON_CENTIPAWNS)
        lead, curve = log_odds(line.score), curve_at(_core.chess.material(board))
        win, loss = curve.win_chance(lead), curve.win_chance(-lead)
        progress = math.copysign(max(0, abs(line.score) - 1), line.score)
        draw = max(0, 1 - win - loss)
        return Assessment(win - loss + progress, curve.centipawns(lead), win, draw, loss)

    def review_points(self, score: Score) -> float:
        return (1 + math.tanh(_LOGITS_PER_CENTIPAWN * self.lead(score) / 2)) / 2

    def mark(self, best: Score, played: Score) -> Mark | None:
        missed = (best.mate or 0) > 0 and played.value <= _WON_ANYWAY
        allowed = (played.mate or 0) < 0 and best.value >= -_WON_ANYWAY
        return Mark.BLUNDER if missed or allowed else super().mark(best, played)

    def lead(self, score: Score) -> float:
        return max(-_GREATEST_LEAD, min(score.value, _GREATEST_LEAD))


EXTENSION = ChessExtension()
