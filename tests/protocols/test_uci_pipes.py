"""How the engine program treats its pipes."""

import os
import subprocess

import pytest
from engine_pipe import PATIENCE, program
from hypothesis import given, settings
from hypothesis import strategies as st


def run(data, **environment):
    done = subprocess.run(
        [program("pyengines-uci")],
        input=data,
        capture_output=True,
        timeout=PATIENCE,
        env=os.environ | environment,
    )
    assert done.returncode == 0
    assert environment or done.stderr == b""
    return done.stderr.decode() if environment else done.stdout.decode().splitlines()


def test_untidy_input_reads_like_clean_input():
    clean = run(b"uci\nisready\nposition startpos moves e2e4\ngo perft 2\n")
    untidy = b"\xef\xbb\xbfuci\r\n\r\nxboard\n\xff\xfe\x00\n xyzzy isready \r\n"
    assert run(untidy + b"position\tstartpos   moves\te2e4\r\ngo  perft\t2") == clean
    assert clean[-1] == "Nodes searched: 600"


@pytest.mark.parametrize(
    "commands",
    [
        b"",
        b"go infinite\n",
        b"go ponder\n",
        b"go nodes 99999999999\nquit\n",
        b"go perft 15\nquit\n",
    ],
)
def test_end_of_input_and_quit_exit_cleanly(commands):
    assert run(b"isready\n" + commands)[0] == "readyok"


def test_end_of_input_lets_timed_searches_finish():
    lines = run(b"go movetime 500\ngo movetime 500\n")
    finals = [lines[i - 1].split() for i, line in enumerate(lines) if line.startswith("bestmove")]
    assert len(finals) == 2
    assert int(finals[1][finals[1].index("time") + 1]) > 400


def test_a_closed_stdout_ends_the_engine_without_a_traceback():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([program("pyengines-uci")], bufsize=0, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"go infinite\nisready\n")
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == b""


def test_every_line_is_flushed_whole_during_a_search(uci):
    uci.send("go infinite")
    lines = []
    for _ in range(1000):
        uci.send("isready")
        lines += uci.until("readyok")
    assert all(line == "readyok" or line.startswith("info depth") for line in lines)
    assert all(line == line.strip() for line in lines + uci.go("stop").lines)


def test_an_overlong_line_is_refused_and_the_next_one_read():
    message, ready = run(b"position " + b"x" * 3_000_000 + b" quit\nisready\n")
    assert "ignored a line" in message
    assert ready == "readyok"


def test_users_text_cannot_forge_a_line():
    (message,) = run("setoption name Model value a\x0b\x85\u2028bestmove a1a1\n".encode())
    assert message.startswith("info string")


def test_playing_imports_nothing_heavy():
    imports = run(b"uci\ngo nodes 9\n", PYTHONPROFILEIMPORTTIME="1")
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "pyengines.engine.engine" in modules
    assert not modules & {"numpy", "chess", "rich", "tensorflow"}


WORDS = [
    *("position", "fen", "startpos", "moves", "e2e4", "8/8/8/8/8/8/8/K6k", "w", "ucinewgame"),
    *("setoption", "name", "value", "MultiPV", "Model", "-1", "0", "2", "\x00", "é"),
    *("go", "nodes", "searchmoves", "ponder", "ponderhit", "mate", "perft", "wtime", "stop"),
]


@settings(max_examples=15)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), min_size=20, max_size=40)
)
def test_any_jumble_of_commands_leaves_the_engine_working(lines):
    script = "\n".join([*lines, "stop", "position startpos", "go perft 2"])
    assert run(script.encode())[-1] == "Nodes searched: 400"


@pytest.mark.parametrize("closed", [">&-", "<&-", "2>&-"])
@pytest.mark.parametrize(
    "name", ["pyengines-uci", "pyengines-gomoku", "pbrain-pyengines", "pyengines-hatetris"]
)
def test_an_engine_that_starts_with_a_stream_closed_exits_quietly(name, closed):
    command = ["sh", "-c", f'"$0" {closed}', program(name)]
    done = subprocess.run(command, input=b"", capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
