"""pyengines-connect4 over a bare pipe, through an outside controller, and in a match."""

import json
import os
import random
import re
import shutil
import subprocess

import connect4_rules as rules
import pytest
from command_line import report
from conftest import ROOT
from engine_pipe import program
from gtp_pipe import GtpPipe
from hypothesis import given
from hypothesis import strategies as st
from pyengines.protocols.gtp.clock import Clock, read_time_rule

from pyengines import Limits

WIN = "play b A1; play w B1; play b A2; play w B2; play b A3; play w B3; play b A4"
FULL_BOARD = "DAGEDCEEAAFFAFGCEDBBGEEGCDCGBABABGFDFFCBDC"
#: A search that ends only when it is interrupted.
ENDLESS = "kata-set-param Tactics 0; kata-set-param MoveTime 3600000"


@pytest.fixture
def gtp(tmp_path):
    client = GtpPipe("pyengines-connect4", "--set", "MoveTime=50", "--set", "Hash=8", cwd=tmp_path)
    yield client
    client.close()


def transcript(typed):
    done = subprocess.run([program("pyengines-connect4")], input=typed, capture_output=True)
    assert done.returncode == 0
    return done.stdout.decode()


def test_replies_carry_their_id_and_nothing_else_is_printed():
    assert transcript(b"7 protocol_version\n8 fly\n") == "=7 2\n\n?8 unknown command\n\n"
    assert transcript(b"\r\n# note\n \t\n3\tprotocol_version # x\r\n") == "=3 2\n\n"
    assert transcript(b"proto\x01col\r_version") == "= 2\n\n"
    assert transcript(b"9 quit\nname\n") == "=9 \n\n"
    assert transcript(b"x" * 2**21 + b"\n4\n") == "? line too long\n\n?4 unknown command\n\n"


def test_every_listed_command_is_known(gtp):
    names = gtp.ask("list_commands").removeprefix("= ").split("\n")
    assert {"final_score", "loadsgf", "gogui-interrupt"} < set(names)
    assert {gtp.ask(f"known_command {name}") for name in names} == {"= true"}
    assert gtp.ask("known_command fly") == "= false"
    offered = gtp.ask("gogui-analyze_commands").removeprefix("= ").split("\n")
    assert "param/Options/pyengines-param" in offered
    assert all(gtp.ask(line.split("/")[2]).startswith("=") for line in offered)


def test_malformed_commands_are_syntax_errors(gtp):
    commands = "play b, play red D1, genmove, boardsize x, play w I9, komi, time_settings 1 1"
    commands += ", time_left b nan 0, kgs-time_settings hourglass 1, lz-analyze b x, loadsgf"
    assert {gtp.ask(command) for command in commands.split(", ")} == {"? syntax error"}


def test_only_the_real_size_is_taken_and_a_refusal_changes_nothing(gtp):
    sizes = "boardsize 7 6; rectangular_boardsize 7 6; boardsize 7; komi 6.5"
    assert gtp.ask(f"{sizes}; gogui-rules_board_size") == "= 7 6"
    assert gtp.ask("play b D1; boardsize 19") == "? unacceptable size"
    assert gtp.ask("rectangular_boardsize 7 7") == "? unacceptable size"
    assert gtp.ask("gogui-rules_side_to_move") == "= white"
    assert gtp.ask("gogui-rules_game_id") == "= Connect4"


def test_gogui_is_shown_a_square_board(gtp):
    assert gtp.ask("boardsize 7; play b D1; gogui-rules_board_size") == "= 7"
    rows = gtp.ask("gogui-rules_board").removeprefix("= ").split("\n")
    assert rows == [*[". . . . . . ."] * 6, ". . . X . . ."]
    assert gtp.ask("showboard").startswith("=\n 6 .")


def test_moves_are_read_in_any_case_and_as_bare_columns(gtp):
    assert gtp.ask("play BLACK d1; play W d; gogui-rules_legal_moves") == "= A1 B1 C1 D3 E1 F1 G1"
    rows = gtp.ask("gogui-rules_board").removeprefix("= ").split("\n")
    assert rows == [*[". . . . . . ."] * 4, ". . . O . . .", ". . . X . . ."]
    assert gtp.ask("play b 1; showboard").endswith("\n 1 X . . X . . .\n   A B C D E F G")


def test_illegal_moves_are_refused(gtp):
    for move in ("b D2", "b H1", "b D7", "b pass", "w D1", "b h", "b 8"):
        assert gtp.ask(f"play {move}") == "? illegal move"
    assert gtp.ask("genmove w") == gtp.ask("lz-genmove_analyze w") == "? out of turn"
    assert re.fullmatch("= [A-G]1", gtp.ask("genmove b"))
    assert gtp.ask("clear_board; " + "play b d; play w d; " * 3 + "play b d") == "? illegal move"
    assert gtp.ask("clear_board; undo") == "? cannot undo"


def test_a_won_game_goes_on_with_passes_alone(gtp):
    assert gtp.ask(f"{WIN}; genmove w") == "= pass"
    assert gtp.ask("play B PASS; final_score") == "= B+1"
    assert gtp.ask("genmove w") == "= pass"
    assert gtp.ask("lz-genmove_analyze w") == "=\nplay pass"
    assert gtp.ask("gogui-rules_legal_moves") == "="
    assert gtp.ask("gogui-rules_final_result") == "= Black wins"
    assert gtp.ask("play w B4") == "? illegal move"


def test_a_pass_is_one_step_of_undo(gtp):
    assert gtp.ask(f"{WIN}; play w pass; undo; final_score") == "= B+1"
    assert gtp.ask("undo; final_score") == "? cannot score"
    assert gtp.ask("gogui-rules_final_result") == "= Game not over"


def test_a_full_board_is_a_draw(gtp):
    moves = "; ".join(f"play {'bw'[ply % 2]} {column}" for ply, column in enumerate(FULL_BOARD))
    assert gtp.ask(f"{moves}; genmove b") == "= pass"
    assert gtp.ask("play w pass; final_score") == "= 0"
    assert gtp.ask("gogui-rules_final_result") == "= Draw"


def test_time_left_overrides_the_count_and_no_clock_means_move_time(gtp):
    assert gtp.ask("time_settings 0 1 0; time_left b 99999 0; genmove b").startswith("= ")
    overdrawn = f"{ENDLESS}; time_settings 99999 0 0; time_left w -1 0; genmove w"
    assert re.fullmatch("= [A-G][12]", gtp.ask(overdrawn))
    again = "kgs-time_settings byoyomi 0 9999 5; kgs-time_settings byoyomi 0 0.01 5; genmove b"
    assert re.fullmatch("= [A-G][123]", gtp.ask(again))


def test_overtime_follows_main_time():
    clock = Clock(read_time_rule("canadian", ["10", "30", "3"]))
    clock.spend(14)
    assert clock.limits(20) == Limits(clock=26, moves_to_go=2)
    clock.spend(6)
    assert clock.limits(20) == Limits(time=20)
    clock.spend(19)
    assert clock.limits(20) == Limits(clock=30, moves_to_go=3)
    clock = Clock(read_time_rule("byoyomi", ["0", "3", "5"]))
    clock.set_left(3, 5)
    assert clock.limits(20) == Limits(time=3)


@given(st.integers(0, 100), st.integers(1, 60), st.integers(1, 9), st.randoms())
def test_a_player_who_keeps_within_the_limits_is_never_late(main, period, stones, chance):
    clock = Clock(read_time_rule("canadian", [str(main), str(period), str(stones)]))
    left, to_play = main, 0
    for moves in range(30, 0, -1):
        limits = clock.limits(moves)
        seconds = chance.choice([0.1, 0.999]) * (limits.time or limits.clock * 0.8)
        clock.spend(seconds)
        left -= seconds
        if left < 0 and not to_play:
            left, to_play = left + period, stones
        assert left >= 0
        left, to_play = (period, stones) if to_play == 1 else (left, max(0, to_play - 1))


def test_analysis_runs_until_the_next_line(gtp):
    gtp.send("5 lz-analyze b 10")
    assert gtp.line() == "=5 "
    entry = r"info move ([A-G]1) visits \d+ winrate \d+ prior \d+ order \d pv \1( [A-G][1-6])* ?"
    assert re.fullmatch(f"(?:{entry})+", gtp.line())
    gtp.send("6 protocol_version")
    gtp.reply()
    assert gtp.reply() == "=6 2"

    gtp.send("kata-analyze")
    rates = re.findall(r"(?:winrate|prior) (\S+)", gtp.until("info move")[-1])
    assert rates
    assert all(0 <= float(rate) <= 1 for rate in rates)
    gtp.send("")
    gtp.reply()
    assert gtp.ask("name") == "= pyengines"
    assert transcript(b"lz-analyze 10\n").endswith("\n\n")


def test_a_move_with_analysis_is_the_last_lines_first(gtp):
    first, *_, last, played = gtp.ask("lz-genmove_analyze b 10").split("\n")
    assert (first, played) == ("=", f"play {last.split()[2]}")
    assert gtp.ask("gogui-rules_side_to_move") == "= white"


def test_interrupt_reaches_the_running_search_past_queued_commands(gtp):
    assert gtp.ask(f"gogui-interrupt; {ENDLESS}; play b D1") == "="
    gtp.send("genmove w; name; # interrupt")
    assert re.fullmatch("= [A-G][12]", gtp.reply())
    assert gtp.reply() == "= pyengines"


def test_options_are_listed_set_and_read(gtp):
    assert gtp.ask("pyengines-param move_overhead 30; kata-get-param Move_Overhead") == "= 30"
    assert gtp.ask("kata-set-param Threads 0") == "? invalid value"
    assert gtp.ask("kata-set-param Model no  such.nnue") == "? invalid value"
    assert gtp.ask("kata-set-param Fly 1") == gtp.ask("kata-get-param Fly") == "? unknown option"
    listed = gtp.ask("pyengines-param").removeprefix("= ").split("\n")
    assert {"[bool] Tactics 1", "[string] Threads 1", "[string] Move_Overhead 30"} < set(listed)
    assert {gtp.ask(f"pyengines-param {line.partition(' ')[2]}") for line in listed} == {"="}


@pytest.mark.parametrize("text", ["(;SZ[7];B[dg];W[df])", "(;SZ[7:6];B[df];W[de])"])
def test_loadsgf_stops_before_the_move_and_a_failure_keeps_the_game(gtp, tmp_path, text):
    for name in ("Game.sgf", "My  game 2.sgf"):
        (tmp_path / name).write_text(text)
        assert gtp.ask(f"loadsgf {name}; gogui-rules_legal_moves") == "= A1 B1 C1 D3 E1 F1 G1"
        assert gtp.ask(f"loadsgf {name} 2; gogui-rules_legal_moves") == "= A1 B1 C1 D2 E1 F1 G1"
    (tmp_path / "floating.sgf").write_text("(;SZ[7];B[aa])")
    for name in ("missing.sgf", "floating.sgf", "."):
        assert gtp.ask(f"loadsgf {name}") == "? cannot load file"
    assert gtp.ask("undo") == "="


def test_a_loaded_games_passes_are_steps_of_undo(gtp, tmp_path):
    (tmp_path / "won.sgf").write_text("(;SZ[7];B[ag];W[bg];B[af];W[bf];B[ae];W[be];B[ad];W[];B[])")
    assert gtp.ask("loadsgf won.sgf; undo; undo; final_score") == "= B+1"
    assert gtp.ask("loadsgf won.sgf 9; undo; undo; final_score") == "? cannot score"


def test_any_words_after_any_command_get_exactly_one_reply(gtp):
    chance = random.Random(3)
    names = [n for n in gtp.ask("list_commands")[2:].split() if n != "quit" and "-analyze" not in n]
    words = ["b", "w", "d", "a1", "pass", "7", "0", "-1", ".01", "²", "1e", "none", '"', "Level"]
    for number in range(600):
        arguments = " ".join(chance.choices(words, k=chance.randrange(4)))
        assert re.match(rf"[=?]{number}\b", gtp.ask(f"{number} {chance.choice(names)} {arguments}"))


def test_an_outside_controller_plays_full_games():
    if not shutil.which("node") or "NODE_PATH" not in os.environ:
        pytest.skip("needs Node.js, and npm's @sabaki/gtp on NODE_PATH")
    command = ["node", ROOT / "tests" / "gtp_controller.js", program("pyengines-connect4")]
    games = json.loads(subprocess.check_output([*command, "4", "Level=10", "Level=5"], timeout=300))
    assert len(games) == 4
    for game in games:
        moves = "".join(str(1 + "ABCDEFG".index(vertex[0])) for vertex in game["moves"][:-2])
        assert not rules.open_columns(moves)
        assert game["scores"] == [{0: "B+1", 1: "W+1", None: "0"}[rules.winner(moves)]] * 2


def test_the_engine_beats_a_simple_opponent_in_a_match(tmp_path):
    ours = ["--engine", f"cmd={program('pyengines-connect4')}", "option.Hash=8"]
    flags = ["--each", "nodes=3000", "--games", 6, "--out", tmp_path]
    summary = report("match", "connect4", *ours, *ours, "option.Opponent=blocker", *flags)
    assert summary["pairings"][0]["score"] > 0.8


@pytest.mark.parametrize(
    ("refused", "mended"),
    [
        ("kata-set-param Model missing.nnue", "kata-set-param Model builtin"),
        ("loadsgf missing.sgf", "clear_board"),
        ("boardsize 19", "boardsize 7"),
    ],
)
def test_no_move_is_made_in_place_of_what_was_refused(gtp, refused, mended):
    assert gtp.ask(refused).startswith("?")
    for request in ("genmove b", "lz-analyze 10", "kata-genmove_analyze b"):
        assert re.match(r"\? no move until .*(missing|unacceptable)", gtp.ask(request))
    assert re.fullmatch("= [A-G]1", gtp.ask(f"{mended}; genmove b"))


@pytest.mark.parametrize("refused", ["kata-set-param Model missing", "set_well 1", "load_replay ?"])
def test_the_hatetris_runner_does_the_same(refused):
    runner = GtpPipe("pyengines-hatetris")
    assert runner.ask(refused).startswith("?")
    assert runner.ask("genmove 1").startswith("? no move until")
    assert runner.ask("kata-set-param Model builtin; clear_board; genmove 1").startswith("= ")
    runner.close()


def test_setup_stones_are_loaded_and_played_on(gtp, tmp_path):
    (tmp_path / "g.sgf").write_text("(;SZ[7]AB[ae:ag]AW[bf][bg][gg])")
    assert gtp.ask("loadsgf g.sgf; genmove b") == "= A4"
