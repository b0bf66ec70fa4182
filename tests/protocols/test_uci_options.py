"""Options over UCI and on the command line."""

import resource
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
from engine_pipe import program
from uci_client import UciClient

import pyengines

SHIPPED = Path(pyengines.__file__).parent / "games/chess/weights/chess.nnue"


def defaults(uci):
    uci.send("uci")
    options = [line.removeprefix("option name ") for line in uci.until("uciok")[2:-1]]
    return {
        line.split(" type ")[0]: line.split(" default ")[1].split()[0]
        for line in options
        if " default " in line
    }


def fingerprint(uci):
    reply = uci.go("ucinewgame; go nodes 500")
    return reply.score, reply.pv


def mebibytes(uci):
    return psutil.Process(uci.process.pid).memory_info().rss >> 20


def test_option_names_ignore_case(uci):
    assert uci.sync("setoption name move overhead value 50") == []
    assert defaults(uci)["Move Overhead"] == "50"


@pytest.mark.parametrize(
    "words",
    [
        "name Nope value 1",
        "name Hash value abc",
        "name Hash value -1",
        "name Hash",
        "Hash 5",
        "name Tactics value maybe",
    ],
)
def test_a_bad_option_is_named_and_changes_nothing(uci, words):
    before = defaults(uci)
    (message,) = uci.sync(f"setoption {words}")
    assert message.startswith("info string")
    assert defaults(uci) == before


def test_model_paths_may_hold_spaces_and_accents(uci, tmp_path):
    path = tmp_path / "My Nets" / "réseau value 1.nnue"
    path.parent.mkdir()
    shutil.copy(SHIPPED, path)
    shipped = fingerprint(uci)
    for restoring in (path, "", "<empty>"):
        assert uci.sync("setoption name Model value builtin") == []
        assert fingerprint(uci) != shipped
        assert uci.sync(f"setoption name Model value {restoring}") == []
        assert fingerprint(uci) == shipped


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (None, "No such file"),
        (lambda net: b"", "empty"),
        (lambda net: net[:-1], "truncated"),
        (lambda net: net[:20], "truncated"),
        (lambda net: net[:-1] + bytes([net[-1] ^ 1]), "checksum"),
        (lambda net: net[:8] + b"\x09" + net[9:], "newer"),
        (lambda net: b"hello" * 99, "not a pyengines net"),
    ],
)
def test_a_bad_net_is_named_and_the_old_one_plays_on(uci, tmp_path, damage, cause):
    path = tmp_path / "bad.nnue"
    if damage:
        path.write_bytes(damage(SHIPPED.read_bytes()))
    uci.sync("setoption name Model value builtin")
    before = fingerprint(uci)
    (message,) = uci.sync(f"setoption name Model value {path}")
    assert str(path) in message
    assert cause in message.replace(str(path), "")
    uci.send("ucinewgame; position startpos; go nodes 9")
    repeated, bestmove = uci.until("bestmove")
    assert (str(path) in repeated, bestmove) == (True, "bestmove (none)")
    uci.sync("setoption name Model value builtin")
    assert fingerprint(uci) == before


def test_threads_that_do_not_fit_are_named_and_put_back():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (600_000_000, 600_000_000))

    uci = UciClient(preexec_fn=limit)
    assert uci.sync("setoption name Threads value 128") == [
        "info string there is not enough memory for Threads 128"
    ]
    assert (defaults(uci)["Threads"], uci.go("go nodes 9").number("nodes")) == ("1", 9)
    uci.close()


def test_a_smaller_hash_gives_memory_back_and_survives_a_new_game(uci):
    uci.go("setoption name Hash value 256; go nodes 9999")
    large = mebibytes(uci)
    uci.sync("setoption name Hash value 16; ucinewgame")
    uci.go("go nodes 9999")
    assert large - mebibytes(uci) > 200
    assert defaults(uci)["Hash"] == "16"


def test_a_full_graph_is_recycled_without_growing(uci):
    uci.go("setoption name Hash value 2; go nodes 50000")
    before = mebibytes(uci)
    assert uci.go("go nodes 400000").number("nodes") == 400_000
    assert mebibytes(uci) - before < 3


def test_an_option_set_during_a_search_applies_to_the_next(uci):
    uci.sync()
    before = mebibytes(uci)
    uci.go("go infinite; setoption name Hash value 32; stop")
    assert uci.sync() == []
    uci.go("go nodes 99")
    assert 80 < before - mebibytes(uci) < 110


def test_isready_after_stop_waits_for_the_commands_between_them(uci):
    lines = uci.sync("go infinite; stop; setoption name Hash value 0")
    assert lines[-2].startswith("bestmove")
    assert lines[-1].startswith("info string Hash")


def test_set_on_the_command_line_becomes_the_default():
    uci = UciClient("--set", "Threads=2", "--set", "move_overhead=5")
    assert defaults(uci).items() >= {"Threads": "2", "Move Overhead": "5"}.items()
    uci.close()


@pytest.mark.parametrize("arguments", [["--set", "Hash=0"], ["--set", "Hash"], ["--fast"]])
def test_a_bad_argument_gets_one_line_and_status_two(arguments):
    done = subprocess.run([program("pyengines-uci"), *arguments], capture_output=True, input=b"")
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)


def test_a_saved_model_plays_and_only_uci_reaches_stdout(uci, chess_run):
    assert uci.sync(f"setoption name Model value {chess_run / 'best'}") == []
    assert any(
        "tensorflow" in region.path for region in psutil.Process(uci.process.pid).memory_maps()
    )
    reply = uci.go("go nodes 99")
    assert all(line.startswith("info depth") for line in reply.lines[:-1])
    assert reply.number("nodes") == 99
    uci.send("quit")
    assert uci.process.wait(60) == 0
