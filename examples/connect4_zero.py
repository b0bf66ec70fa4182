"""Trains a Connect4 net from nothing by self-play, on any of Keras 3's back ends."""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np

from pyengines import Board, SelfPlay, batches

GAME = "connect4"


def new_net(filters: int) -> keras.Model:
    """Planes go in. The policy's logits come out, and those of a win, a draw and a loss."""
    board, layers = Board(GAME), keras.layers
    planes = keras.Input(board.planes().shape)
    x = layers.Conv2D(filters, 4, padding="same", activation="relu")(planes)
    x = layers.Conv2D(filters, 3, activation="relu")(x)
    x = layers.Dense(4 * filters, activation="relu")(layers.Flatten()(x))
    net = keras.Model(planes, [layers.Dense(board.action_count)(x), layers.Dense(3)(x)])
    losses = [keras.losses.CategoricalCrossentropy(from_logits=True) for _ in net.outputs]
    net.compile(keras.optimizers.Adam(2e-3), losses, jit_compile=False)
    return net


def predict(net: keras.Model, planes: Any) -> list[Any]:
    """JAX compiles anew for each size of batch, so there are only a few."""
    padding = np.zeros((-len(planes) % 64, *planes.shape[1:]), planes.dtype)
    outputs = net.predict_on_batch(np.concatenate([planes, padding]))
    return [logits[: len(planes)] for logits in outputs]


def play(net: keras.Model, folder: Path, games: int, playouts: int) -> None:
    """The games run side by side, so that the net gets their positions in batches."""
    model = partial(predict, net)
    with SelfPlay(GAME, folder, model=model, parallel_games=128, playouts=playouts) as self_play:
        self_play.start()
        while self_play.running and self_play.games < games:
            time.sleep(0.1)


def learn(net: keras.Model, folder: Path, passes: int) -> None:
    """The value's target is half the game's result and half the search's opinion."""
    for _ in range(passes):
        for batch in batches(folder, 128):
            if len(batch.planes) == 128:
                net.train_on_batch(batch.planes, [batch.policy, (batch.wdl + batch.search_wdl) / 2])


def urgency(board: Board) -> Any:
    """For a simple opponent: 1 for a move that ends the game, -1 if the reply can, and else 0."""
    found = np.zeros(board.action_count)
    for action in board.legal_actions():
        board.play_action(action)
        found[action] = board.result() is not None
        for reply in board.legal_actions():
            board.play_action(reply)
            found[action] = -1 if board.result() is not None else found[action]
            board.undo()
        board.undo()
    return found


def score(net: keras.Model, games: int = 400) -> float:
    """The net plays its favourite move with no search, and has each side in half of the games."""
    chance = np.random.default_rng(0)
    boards = [Board(GAME) for _ in range(games)]
    while playing := [(n % 2, board) for n, board in enumerate(boards) if board.result() is None]:
        logits, _ = predict(net, np.stack([board.planes() for _, board in playing]))
        for (side, board), own in zip(playing, logits, strict=True):
            liking = own if board.side_to_move == side else urgency(board) + chance.random(len(own))
            board.play_action(np.where(board.action_mask(), liking, -np.inf).argmax())
    points = np.array([board.result() for board in boards], float)
    return float(np.where(np.arange(games) % 2, 1 - points, points).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=4)
    parser.add_argument("--games", type=int, default=500, help="in each generation")
    parser.add_argument("--playouts", type=int, default=32, help="for each move")
    parser.add_argument("--filters", type=int, default=32)
    parser.add_argument("--out", type=Path, help="a .keras file for the net")
    arguments = parser.parse_args()

    keras.utils.set_random_seed(0)
    net = new_net(arguments.filters)
    print(f"untrained: scores {score(net):.0%} against one move of look-ahead", flush=True)
    for generation in range(1, arguments.generations + 1):
        with tempfile.TemporaryDirectory() as folder:
            play(net, Path(folder), arguments.games, arguments.playouts)
            learn(net, Path(folder), passes=3)
        print(f"generation {generation}: scores {score(net):.0%}", flush=True)
    if arguments.out:
        net.save(arguments.out)


if __name__ == "__main__":
    main()
