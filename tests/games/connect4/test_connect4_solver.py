"""The exact solver, its book, and the simple opponents."""

import json
import random
import subprocess
import sys
from collections import Counter

import connect4_rules as rules
import pytest
from command_line import report, run
from conftest import ROOT

from pyengines import Engine, Limits, _core
from pyengines.games.connect4.nets.book_file import read_book, shipped_entries

UNHURRIED = Limits(time=100)


@pytest.fixture(scope="module")
def endings():
    chance = random.Random(4)
    positions = [rules.quiet_game(31 + number % 3, chance) for number in range(80)]
    return {
        moves: {column: rules.outlook(moves + column) for column in rules.open_columns(moves)}
        for moves in positions
    }


def sign(number):
    return (number > 0) - (number < 0)


def board(moves):
    return _core.games["connect4"].parse(moves, "")[0]


def test_every_column_gets_the_result_and_distance_of_minimax_and_a_line_that_shows_it(endings):
    with Engine("connect4", {"MultiPV": 7, "Hash": 2}) as engine:
        for moves, exact in endings.items():
            lines = engine.search(UNHURRIED, moves).lines
            assert {line.moves[0]: line.mate or 0 for line in lines} == exact
            for line in lines:
                assert line.proven
                assert not rules.open_columns(moves + "".join(line.moves))
    assert {sign(result) for exact in endings.values() for result in exact.values()} == {-1, 0, 1}


def test_the_move_keeps_the_best_result_and_wins_by_the_shortest_way(endings):
    with Engine("connect4", {"Hash": 2, "Threads": 2}) as engine:
        for moves, exact in endings.items():
            played = exact[engine.search(UNHURRIED, moves).move]
            assert sign(played) == max(map(sign, exact.values()))
            assert played <= 0 or played == min(n for n in exact.values() if n > 0)


def test_when_lost_it_leaves_more_ways_to_go_wrong_than_the_other_slowest_losses_do():
    def errors(moves):
        replies = engine.search(UNHURRIED, moves).lines
        return sum(not (line.mate or 0) > 0 for line in replies if line.mate not in (-1, -2))

    chance, chosen, usual = random.Random(9), 0, 0
    with Engine("connect4", {"MultiPV": 7, "Hash": 8}) as engine:
        for _ in range(150):
            moves = rules.quiet_game(20, chance)
            lines = engine.search(UNHURRIED, moves).lines
            slowest = min(line.mate or 0 for line in lines)
            if (lines[0].mate or 0) < 0 and slowest < -5:
                equals = [errors(moves + line.moves[0]) for line in lines if line.mate == slowest]
                chosen += errors(moves + lines[0].moves[0])
                usual += sum(equals) / len(equals)
    assert chosen > 1.2 * usual > 0


def test_a_search_cut_short_never_claims_a_wrong_result():
    chance, claims = random.Random(2), Counter()
    judge = _core.connect4.Prover(1 << 23, _core.Player())
    with Engine("connect4", {"MultiPV": 7, "Hash": 8}) as engine:
        for _ in range(25):
            moves = rules.quiet_game(16, chance)
            engine.new_game()
            lines = engine.search(Limits(nodes=chance.choice([1, 300, 2000])), moves).lines
            results = [-sign(sum(judge.decide(board(moves + line.moves[0])))) for line in lines]
            for line, result in zip(lines, results, strict=True):
                claims[line.proven] += 1
                assert not line.proven or sign(line.score) == result
                assert results[0] == 1 or not (line.proven and result == 1)
    assert min(claims[True], claims[False]) > 10


@pytest.mark.parametrize("moves", ["22627174774", "67646662241"])
def test_a_hard_favourite_does_not_starve_another_moves_easy_win(moves):
    with Engine("connect4", {"Model": "builtin", "Hash": 2}) as engine:
        assert engine.search(Limits(nodes=4000), moves).best.score == 3


def test_a_mate_limit_alone_ends_at_move_time():
    with Engine("connect4", {"MoveTime": 20}) as engine:
        assert engine.search(Limits(mate=1), "141414").best.mate == 1
        assert engine.search(Limits(mate=1), "4").best.mate != 1


@pytest.mark.parametrize("options", [{"Tactics": False}, {"Level": 9}])
def test_the_solver_is_off_without_tactics_and_at_a_weaker_level(options):
    def proofs(options):
        positions = [rules.quiet_game(18, random.Random(seed)) for seed in range(20)]
        with Engine("connect4", options) as engine:
            return sum(engine.search(Limits(nodes=1000), moves).best.proven for moves in positions)

    assert proofs(options) + 5 < proofs({})


@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1"])
def test_scores_agree_with_the_quicker_of_ponss_sets(shared_data, name):
    prover = _core.connect4.Prover(1 << 24, _core.Player())
    for line in (shared_data / "connect4" / "pons" / f"{name}.jsonl").read_text().splitlines():
        case = json.loads(line)
        best = max(score for score in case["scores"] if score is not None)
        assert prover.solve(board(case["moves"])) == (best, best)


def test_a_built_book_answers_as_the_search_does_with_no_work(tmp_path):
    start, path = rules.quiet_game(14, random.Random(1)), tmp_path / "small.book"
    command = [sys.executable, ROOT / "tools" / "connect4_book.py", path, "--start", start]
    for exact_plies in ("0", "15"):  # the second run adds to the first one's file
        subprocess.run([*command, "--plies", "16", "--exact-plies", exact_plies], check=True)
    player = _core.Player()
    _core.connect4.settings(player).set_book(read_book(path)[1].tobytes())
    booked, bare = (_core.connect4.Prover(1 << 22, each) for each in (player, _core.Player()))
    for column in rules.open_columns(start):
        mirrored = "".join(str(8 - int(move)) for move in start + column)
        assert booked.solve(board(mirrored)) == bare.solve(board(start + column))
    assert booked.nodes() == 0 < bare.nodes()


def test_the_shipped_book_has_the_known_score_of_every_first_move():
    player = _core.Player()
    _core.connect4.settings(player).set_book(shipped_entries())
    prover = _core.connect4.Prover(1 << 20, player)
    assert [-prover.solve(board(column))[0] for column in "1234567"] == [-2, -1, 0, 1, 0, -1, -2]
    assert prover.nodes() == 0


def test_analyse_shows_every_column(endings):
    moves, exact = max(endings.items(), key=lambda ending: len(set(ending[1].values())))
    lines = report("analyse", "connect4", moves)["lines"]
    assert {line["moves"][0]: line["mate"] or 0 for line in lines} == exact


def test_play_marks_threats_and_hints_at_full_strength_against_a_simple_opponent():
    flags = ["--from", "374757", "--threats", "--opponent", "random", "--time", 100]
    shown = run("play", "connect4", *flags, input="hint\n").stdout
    assert "against pyengines (opponent random)" in shown
    assert "    .  .  .  .  .  .  o!\n" in shown
    assert "    .  x! X  X  X  x! O \n" in shown
    assert "(win in 1" in shown


def replies(opponent, moves):
    with Engine("connect4", {"Opponent": opponent, "Hash": 1}) as engine:
        found = Counter()
        for seed in range(1, 401):
            engine.set_option("Seed", seed)
            found[engine.search(position=moves).move] += 1
        return found


def test_the_random_opponent_likes_the_centre_and_sees_nothing():
    found = replies("random", "121212")
    assert len(found) == 7
    assert found["4"] > 2 * found["1"]


def test_the_blocker_wins_if_it_can_and_otherwise_blocks():
    assert set(replies("blocker", "121212")) == {"1"}
    assert set(replies("blocker", "12127")) != {"1"}
    assert set(replies("blocker", "12131")) == {"1"}


def test_the_third_opponent_makes_threats():
    assert set(replies("threats", "4757")) == {"2", "3", "6"}
