"""The first stage: REINFORCE against simple opponents and the policy's own clones."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from pyengines._core import connect4 as core
from pyengines.games.connect4 import GAME
from pyengines.games.connect4.nets.split_model import PLANE_SPECS, PlaneNet
from pyengines.games.connect4.training.alpha4 import games
from pyengines.games.connect4.training.alpha4.settings import Connect4Settings
from pyengines.nets.keras_model import Inputs
from pyengines.nets.quantise import Weights
from pyengines.nets.tensorflow_setup import Tensor, tf
from pyengines.training.learning.optimiser import GraphOptimiser
from pyengines.training.run_folder import Record, join_nets, split_nets

#: Older clones leave the pool.
_MOST_CLONES = 5
#: A move less likely than this is learned from only in proportion.
_RARE = 0.01
_ANY, _POLICY, _OPPONENT = range(3)


class PolicyLearner:
    def __init__(self, net: PlaneNet, settings: Connect4Settings) -> None:
        self._net = net
        self._settings = settings
        self._mover = games.sampling_from(net)
        self._opponents = {
            name: games.simple_opponent(number) for number, name in enumerate(GAME.opponents)
        }
        self._clones: dict[str, Weights] = {}
        specs = {"columns": tf.TensorSpec([None], tf.int32), "rewards": tf.TensorSpec([None])}
        self._optimiser = GraphOptimiser(net.trainable_weights, self._loss, PLANE_SPECS | specs)

    def checkpoint(self) -> Weights:
        return join_nets({"policy": self._net.export_weights(), **self._clones})

    def restore(self, checkpoint: Weights) -> None:
        nets = split_nets(checkpoint)
        self._net.import_weights(nets.pop("policy"))
        for name, weights in nets.items():
            self._add_clone(name, weights)

    def learn(
        self,
        random: np.random.Generator,
        deadline: float,
        report: Callable[[float], None],
        earlier_rounds: int,
    ) -> Record:
        """One round. A clone is earned by the round as a whole."""
        settings, names = self._settings, list(self._opponents)
        results: dict[str, list[games.Numbers]] = defaultdict(list)
        moves: list[int] = []

        def sample() -> Inputs:
            name = _next_opponent(names, results, random)
            turns, outcomes = self._play(self._opponents[name], random)
            results[name].append(outcomes)
            moves.append(len(turns.columns))
            planes, mirrored = games.mirrored_at_random(core.planes(turns.positions), random)
            columns = np.where(mirrored, 6 - turns.columns, turns.columns)
            return {"planes": planes, "columns": columns, "rewards": turns.results.astype("f4")}

        steps = math.ceil(settings.round_games / settings.parallel_games)
        earlier_games = earlier_rounds * settings.round_games
        rate = settings.learning_rate / math.sqrt(1 + earlier_games / 1e5)
        self._optimiser.run(sample, steps, rate, 0, deadline, report)
        played = {name: np.concatenate(outcomes) for name, outcomes in results.items()}
        scores = {name: float(1 + outcomes.mean()) / 2 for name, outcomes in played.items()}
        cloned = all(scores.get(name, -1) >= settings.clone_score for name in names)
        if cloned:
            number = 1 + max((int(name.removeprefix("clone_")) for name in self._clones), default=0)
            self._add_clone(f"clone_{number}", self._net.export_weights())
        return {
            "positions": sum(moves),
            "score": scores,
            "win_rate": {name: float(np.mean(outcomes > 0)) for name, outcomes in played.items()},
            "cloned": cloned,
        }

    def _play(
        self, opponent: games.Mover, random: np.random.Generator
    ) -> tuple[games.Turns, games.Numbers]:
        """The policy's moves, and its result in each game. It moves first in every other one."""
        count, plies = self._settings.parallel_games, np.arange(42)
        schedule = np.where((np.arange(count)[:, None] + plies) % 2, _OPPONENT, _POLICY)
        schedule[plies < random.integers(self._settings.random_plies + 1, size=(count, 1))] = _ANY
        turns = games.play_games([games.any_column, self._mover, opponent], schedule, random)
        outcomes = turns.results[:count] * (1 - 2 * (np.arange(count) % 2))
        return turns.where(turns.movers == _POLICY), outcomes

    def _add_clone(self, name: str, weights: Weights) -> None:
        clone = PlaneNet("policy", self._settings.filters)
        clone.import_weights(weights)
        self._clones[name], self._opponents[name] = weights, games.sampling_from(clone)
        for old in list(self._clones)[:-_MOST_CLONES]:
            del self._clones[old], self._opponents[old]

    def _loss(self, batch: Inputs) -> Tensor:
        legal = tf.reduce_max(batch["planes"][..., core.PLAYABLE_PLANE], axis=1)
        logs = tf.nn.log_softmax(self._net.call(batch)["policy"] - 1e4 * (1 - legal))
        entropy = -tf.reduce_sum(tf.exp(logs) * logs, axis=1)
        chosen = tf.reduce_sum(logs * tf.one_hot(batch["columns"], 7), axis=1)
        advantages = batch["rewards"] - tf.reduce_mean(batch["rewards"])
        # Games are played a step before they are learned. Blaming a move that the policy has given
        # up since would push its logit down for ever.
        advantages *= tf.stop_gradient(tf.minimum(1.0, tf.exp(chosen) / _RARE))
        return -tf.reduce_mean(advantages * chosen + self._settings.entropy_weight * entropy)


def _next_opponent(
    names: list[str], results: Mapping[str, list[games.Numbers]], random: np.random.Generator
) -> str:
    """Each once, and then mostly those that take points, since a sure win teaches nothing."""
    if len(results) < len(names):
        return names[len(results)]
    weights = np.array([1.1 - np.mean(results[name]) for name in names])
    return names[random.choice(len(names), p=weights / weights.sum())]
