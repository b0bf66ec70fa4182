"""Says who plays a game, what their clocks show, and how it ends."""

from __future__ import annotations

from pyengines.gui.board_view import BoardView
from pyengines.gui.controls import label
from pyengines.gui.game_tree import GameTree
from pyengines.gui.look import Look
from pyengines.gui.player_bar import PlayerBar
from pyengines.records.record import Record, one_line, result_text


class GameHeader:
    def __init__(self, look: Look, view: BoardView) -> None:
        self._look, self._view = look, view
        self.upper, self.lower = PlayerBar(look, view), PlayerBar(look, view)
        self.title = label(style="status", wraps=True)

    def show_cursor(self, tree: GameTree, file_state: str) -> None:
        board, outcome = tree.board, tree.board.outcome()
        facts = [tree.header.tags.get(name, "")[:100].strip("?.") for name in ("Event", "Date")]
        facts += [result_text(tree.result) * (tree.result is not None)]
        facts += [board.variant.replace(",", " ")]
        ending = self._look.describe(outcome) if outcome else ""
        described = "  ·  ".join(filter(None, [", ".join(filter(None, facts)), file_state]))
        self.title.setText(f"{one_line(described)}\n{ending}".strip())
        self.title.setVisible(bool(self.title.text()))
        players, clocks = tree.header.players, [tree.clock(side) for side in (0, 1)]
        below = int(self._view.flipped and board.TURNS_ROUND)
        for bar, side in ((self.lower, below), (self.upper, 1 - below)):
            bar.show_player(side, one_line(players[side][:60]), clocks[side], outcome or board.side)
            bar.setVisible(players != Record().players or clocks != [None, None])
