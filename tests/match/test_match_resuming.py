"""A resumed match is the same match, and leaves the user's files as they are."""

import os
import re
import resource
import shutil
import sys

import pytest
from command_line import OUR_ENGINE, first_game_ends, mock, pgn_games, refusal, report, run, start
from conftest import ROOT

SHORT = ["--nodes", 1, "--maxmoves", 2]


def rounds(path):
    return [game.headers["Round"] for game in pgn_games(path)]


def test_the_folder_alone_extends_a_match_from_anywhere_or_shows_its_result(tmp_path):
    (tmp_path / "book.txt").write_text("e4\nd4\nc4\n")
    flags = [*SHORT, "-openings", "file=book.txt", "-rounds", 1, "-pgnout", "file=all.pgn"]
    first = run("match", "chess", *mock(), *mock(), *flags, cwd=tmp_path)
    (folder,) = tmp_path.glob("match-*")
    assert "No games were played" not in first.stdout
    assert report("match", "--out", folder, "--rounds", 2)["games"] == 4
    assert report("match", "chess", "--out", folder, "--games", 6)["games"] == 6
    moves = [game.next().san() for game in pgn_games(tmp_path / "all.pgn")]
    assert moves == ["e4", "e4", "d4", "d4", "c4", "c4"]
    (tmp_path / "book.txt").unlink()
    shown = run("match", "--out", folder)
    assert (shown.returncode, "No games were played now" in shown.stdout) == (0, True)
    assert "holds no match" in refusal("match", "--out", tmp_path)


@pytest.mark.parametrize(
    ("changed", "name"),
    [
        ("engine", "engine 1's program"),
        ("net", "engine 1's argument net"),
        ("model/variables/data", "engine 2's argument model/variables/data"),
    ],
)
def test_a_changed_program_or_file_is_refused_by_name(tmp_path, changed, name):
    script = tmp_path / "engine"
    script.write_text(f"#!{sys.executable}\n{(ROOT / 'tests' / 'mock_engine.py').read_text()}")
    script.chmod(0o755)
    (tmp_path / "model" / "variables").mkdir(parents=True)
    for file in ("net", "model/variables/data", "log"):
        (tmp_path / file).write_text("one")
    first = ["--engine", "cmd=./engine", "args=uci --needs=net --log log"]
    second = mock("uci --needs model")
    command = ["match", "chess", *first, *second, *SHORT, "--out", "out"]
    assert run(*command, cwd=tmp_path).returncode == 0
    before = (tmp_path / changed).read_text()
    (tmp_path / changed).write_text(before[:-1] + "#")
    for more in (command, [*command, "--games", 4], ["match", "--out", "out", "--games", 4]):
        done = run(*more, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (2, "")
        assert re.search(f"{name} .* has changed", done.stderr)
    (tmp_path / changed).write_text(
        before
    )  # the same bytes, at a later time; and the log has grown
    assert report("match", "--out", tmp_path / "out", "--games", 4)["games"] == 4


def test_a_net_that_is_replaced_during_a_match_stops_it(tmp_path):
    net = shutil.copy(ROOT / "pyengines/games/chess/weights/chess.nnue", tmp_path / "net.nnue")
    ours = ["--engine", OUR_ENGINE, f"option.Model={net}", "restart=on"]
    match = start("match", "chess", *ours, *mock(), *SHORT, "--games", 1000, "--out", tmp_path)
    first_game_ends(match)
    os.replace(shutil.copy(ROOT / "tests/stored/1/chess/best.nnue", tmp_path), net)  # noqa: PTH105
    assert re.search("option.Model .* has changed during", match.communicate(timeout=60)[1])
    assert "option.Model" in refusal("match", "--out", tmp_path)
    assert "installed _core" in (tmp_path / "match.journal").read_text()


def test_a_file_that_the_engine_writes_can_be_left_out(tmp_path):
    learned = tmp_path / "learned"
    learned.write_text("one")
    report(
        "match", "chess", *mock(f"uci --needs {learned}"), *mock(), *SHORT, "--out", tmp_path / "m"
    )
    learned.write_text("two")
    more = ["match", "--out", tmp_path / "m", "--games", 4]
    assert "writes=FILE" in refusal(*more)
    assert report(*more, "--each", f"writes={learned}")["games"] == 4


def test_the_users_notes_survive_and_a_lost_file_comes_back(tmp_path):
    records, copy = tmp_path / "games.pgn", tmp_path / "copy.pgn"
    copy.write_text("1. c4 *")
    report("match", "chess", *mock(), *mock(), *SHORT, "--pgnout", copy, "--out", tmp_path)
    records.write_text(edited := records.read_text().replace("1. a3", "{ Why? } 1. a3").strip())
    report("match", "--out", tmp_path)
    assert records.read_text() == edited
    report("match", "--out", tmp_path, "--games", 4)
    assert records.read_text().startswith(edited)
    assert rounds(records) == rounds(copy)[1:] == ["1.1", "1.2", "2.1", "2.2"]

    records.write_text(shortened := records.read_text().rpartition("[Event")[0])
    report("match", "--out", tmp_path)
    assert records.read_text() == shortened
    records.unlink()
    report("match", "--out", tmp_path)
    assert len(rounds(records)) == 4


@pytest.mark.parametrize("note", ["", "{ Mine }"])
def test_a_game_that_a_full_disk_kept_from_a_file_is_written_later(tmp_path, note):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    copy = tmp_path / "copy.pgn"
    copy.write_text("\n" * (99_900 + 100 * bool(note)))
    command = ["match", "chess", *mock(), *mock(), *SHORT, "--pgnout", copy, "--out", tmp_path]
    assert run(*command, preexec_fn=limit).returncode == 1
    copy.write_text(note + copy.read_text())
    assert "resuming after 1 games" in run(*command).stderr
    assert copy.read_text().removeprefix(note).lstrip() == (tmp_path / "games.pgn").read_text()


def test_an_engine_behind_a_launcher_and_a_net_beside_a_log_are_known_too(tmp_path, monkeypatch):
    (tmp_path / "nets").mkdir()
    program, net = tmp_path / "my-engine", tmp_path / "nets" / "net"
    program.write_text(f'#!/bin/sh\nexec {mock()[1].removeprefix("cmd=")} "$@"\n')
    program.chmod(0o755)
    for file in (net, log := net.with_name("log"), start_file := tmp_path / "start"):
        file.write_text("one")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    ours = [
        "--engine",
        f"cmd=nice my-engine --needs {net.parent} --log {log}",
        f"initstr=load {start_file}",
    ]
    report("match", "chess", *ours, *mock(), *SHORT, "--out", tmp_path / "m")
    for file in (program, net, start_file):
        file.write_text((before := file.read_text()) + "#")
        assert f"({file}) has changed" in refusal("match", "--out", tmp_path / "m", "--games", 4)
        assert f"({file}) has changed" in run("match", "--out", tmp_path / "m").stderr
        file.write_text(before)
    assert report("match", "--out", tmp_path / "m", "--games", 4)["games"] == 4


def test_a_bad_opening_deep_in_the_book_is_passed_over_and_none_is_played_twice(tmp_path):
    (tmp_path / "book.txt").write_text("a3\n" * 2000 + "e5\ne4\nf3 e5 g4 Qh4\nd4\nc4\n")
    flags = [*SHORT, "--openings", f"file={tmp_path}/book.txt", "start=2000", "--out", tmp_path]
    done = run("match", "chess", *mock(), *mock(), *flags, "--games", 5)
    assert (done.returncode, re.findall(r"line (\d+)", done.stderr)) == (0, ["2001", "2003"])
    report("match", "--out", tmp_path, "--games", 8)
    moves = [game.next().san() for game in pgn_games(tmp_path / "games.pgn")]
    assert moves == ["a3", "a3", "e4", "e4", "d4", "d4", "c4", "c4"]


def test_an_opening_that_is_first_read_in_its_turn_strands_nothing_either(tmp_path):
    shuffled = "rkr5/8/8/8/8/8/8/RKR5 w CAca -"
    (tmp_path / "book.txt").write_text("e5\n" * 1999 + f"e4\ne5\n{shuffled}\nd4\n")
    flags = [*SHORT, "--openings", f"file={tmp_path}/book.txt", "--games", 4, "--out", tmp_path]
    summary = report("match", "chess", *mock("uci --plain"), *mock(), *flags)
    assert summary["engines"][0]["draws"] == 4
    assert [game.next().san() for game in pgn_games(tmp_path / "games.pgn")][::2] == ["e4", "d4"]
