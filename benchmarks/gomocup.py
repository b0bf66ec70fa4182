"""A Gomoku match run by c-gomoku-cli: the score, how the games ended, and our use of the time."""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from duels import summary
from move_times import TimedMove, describe_times
from peers import find

from pyengines.games.gomoku.board import GomokuBoard
from pyengines.match.results.statistics import PairScores


def play(arguments: argparse.Namespace, folder: str) -> None:
    command = [find("c-gomoku-cli"), "-each", f"tc=0/{arguments.st}"]
    command += ["-engine", f"cmd={find('pbrain-pyengines')}", "name=ours"]
    command += ["-engine", f"cmd={find(arguments.peer)}", "name=peer"]
    command += ["-rule", str(GomokuBoard("", arguments.rule).gomocup_rule), "-boardsize", "15"]
    command += ["-games", str(arguments.games), "-concurrency", str(arguments.concurrency)]
    command += ["-repeat", "-openings", f"file={arguments.openings.resolve()}", "type=pos"]
    command += ["-sgf", "games.sgf", "-msg", "messages.txt"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def our_half_points(game: str) -> int:
    if "RE[B" not in game and "RE[W" not in game:
        return 1
    return 2 * (("RE[B" in game) == ("PB[ours]" in game))


def ending(game: str) -> str:
    reason = re.findall(r"TE\[(?:Black |White )?(.*?)\]", game)[0]
    return f"{('lost', 'drawn', 'won')[our_half_points(game)]} ({reason})"


def our_moves(game: str, messages: str) -> Iterator[TimedMove]:
    """The record has the manager's times, and the messages have our scores."""
    comments = re.findall(r";[BW]\[..\]C\[(.*?)\]", game)
    for ply, score in re.findall(r"^([0-9]+)\) ours: depth \S+ ev (\S+)", messages, re.MULTILINE):
        for comment in comments[int(ply) - 1 : int(ply)]:
            seconds = int(comment.removesuffix("ms")) / 1000
            yield TimedMove(seconds, None if "M" in score else int(score) / 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a Gomocup engine that answers ABOUT")
    parser.add_argument("--openings", type=Path, required=True, help="a list such as h8i9 a line")
    parser.add_argument("--rule", choices=("freestyle", "exact", "renju"), default="freestyle")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--st", type=float, default=0.25, help="seconds a move")
    parser.add_argument("--concurrency", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        play(arguments, folder)
        games = Path(folder, "games.sgf").read_text().split("(;")[1:]
        messages = Path(folder, "messages.txt").read_text().split("Game ID:")[1:]
    scores = PairScores()
    for first, second in zip(games[::2], games[1::2], strict=False):
        scores.add(our_half_points(first) + our_half_points(second))
    print(summary(scores))
    for how, count in Counter(map(ending, games)).most_common():
        print(f"{count:4} {how}")
    moves = [move for game in zip(games, messages, strict=True) for move in our_moves(*game)]
    print(describe_times(moves, arguments.st))


if __name__ == "__main__":
    main()
