"""Fits chess's win-rate model to the engine's timed games against itself, or compares its scores
with Stockfish's. The games are a PGN of `pyengines match`, played with the present model."""

import argparse
import re
import statistics
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import numpy as np
from numpy.typing import NDArray
from peers import PROGRAMS, find
from tasks import TaskParser

from pyengines import _core
from pyengines.games import GAMES
from pyengines.games.chess.win_rate import DECISIVE, Curve, curve_at, phase
from pyengines.records.game_file import GameFile

Floats = NDArray[np.float64]

_SCORE = re.compile(r"([+-]?\d+\.\d+)/")
_THREE_PAWNS = 300


def fit(arguments: argparse.Namespace) -> None:
    """By maximum likelihood. The intervals are from resampling the games."""
    games = [np.array(samples) for samples in _games(arguments.games) if samples]
    chance = np.random.default_rng(0)
    best = _fitted(np.concatenate(games), np.array([*curve_at(0), *curve_at(100)]))
    resampled = [
        _fitted(
            np.concatenate([games[i] for i in chance.integers(len(games), size=len(games))]), best
        )
        for _ in range(arguments.resamples)
    ]
    print(f"{len(games)} games, {sum(map(len, games))} positions")
    ending, opening = (Curve(*numbers) for numbers in best.reshape(2, 2).round(1).tolist())
    print(f"ENDING, OPENING = {ending}, {opening}")
    print("± " + ", ".join(f"{1.96 * spread:.1f}" for spread in np.std(resampled, axis=0)))


def scale(arguments: argparse.Namespace) -> None:
    """On positions from the games that Stockfish scores within three pawns."""
    file, pairs = GameFile(arguments.games, GAMES["chess"]), []
    limit = chess.engine.Limit(time=arguments.seconds)
    with (
        chess.engine.SimpleEngine.popen_uci(find(PROGRAMS["chess"])) as ours,
        chess.engine.SimpleEngine.popen_uci(find("stockfish")) as theirs,
    ):
        for index in file.indices():
            record = file.read(index)
            board = chess.Board(record.start or chess.STARTING_FEN)
            for move in record.moves[: 8 + 17 * index % max(1, len(record.moves) - 8)]:
                board.push_uci(move)
            own, peer = (
                engine.analyse(board, limit)["score"].relative.score(mate_score=10_000)
                for engine in (ours, theirs)
            )
            if abs(peer) <= _THREE_PAWNS:
                pairs.append((own, peer))
    ratio = sum(abs(own) for own, _ in pairs) / max(1, sum(abs(peer) for _, peer in pairs))
    gap = statistics.median(abs(own - peer) for own, peer in pairs)
    print(f"{len(pairs)} positions: {ratio:.2f} of Stockfish's scale, median gap {gap:.0f} cp")


def _games(path: Path) -> Iterator[list[tuple[float, float, float]]]:
    """For each move: its lead as the search had it, the game's phase, and its player's points."""
    file = GameFile(path, GAMES["chess"])
    for index in file.indices():
        record, samples = file.read(index), []
        board, _ = _core.games["chess"].parse(record.start, record.variant)
        for ply in record.plies:
            score = _SCORE.match(ply.comment)
            if score and 100 * abs(float(score[1])) <= DECISIVE and record.points is not None:
                material = _core.chess.material(board)
                lead = float(score[1]) * curve_at(material).middle
                samples.append((lead, phase(material), abs(board.side() - record.points)))
            board.play(ply.move)
        yield samples


def _fitted(samples: Floats, start: Floats) -> Floats:
    """A pattern search over the four numbers' logarithms."""
    lead, share, points = samples.T

    def cost(numbers: Floats) -> float:
        middle, spread = (late + share * (early - late) for late, early in numbers.reshape(2, 2).T)
        win, loss = ((1 + np.tanh((sign * lead - middle) / (2 * spread))) / 2 for sign in (1, -1))
        chance = np.select([points == 1, points == 0], [win, loss], 1 - win - loss)
        return float(-np.log(np.maximum(chance, 1e-6)).sum())

    best, step = start, 0.2
    while step > 0.002:
        tried = min([best, *(best * np.exp(step * np.r_[np.eye(4), -np.eye(4)]))], key=cost)
        step /= 2 if tried is best else 1
        best = tried
    return best


def main() -> None:
    parser = TaskParser(__doc__, fit, scale)
    parser.add_argument("games", type=Path)
    parser.add_argument("--resamples", type=int, default=20, help="for `fit`")
    parser.add_argument("--seconds", type=float, default=0.2, help="for each search of `scale`")
    parser.run()


if __name__ == "__main__":
    main()
