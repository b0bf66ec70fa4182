"""The registry of games. Shared code reaches a game's folder only through it."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from pyengines.errors import InputError
from pyengines.games import chess, connect4, gomoku
from pyengines.games.game import Game

#: The games for two players.
GAMES = {game.name: game for game in (chess.GAME, connect4.GAME, gomoku.GAME)}
#: The games for one, by name, with their titles. Each brings its own commands and page.
SOLITAIRES = {"hatetris": "HATETRIS"}
GAME_NAMES = (*GAMES, *SOLITAIRES)


def find_game(name: str) -> Game:
    if not isinstance(name, str) or name not in GAMES:
        raise InputError(f"there is no game {name!r}; the games are {', '.join(GAMES)}")
    return GAMES[name]


def has_part(game_name: str, part: str) -> bool:
    package, _, _ = part.rpartition(".")
    has_package = not package or has_part(game_name, package)
    return has_package and find_spec(f"{__name__}.{game_name}.{part}") is not None


def load_part(game_name: str, part: str) -> ModuleType:
    """A module of the game's folder, such as `look`; docs/adding-a-game.md lists them. Each is
    imported only when it is wanted, so an engine program never waits for Qt or TensorFlow."""
    return import_module(f"{__name__}.{game_name}.{part}")


def weights_folder(game_name: str) -> Path:
    return Path(__file__).parent / game_name / "weights"
