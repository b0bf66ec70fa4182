"""`Engine.evaluate`, functions as models, and self-play's games as arrays."""

import gc
import subprocess
import sys
import weakref

import chess
import numpy as np
import pytest
from command_line import wait_until

from pyengines import Board, Engine, InputError, Limits, SelfPlay, batches
from pyengines.games import GAMES
from pyengines.nets.model import Model
from pyengines.training.learning import window


def even(game):
    actions = Board(game).action_count
    return lambda planes: (np.zeros((len(planes), actions)), np.zeros((len(planes), 3)))


def some_boards(game, count):
    boards, chance = [Board(game)], np.random.default_rng(0)
    while len(boards) < count:
        board = boards[-1].copy()
        board.play_action(chance.choice(board.legal_actions()))
        boards.append(board if board.result() is None else Board(game))
    return boards


@pytest.mark.parametrize("name", GAMES)
def test_a_list_is_evaluated_as_each_position_is_alone(name):
    game, boards = GAMES[name], some_boards(name, 1100)
    values, policies = Engine(name).evaluate([board.position for board in boards], policy=True)
    assert np.array_equal(values, Engine(name).evaluate(boards))
    for index in range(0, 1100, 57):
        alone = game.core.parse(boards[index].position, "")[0]
        (win, _, loss), logits = game.core.evaluate(Model(game).player(), alone)
        weights = np.exp(np.array(logits) - max(logits))
        assert values[index] == pytest.approx(win - loss, abs=1e-5)
        assert policies[index, boards[index].legal_actions()] == pytest.approx(
            weights / weights.sum(), abs=1e-5
        )
    assert policies.sum(1) == pytest.approx(1, abs=1e-4)


def test_values_are_the_movers_and_exact_at_the_end():
    odds = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR {} KQkq - 0 1"
    mated = Board("chess", moves=["f2f3", "e7e5", "g2g4", "d8h4"])
    values = Engine().evaluate([odds.format("w"), chess.Board(odds.format("b")), mated])
    assert (values[0] > 0.8, values[1] < -0.8, values[2]) == (True, True, -1)
    assert Engine().evaluate([], policy=True)[1].shape == (0, 4672)
    with pytest.raises(InputError, match="position 1: "):
        Engine().evaluate(["", "nonsense"])
    with pytest.raises(InputError, match="must be a list"):
        Engine().evaluate(chess.STARTING_FEN)
    with pytest.raises(InputError, match="first one's size"):
        Engine("gomoku").evaluate(
            [Board("gomoku", variant=size) for size in ("9", "15")], policy=True
        )


@pytest.mark.parametrize("game", GAMES)
def test_a_function_gets_the_boards_planes_and_steers_the_search(game):
    board, seen = some_boards(game, 4)[-1], []
    favourite = board.move_to_action(
        Engine(game, {"MultiPV": 2, "Tactics": False})
        .search(Limits(nodes=50), board)
        .lines[1]
        .moves[0]
    )

    def model(planes):
        seen.append(planes)
        policy = np.full((len(planes), board.action_count), -np.inf)
        policy[:, favourite] = 0
        return policy, np.tile([1000 + np.log(3), -np.inf, 1000], (len(planes), 1))

    with Engine(game, {"Tactics": False}, model=model) as engine:
        values, policies = engine.evaluate([board, board], policy=True)
        assert np.array_equal(seen[0], [board.planes()] * 2)
        assert (values[0], policies[1, favourite]) == (pytest.approx(0.5, abs=1e-3), 1)
        analysis = engine.search(Limits(nodes=2), board)
        assert (analysis.method, analysis.move) == ("mcts", board.action_to_move(favourite))


def raises(planes):
    raise SystemExit("out of memory")


BAD = [
    (raises, "out of memory"),
    (lambda planes: None, "must return"),
    (lambda planes: even("connect4")(planes)[::-1], r"must have the shapes \(\d+, 7\)"),
    (lambda planes: [array + np.nan for array in even("connect4")(planes)], "not finite"),
]


@pytest.mark.parametrize(("bad", "cause"), BAD)
def test_a_failure_ends_the_search_and_the_engine_recovers(bad, cause):
    functions = [bad]
    with Engine(
        "connect4", {"Tactics": False}, model=lambda planes: functions[-1](planes)
    ) as engine:
        with pytest.raises(InputError, match=cause):
            engine.search(Limits(time=3600))
        with pytest.raises(InputError, match=cause):
            engine.evaluate([""])
        functions.append(even("connect4"))
        assert engine.search(Limits(nodes=20)).move


@pytest.mark.parametrize(("bad", "cause"), BAD)
def test_a_failure_ends_self_play_and_its_finished_games_are_kept(tmp_path, bad, cause):
    functions = [even("connect4")]
    with SelfPlay(
        "connect4",
        tmp_path,
        model=lambda planes: functions[-1](planes),
        parallel_games=8,
        playouts=8,
    ) as play:
        play.start()
        wait_until(lambda: play.games >= 3)
        functions.append(bad)
        wait_until(lambda: not play.running)
        with pytest.raises(InputError, match=cause):
            play.stop()
        functions.pop()
        wanted = play.games + 3
        play.start()
        wait_until(lambda: play.games >= wanted)
    assert sum(len(batch.wdl) for batch in batches(tmp_path, 64)) == play.positions > 0


def test_a_game_asks_about_its_root_once_and_about_its_first_moves_together(tmp_path):
    batches_seen = []

    def model(planes):
        batches_seen.append([each.tobytes() for each in planes])
        return even("chess")(planes)

    with SelfPlay("chess", tmp_path, model=model, playouts=64) as play:
        play.start()
        wait_until(lambda: play.games)
    assert max(len(set(batch)) for batch in batches_seen) == 16

    batches_seen.clear()
    Engine("chess", model=model).search(Limits(nodes=50))
    assert sum(batch.count(Board().planes().tobytes()) for batch in batches_seen) == 1


def test_an_engine_that_is_dropped_lets_go_of_its_function():
    model = even("connect4")
    Engine("connect4", model=model).evaluate([""])
    alive = weakref.ref(model)
    del model
    wait_until(lambda: gc.collect() >= 0 and alive() is None)


def play_into(folder, game, games, **settings):
    with SelfPlay(game, folder, parallel_games=2, playouts=4, **settings) as play:
        wanted = play.games + games
        play.start()
        wait_until(lambda: play.games >= wanted)
    return play.positions


@pytest.mark.parametrize("game", GAMES)
def test_batches_hold_each_position_once_with_its_targets(tmp_path, monkeypatch, game):
    monkeypatch.setattr(window, "BUFFER_POSITIONS", 50)
    positions = play_into(tmp_path, game, 4, model=even(game))
    found = [*batches(tmp_path, 32, seed=1)]
    assert [len(batch.wdl) for batch in found] == [32] * (positions // 32) + [
        positions % 32
    ] * bool(positions % 32)
    for batch in found:
        assert batch.planes.shape[1:] == Board(game).planes().shape
        assert not batch.policy[~batch.action_mask].any()
        for target in (batch.policy, batch.wdl, batch.search_wdl):
            assert target.sum(1) == pytest.approx(1, abs=1e-4)
    same, other = (next(batches(tmp_path, 32, seed=seed)).planes for seed in (1, 2))
    assert (np.array_equal(same, found[0].planes), np.array_equal(other, same)) == (True, False)


def test_batches_are_of_one_size_of_board(tmp_path):
    small = play_into(tmp_path, "gomoku", 2, variant="9x9")
    with pytest.raises(InputError, match="give their variant"):
        next(batches(tmp_path, 8))
    both = play_into(tmp_path, "gomoku", 2, variant="15x15")
    counts = [
        sum(len(each.wdl) for each in batches(tmp_path, 8, variant=size)) for size in ("9", "")
    ]
    assert counts == [small, both - small]
    with pytest.raises(InputError, match="holds no self-play games"):
        batches(tmp_path / "nothing", 8)


def test_none_of_it_imports_tensorflow(tmp_path):
    code = f"""if True:
        import sys, time, numpy as np, pyengines
        model = lambda planes: (np.zeros((len(planes), 7)), np.zeros((len(planes), 3)))
        with pyengines.SelfPlay("connect4", {str(tmp_path)!r}, model=model, playouts=4) as play:
            play.start()
            while not play.games:
                time.sleep(0.01)
        next(pyengines.batches({str(tmp_path)!r}, 4))
        print("tensorflow" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60) == "False\n"


def test_a_program_that_ends_during_self_play_saves_its_games(tmp_path):
    code = f"""if True:
        import time, pyengines
        play = pyengines.SelfPlay("connect4", {str(tmp_path)!r}, playouts=4)
        play.start()
        while not play.games:
            time.sleep(0.01)"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
    assert len(next(batches(tmp_path, 1)).wdl) == 1
