"""The commands that are for people and testing tools."""

import re
import subprocess

import chess
import pytest
from command_line import PYENGINES

FENS = [
    "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w Kkq f6 0 3",
    "8/5pk1/6p1/R6p/P4P1P/r5P1/6K1/8 b - - 7 41",
]


def field(lines, name):
    return next(line.removeprefix(name) for line in lines if line.startswith(name))


@pytest.mark.parametrize("fen", FENS)
def test_d_draws_the_board_and_flip_exchanges_the_colours(uci, fen):
    for commands, board in [("", chess.Board(fen)), ("flip;", chess.Board(fen).mirror())]:
        lines = uci.sync(f"position fen {fen}; {commands} d")
        assert field(lines, "Fen: ") == board.fen()
        drawn = [line.strip()[2:32:4].replace(" ", ".") for line in lines if "|" in line]
        assert drawn == str(board).replace(" ", "").split()


def test_eval_is_from_white_s_side(uci):
    def evaluation(commands):
        return float(field(uci.sync(commands + "; eval"), "Final evaluation ").split()[0])

    ahead = evaluation("position fen 4k3/pp6/8/8/8/8/PP6/R3K3 b - - 0 1")
    assert ahead == -evaluation("flip") > 2
    assert "in check" in uci.sync("position fen 4k3/8/8/8/8/8/4r3/4K3 w; eval")[0]


def test_clear_hash_forgets_searches_and_keeps_the_position(uci):
    uci.send("uci")
    assert "option name Clear Hash type button" in uci.until("uciok")
    first = uci.go(f"position fen {FENS[0]}; go depth 10")
    assert uci.go("go depth 10").number("nodes") != first.number("nodes")
    cleared = uci.go("setoption name Clear Hash; go depth 10")
    assert (cleared.number("nodes"), cleared.pv) == (first.number("nodes"), first.pv)


def test_bench_ends_as_openbench_reads_it_and_repeats(uci):
    program = PYENGINES.with_name("pyengines-uci")
    last = subprocess.check_output([program, "bench", "8"], text=True).splitlines()[-1]
    nodes = re.fullmatch(r"(\d+) nodes \d+ nps", last)[1]
    *_, again = uci.sync(f"position fen {FENS[1]}; bench 8")
    assert again.startswith(f"{nodes} nodes ")
    assert field(uci.sync("d"), "Fen: ") == FENS[1]
    refused = subprocess.run([program, "bench", "deep"], capture_output=True, text=True)
    assert (refused.returncode, "bench's depth" in refused.stderr) == (2, True)
