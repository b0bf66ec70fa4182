"""What Yixin Board sends, by its source. A point is a row from the top, and a column."""

import re

import pytest
from gomocup_pipe import ENDLESS, MOVE, BrainPipe, board

#: What the board sends as it starts, at the level "unlimited time".
GREETING = (
    "info show_detail 1; yxshowinfo; START 15 15; INFO max_node -1; INFO timeout_match 100000000; "
    "INFO time_left 100000000; INFO timeout_turn 2000000; INFO max_depth 225; "
    "INFO time_increment 0; INFO caution_factor 1; INFO thread_num 1; INFO hash_size 8192; "
    "INFO pondering 0; INFO vcthread 0"
)
EVEN = "c3e4d6f5"


@pytest.fixture
def yixin(tmp_path):
    client = BrainPipe("pbrain-pyengines", cwd=tmp_path)
    client.send(GREETING)
    assert [client.line() for _ in range(3)] == [
        "MESSAGE INFO MAX_THREAD_NUM 128",
        "MESSAGE INFO MAX_HASH_SIZE 26",
        "OK",
    ]
    yield client
    client.close()


def messages(yixin, commands):
    """And the move, last."""
    yixin.send(commands)
    lines = [yixin.line()]
    while not MOVE.fullmatch(lines[-1]):
        assert not lines[-1].startswith(("ERROR", "UNKNOWN"))
        lines.append(yixin.line())
    return lines


def test_a_stop_ends_an_unlimited_search_whose_progress_is_drawn(yixin):
    yixin.send(board(EVEN))
    while not yixin.line().startswith("MESSAGE REALTIME BEST "):
        pass
    *said, move = messages(yixin, "yxstop")
    assert [line for line in said if "REALTIME BEST" in line][-1] == f"MESSAGE REALTIME BEST {move}"
    assert all(line.startswith("MESSAGE ") for line in said)
    row, column = map(int, move.split(","))
    assert f" pv {chr(65 + column)}{15 - row}" in said[-1]


def test_a_stop_is_for_the_searches_before_it_alone(yixin):
    yixin.move(f"{board(EVEN)}; yxstop")
    said = messages(yixin, f"stop; INFO max_node 20000; {board(EVEN)}")
    assert int(re.search(r" n (\d+)", said[-2])[1]) >= 20000


def test_yxboard_is_silent_and_nbest_lists_as_many_moves(yixin):
    said = messages(yixin, f"INFO max_node 9000; {board(EVEN, 'yxboard')}; yxnbest 3")
    best = [
        re.fullmatch(r"MESSAGE \((\d)\) -?\d+ \| \d+-\d+ \| (\w+).*", line) for line in said[-5:-2]
    ]
    assert [each[1] for each in best] == ["1", "2", "3"]
    assert len({each[2] for each in best}) == 3
    assert not any(line.startswith("MESSAGE (") for line in messages(yixin, "TURN 14,14"))


def test_the_newer_board_gets_each_lines_figures(yixin):
    *said, move = messages(yixin, f"info show_detail 3; {board('h8a1i8a3j8a5')}")
    figures = dict(line.split(maxsplit=2)[1:] for line in said if line.startswith("INFO "))
    assert (figures["EVAL"], figures["WINRATE"], figures["PV"]) == ("+M3", "1.0000", "DONE")
    assert figures["BESTLINE"].split()[0] == move


def test_moves_that_lose_are_marked(yixin):
    said = messages(yixin, f"INFO max_node 9000; {board('h8a1i8a3j8', 'yxboard')}; yxnbest 2")
    lost = {line.split()[-1] for line in said if "REALTIME LOST" in line}
    assert len(lost) > 200
    assert not lost & {"6,7", "10,7"}


def test_defend_shows_every_move_and_plays_one_that_holds(yixin):
    *said, move = messages(
        yixin, f"INFO max_node 9000; {board('h8a1i8a3j8', 'yxboard')}; yxsearchdefend"
    )
    assert move in ("6,7", "10,7")
    assert said[-2].startswith("MESSAGE (220) -M4")


def test_rule_2_is_renju_and_its_forbidden_points_are_shown(yixin):
    before = board("d8a1f8c1h8e1j8g1", "yxboard")
    assert yixin.ask(f"{before}; yxshowforbid") == "FORBID ."
    assert yixin.ask("INFO rule 2; start 15 15") == "OK"
    assert yixin.ask(f"{before}; yxshowforbid") == "FORBID 0607."
    # After our move as White, the points are those of the opponent.
    assert yixin.move(f"INFO max_node 9; yxblock; 6,7; done; {board('d8a1f8c1h8e1j8')}")
    assert "0607" in yixin.ask("yxshowforbid")


def test_blocked_points_are_never_played_and_outlast_start(yixin):
    four = board("h8g8i8a1j8a3k8a5")
    assert yixin.move(f"INFO max_node 2000; {four}") == "11,7"
    assert yixin.ask("yxblock; 11,7; 0,14; done; start 15 15") == "OK"
    assert yixin.move(four) != "11,7"
    assert yixin.move(f"yxblockundo; 11,7; done; {four}") == "11,7"
    assert yixin.move(f"yxblock; 11,7; done; yxblockreset; {four}") == "11,7"
    assert yixin.refuses("yxblock; 15,0; done")
    every = "; ".join(f"{x},{y}" for x in range(15) for y in range(15))
    assert "every legal move is blocked" in yixin.ask(f"yxblock; {every}; done; {four}")


def test_the_hash_outlasts_start_until_it_is_cleared(yixin):
    def nodes(first):
        said = messages(yixin, f"{first}; start 15 15; {board(EVEN)}")
        return int(re.search(r" n (\d+)", said[-2])[1])

    fresh = nodes("INFO max_depth 9")
    assert nodes("INFO max_depth 9") < fresh == nodes("yxhashclear")


def test_pondering_gives_way_to_the_next_command(yixin):
    yixin.move(f"INFO pondering 1; INFO max_node 500; {board(EVEN)}")
    yixin.move("TURN 14,14")
    assert yixin.ask("yxstop; yxshowforbid") == "FORBID ."


def test_a_command_that_we_lack_gets_one_line_whatever_it_lists(yixin):
    assert yixin.ask("yxquerydatabaseall; 7,7; done; yxblockpath; 7,7; 8,8; done").startswith(
        "UNKNOWN"
    )
    assert yixin.ask("start 15 15") == "OK"
    assert yixin.refuses("start 15 14")


def test_a_manager_that_is_not_the_board_can_stop_a_search_too(tmp_path):
    brain = BrainPipe("pbrain-pyengines", cwd=tmp_path)
    assert brain.ask("START 15") == "OK"
    assert len(messages(brain, f"{ENDLESS}; {board(EVEN)}; STOP")) == 2
    brain.close()
