"""Gomoku over GTP."""

from pyengines.games import gomoku
from pyengines.protocols.gtp.player import serve


def main() -> None:
    serve(gomoku.GAME)
