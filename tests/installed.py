"""Runs each program of an installed wheel, on any system: `python tests/installed.py`."""

import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path


def program(name):
    found = shutil.which(name, path=sysconfig.get_path("scripts"))
    assert found, f"{name} is not installed"
    return found


def run(name, *arguments, typed=""):
    command = [program(name), *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout


def report(*arguments):
    return json.loads(run("pyengines", *arguments, "--json"))


def faults(folder, game, *engines):
    """Those of each engine, in two games."""
    entries = [word for engine in engines for word in ("--engine", *engine)]
    result = report("match", game, *entries, "--games", 2, "--concurrency", 2, "--out", folder)
    assert result["games"] == 2
    return [{kind: n for kind, n in each["faults"].items() if n} for each in result["engines"]]


def check_matches(folder):
    quick = ["st=60", "option.Nodes=30", "option.Hash=4"]
    for game, names in {
        "chess": ["pyengines-uci"] * 2,
        "connect4": ["pyengines-connect4"] * 2,
        "gomoku": ["pyengines-gomoku", "pbrain-pyengines"],
    }.items():
        engines = [[f"cmd={program(name)}", *quick] for name in names]
        assert faults(folder / game, game, *engines) == [{}, {}]


def check_faults(folder):
    """The match ends only once these engines are gone, and one of them sleeps for ten minutes."""
    mock = f'cmd="{sys.executable}" "{Path(__file__).with_name("mock_engine.py")}" gtp'
    for fault, kind, clock in [("exit", "crash", 60), ("stall", "stall", 1), ("line", "flood", 60)]:
        bad = [f"{mock} --fault {fault}", f"tc={clock}"]
        assert faults(folder / fault, "connect4", bad, [mock, "tc=60"]) == [{kind: 2}, {}]


def check_hatetris(folder):
    solved = report("hatetris", "solve", "--width", 5, "--checkpoint", folder / "beam")
    verified = run("pyengines", "hatetris", "verify", "-", "--json", typed=solved["base2048"])
    assert json.loads(verified)["score"] == solved["score"] > 0
    assert run("pyengines-hatetris", typed="next_piece\n") == "= S\n\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_matches(Path(scratch))
        check_faults(Path(scratch))
        check_hatetris(Path(scratch))
    print(f"The installed programs work on {sys.platform}.")
