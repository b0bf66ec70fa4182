"""Tunes a search by SPSA, and tests the result. Games are at a number of nodes, so a busy machine
does not disturb them. The file of values is JSON, and `spsa` goes on from it."""

import argparse
import json
import math
import random
from pathlib import Path

from duels import Duel, summary
from tasks import TaskParser

from pyengines import _core
from pyengines.games import GAMES
from pyengines.match.results.statistics import PairScores, Sprt
from pyengines.nets.model import Model

Values = dict[str, float]

#: Each value is tried this factor above and below, as a logarithm.
_PROBE = 0.4
_SAVED_EVERY = 50


class Subject:
    """The margins of the game's alpha-beta if it has any, or else MCTS's parameters."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        game = GAMES[arguments.game]
        self._model = Model(game, arguments.model)
        self._tactics = arguments.tactics
        self._limits = _core.SearchLimits()
        if game.core.has_alpha_beta and game.core.margins:
            self._limits.method = _core.Method.alphabeta
        self._limits.nodes = arguments.nodes
        # Never reached, but a search chooses its move as it does in timed games.
        self._limits.time.move_time = 3600
        self._duel = Duel(game, self._limits, arguments.variant)
        own = self._model.player().parameters
        names = [name for name in dir(own) if not name.startswith("_")]
        # The solver's work is not counted in nodes, so more of it would always seem to gain.
        names.remove("solver_share")
        self.defaults: Values = {name: getattr(own, name) for name in names}
        if self._limits.method == _core.Method.alphabeta:
            self.defaults = dict(game.core.margins)

    def lead(self, first: Values, second: Values, seed: int) -> int:
        """In half points over a pair of games, from -2 to 2."""
        return self._duel.pair(self._player(first), self._player(second), seed) - 2

    def _player(self, values: Values) -> _core.Player:
        player = self._model.player()
        player.tactics = self._tactics
        if self._limits.method == _core.Method.alphabeta:
            player.margins = {name: round(value) for name, value in values.items()}
        else:
            for name, value in values.items():
                setattr(player.parameters, name, value)
        return player


def spsa(arguments: argparse.Namespace) -> None:
    """Each pair of games moves every value towards the side that won, by a falling rate."""
    subject, chance, pairs = Subject(arguments), random.Random(), arguments.games // 2
    values = subject.defaults | (_read(arguments.file) if arguments.file.exists() else {})

    def moved(signs: Values, step: float) -> Values:
        return {name: value * math.exp(step * signs[name]) for name, value in values.items()}

    for pair in range(1, pairs + 1):
        signs: Values = {name: chance.choice((-1, 1)) for name in values}
        lead = subject.lead(moved(signs, _PROBE), moved(signs, -_PROBE), chance.getrandbits(32))
        values = moved(signs, arguments.rate * lead * (1.2 - pair / pairs))
        if pair % _SAVED_EVERY == 0 or pair == pairs:
            arguments.file.write_text(json.dumps(values, indent=1))
            print(f"{2 * pair} games", flush=True)


def sprt(arguments: argparse.Namespace) -> None:
    """The file's values against the defaults, until 0 or 10 Elo is ruled out."""
    subject, values = Subject(arguments), _read(arguments.file)
    test, scores = Sprt(0, 10), PairScores()
    while 2 * scores.pairs < arguments.games and not test.verdict(scores):
        scores.add(2 + subject.lead(values, {}, scores.pairs))
    verdict = {"H1": "passed", "H0": "failed", None: "undecided"}[test.verdict(scores)]
    print(f"{verdict} after {2 * scores.pairs} games: {summary(scores)}")


def _read(path: Path) -> Values:
    return dict(json.loads(path.read_text()))


def main() -> None:
    parser = TaskParser(__doc__, spsa, sprt)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("file", type=Path)
    parser.add_argument("--nodes", type=int, default=1000, help="or playouts, for each move")
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--rate", type=float, default=0.003, help="for `spsa`")
    parser.add_argument(
        "--no-tactics", dest="tactics", action="store_false", help="for a game that they solve"
    )
    parser.add_argument("--model", default="")
    parser.add_argument("--variant", default="")
    parser.run()


if __name__ == "__main__":
    main()
