import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from uci_client import UciClient

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell ignores Ctrl-C in its background jobs, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent
#: Files as people have them.
CASES = ROOT / "tests" / "cases"

os.environ["QT_QPA_PLATFORM"] = "offscreen"
try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError:
    pytest_plugins = []
else:
    pytest_plugins = ["pytestqt.plugin"]


@pytest.fixture
def open_desk(request, tmp_path, monkeypatch):
    """Opens the window. What it saves by itself is in `tmp_path`."""
    if not pytest_plugins:
        pytest.skip("needs the gui extra, and Qt's system libraries")
    from desk import Desk
    from PySide6.QtCore import QSettings

    qtbot = request.getfixturevalue("qtbot")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))

    def open_window(game, page="Play", **flags):
        desk = Desk(game, **flags)
        qtbot.addWidget(desk.window)
        if page:
            desk.press(page)
        return desk

    return open_window


@pytest.fixture
def kept(tmp_path):
    return lambda: sorted(tmp_path.glob("pyengines/games/*"), key=os.path.getmtime)


@pytest.fixture
def uci():
    client = UciClient()
    yield client
    client.close()


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the full test sets are not beside the checkout")
    return folder


def train_command(game, out, *arguments):
    return [sys.executable, ROOT / "tools" / "train.py", game, "--out", out, *map(str, arguments)]


def train(game, out, *arguments, **popen):
    command = train_command(game, out, *arguments)
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **popen)


def finished_run(tmp_path_factory, game, arguments):
    if not importlib.util.find_spec("tensorflow"):
        pytest.skip("needs the train extra")
    out = tmp_path_factory.mktemp(game)
    done = train(game, out, *arguments.split())
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture(scope="session")
def chess_run(tmp_path_factory):
    """One short generation that starts from the shipped net."""
    arguments = "--start shipped --generations 1 --max-positions 1500 --playouts 16 --gate-pairs 2"
    return finished_run(tmp_path_factory, "chess", arguments + " --gate-playouts 8")


@pytest.fixture(scope="session")
def gomoku_run(tmp_path_factory):
    """From nothing, under all three rules."""
    arguments = "--variant 11x11 --generations 2 --min-positions 8000 --playouts 16"
    return finished_run(
        tmp_path_factory, "gomoku", arguments + " --gate-playouts 8 --batch-size 64"
    )


@pytest.fixture(scope="session")
def connect4_run(tmp_path_factory):
    arguments = "--generations 3 --min-positions 15000 --playouts 32 --gate-playouts 32"
    return finished_run(tmp_path_factory, "connect4", arguments)
