"""Connect4 over GTP."""

from pyengines.games import connect4
from pyengines.protocols.gtp.player import serve


def main() -> None:
    serve(connect4.GAME)
