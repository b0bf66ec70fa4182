"""The public Python API."""

import json
import random
import subprocess
from collections import Counter

import chess
import chess.variant
import numpy as np
import pytest
from engine_pipe import program

from pyengines import Engine, InputError, Limits, _core, run_progress


@pytest.fixture
def engine():
    with Engine(options={"Hash": 16}) as engine:
        yield engine


def test_a_board_brings_its_history(engine):
    board = chess.Board("6k1/8/8/8/8/8/8/1Q4K1 w - - 0 1")
    for move in ["g1h1", "g8h8", "h1g1", "h8g8", "g1h1", "g8h8", "h1g1"]:
        board.push_uci(move)
    analysis = engine.search(Limits(nodes=2000), board)
    assert (analysis.move, analysis.best.draw) == ("h8g8", 1)
    assert engine.search(Limits(nodes=2000), board.fen()).best.loss > 0.9


@pytest.mark.parametrize(
    ("move", "hinted"), [("Nf3", True), ("O-O-O", True), ("e2-e4", True), ("e2e5", False)]
)
def test_only_a_move_in_another_notation_gets_an_example(engine, move, hinted):
    with pytest.raises(InputError, match="illegal move") as refusal:
        engine.play(move)
    assert ("like g1f3" in str(refusal.value)) == hinted


def test_a_position_does_not_depend_on_those_that_were_set_before(engine):
    chance, board = random.Random(1), chess.Board()
    for _ in range(400):
        match chance.choice(["move"] * 4 + ["back", "illegal", "play", "start"]):
            case "move" if not board.is_game_over():
                board.push(chance.choice(list(board.legal_moves)))
            case "back" if board.move_stack:
                board.pop()
            case "illegal":
                with pytest.raises(InputError):
                    engine.set_position(board, [*list(board.legal_moves)[:1], "a1a1"])
            case "play" if engine.legal_moves():
                engine.play(engine.legal_moves()[0])
            case "start":
                board = chess.Board(board.fen())
        engine.set_position(board)
        assert engine.position == board.fen()


@pytest.mark.parametrize("tactics", [False, True])
def test_a_mate_holds_only_under_the_history_that_it_was_found_in(engine, tactics):
    # The quickest mate from here passes through a position that this game has had twice.
    repeated = chess.Board("1k6/8/1K6/8/8/8/8/2R5 b - - 0 2")
    for move in ["b8a8", "b6c6", "a8b8", "c6b6", "b8a8", "b6a5", "a8b8", "c1b1", "b8a8"]:
        repeated.push_uci(move)
    engine.set_option("Tactics", tactics)
    for board in (repeated.copy(stack=False), repeated.copy(), repeated.copy(stack=False)):
        best = engine.search(Limits(nodes=300_000, mate=5), board).best
        assert best.mate >= 3
        for move in best.moves:
            board.push_uci(move)
            assert not board.is_repetition(3)
        assert board.is_checkmate()
    assert engine.search(Limits(mate=3), repeated.fen()).best.mate == 3


def test_a_mate_does_not_lend_its_score_to_other_lines(engine):
    engine.set_option("MultiPV", 4)
    fen = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"
    mate, *others = engine.search(Limits(mate=1), fen).lines
    assert mate.mate == 1
    assert max(line.score for line in others) < 2


@pytest.mark.parametrize(
    "fen", ["8/8/4k3/8/8/2NNK3/8/8 w", "7k/8/8/7P/8/3BK3/8/8 w", "8/8/4k3/p7/8/3BK3/8/8 w"]
)
def test_material_that_cannot_win_is_no_advantage(engine, fen):
    assert engine.search(Limits(nodes=5000), fen).best.score < 0.1


def test_a_chess960_board_gets_moves_that_it_accepts(engine):
    board = chess.Board.from_chess960_pos(3)
    engine.set_position(board)
    assert sorted(engine.legal_moves()) == sorted(move.uci() for move in board.legal_moves)
    assert "f1g1" in engine.legal_moves()


def test_play_and_undo(engine):
    engine.play(chess.Move.from_uci("e2e4"))
    assert engine.side_to_move == 1
    engine.undo()
    assert engine.position == chess.STARTING_FEN


@pytest.mark.parametrize(
    "mistake",
    [
        lambda engine: engine.set_position("banana"),
        lambda engine: engine.set_position("", ["e2e4", "e2e4"]),
        lambda engine: engine.set_position(chess.variant.AtomicBoard()),
        lambda engine: engine.set_position(42),
        lambda engine: engine.play("\ud800"),
        lambda engine: engine.undo(),
        lambda engine: engine.set_option("Threads", 1.5),
        lambda engine: engine.set_option("Model", "no such file"),
        lambda engine: engine.search(Limits(moves=["e2e5"])),
        lambda engine: engine.search(Limits(time=float("nan"))),
        lambda engine: engine.search(Limits(infinite=True)),
        lambda engine: engine.search(Limits(moves=["e2e4"]), "8/8/4k3/8/8/4KQ2/8/8 w"),
        lambda engine: engine.search(chess.Board()),
        lambda engine: engine.set_position("", "e2e4"),
        lambda engine: Engine({"Threads": 2}),
        lambda engine: Engine("go"),
        lambda engine: Engine("chess", [1]),
        lambda engine: engine.set_option(5, 1),
        lambda engine: engine.set_position("", 5),
        lambda engine: Limits(moves=5),
        lambda engine: Limits(time=10**400),
        lambda engine: Limits(depth=2.5),
        lambda engine: Limits(nodes=True),
    ],
)
def test_a_mistake_raises_input_error_and_changes_nothing(engine, mistake):
    options = dict(engine.options)
    with pytest.raises(InputError):
        mistake(engine)
    assert (engine.position, engine.options) == (chess.STARTING_FEN, options)
    assert engine.search(Limits(nodes=9)).nodes == 9


def test_a_search_keeps_its_result_after_the_engine_moves_on(engine):
    first = engine.start(Limits(infinite=True))
    assert not first.wait(0.05)
    engine.play("e2e4")
    second = engine.start(Limits(nodes=5000))
    first.stop()
    assert chess.Board().parse_uci(first.result().move)
    assert second.result().nodes == 5000


def test_temperature_samples_moves_and_a_seed_repeats_them(engine):
    def moves(temperature, seeds):
        engine.set_option("Temperature", temperature)
        for seed in seeds:
            engine.set_option("Seed", seed)
            engine.new_game()
            yield engine.search(Limits(nodes=300)).move

    assert len(Counter(moves(0, range(1, 30)))) == 1
    assert len(Counter(moves(100, range(1, 30)))) > 3
    assert len(Counter(moves(100, [5] * 10))) == 1


def test_connect4_blocks_and_wins():
    with Engine("connect4") as engine:
        assert engine.search(Limits(nodes=200), "17171").move == "1"
        assert engine.search(Limits(nodes=np.int64(2000)), "4455").best.mate == 2
        engine.set_option("MoveTime", 10)
        assert engine.search(Limits(mate=1), "").best.mate is None


@pytest.mark.parametrize("game", ["chess", "connect4"])
def test_the_bench_signature_is_the_same_on_every_kernel(game):
    def signature(*arguments):
        command = [program("pyengines"), "bench", game, "--json", *arguments]
        return json.loads(subprocess.check_output(command))["signature"]

    signatures = {signature("--nodes=2000", f"--set=Kernel={name}") for name in _core.kernels()}
    assert len(signatures) == 1
    assert signature("--nodes=2001") not in signatures


def test_a_path_under_an_unknown_users_home_is_refused_like_any_missing_one(engine):
    with pytest.raises(InputError, match="cannot read"):
        engine.set_option("Model", "~no-such-user/net.nnue")
    with pytest.raises(InputError):
        run_progress("~no-such-user/run")
