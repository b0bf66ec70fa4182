"""Plays each level against the one below it, or UCI_Elo against Stockfish's at the same number."""

import argparse

from matches import match
from peers import PROGRAMS, find


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("level", "elo"))
    parser.add_argument("numbers", nargs="+", type=int, help="levels from 2 to 10, or ratings")
    parser.add_argument("--game", choices=PROGRAMS, default="chess")
    parser.add_argument("--games", default="100")
    parser.add_argument("--st", default="0.2", help="seconds a move")
    parser.add_argument("--concurrency", default="2")
    arguments = parser.parse_args()
    if arguments.what == "elo" and arguments.game != "chess":
        parser.error("only chess has ratings")
    ours = [f"cmd={find(PROGRAMS[arguments.game])}", "option.Move Overhead=0"]
    flags = ["--each", "option.Hash=16", "timemargin=5000", f"st={arguments.st}"]
    flags += ["--games", arguments.games, "--concurrency", arguments.concurrency]
    flags += ["--openings", "random=2"]
    for number in arguments.numbers:
        if arguments.what == "level":
            first, second = ([*ours, f"option.Level={level}"] for level in (number, number - 1))
        else:
            limit = ["option.UCI_LimitStrength=true", f"option.UCI_Elo={number}"]
            first, second = [*ours, *limit], [f"cmd={find('stockfish')}", *limit]
        result = match(arguments.game, first, second, *flags)
        print(f"{arguments.what} {number}: {result}", flush=True)


if __name__ == "__main__":
    main()
