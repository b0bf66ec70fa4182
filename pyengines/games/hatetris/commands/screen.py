"""HATETRIS in the terminal: drawing a well, and the dialogue of `pyengines play hatetris`."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from pyengines import InputError
from pyengines._core import hatetris as core
from pyengines.games.hatetris.game import SPAWN_ROWS, Hatetris, Turn

_CELLS = {".": (" .", "dim"), "#": ("##", "blue"), "@": ("[]", "bold yellow")}
_ARROWS = {"\x1b[D": "l", "\x1b[C": "r", "\x1b[B": "d", "\x1b[A": "u"}
_WINDOWS_ARROWS = {"K": "l", "M": "r", "P": "d", "H": "u"}
_WORDS = {"drop": " ", "undo": "z", "hint": "h", "quit": "q", "exit": "q"}
_HELP = "arrows or l r d u: move and turn   space: drop   z: undo   h: hint   q: quit"
_TYPED_HELP = "l r d u: move and turn   or the words drop, undo, hint, quit"


def well_text(game: Hatetris, turn: Turn) -> Text:
    text = Text(no_wrap=True)
    for index, row in enumerate(game.diagram(turn)):
        wall = "|" if index >= SPAWN_ROWS else " "  # the walls end at the bar
        text += Text.assemble(wall, *(_CELLS[cell] for cell in row), wall, "\n")
    return text.append(f"+{'--' * game.geometry.width}+  score {turn.score}")


def animate(game: Hatetris, delay: float, console: Console) -> None:
    """Without a terminal, every piece is printed."""
    if not console.is_terminal:
        for turn in game.turns():
            console.print(well_text(game, turn), end="\n\n")
        return
    with suppress(KeyboardInterrupt), Live(console=console, auto_refresh=False) as live:
        for turn in game.turns():
            live.update(well_text(game, turn), refresh=True)
            time.sleep(delay)


def play(game: Hatetris, advise: Callable[[], core.Placement], console: Console) -> None:
    """Reads single keys from a terminal, and otherwise lines of them."""

    rows = game.geometry.height + 2
    if console.is_terminal and console.height < rows:
        raise InputError(f"this well needs a terminal of {rows} rows, not {console.height}")
    keys_help = _HELP if sys.stdin.isatty() else _TYPED_HELP

    def screen(note: str) -> Group:
        over = "The game is over. z: undo   q: quit" if game.piece is None else keys_help
        return Group(well_text(game, game.now), Text(note or over))

    with suppress(KeyboardInterrupt), Live(screen(""), console=console, auto_refresh=False) as live:
        for keys in _key_presses() if sys.stdin.isatty() else _typed_lines():
            notes = [_obey(game, key, advise) for key in keys.partition("q")[0]]
            live.update(screen("".join(notes[-1:])), refresh=True)
            if not console.is_terminal:
                console.print(screen("".join(notes[-1:])), end="\n\n")
            if "q" in keys:
                break
    console.print()


def _obey(game: Hatetris, key: str, advise: Callable[[], core.Placement]) -> str:
    """Returns a note for the player."""
    placed = game.core.placed
    if key in "lrdu":
        game.press(key.upper())
    elif key == " ":
        game.drop()
    elif key == "z":
        game.undo()
    elif key == "h" and game.piece:
        placement = advise()
        game.rewind(placed)
        game.press(game.core.keys_for(placement)[:-1])
        return "The engine would put it here. space: lock it   z: undo"
    return ""


def _typed_lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        words = line.decode(errors="replace").lower().split()
        for word in words:
            if word not in _WORDS and word.strip("lrduzhq"):
                print(
                    f"{word[:100]!r} is not keys, nor one of {', '.join(_WORDS)}", file=sys.stderr
                )
                break
        else:
            yield "".join(_WORDS.get(word, word) for word in words)


def _key_presses() -> Iterator[str]:
    if sys.platform == "win32":
        import msvcrt

        while (key := msvcrt.getwch()) not in "\x03\x04\x1a":  # Ctrl-C, Ctrl-D and Ctrl-Z
            yield _WINDOWS_ARROWS.get(msvcrt.getwch(), "") if key in "\0\xe0" else key.lower()
        return

    import termios
    import tty

    settings = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        while (keys := os.read(0, 1024).decode(errors="replace")) and "\x04" not in keys:
            for sequence, key in _ARROWS.items():
                keys = keys.replace(sequence, key).replace(sequence.replace("[", "O"), key)
            yield re.sub(r"\x1b\[[0-9;]*.", "", keys).lower()
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, settings)
