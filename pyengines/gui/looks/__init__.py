"""How each two-player game is drawn."""

from pyengines.gui.looks.chess import ChessLook
from pyengines.gui.looks.connect4 import Connect4Look
from pyengines.gui.looks.gomoku import GomokuLook
from pyengines.gui.looks.look import Look

LOOKS: dict[str, Look] = {"chess": ChessLook(), "connect4": Connect4Look(), "gomoku": GomokuLook()}
