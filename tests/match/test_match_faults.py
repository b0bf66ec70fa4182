"""Engines that misbehave, and matches that are killed."""

import os
import random
import re
import resource
import signal
import time

import psutil
import pytest
from command_line import first_game_ends, mock, pgn_games, refusal, report, run, start, wait_until

pytestmark = pytest.mark.slow


def processes(log):
    return [int(number) for number in re.findall(r"process (\d+)", log.read_text())]


def all_gone(log):
    def is_alive(number):
        try:
            return psutil.Process(number).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes(log)))


@pytest.mark.parametrize(
    ("fault", "limit", "kind", "termination", "words"),
    [
        ("exit", "tc=60", "crash", "abandoned", "crashed (exit status 1; out of cheese)"),
        ("segfault", "tc=60", "crash", "abandoned", "crashed (Segmentation fault)"),
        ("close", "tc=60", "crash", "abandoned", "crashed (it closed its input or output)"),
        ("stall", "tc=1", "stall", "stalled connection", "stalled"),
        ("stall", "nodes=1 timeout=2", "stall", "stalled connection", "did not move in 2 s"),
        ("slow", "tc=1.1", "time", "time forfeit", "lost on time"),
        ("slow", "st=1", "time", "time forfeit", "lost on time"),
        ("illegal", "tc=60", "illegal_move", "illegal move", "illegal move ('a1h7"),
        ("flood", "tc=60", "flood", "output flood", "flooded"),
        ("line", "tc=60", "flood", "output flood", "flooded"),
        ("errors", "tc=60", "flood", "output flood", "flooded"),
    ],
)
def test_a_fault_loses_is_named_and_gets_a_restart(
    tmp_path, fault, limit, kind, termination, words
):
    log = tmp_path / "log"
    engines = [*mock(f"uci --fault {fault} --log {log}", *limit.split()), *mock("uci", "tc=60")]
    bad, good = report("match", "chess", *engines, "--out", tmp_path)["engines"]
    assert (bad["losses"], bad["faults"][kind], sum(good["faults"].values())) == (2, 2, 0)
    games = pgn_games(tmp_path / "games.pgn")
    for game, side, plies in zip(games, ("White", "Black"), (4, 5), strict=True):
        assert (game.headers["Termination"], game.end().ply()) == (termination, plies)
        assert re.search(f"{side} .*{re.escape(words)}", game.end().comments[0])
    assert len(processes(log)) == 3  # one to check the settings, and one for each game
    assert all_gone(log)


@pytest.mark.parametrize("protocol", ["gtp", "gomocup"])
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("exit", "crash"),
        ("stall", "stall"),
        ("slow", "time"),
        ("illegal", "illegal_move"),
        ("flood", "flood"),
    ],
)
def test_faults_are_caught_in_every_protocol(tmp_path, protocol, fault, kind):
    limit = "st=1" if kind in ("stall", "time") else "st=60"
    engines = [*mock(f"{protocol} --fault {fault}", limit), *mock("gtp", "st=60")]
    bad, _ = report("match", "connect4", *engines, "--games", 1, "--out", tmp_path)["engines"]
    assert (bad["losses"], bad["faults"][kind]) == (1, 1)
    assert ("RE[W+T]" if kind == "time" else "RE[W+F]") in (tmp_path / "games.sgf").read_text()


@pytest.mark.parametrize("quirk", ["noise", "twice", "between", "stay"])
def test_a_harmless_quirk_costs_nothing(tmp_path, quirk):
    log = tmp_path / "log"
    engines = [*mock(f"uci --fault {quirk} --log {log}"), *mock()]
    summary = report("match", "chess", *engines, "--tc", 60, "--maxmoves", 5, "--out", tmp_path)
    assert summary["engines"][0]["draws"] == 2
    assert all_gone(log)


def test_a_loss_on_time_is_a_draw_against_a_bare_king(tmp_path):
    (tmp_path / "book.epd").write_text("7k/8/8/8/8/8/8/R3K3 w - -\n")
    engines = [*mock("uci --fault slow --after 0", "tc=1"), *mock("uci", "tc=60")]
    flags = ["--openings", f"file={tmp_path}/book.epd", "--out", tmp_path]
    slow = report("match", "chess", *engines, *flags)["engines"][0]
    assert (slow["draws"], slow["losses"], slow["faults"]["time"]) == (1, 1, 2)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_engine_outlives_the_match(tmp_path, ending):
    log = tmp_path / "log"
    log.touch()
    engine = mock(f"uci --fault stay --delay 600 --log {log}")
    match = start("match", "chess", *engine, *engine, "--tc", 600, "--out", tmp_path)
    wait_until(lambda: "\ngo " in log.read_text())
    os.killpg(match.pid, ending)
    _, errors = match.communicate(timeout=60)
    if ending == signal.SIGKILL:
        wait_until(lambda: all_gone(log))
    else:
        assert (match.returncode, "the same command resumes" in errors) == (130, True)
    assert len(processes(log)) == 8
    assert all_gone(log)
    assert pgn_games(tmp_path / "games.pgn") == []


def test_suspending_the_match_costs_no_game_on_time(tmp_path):
    log = tmp_path / "log"
    log.touch()
    engines = [*mock(f"uci --delay 0.5 --log {log}"), *mock()]
    match = start("match", "chess", *engines, "--st", 1.5, "--maxmoves", 2, "--out", tmp_path)
    wait_until(lambda: "\ngo " in log.read_text())
    match.send_signal(signal.SIGSTOP)
    time.sleep(2)
    match.send_signal(signal.SIGCONT)
    match.communicate(timeout=60)
    assert [game.headers["Result"] for game in pgn_games(tmp_path / "games.pgn")] == ["1/2-1/2"] * 2
    assert log.read_text().count("ucinewgame") == 3


def test_an_engine_that_no_longer_starts_stops_the_match_and_loses_nothing(tmp_path):
    net = tmp_path / "net"
    net.touch()
    engines = [*mock(f"gtp --delay 0.02 --needs {net}", "restart=on"), *mock("gtp")]
    command = ["match", "connect4", *engines, "--st", 60, "--games", 8, "--out", tmp_path]
    match = start(*command)
    first_game_ends(match)
    net.unlink()
    assert "no longer starts" in match.communicate(timeout=60)[1]
    assert match.returncode == 1
    assert f"argument {net} is gone" in refusal(*command)
    net.touch()
    fragile = report(*command)["engines"][0]
    assert (fragile["games"], fragile["faults"]["crash"]) == (8, 0)


def quick_match(out, games, *more):
    engine = mock("gtp --style random --delay 0.002")
    return [
        "match",
        "connect4",
        *engine,
        *engine,
        "--st",
        60,
        "--games",
        games,
        "--out",
        out,
        *more,
    ]


def records(out):
    path = out / "games.sgf"
    return path.read_text().split("\n\n")[:-1] if path.exists() else []


def test_twenty_kills_lose_no_finished_game_and_count_none_twice(tmp_path):
    chance, command = random.Random(1), quick_match(tmp_path, 300, "--concurrency", 2)
    announced, kept = [], set()
    for kill in range(20):
        match = start(*command)
        first_line = first_game_ends(match) if kill % 2 else ""
        time.sleep(chance.uniform(0, 0.4))
        match.kill()
        announced += re.findall(r"game (\d+):", first_line + match.stderr.read())
        assert match.wait() == -signal.SIGKILL
        kept |= set(records(tmp_path))
    last = run(*command)
    announced += re.findall(r"game (\d+):", last.stderr)
    assert len(announced) == len(set(announced))
    assert 0 < len(kept) < 300
    assert kept <= set(records(tmp_path))
    rounds = [re.search(r"RO\[(.*?)]", record)[1] for record in records(tmp_path)]
    assert sorted(rounds) == sorted(f"{r}.{g}" for r in range(1, 151) for g in (1, 2))
    assert sum(report(*command)["pairings"][0]["pentanomial"]) == 150


def test_a_torn_or_damaged_game_is_played_again_and_the_others_are_kept(tmp_path):
    report(*quick_match(tmp_path, 6))
    before, journal = records(tmp_path), tmp_path / "match.journal"
    journal.write_bytes(journal.read_bytes().replace(b'"number": 1,', b'"number": 7,')[:-20])
    done = run(*quick_match(tmp_path, 6))
    assert "damaged at line 4" in done.stderr
    assert re.findall(r"game (\d+):", done.stderr) == ["2", "6"]
    assert records(tmp_path)[:6] == before
    assert report(*quick_match(tmp_path, 6))["games"] == 6


def test_a_full_disk_stops_the_match_and_it_resumes(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    full = run(*quick_match(tmp_path, 20), preexec_fn=limit)
    assert (full.returncode, "the same command resumes" in full.stderr) == (1, True)
    assert report(*quick_match(tmp_path, 20))["games"] == len(records(tmp_path)) == 20


def test_other_settings_are_refused_by_name(tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("44\n")
    command = quick_match(tmp_path, 2, "--openings", f"file={book}")
    summary = report(*command)
    assert "engine 1's st was 60.0 and is now 5.0" in refusal(*command, "--st", 5)
    assert "--games was 2 and is now 1" in refusal(*command, "--games", 1)
    assert "option.Hash was not set" in refusal(*command, "--each", "option.Hash=1")
    book.write_text("# the same opening\r\nd d\r\n")
    assert report(*command, "--concurrency", 2) == summary
    book.write_text("45\n")
    assert "--openings" in refusal(*command)


def test_a_folder_takes_one_match_at_a_time_and_keeps_strangers_records(tmp_path):
    match = start(*quick_match(tmp_path / "busy", 10_000))
    first_game_ends(match)
    try:
        assert "another match is running" in refusal(*quick_match(tmp_path / "busy", 10_000))
    finally:
        match.terminate()
        match.communicate()
    (tmp_path / "games.sgf").write_text("mine")
    assert "without its journal" in refusal(*quick_match(tmp_path, 2))
    assert (tmp_path / "games.sgf").read_text() == "mine"
