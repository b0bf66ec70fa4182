"""How `pyengines review`'s marks and accuracy agree with Stockfish's, by Lichess's thresholds."""

import argparse
import itertools
import json
import math
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import chess.engine
import chess.pgn
from peers import find

from pyengines.engine.accuracy import performances
from pyengines.engine.extension import extension_of
from pyengines.records.record import Ply, Record, Score

_GOOD = "good"
_THRESHOLDS = {"blunder": 0.3, "mistake": 0.2, "inaccuracy": 0.1, _GOOD: -math.inf}
_MATE = 100_000


def stockfish_scores(games: list[chess.pgn.Game], nodes: int) -> list[list[int]]:
    """Centipawns for the side to move, in every position of each game."""
    limit, scores = chess.engine.Limit(nodes=nodes), []
    with chess.engine.SimpleEngine.popen_uci(find("stockfish")) as engine:
        for game in games:
            boards = [node.board() for node in (game, *game.mainline())][::-1]
            found = (engine.analyse(board, limit, game=game)["score"] for board in boards)
            scores.append([each.relative.score(mate_score=_MATE) for each in found][::-1])
    return scores


def lichess_mark(before: int, after: int, by_mates: bool) -> str:
    """Both scores are the mover's. Lichess has a rule of its own for missing or allowing a mate."""
    missed, allowed = before > _MATE / 2 > after, before > -_MATE / 2 > after
    if by_mates and (missed or allowed):
        lead = after if missed else -before
        return "inaccuracy" if lead > 999 else "mistake" if lead > 700 else "blunder"
    chances = [math.tanh(0.00184104 * max(-1000, min(each, 1000))) for each in (before, after)]
    return next(mark for mark, least in _THRESHOLDS.items() if chances[0] - chances[1] >= least)


def print_agreement(pairs: Counter[tuple[str, str]]) -> None:
    print(f"{'Stockfish, and ours':>20}" + "".join(f"{mark:>12}" for mark in _THRESHOLDS))
    for theirs in _THRESHOLDS:
        print(f"{theirs:>20}" + "".join(f"{pairs[theirs, ours]:>12}" for ours in _THRESHOLDS))
    serious = ("blunder", "mistake")
    for theirs, called in (("blunder", serious[:1]), ("blunder", serious), (_GOOD, serious)):
        moves = sum(pairs[theirs, ours] for ours in _THRESHOLDS)
        share = sum(pairs[theirs, ours] for ours in called) / max(1, moves)
        margin = 1.96 * math.sqrt(share * (1 - share) / max(1, moves))
        print(f"{theirs}, called {' or '.join(called)}: {share:.1%} ± {margin:.1%} of {moves}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("file", type=Path, help="a PGN of people's games")
    parser.add_argument("--count", type=int, default=30, help="of its first games")
    parser.add_argument("--stockfish-nodes", type=int, default=300_000)
    parser.add_argument("--scores", type=Path, help="keeps Stockfish's, for another run")
    arguments, flags = parser.parse_known_args()
    with arguments.file.open(encoding="utf-8-sig") as file:
        games = [*itertools.islice(iter(lambda: chess.pgn.read_game(file), None), arguments.count)]
    with tempfile.TemporaryDirectory() as folder:
        kept = arguments.scores or Path(folder, "scores.json")
        if not kept.exists():
            kept.write_text(json.dumps(stockfish_scores(games, arguments.stockfish_nodes)))
        scores = json.loads(kept.read_text())
        command = [find("pyengines"), "review", arguments.file, "--number", f"1-{len(games)}"]
        command += ["--out", Path(folder, "copy.pgn"), "--json", *flags]
        reviews = json.loads(subprocess.check_output(command))["games"]

    for by_mates in (False, True):
        pairs: Counter[tuple[str, str]] = Counter()
        for review, row in zip(reviews, scores, strict=False):
            ours = {mistake["ply"]: mistake["mark"] for mistake in review["mistakes"]}
            for ply, (before, reply) in enumerate(itertools.pairwise(row), 1):
                pairs[lichess_mark(before, -reply, by_mates), ours.get(ply, _GOOD)] += 1
        print("With Lichess's rule for mates:" if by_mates else "By winning chances alone:")
        print_agreement(pairs)
    print_accuracy_gap(reviews, scores)


def print_accuracy_gap(reviews: list[dict[str, Any]], scores: list[list[int]]) -> None:
    gaps = []
    for review, row in zip(reviews, scores, strict=False):
        plies = [Ply("", score=Score(-reply)) for reply in row[1:]]
        theirs = performances(extension_of("chess"), Record(plies=plies), 0, [None] * len(plies))
        gaps += [a - b.accuracy for a, b in zip(review["accuracy"], theirs, strict=True) if b]
    mean, size = statistics.fmean(gaps), statistics.fmean(map(abs, gaps))
    print(f"our accuracy less that by Stockfish's scores: mean {mean:+.1f}, mean size {size:.1f}")


if __name__ == "__main__":
    main()
