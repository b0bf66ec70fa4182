"""The Python API's speed. `boards` and `alphazero` need OpenSpiel, and the latter JAX and Flax."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import chess
import numpy as np
from rounds import print_medians
from tasks import TaskParser

from pyengines import Board, Engine, SelfPlay
from pyengines.games import GAMES

_OPEN_SPIEL = {"chess": "chess", "connect4": "connect_four", "gomoku": "gomoku"}
#: Of the net that both sides run: hidden layers and their width.
_DEPTH, _WIDTH = 2, 128


def _rate(work: Callable[[], int], seconds: float) -> float:
    """`work` returns how much it has done."""
    started, done = time.perf_counter(), 0
    while (spent := time.perf_counter() - started) < seconds:
        done += work()
    return done / spent


def _random_games(
    new: Callable[[], Any], is_over: Callable[[Any], Any], step: Callable[[Any], object]
) -> Callable[[], int]:
    def play() -> int:
        state, plies = new(), 0
        while not is_over(state):
            step(state)
            plies += 1
        return plies

    return play


def boards(arguments: argparse.Namespace) -> None:
    """Plies a second of random games, as a ratio to OpenSpiel's and to python-chess's."""
    pyspiel, choice = import_module("pyspiel"), random.Random(0).choice

    def ratios(name: str) -> dict[str, float]:
        def ours(look: Callable[[Board], object]) -> float:
            def step(board: Board) -> None:
                look(board)
                board.play_action(choice(board.legal_actions()))

            games = _random_games(lambda: Board(name), lambda it: it.result() is not None, step)
            return _rate(games, arguments.seconds)

        def theirs(look: Callable[[Any], object]) -> float:
            def step(state: Any) -> None:
                look(state)
                state.apply_action(choice(state.legal_actions()))

            new = pyspiel.load_game(_OPEN_SPIEL[name]).new_initial_state
            return _rate(_random_games(new, lambda it: it.is_terminal(), step), arguments.seconds)

        plain = ours(id)
        found = {
            f"{name} / OpenSpiel": plain / theirs(id),
            f"{name}, with planes": ours(Board.planes) / theirs(lambda it: it.observation_tensor()),
        }
        if name == "chess":
            games = _random_games(
                chess.Board, chess.Board.is_game_over, lambda it: it.push(choice([*it.legal_moves]))
            )
            found["chess / python-chess"] = plain / _rate(games, arguments.seconds)
        return found

    print_medians(
        [
            {label: ratio for name in GAMES for label, ratio in ratios(name).items()}
            for _ in range(arguments.rounds)
        ]
    )


def evaluate(arguments: argparse.Namespace) -> None:
    """Thousands of positions a second, from their text."""
    choice = random.Random(0).choice

    def rate(name: str) -> float:
        engine, board, positions = Engine(name), Board(name), list[str]()
        while len(positions) < 5000:
            board.play_action(choice(board.legal_actions()))
            positions.append(board.position)
            board = board if board.result() is None and len(positions) % 60 else Board(name)
        engine.evaluate(positions[:1])
        return _rate(lambda: len(engine.evaluate(positions)), arguments.seconds) / 1000

    print_medians([{name: rate(name) for name in GAMES} for _ in range(arguments.rounds)])


def _played(arguments: argparse.Namespace, game: str, model: Any) -> float:
    """Positions a second, of finished games alone."""
    settings = {"parallel_games": arguments.games, "playouts": arguments.playouts}
    with (
        tempfile.TemporaryDirectory() as folder,
        SelfPlay(game, folder, model=model, **settings) as play,
    ):
        started = time.perf_counter()
        play.start()
        time.sleep(arguments.seconds)
    return play.positions / (time.perf_counter() - started)


def alphazero(arguments: argparse.Namespace) -> None:
    """Connect4's self-play beside OpenSpiel's AlphaZero, with one size of net in JAX. Give it one
    core, since each of OpenSpiel's actors is a process of one game."""
    jax, pyspiel = import_module("jax"), import_module("pyspiel")
    package = "open_spiel.python.algorithms"
    mcts = import_module(f"{package}.mcts")
    nets, evaluator = (
        import_module(f"{package}.alpha_zero.{n}") for n in ("model_nnx", "evaluator")
    )
    game, chance = pyspiel.load_game("connect_four"), np.random.default_rng(0)
    sizes = [Board("connect4").planes().size, *[_WIDTH] * _DEPTH]
    trunk = [chance.normal(0, 0.1, shape).astype("f") for shape in pairwise(sizes)]
    heads = [
        [chance.normal(0, 0.1, (_WIDTH, n)).astype("f") for n in (_WIDTH, out)] for out in (7, 3)
    ]

    def net(planes: Any) -> Any:
        x = planes.reshape(len(planes), -1)
        for weights in trunk:
            x = jax.nn.relu(x @ weights)
        return tuple(jax.nn.relu(x @ hidden) @ out for hidden, out in heads)

    compiled = jax.jit(net)

    def ours(planes: Any) -> Any:
        """Padded, since JAX compiles for each size of batch."""
        padded = np.zeros((1 << (len(planes) - 1).bit_length(), *planes.shape[1:]), np.float32)
        padded[: len(planes)] = planes
        return tuple(np.asarray(logits)[: len(planes)] for logits in compiled(padded))

    with tempfile.TemporaryDirectory() as folder:
        shape = game.observation_tensor_shape()
        model = nets.Model.build_model("mlp", shape, 7, _WIDTH, _DEPTH, 0.0, 0.001, folder)
        bot = mcts.MCTSBot(
            game,
            2,
            arguments.playouts,
            evaluator.AlphaZeroEvaluator(game, model),
            solve=False,
            dirichlet_noise=(0.25, 1),
            child_selection_fn=mcts.SearchNode.puct_value,
        )
        theirs = _random_games(
            game.new_initial_state,
            lambda it: it.is_terminal(),
            lambda it: it.apply_action(bot.step(it)),
        )
        theirs()
        _played(arguments, "connect4", ours)

        def one_round() -> dict[str, float]:
            own, other = _played(arguments, "connect4", ours), _rate(theirs, arguments.seconds)
            return {"ours, positions a second": own, "OpenSpiel's": other, "ratio": own / other}

        print_medians([one_round() for _ in range(arguments.rounds)])


def queue(arguments: argparse.Namespace) -> None:
    """Self-play with a model that only waits, as one on a GPU would: 20 ms for any batch."""

    def measure(name: str) -> str:
        calls, actions = list[tuple[float, int]](), Board(name).action_count

        def model(planes: Any) -> Any:
            calls.append((time.perf_counter(), len(planes)))
            time.sleep(0.02)
            return np.zeros((len(planes), actions), "f"), np.zeros((len(planes), 3), "f")

        _played(arguments, name, model)
        times, sizes = np.transpose(
            [each for each in calls if each[0] < calls[0][0] + arguments.seconds]
        )
        busy = 0.02 / np.diff(times).mean()
        return f"busy {busy:.0%} of the time, with batches of {sizes.mean():.0f}"

    for name in GAMES:
        print(f"{name}: {measure(name)}")


def gil(arguments: argparse.Namespace) -> None:
    """The share of self-play's time, with the shipped net, that holds the GIL."""
    free = 0.0

    def without_gil(function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*more: Any) -> Any:
            nonlocal free
            started, result = time.thread_time(), function(*more)
            free += time.thread_time() - started
            return result

        return timed

    chess_core: Any = GAMES["chess"].core
    chess_core.movetext = without_gil(chess_core.movetext)
    for name in GAMES:
        with tempfile.TemporaryDirectory() as folder, SelfPlay(name, folder) as play:
            slot: Any = play._slots[0]
            player = slot.player
            slot.player = SimpleNamespace(board=player.board, advance=without_gil(player.advance))
            while not play.games:
                play._advance(slot)
            started, free = time.thread_time(), 0.0
            while time.thread_time() - started < arguments.seconds:
                play._advance(slot)
            play._save()
            print(f"{name}: {1 - free / (time.thread_time() - started):.1%}")


def main() -> None:
    parser = TaskParser(__doc__, boards, evaluate, alphazero, queue, gil)
    parser.add_argument("--seconds", type=float, default=1, help="for each measure")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--games", type=int, default=128, help="self-play's, at once")
    parser.add_argument("--playouts", type=int, default=64)
    parser.run()


if __name__ == "__main__":
    main()
