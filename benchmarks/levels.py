"""Plays each level against the one below it, or UCI_Elo against Stockfish's at the same number."""

import argparse
import json
import subprocess
import tempfile

from peers import find

PROGRAMS = {
    "chess": "pyengines-uci",
    "connect4": "pyengines-connect4",
    "gomoku": "pyengines-gomoku",
}


def match(first: list[str], second: list[str], arguments: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [find("pyengines"), "match", arguments.game]
        command += ["--engine", *first, "--engine", *second]
        command += ["--each", "option.Hash=16", "timemargin=5000", f"st={arguments.st}"]
        command += ["--games", arguments.games, "--concurrency", arguments.concurrency]
        command += ["--openings", "random=2"]
        if arguments.game == "chess":
            command += ["--resign", "movecount=5", "score=900", "twosided"]
        done = subprocess.run([*command, "--out", folder, "--json"], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    result = json.loads(done.stdout)["pairings"][0]
    return f"{result['score']:.1%}, {result['elo']:+.0f} ± {result['elo_margin']:.0f} Elo"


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
    for number in arguments.numbers:
        if arguments.what == "level":
            first, second = ([*ours, f"option.Level={level}"] for level in (number, number - 1))
        else:
            limit = ["option.UCI_LimitStrength=true", f"option.UCI_Elo={number}"]
            first, second = [*ours, *limit], [f"cmd={find('stockfish')}", *limit]
        print(f"{arguments.what} {number}: {match(first, second, arguments)}", flush=True)


if __name__ == "__main__":
    main()
