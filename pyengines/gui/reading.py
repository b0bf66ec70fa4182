"""Games from files and from pasted text. All of it is slow enough for a worker."""

from __future__ import annotations

import tempfile
from pathlib import Path

from pyengines import InputError
from pyengines.games.game import Game
from pyengines.gui.game_tree import GameTree
from pyengines.records.board import Board
from pyengines.records.game_file import GameFile
from pyengines.records.record import Record

_LONGEST_PASTE = 1 << 20
_BAD_GAMES_TO_PASS = 10_000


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
            record = GameFile(path, game).read(0)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the pasted text")) from None
    record.notes = [note.replace(str(path), "the pasted text") for note in record.notes]
    return GameTree(game, record)


def _position(game: Game, text: str, present: str) -> Board:
    """The rules that options set stay in force if they can."""
    errors = []
    for variant in [*[present] * bool(game.rule_parts), ""]:
        try:
            return game.board_class().read_position(text, variant)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def first_good_game(file: GameFile) -> tuple[int, Record]:
    """With its index. Its notes name the first bad game before it."""
    errors = []
    for index in filter(file.has, range(_BAD_GAMES_TO_PASS)):
        try:
            record = file.read(index)
        except InputError as error:
            errors.append(error)
        else:
            record.notes += [f"passed over {error}" for error in errors[:1]]
            return index, record
    raise errors[0]


def game_of(path: Path, usual: str) -> str:
    """The name of the game that a file says it is of. A page tells what is wrong with another."""
    try:
        file = GameFile(path, None)
    except InputError:
        return usual
    return file.game.name if file.shows_format else usual
