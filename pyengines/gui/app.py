"""Starts Qt, and says what to do if it cannot."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from pyengines.gui.window import Window

#: Python sees a signal only while it runs, so Qt has to call it now and then.
_SIGNAL_MILLISECONDS = 200
#: The window needs the GIL for each event, and waits this long for a thread that has it.
SWITCH_SECONDS = 0.001


def run(game: str | None, file: Path | None, theme: str | None, *, threats: bool) -> None:
    qInstallMessageHandler(_while_starting)
    app = QApplication(["pyengines"])
    qInstallMessageHandler(None)
    sys.setswitchinterval(SWITCH_SECONDS)
    window = Window(game, theme, threats=threats)
    window.show()
    if file:
        window.open_file(file)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: QTimer.singleShot(0, window.quit))
    heartbeat = QTimer(interval=_SIGNAL_MILLISECONDS)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    app.exec()


def _while_starting(kind: QtMsgType, *_: object) -> None:
    """Qt would print a page and abort."""
    if kind == QtMsgType.QtFatalMsg:
        print(
            "pyengines: Qt cannot open the display; check DISPLAY and QT_QPA_PLATFORM, and on X11 "
            "install libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0",
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)
