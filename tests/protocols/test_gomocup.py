"""pbrain-pyengines over a bare pipe. Times are measured in benchmarks/gomoku.py."""

import re
import subprocess

import gomoku_rules as rules
import pytest
from engine_pipe import PATIENCE, program
from gomocup_pipe import ENDLESS, MOVE, BrainPipe, board
from pyengines.protocols.gomocup.info import Info
from pyengines.protocols.refusals import Refusals

from pyengines import Engine, InputError, Limits
from pyengines.engine.move_overhead import MoveOverhead


@pytest.fixture
def bare(tmp_path):
    client = BrainPipe("pbrain-pyengines", "--set", "MoveTime=50", "--set", "Hash=8", cwd=tmp_path)
    yield client
    client.close()


@pytest.fixture
def brain(bare):
    assert bare.ask("START 15") == "OK"
    return bare


def taken(moves):
    return {"{},{}".format(*rules.point(move)) for move in rules.split(moves)}


def test_about_comes_first_and_there_is_no_banner(bare):
    bare.send("ABOUT; START 15")
    assert bare.line().startswith('name="')
    assert bare.line() == "OK"


def test_sizes_that_we_lack_are_refused(bare):
    for command in (
        "START 0",
        "START 3",
        "START 4",
        "START 23",
        "START x",
        "START",
        "RECTSTART 20,15",
    ):
        assert bare.refuses(command)
    assert bare.ask("START 20") == bare.ask("RECTSTART 20,20") == "OK"
    bare.move("TURN 19,14")


def test_any_case_and_line_ending(bare):
    assert bare.ask(b"start 15\r\n\r\n") == "OK"
    bare.move(b"begin\r\n")


def test_unknown_commands_get_one_line_and_info_none(brain):
    assert brain.ask("FOO 1").startswith("UNKNOWN")
    assert brain.ask(b"x" * 2**21 + b"\n").startswith("UNKNOWN")
    brain.move("INFO foo a b; INFO folder C:\\a b; INFO; INFO max_memory 8589934592; BEGIN")


def test_a_bad_info_is_reported_when_a_move_is_asked_for(brain):
    assert "timeout_turn" in brain.ask("INFO timeout_turn soon; BEGIN")
    brain.move("BEGIN")
    assert brain.refuses("INFO rule 2; BEGIN")
    assert brain.refuses("BEGIN")
    brain.move("INFO rule 0; BEGIN")


def test_bad_turns_change_nothing(brain):
    for point in ("15,0", "-1,3", "7", "7,7,1", "h8"):
        assert brain.refuses(f"TURN {point}")
    brain.move("TURN 7,7")
    assert brain.refuses("TURN 7,7")


def test_an_empty_board_is_as_begin(brain):
    assert brain.move("BOARD; DONE") == "7,7"


@pytest.mark.parametrize("again", ["RESTART", "START 15"])
def test_a_new_game_empties_the_board(brain, again):
    brain.move("TURN 7,7")
    assert brain.ask(again) == "OK"
    brain.move("TURN 7,7")


def test_takeback_lifts_a_stone(brain):
    ours = brain.move("TURN 7,7")
    assert brain.ask(f"TAKEBACK {ours}") == brain.ask("TAKEBACK 7,7") == "OK"
    assert brain.refuses("TAKEBACK 7,7")
    brain.move(f"TURN {ours}")


def test_board_replaces_the_position_in_any_order_and_a_win_beats_a_block(brain):
    brain.move("TURN 4,0")
    assert (
        brain.move("BOARD; 0,0,1; 1,0,1; 2,0,1; 3,0,1; 0,5,2; 1,5,2; 2,5,2; 3,5,2; DONE") == "4,0"
    )
    assert brain.refuses("TURN 4,5")


def test_a_bad_board_gets_one_error_after_done(brain):
    for stones in ("7,7,1; 7,7,2; 8,8,1", "7,7,3", "7,7", "ABOUT", "; ".join(["1,1,1"] * 5000)):
        assert brain.refuses(f"BOARD; {stones}; DONE")
        assert brain.ask("RESTART") == "OK"


@pytest.mark.parametrize("typed", [b"END\nABOUT\n", b"", b"BOARD\n7,7,1\n", b"BOARD\nEND\nDONE\n"])
def test_the_end_has_no_output(typed):
    done = subprocess.run([program("pbrain-pyengines")], input=typed, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


def test_end_stops_a_search(brain):
    brain.move(f"{ENDLESS}; TURN 7,7; END")
    assert brain.process.wait(PATIENCE) == 0


def test_swap2(brain):
    opening = brain.ask("INFO rule 1; SWAP2BOARD; DONE").split()
    assert len(set(opening)) == 3
    assert all(map(MOVE.fullmatch, opening))
    for stones in ("7,7; 8,7; 9,9", "7,7; 8,7; 9,9; 8,8; 8,6"):
        reply = brain.ask(f"SWAP2BOARD; {stones}; DONE")
        assert reply == "SWAP" or (MOVE.fullmatch(reply) and reply not in stones.split("; "))
    assert brain.ask("SWAP2BOARD; 7,7; 0,0; 8,8; DONE") == "SWAP"
    brain.move("SWAP2BOARD; 0,0; 7,7; 14,14; 8,8; 0,14; DONE")
    assert brain.refuses("SWAP2BOARD; 7,7; DONE")


@pytest.mark.parametrize(
    "limit",
    [
        "INFO timeout_turn 0",
        "INFO time_left -5",
        "INFO time_left 100",
        "INFO timeout_match 200",
        "INFO max_node 100",
        "INFO max_depth 5",
        "INFO Level 3",
        "INFO timeout_turn 200; INFO timeout_match 0",
    ],
)
def test_each_limit_ends_the_search_even_if_it_came_before_start(bare, limit):
    assert bare.ask(f"{ENDLESS}; {limit}; START 15") == "OK"
    bare.move("BOARD; 10,10,1; 10,11,2; 11,11,1; 9,10,2; DONE")


def test_info_becomes_limits_and_memory():
    engine = Engine("gomoku")
    info = Info(engine, Refusals())
    assert info.limits(50) == Limits(time=0.25)
    for text in ("timeout_turn 5000", "TIMEOUT_MATCH 120000", "max_memory 83886080"):
        info.take(text)
    info.spend(1)
    assert info.limits(50) == Limits(time=5, clock=120 - 1.02, moves_to_go=50)
    for seconds, hash_mib in ((0, 16), (0.5, 32), (0.1, 32), (5, 48)):
        info.take_memory(Limits(time=seconds))
        assert engine.options["Hash"] == hash_mib
    info.take("time_left 2147483647")
    assert info.limits(50) == Limits(time=5)


def test_the_margin_grows_after_a_late_reply_and_shrinks_again(monkeypatch):
    overhead, now = MoveOverhead(), [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])

    def move(delay):
        allowed = overhead.limits(Limits(time=0.25), now[0] - 0.004, 0.02).time
        now[0] += allowed - 0.02 + delay
        overhead.replied()
        return allowed

    assert move(0.03) == pytest.approx(0.246)
    assert move(9) == pytest.approx(0.246 - (0.045 - 0.02))
    assert move(0) == pytest.approx(0.246 - 0.05)
    assert [move(0) for _ in range(200)][-1] == pytest.approx(0.246)


def test_a_four_is_blocked_even_in_a_lost_game(brain):
    assert brain.move(board("h8h7i7g9h6g5g7i6g8f8f6e5f5j10i10i11k9h10j12l10")) == "4,6"


def test_six_win_only_in_freestyle_and_for_white_in_renju(brain):
    for rule, move in ((0, "3,0"), (1, "11,7"), (4, "11,7")):
        assert brain.move(f"INFO rule {rule}; {board('a1h8b1i8c1j8e1k8f1g15g8m15')}") == move
    assert brain.move(board("h8a1j8b1l8c1n8e1o15f1m14")) == "3,0"


@pytest.mark.parametrize(
    ("moves", "forbidden"), [("h8g6f6g5f7g4h7g3g2a1", "6,6"), ("h8h9i8i9j9h10j10g11f12k7", "9,7")]
)
def test_a_block_that_is_forbidden_is_not_played(brain, moves, forbidden):
    assert brain.move(f"INFO rule 4; {board(moves)}") not in taken(moves) | {forbidden}


def test_caro_is_rule_8_and_with_exactly_five_9(brain):
    blocked = board("h8g8i8m8j8a1k8a3")
    assert brain.ask(f"INFO rule 0; {blocked}") == "11,7"
    assert brain.refuses("TURN 0,14")
    for rule in (8, 9):
        brain.move(f"INFO rule {rule}; {blocked}")
        brain.move("TURN 0,14")


def test_a_five_wins_though_it_makes_an_overline_too(brain):
    moves = "a1o15b1m15c1k15e1i15f1g15d2e15d3c15d4a15d5o13"
    assert brain.move(f"INFO rule 4; {board(moves)}") in ("3,0", "3,5")
    engine = Engine("gomoku", {"Rule": "renju"})
    engine.set_position(moves, ["d1"])
    assert engine.search().best.mate == 0


@pytest.mark.parametrize(
    ("moves", "move", "forbidden"),
    [
        ("d8a1f8c1h8e1j8g1", "g8", "double four"),
        ("m6j8k4o3n6m10l4e1k7m14n3f8l3e11m4d2", "n5", None),
        ("m6j8k4o3n6m10l4e1k7m14n3f8l3e11m4d2", "l5", "forbidden"),
        ("f5c7g5e4d5n1f6m7e7a7e8d13h4k3h6m8c8m15", "f8", None),
    ],
)
def test_subtle_forbidden_moves(moves, move, forbidden):
    engine = Engine("gomoku", {"Rule": "renju"})
    engine.set_position(moves)
    assert engine.is_legal(move) == (not forbidden)
    if forbidden:
        with pytest.raises(InputError, match=forbidden):
            engine.play(move)


def test_the_last_point_and_a_full_board(bare):
    stones = [f"{x},{y},{1 if (x + 2 * y) % 4 < 2 else 2}" for x in range(5) for y in range(5)]
    assert bare.ask("START 5") == "OK"
    assert bare.move("; ".join(["BOARD", *stones[:-1], "DONE"])) == "4,4"
    assert bare.refuses("; ".join(["BOARD", *stones, "DONE"]))


@pytest.mark.parametrize(
    ("refused", "mended"),
    [
        ("INFO Model missing.nnue; TURN 0,0", "INFO Model builtin"),
        ("INFO RunLength 9; TURN 0,0", "INFO RunLength 5"),
        ("START 23", "START 15"),
        ("BOARD; 7,7,1; 7,7,2; DONE", "RESTART"),
    ],
)
def test_no_move_is_made_in_place_of_what_was_refused(bare, refused, mended):
    assert bare.ask("START 15") == "OK"
    assert bare.refuses(refused)
    assert "no move until" in bare.ask("TURN 1,1")
    bare.send(f"{mended}; ABOUT")
    bare.until("name=")
    bare.move("TURN 1,1")


@pytest.mark.parametrize("key", ["max_node", "max_depth", "thread_num", "timeout_match"])
def test_a_negative_limit_is_no_limit(bare, key):
    assert bare.ask("START 15") == "OK"
    bare.send(f"INFO {key} -1; TURN 7,7")
    assert int(re.search(r" n (\d+)", bare.line())[1]) > 2
    assert MOVE.fullmatch(bare.line())
