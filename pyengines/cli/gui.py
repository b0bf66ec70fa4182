"""Play, analyse and watch training in a window."""

import argparse
import os
import sys

from pyengines.errors import InputError, summary
from pyengines.games import GAME_NAMES

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", choices=GAME_NAMES, help="the first to show")
    parser.add_argument("--threats", action="store_true", help="mark winning moves and traps")
    parser.add_argument("--theme", choices=("light", "dark"), help="(default: the last one used)")


def run(arguments: argparse.Namespace) -> None:
    try:
        from pyengines.gui import app
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs PySide6 ({error}); in the checkout, run: pip install '.[gui]'"
        ) from None
    except ImportError as error:
        raise OSError(
            f"Qt lacks a system library ({summary(error)}); "
            "on Debian or Ubuntu, install libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1"
        ) from None
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        raise InputError(
            "there is no display; run this on a desktop or through 'ssh -X', "
            "or play in the terminal with 'pyengines play'"
        )
    app.run(arguments.game, arguments.theme, threats=arguments.threats)
