"""Asks one inference server about many nets at once, and prints how it differs from local runs.

The arguments are pairs of a game and a SavedModel. Run it only on a `Machine`.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from random_games import random_boards

from pyengines.cluster.connection import connected
from pyengines.games import GAMES
from pyengines.nets.model import Model


def opinions(game, model):
    """From many threads, so that requests and batches hold several positions."""

    def opinion(board):
        return np.concatenate(game.core.evaluate(model.player(), board))

    with model, ThreadPoolExecutor(16) as pool:
        found = list(pool.map(opinion, [board.copy() for board in random_boards(game, 60)]))
        model.check()
    return np.concatenate(found)


with connected("local", 1):
    from pyengines.cluster.client import RemoteModel
    from pyengines.cluster.parcels import Parcel
    from pyengines.cluster.pool import living_nodes
    from pyengines.cluster.server import ServerKeeper

    keeper = ServerKeeper(256, print)
    keeper.tend(living_nodes())

    def difference(name, folder):
        game = GAMES[name]
        remote = RemoteModel(game, Parcel.of_files(Path(folder)), keeper.name, 8, 256)
        return float(np.abs(opinions(game, remote) - opinions(game, Model(game, folder))).max())

    with ThreadPoolExecutor(3) as pool:
        print(json.dumps(list(pool.map(difference, sys.argv[1::2], sys.argv[2::2]))))
