"""Every benchmark script runs, at a tiny size. Stockfish and the other peers are used if found."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

pytestmark = pytest.mark.slow

FILES = {
    "mate.epd": "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n",
    "games.pgn": "1. e4 {+0.90/9 0.1s} e5 {-0.40/9 0.1s} 1-0\n\n1. d4 {+0.20/9 0.1s} 1/2-1/2\n",
    "openings.txt": "h8i9\n",
}
#: The arguments, the peers that they need, and a part of the output.
RUNS = [
    ("all.py --only chess --data nothing --list", "", "endings.py"),
    ("api.py evaluate --seconds 0.01 --rounds 1", "", "gomoku"),
    ("api.py queue --seconds 0.2 --games 8", "", "batches of"),
    ("api.py gil --seconds 0.1", "", "gomoku"),
    ("cluster.py workers connect4 --seconds 1 --rounds 1 --threads 1", "", "bytes"),
    ("connect4.py transpositions --games 2", "", "Elo"),
    (
        "gomocup.py pbrain-pyengines --openings openings.txt --games 2 --st 0.05",
        "c-gomoku-cli",
        "Elo",
    ),
    ("endings.py mate.epd --seconds 0.1", "stockfish", "1 of 1"),
    ("gomoku.py speed pbrain-pyengines --st 0.05 --rounds 1", "", "ratio"),
    ("gomoku.py parts --st 0.002 --games 2", "", "threat search"),
    ("gomoku.py shares 50/20 --st 0.002 --games 2", "", "50/20"),
    ("hatetris.py widths 3", "", "3"),
    ("learner.py speed connect4 --seconds 0.3 --rounds 1 --positions 3000", "", "a core-second"),
    ("learner.py memory connect4 20000 --samples 9000 --positions 3000", "", "MiB"),
    ("length.py --rounds 1 --factor 1", "", "Gomoku over GTP"),
    ("levels.py level 2 --games 2 --game connect4", "", "level 2"),
    ("review.py games.pgn --stockfish-nodes 100 --nodes 100", "stockfish", "called blunder"),
    ("runner.py --rounds 1 --pairs 1", "stockfish fastchess", "its own"),
    ("soak.py games connect4 --games 2 --tc 0.2 --already-busy", "", "2 games"),
    ("speed.py --rounds 1 --nodes 500 --depth 3", "stockfish", "perft"),
    ("stalls.py --endings 3 --depth 4", "", "median"),
    ("strength.py times 2 8 --game connect4 --games 2", "", "Elo"),
    ("tune.py spsa chess values.json --nodes 100 --games 2", "", "2 games"),
    ("tune.py spsa gomoku values.json --nodes 10 --games 2", "", "2 games"),
    ("win_rate.py fit games.pgn --resamples 2", "", "3 positions"),
    ("win_rate.py scale games.pgn --seconds 0.01", "stockfish", "median gap"),
    ("window.py --seconds 0.1", "", "beam search"),
]


def test_every_script_is_run():
    scripts = [path for path in ROOT.glob("benchmarks/*.py") if "__main__" in path.read_text()]
    assert {path.name for path in scripts} == {command.split()[0] for command, _, _ in RUNS}


@pytest.mark.parametrize(("command", "peers", "expected"), RUNS, ids=[run[0] for run in RUNS])
def test_a_script_runs(tmp_path, command, peers, expected):
    for peer in peers.split():
        if not shutil.which(peer, path=os.environ["PATH"] + ":/usr/games"):
            pytest.skip(f"needs {peer}")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    script, *arguments = command.split()
    words = [sys.executable, ROOT / "benchmarks" / script, *arguments]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout
