"""Settings for small training runs, and what to check of one."""

import numpy as np
import pytest

from pyengines import Engine, Limits
from pyengines.games import GAMES
from pyengines.training.learning.window import Window
from pyengines.training.shards import ShardStore

SMALL = "--well-width 8 --well-height 16 --hidden 32"
QUICK = "--min-positions 150000 --rounds 30 --minibatch 256 --gate-beams 8 --gate-width 20"


def play_connect4(first, second, opening):
    """1 if `first` wins, 0 if it loses, and a half for a full board."""
    moves = list(opening)
    while len(moves) < 42:
        engine = (first, second)[len(moves) % 2]
        move = engine.search(Limits(nodes=30), "".join(moves)).move
        if move is None:
            return len(moves) % 2
        moves.append(move)
    return 0.5


def share_against_untrained(run):
    trained, untrained = (
        Engine("connect4", {"Model": run / net, "Hash": 4})
        for net in ("best.nnue", "nets/0000/net.nnue")
    )
    openings = [a + b for a in "1234567" for b in "1234567"]
    points = sum(
        play_connect4(trained, untrained, opening) + 1 - play_connect4(untrained, trained, opening)
        for opening in openings
    )
    return points / (2 * len(openings))


def whole_window(folder, game):
    store = ShardStore(folder, GAMES[game], pytest.fail)
    return Window(store, store.shards, np.random.default_rng(0), 2)


def stored_shards(out):
    return {path.name: path.read_bytes() for path in out.glob("shards/*.shard")}
