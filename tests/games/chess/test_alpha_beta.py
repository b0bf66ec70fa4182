"""Chess's alpha-beta, its default search."""

import random
import subprocess
import sys

import chess
import pytest
from command_line import PYENGINES

from pyengines import Engine, Limits

PERPETUAL = "6k1/6p1/8/7Q/8/rr6/q7/7K w - - 0 1"
#: Légal's mate, a smothered mate, Morphy's rook sacrifice, and a promotion to a knight.
MATES = {
    "rn1qkbnr/ppp2p1p/3p2p1/4N3/2B1P3/2N5/PPPP1PPP/R1BbK2R w KQkq - 0 6": ("c4f7", 2),
    "r6k/6pp/8/4N3/8/1Q6/8/7K w - - 0 1": ("e5f7", 4),
    "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1": ("a1a6", 2),
    "6br/5Ppk/6pp/8/8/8/8/K7 w - - 0 1": ("f7f8n", 1),
}


@pytest.fixture
def engine():
    with Engine("chess", {"Hash": 8}) as engine:
        yield engine


def random_boards(count):
    chance = random.Random(3)
    for _ in range(count):
        board = chess.Board.from_chess960_pos(chance.randrange(960))
        for _ in range(chance.randrange(300)):
            board.push(chance.choice(list(board.legal_moves)))
            if board.is_game_over(claim_draw=True):
                board.pop()
                break
        yield board


@pytest.mark.parametrize(
    ("options", "limits", "plays_out"),
    [
        ({}, {"depth": 6}, False),
        ({}, {"depth": 6, "nodes": 10**9}, False),
        ({}, {"depth": 6, "mate": 9}, False),
        ({"Nodes": 10**9}, {"depth": 6}, False),
        ({"Search": "mcts"}, {"depth": 6}, True),
        ({"Search": "alphabeta"}, {"depth": 6, "nodes": 10**9}, False),
        ({"Tactics": False}, {"depth": 6}, True),
        ({"Search": "alphabeta", "Temperature": 50}, {"depth": 6}, True),
        ({"Search": "alphabeta", "Level": 9}, {"depth": 6}, True),
    ],
)
def test_the_search_is_chosen_by_the_options_and_never_by_a_limit(options, limits, plays_out):
    with Engine("chess", {"Hash": 8, **options}) as engine:
        analysis = engine.search(Limits(**limits))
    assert analysis.depth == 6
    assert (analysis.nodes == 2**6) == plays_out
    assert analysis.method == ("mcts" if plays_out else "alphabeta")


def test_lines_are_legal_ranked_and_end_with_the_game(engine):
    engine.set_option("MultiPV", 3)
    for start in random_boards(60):
        lines = engine.search(Limits(depth=7), start).lines
        assert len({line.moves[0] for line in lines}) == min(3, start.legal_moves.count())
        assert [line.score for line in lines] == sorted(
            (line.score for line in lines), reverse=True
        )
        for line in lines:
            assert line.win + line.draw + line.loss == pytest.approx(1, abs=1e-4)
            board = start.copy()
            for move in line.moves:
                assert not board.is_repetition(3)
                assert not board.is_fifty_moves()
                board.push_uci(move)
            assert board.is_checkmate() or line.mate is None


def test_lines_are_ranked_however_early_the_search_is_cut_off(engine):
    engine.set_option("Search", "alphabeta")
    for number, board in enumerate(random_boards(80)):
        engine.set_option("MultiPV", 1 + number % 4)
        engine.set_position(board)
        search = engine.start(Limits(nodes=1000 + 100 * number))
        search.wait()
        scores = [line.score for line in search.analysis(every_move=True).lines]
        assert scores == sorted(scores, reverse=True), board.fen()


def test_a_lead_that_the_fifty_moves_will_end_is_no_win(engine):
    # The mate takes 14 moves or more, and 6 are left.
    best = engine.search(Limits(depth=10), "8/8/8/3k4/8/8/8/R3K3 w - - 88 100").best
    assert best.score < 0.5


def test_go_mate_says_when_it_has_found_none(uci):
    assert "found no mate in 1" in str(uci.go("position startpos; go mate 1").lines)


@pytest.mark.parametrize(("fen", "mate"), MATES.items())
def test_the_shortest_mate_ends_the_search(engine, fen, mate):
    analysis = engine.search(Limits(time=3600), fen)
    assert (analysis.move, analysis.best.mate) == mate


def test_a_lost_game_gets_the_longest_defence(engine):
    # Kh8 allows Ra8 mate. After Kf8 the rook needs a move to shut the king in.
    analysis = engine.search(Limits(depth=12), "6k1/8/6K1/8/8/8/8/R7 b - - 0 1")
    assert (analysis.move, analysis.best.mate) == ("g8f8", -2)


def test_a_perpetual_check_saves_a_lost_game(engine):
    best = engine.search(Limits(depth=12), PERPETUAL).best
    assert (best.moves[0], best.score, best.draw) == ("h5e8", 0, 1)


def test_the_game_s_repetitions_and_the_fifty_moves_count(uci):
    shuffle = "g1h1 g8h8 h1g1 h8g8 g1h1 g8h8 h1g1"
    reply = uci.go(f"position fen 6k1/8/8/8/8/8/8/1Q4K1 w - - 0 1 moves {shuffle}; go depth 9")
    assert (reply.score, reply.pv) == ("cp 0", ["h8g8"])
    assert uci.go("position fen 6k1/8/6K1/8/8/8/8/R7 w - - 99 80; go depth 9").score == "mate 1"
    assert uci.go("position fen 6k1/8/8/6K1/8/8/8/R7 w - - 99 80; go depth 9").score == "cp 0"


def test_only_the_named_moves_are_searched(engine):
    analysis = engine.search(Limits(depth=8, moves=["a2a3", "g2g4"]))
    assert analysis.move == "a2a3"
    assert engine.search(Limits(depth=8, moves=["g2g4"])).best.score < analysis.best.score


def test_every_move_has_a_score_of_its_own(engine):
    engine.set_position(moves=["e2e4", "e7e5", "g1f3"])
    search = engine.start(Limits(depth=8))
    search.wait()
    scores = {line.moves[0]: line.score for line in search.analysis(every_move=True).lines}
    assert set(scores) == set(engine.legal_moves())
    assert max(scores["d8h4"], scores["d8g5"]) < -0.7 < -0.3 < scores["b8c6"]


def test_a_position_of_endless_captures_can_be_stopped(engine):
    queens = "k7/8/qqqqqqqq/q7/Q7/QQQQQQQQ/8/7K w - - 0 1"
    assert engine.is_legal(engine.search(Limits(time=0), queens).move)
    assert engine.search(Limits(time=0)).nodes < 1000


def test_a_new_game_repeats_a_search_exactly_after_playouts_too(engine):
    def lines():
        engine.new_game()
        return engine.search(Limits(depth=11)).lines

    first = lines()
    engine.set_option("Search", "mcts")
    engine.search(Limits(nodes=30_000))
    engine.set_option("Search", "auto")
    assert engine.search(Limits(depth=11)).lines == first == lines()


def test_playouts_repeat_exactly_after_alpha_beta_has_had_their_memory():
    with Engine("chess", {"Hash": 4, "Seed": 1, "Search": "mcts"}) as engine:
        first = engine.search(Limits(nodes=20_000)).lines
        engine.set_option("Search", "alphabeta")
        for depth in (14, 2):  # the TT is large, and then small again
            engine.new_game()
            engine.search(Limits(depth=depth))
        engine.set_option("Search", "mcts")
        assert engine.search(Limits(nodes=20_000)).lines == first


@pytest.mark.slow
def test_it_beats_playouts_at_an_equal_cost():
    # A playout takes as long as six to eight nodes.
    points = 0
    with Engine("chess") as deep, Engine("chess", {"Search": "mcts"}) as wide:
        for game, opening in enumerate(["e2e4", "d2d4", "c2c4", "g1f3"]):
            board = chess.Board()
            board.push_uci(opening)
            while not board.is_game_over(claim_draw=True):
                engine, nodes = (deep, 24_000) if board.turn == game % 2 else (wide, 3000)
                board.push_uci(engine.search(Limits(nodes=nodes), board).move)
            winner = board.outcome(claim_draw=True).winner
            points += 0.5 if winner is None else winner == game % 2
    assert points >= 2.5


def test_threads_outlive_a_search_and_a_forked_process_gets_its_own():
    script = """
import os, psutil
from pyengines import Engine, Limits
def threads():
    engine.search(Limits(depth=8))
    return {thread.id for thread in psutil.Process().threads()}
engine = Engine("chess", {"Threads": 3})
first = threads()
assert len(first) == 4 and threads() == first
if os.fork() == 0:
    os._exit(len(threads()))
assert os.waitstatus_to_exitcode(os.wait()[1]) == 4
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_the_deepest_lines_fit_in_a_small_stack():
    # Threads take their stack's size from this limit. macOS gives them twice as much.
    script = 'ulimit -s 256; printf \'position fen %s\\ngo depth 24\\n\' "$1" | "$0"'
    lasker_reichhelm = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"
    command = ["sh", "-c", script, PYENGINES.with_name("pyengines-uci"), lasker_reichhelm]
    assert "bestmove a1b1" in subprocess.check_output(command, text=True, timeout=120)
