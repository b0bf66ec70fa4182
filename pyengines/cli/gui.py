"""Play, analyse and watch training in a window."""

import argparse
import os
import sys
from pathlib import Path

from pyengines.errors import InputError, missing_library, summary
from pyengines.games import GAME_NAMES
from pyengines.storage.files import user_path

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", help=f"the first to show: {', '.join(GAME_NAMES)}")
    parser.add_argument("file", nargs="?", help="games to open; a record needs no game before it")
    parser.add_argument("--threats", action="store_true", help="mark winning moves and traps")
    parser.add_argument("--theme", choices=("light", "dark"), help="(default: the last one used)")


def _game_and_file(arguments: argparse.Namespace) -> tuple[str | None, Path | None]:
    game, name = arguments.game, arguments.file
    games = f"a game ({', '.join(GAME_NAMES)})"
    if game not in (None, *GAME_NAMES):
        if name is not None:
            raise InputError(f"{game!r} is not {games}, and only one file can be opened")
        game, name = None, game
    if name is not None and not os.path.isfile(user_path(name)):  # noqa: PTH113 (never raises)
        raise InputError(f"{name!r} is {'not' if game else f'neither {games} nor'} a file")
    return game, None if name is None else user_path(name)


def run(arguments: argparse.Namespace) -> None:
    game, file = _game_and_file(arguments)
    try:
        from pyengines.gui import app
    except ModuleNotFoundError as error:
        raise missing_library("PySide6", error) from None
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
    app.run(game, file, arguments.theme, threats=arguments.threats)
