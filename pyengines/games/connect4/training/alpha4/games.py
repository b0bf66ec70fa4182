"""Plays many games at once, a ply at a time, so that each net sees whole batches."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengines._core import connect4 as core
from pyengines.games.connect4.nets.split_model import (
    PLANE_SPECS,
    PlaneNet,
    Positions,
    empty_boards,
    legal_columns,
)
from pyengines.nets.tensorflow_setup import tf

Numbers = NDArray[Any]
#: Chooses a column in each position.
Mover = Callable[[Positions, np.random.Generator], Numbers]


class Turns(NamedTuple):
    """One entry for each move of each game."""

    positions: Positions
    columns: Numbers
    games: Numbers
    plies: Numbers
    #: Who chose the move, as an index into the movers.
    movers: Numbers
    #: For the player who moved: 1, 0 or -1.
    results: Numbers

    def where(self, wanted: Numbers) -> Turns:
        return Turns(*(array[wanted] for array in self))


def play_games(movers: list[Mover], schedule: Numbers, random: np.random.Generator) -> Turns:
    """`schedule[game, ply]` says which of the movers is to move."""
    games = np.arange(len(schedule))
    positions, first_sides_results = empty_boards(len(games)), np.zeros(len(games), np.int8)
    plies: list[tuple[Numbers, ...]] = []
    while len(games):
        ply = len(plies)
        to_move, columns = schedule[games, ply], np.zeros(len(games), np.int32)
        for index in np.unique(to_move):
            columns[to_move == index] = movers[index](positions[to_move == index], random)
        plies.append((positions, columns, games, np.full(len(games), ply), to_move))
        positions, over, won = core.play(positions, columns)
        first_sides_results[games[won]] = (-1) ** ply
        positions, games = positions[~over], games[~over]
    positions, columns, games, numbers, to_move = map(np.concatenate, zip(*plies, strict=True))
    results = first_sides_results[games] * (1 - 2 * (numbers % 2))
    return Turns(positions, columns, games, numbers, to_move, results)


def any_column(positions: Positions, random: np.random.Generator) -> Numbers:
    return _sampled(0, core.planes(positions), random)


def simple_opponent(number: int) -> Mover:
    return lambda positions, random: core.opponent_moves(
        positions, number, int(random.integers(2**62))
    )


def sampling_from(policy: PlaneNet) -> Mover:
    """It follows the net as that learns."""
    graph = tf.function(policy.call, input_signature=[PLANE_SPECS]).get_concrete_function()

    def move(positions: Positions, random: np.random.Generator) -> Numbers:
        planes = core.planes(positions)
        return _sampled(graph({"planes": tf.constant(planes)})["policy"].numpy(), planes, random)

    return move


def _sampled(logits: Numbers | int, planes: Numbers, random: np.random.Generator) -> Numbers:
    legal = legal_columns(planes)
    return np.asarray(np.where(legal, logits + random.gumbel(size=legal.shape), -np.inf).argmax(1))


def mirrored_at_random(planes: Numbers, random: np.random.Generator) -> tuple[Numbers, Numbers]:
    """Also returns which were mirrored."""
    mirrored = random.random(len(planes)) < 0.5
    return np.where(mirrored[:, None, None, None], planes[:, :, ::-1], planes), mirrored
