"""Games from files and from pasted text. All of it is slow enough for a worker."""

from __future__ import annotations

import tempfile
from pathlib import Path

from pyengines import InputError
from pyengines.games.board import Board
from pyengines.games.game import Game
from pyengines.games.game_file import GameFile
from pyengines.games.record import Record
from pyengines.gui.game_tree import GameTree
from pyengines.gui.looks import LOOKS

_LONGEST_PASTE = 1 << 20


def pasted(game: Game, text: str, variant: str) -> GameTree:
    """A position, a list of moves, or a record's text."""
    if not text.strip():
        raise InputError("the clipboard holds no text")
    if len(text) > _LONGEST_PASTE:
        raise InputError(f"pasted text may have at most {_LONGEST_PASTE:,} characters; open a file")
    board_class = game.board_class()
    if not set("[(") & set(text) and not text.lstrip().lower().startswith("piskvor"):
        return GameTree(game, Record.of(_position(game, text.strip(), variant)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"pasted.{board_class.RECORD_FORMAT}")
        path.write_text(text, "utf-8", errors="replace")
        try:
            return GameTree(game, GameFile(path, game).read(0))
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the pasted text")) from None


def _position(game: Game, text: str, present: str) -> Board:
    """Under the first rules that it fits. Those that options set stay in force if they can."""
    errors = []
    for variant in [*[present] * bool(game.rule_parts), "", *LOOKS[game.name].VARIANTS.values()]:
        try:
            return game.board_class().read_position(text, variant)
        except InputError as error:
            errors.append(error)
    raise errors[0]
