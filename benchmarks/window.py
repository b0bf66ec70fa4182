"""The longest that the window keeps a key or a click waiting, under each kind of load."""

import argparse
import itertools
import os
import sys
import tempfile
import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QPushButton, QSpinBox

from pyengines.gui.app import SWITCH_SECONDS
from pyengines.gui.window import Window

#: A game, the fields to set on a page, and the button that starts the work.
LOADS: dict[str, tuple[str, str, dict[str, int], str]] = {
    "analysis": ("chess", "Analyse", {}, ""),
    "self-play, 64 games": ("chess", "Self-play", {"Parallel games": 64, "Speed": 2}, "Start"),
    "beam search": ("hatetris", "Play", {"Width": 100_000}, "Search from this well"),
    "training": ("connect4", "Training", {}, "Train"),
}


def longest_gap(seconds: float) -> float:
    loop, timer, ticks = QEventLoop(), QTimer(interval=5), [time.monotonic()]
    timer.timeout.connect(lambda: ticks.append(time.monotonic()))
    timer.start()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()
    return max(later - earlier for earlier, later in itertools.pairwise(ticks))


def press(window: Window, text: str) -> None:
    next(each for each in window.findChildren(QPushButton) if each.text() == text).click()


def measure(game: str, page: str, fields: dict[str, int], start: str, seconds: float) -> float:
    window = Window(game, "light", threats=False)
    window.show()
    press(window, page)
    for spin in window.page.findChildren(QSpinBox):
        spin.setValue(fields.get(spin.accessibleName(), spin.value()))
    for box in window.page.findChildren(QComboBox):
        if index := fields.get(box.accessibleName()):
            box.setCurrentIndex(index)
            box.activated.emit(index)
    longest_gap(0.5)
    if start:
        press(window, start)
    gap = longest_gap(seconds * (4 if page == "Training" else 1))
    window.close()
    return gap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=6, help="for each load")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        app = QApplication([])
        sys.setswitchinterval(SWITCH_SECONDS)
        for name, load in LOADS.items():
            print(f"{name:<22} {1000 * measure(*load, seconds):4.0f} ms")
        app.shutdown()


if __name__ == "__main__":
    main()
