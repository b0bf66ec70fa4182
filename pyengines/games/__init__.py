"""The registry of games."""

from pyengines.errors import InputError
from pyengines.games import chess, connect4, gomoku
from pyengines.games.game import Game

GAMES = {game.name: game for game in (chess.GAME, connect4.GAME, gomoku.GAME)}


def find_game(name: str) -> Game:
    if not isinstance(name, str) or name not in GAMES:
        raise InputError(f"there is no game {name!r}; the games are {', '.join(GAMES)}")
    return GAMES[name]
