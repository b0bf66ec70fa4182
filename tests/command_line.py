"""Runs the installed `pyengines` command."""

import io
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import chess.pgn

PYENGINES = Path(sys.executable).with_name("pyengines")
OUR_ENGINE = f"cmd={Path(sys.executable).with_name('pyengines-uci')}"


def run(*arguments, **popen):
    command = [PYENGINES, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **popen)


def start(*arguments):
    command = [PYENGINES, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


def report(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    (line,) = done.stderr.splitlines()
    return line


def mock(flags="uci", *settings):
    """The words that enter tests/mock_engine.py in a match."""
    program = shlex.join([sys.executable, str(Path(__file__).with_name("mock_engine.py"))])
    return ["--engine", f"cmd={program} {flags}", f"proto={flags.split()[0]}", *settings]


def heard(log, command):
    return [line for line in log.read_text().splitlines() if line.startswith(command)]


def first_game_ends(match):
    """Waits for that in a match from `start`, and returns its line."""
    return next(line for line in match.stderr if line.startswith("game "))


def pgn_games(path):
    stream, games = io.StringIO(path.read_text("utf-8")), []
    while game := chess.pgn.read_game(stream):
        assert not game.errors
        games.append(game)
    return games


def wait_until(condition, seconds=60, pause=0.01):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found
