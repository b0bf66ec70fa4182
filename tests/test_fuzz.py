"""A short seeded run of each fuzz target. docs/development.md has the long one."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

pytest.importorskip("atheris")

RUNS = {
    **dict.fromkeys(("uci", "connect4", "gomoku", "gomocup", "hatetris"), 100),
    **dict.fromkeys(("sgf", "psq", "pgn", "lines", "net", "shard"), 300),
    **dict.fromkeys(("lib", "pos", "packed", "suite", "conf", "beam"), 300),
    **dict.fromkeys(("fen", "replay"), 3000),
}


def fuzz(folder, *arguments):
    command = [sys.executable, Path(__file__).with_name("fuzz") / "run.py", *arguments]
    places = {"cwd": folder, "env": os.environ | {"TMPDIR": str(folder)}}
    return subprocess.run(command, capture_output=True, errors="replace", timeout=300, **places)


def test_every_target_is_run(tmp_path):
    assert set(fuzz(tmp_path).stderr.split("Targets:")[1].split()) == set(RUNS)


@pytest.mark.parametrize("target", RUNS)
def test_a_reader_takes_or_refuses_whatever_it_is_given(tmp_path, target):
    done = fuzz(tmp_path, target, "-seed=1", f"-runs={RUNS[target]}")
    assert done.returncode == 0, done.stderr[-3000:]
    assert f"Done {RUNS[target]} runs" in done.stderr
    # Without coverage it would drop its seeds, and try only noise.
    assert re.search(r"DONE +cov: [1-9]\d", done.stderr), done.stderr[-3000:]
