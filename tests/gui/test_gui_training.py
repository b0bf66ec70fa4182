"""Self-play and training from the window; and the window as a program."""

import ast
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest
from command_line import PYENGINES, refusal, run, wait_until
from conftest import ROOT

from pyengines import run_progress
from pyengines.records.game_file import GameFile
from pyengines.training.shards import SHARD


def headers(folder):
    return [SHARD.read(path)[0] for path in sorted(folder.glob("*.shard"))]


def play_some(desk, folder):
    desk.fill("Folder", folder)
    desk.fill("Simulations a move", 16)
    desk.choose("Speed", "Full speed")
    desk.press("Start")
    desk.wait_until(lambda: desk.says("games in the folder") and not desk.says("0 positions"))


@pytest.mark.parametrize("game", ["chess", "connect4", "gomoku"])
def test_self_play_stops_goes_on_and_saves_its_games_at_the_close(open_desk, tmp_path, game):
    desk, folder = open_desk(game, "Self-play"), tmp_path / "games"
    play_some(desk, folder)
    desk.press("Stop")
    (first,) = desk.wait_until(lambda: headers(folder))
    desk.wait_until(lambda: desk.says(f"in the folder, {first['positions']:,} positions"))
    desk.press("Go on")
    desk.wait_until(lambda: not desk.says(f"in the folder, {first['positions']:,} positions"))
    desk.window.close()
    records = [GameFile(path, None) for path in sorted(folder.glob("*.[ps]g[nf]"))]
    assert [len(file) for file in records] == [header["games"] for header in headers(folder)]
    assert len(records) == 2
    assert all(
        records[0].read(index).points is not None for index in range(min(20, first["games"]))
    )


def test_a_run_learns_from_the_games_shows_its_curves_and_ends_with_the_window(
    open_desk, tmp_path, connect4_run
):
    desk, folder, out = open_desk("connect4", "Self-play"), tmp_path / "games", tmp_path / "run"
    play_some(desk, folder)
    desk.press("Train on these games")
    desk.wait_until(lambda: desk.says("No run is open"))
    desk.fill("Run", connect4_run)
    desk.wait_until(lambda: desk.says("Generation 4, not running"))
    assert desk.field("Validation: value loss")
    assert desk.field("Start from").currentText() == "An untrained net"
    strength = run_progress(connect4_run)["strength"]
    assert desk.field("Strength: elo").margins == [point["margin"] for point in strength]

    desk.fill("Run", out)
    desk.wait_until(lambda: desk.says("No run is open"))
    before = set(psutil.Process().children(recursive=True))
    desk.press("Train")
    desk.wait_until(lambda: desk.says("Generation 1, self-play"), 200)
    desk.wait_until(lambda: headers(out / "shards"))
    started = set(psutil.Process().children(recursive=True)) - before
    assert desk.window.close()
    assert started
    assert not any(process.is_running() for process in started)
    assert headers(out / "shards")[0]["id"] == headers(folder)[0]["id"]
    assert not run_progress(out)["running"]


def test_a_folder_that_will_not_do_gets_a_message(open_desk, tmp_path):
    desk = open_desk("chess", "Self-play")
    (tmp_path / "file").touch()
    desk.fill("Folder", tmp_path / "file")
    desk.press("Start")
    desk.wait_until(lambda: "cannot write" in desk.notice)
    desk.press("Training")
    desk.fill("Run", tmp_path)
    desk.wait_until(lambda: "there is no run" in desk.notice)
    desk.press("Train")
    desk.wait_until(lambda: "holds other files" in desk.notice and desk.field("Run").isEnabled())
    desk.fill("Run", tmp_path / "new")
    assert desk.notice == ""


@pytest.mark.usefixtures("open_desk")
def test_the_command_opens_a_window_that_ctrl_c_closes(tmp_path):
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    with subprocess.Popen([PYENGINES, "gui", "gomoku", "--threats"], env=environment) as window:
        wait_until((tmp_path / "pyengines" / "gui.ini").exists)
        window.send_signal(signal.SIGINT)
        assert window.wait(60) == 0
    assert "game=gomoku" in (tmp_path / "pyengines" / "gui.ini").read_text()


@pytest.mark.usefixtures("open_desk")
def test_without_a_display_the_command_says_what_to_do():
    bare = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    for more, status, advice in (({}, 2, "pyengines play"), ({"QT_QPA_PLATFORM": "?"}, 1, "check")):
        done = run("gui", env=bare | more)
        assert (done.returncode, len(done.stderr.splitlines())) == (status, 1), done.stderr
        assert advice in done.stderr


def test_without_the_extra_the_command_says_what_to_do():
    code = (
        "import sys, pyengines.cli as c; sys.modules['PySide6'] = None; sys.exit(c.main(['gui']))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, "pip install '.[gui]'" in done.stderr) == (2, True)
    assert "neither a game" in refusal("gui", "go")


def test_the_window_keeps_out_of_the_core_and_of_other_objects_private_parts():
    for path in (ROOT / "pyengines" / "gui").rglob("*.py"):
        assert not re.search(r"\b_core\b|\.core\b", path.read_text()), path
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Attribute) and node.attr[0] == "_" != node.attr[1]:
                is_documented = node.attr in ("_replace", "_asdict", "_exit")
                assert is_documented or ast.unparse(node.value) in ("self", "super()"), (
                    path,
                    node.lineno,
                )
