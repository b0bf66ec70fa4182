"""Searches and clocks over UCI."""

import time

import chess
import psutil
import pytest

MATE_IN_ONE = "position fen 6k1/8/6K1/8/8/8/8/R7 w - - 0 1"
WHITE_MOVES = {move.uci() for move in chess.Board().legal_moves}
#: Far more playouts than fit in a short search, however fast the machine.
ENDLESS = 10**9


def is_searching(uci, seconds=0.3):
    time.sleep(seconds)
    return not any(line.startswith("bestmove") for line in uci.sync())


def test_stop_sent_straight_after_go_still_gets_one_legal_move(uci):
    for _ in range(200):
        assert uci.go("go infinite; stop").move in WHITE_MOVES
    assert uci.sync() == []


def test_stop_and_ponderhit_when_idle_do_not_reach_a_later_search(uci):
    assert uci.sync("stop; ponderhit") == []
    uci.send("go infinite")
    assert is_searching(uci)
    assert uci.go("stop").move in WHITE_MOVES


def test_isready_is_answered_during_a_search_which_goes_on(uci):
    uci.sync("go infinite")
    first, second = (uci.until("info depth")[-1].split() for _ in range(2))
    assert int(second[second.index("nodes") + 1]) > int(first[first.index("nodes") + 1])
    assert uci.go("stop").move in WHITE_MOVES


def test_ponderhit_starts_the_move_time(uci):
    uci.sync()
    uci.send("go ponder movetime 200")
    assert is_searching(uci, 1)
    hit = time.monotonic()
    assert uci.go("ponderhit").move in WHITE_MOVES
    assert time.monotonic() - hit > 0.15  # a lower bound: it holds on any machine


def test_a_missed_ponder_and_the_next_search_answer_in_order(uci):
    reply = uci.go("go ponder wtime 900 btime 900; stop; position startpos moves e2e4; go nodes 9")
    assert reply.move in WHITE_MOVES
    assert uci.until("bestmove")[-1].split()[1][1] in "78"


@pytest.mark.parametrize(
    ("start", "end", "move"),
    [
        (f"{MATE_IN_ONE}; go infinite", "stop", "a1a8"),
        ("position fen 7k/7p/8/8/8/8/6q1/7K w - - 0 1; go ponder", "ponderhit", "h1g2"),
    ],
)
def test_an_open_search_waits_although_it_knows_its_move(uci, start, end, move):
    uci.send(start)
    assert is_searching(uci)
    assert uci.go(end).move == move


@pytest.mark.parametrize(
    "limit", ["wtime 0 btime 0", "wtime -50 btime -50", "movetime 0", "nodes 0", "depth 0"]
)
def test_zero_never_means_unlimited(uci, limit):
    reply = uci.go(f"go {limit}")
    assert reply.move in WHITE_MOVES
    assert reply.number("nodes") < 1000
    reply = uci.go(f"setoption name Search value mcts; go {limit}")
    assert reply.move in WHITE_MOVES
    assert reply.number("nodes") == 1


@pytest.mark.parametrize(
    "clock",
    [
        "wtime 1000 btime 1000 movestogo 1",
        "wtime 1000 btime 1000 movestogo 0",
        "wtime 100",
        "btime 100",
        "wtime 100 btime 100 winc 5000 binc 5000",
    ],
)
def test_odd_clocks_end_the_search_by_themselves(uci, clock):
    # The C++ tests show that the time planned always fits the clock.
    reply = uci.go(f"setoption name MoveTime value 3600000; go {clock}")
    assert reply.move in WHITE_MOVES
    assert reply.score.startswith("cp")


def test_the_first_limit_reached_ends_the_search(uci):
    assert uci.go("go wtime 9999999999 btime 9999999999 nodes 99").number("nodes") == 99
    assert uci.go(f"go nodes {ENDLESS**3} movetime 50").move in WHITE_MOVES
    assert uci.go("go depth 7 movetime 100000").number("depth") == 7
    assert uci.go("setoption name Nodes value 77; go movetime 100000").number("nodes") == 77


@pytest.mark.parametrize("limit", ["depth 30", "mate 1"])
def test_a_proven_mate_ends_the_search(uci, limit):
    reply = uci.go(f"{MATE_IN_ONE}; go {limit}")
    assert (reply.score, reply.pv, reply.bestmove) == ("mate 1", ["a1a8"], "bestmove a1a8")


def test_go_mate_ends_when_there_is_none(uci):
    assert uci.go("go mate 2").score.startswith("cp")


def test_searchmoves_overrules_the_old_tree(uci):
    uci.go("go nodes 5000")
    reply = uci.go("go nodes 99 searchmoves a2a3 e2e5")
    assert reply.move == "a2a3"
    assert "e2e5" in reply.lines[0]
    assert uci.go("go searchmoves h2h4 nodes 9").move == "h2h4"
    assert uci.go("go nodes 99 searchmoves 0000").bestmove == "bestmove (none)"
    assert uci.go(f"{MATE_IN_ONE}; go nodes 99 searchmoves g6h6").move == "g6h6"


def test_multipv_lists_every_move_once(uci):
    reply = uci.go("setoption name MultiPV value 30; go nodes 999")
    lines = reply.lines[-21:-1]
    assert [line.split(" multipv ")[1].split()[0] for line in lines] == [
        str(n) for n in range(1, 21)
    ]
    first_moves = [line.split(" pv ")[1].split()[0] for line in lines]
    assert set(first_moves) == WHITE_MOVES
    assert reply.move == first_moves[0]


def test_wdl_adds_up_to_a_thousand(uci):
    reply = uci.go("setoption name UCI_ShowWDL value true; go nodes 500")
    assert sum(map(int, reply.info.split(" wdl ")[1].split()[:3])) == 1000
    assert " wdl 1000 0 0 " in uci.go(f"{MATE_IN_ONE}; go nodes 9").info


@pytest.mark.parametrize(
    ("position", "score"),
    [
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "mate 0"),
        ("fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0"),
    ],
)
def test_a_finished_game_has_no_move_and_pondering_it_is_idle(uci, position, score):
    reply = uci.go(f"position {position}; go nodes 9")
    assert (reply.score, reply.bestmove) == (score, "bestmove (none)")
    process = psutil.Process(uci.process.pid)
    busy = sum(process.cpu_times()[:2])
    uci.send("go ponder")
    assert is_searching(uci, 1)
    assert sum(process.cpu_times()[:2]) - busy < 0.3
    assert uci.go("stop").bestmove == "bestmove (none)"


def test_bad_words_in_go_are_named(uci):
    reply = uci.go("go depth abc banana nodes 5")
    assert "'abc'" in reply.lines[0]
    assert "'banana'" in reply.lines[1]
    assert reply.number("nodes") == 5


def test_a_long_perft_can_be_stopped(uci):
    uci.send("go perft 15; stop")
    assert uci.until("info string") == ["info string perft was stopped"]
