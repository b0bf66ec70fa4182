"""The match runner's cost for each move, beside fastchess's, with Stockfish at one node a move."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import chess.pgn
import psutil
from peers import find


def cost(command: list[str], records: Path) -> tuple[float, float]:
    """Milliseconds for each move: the manager's own processor time, and the time that passed."""
    started = time.monotonic()
    manager = psutil.Popen(
        command, cwd=records.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while manager.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    own, passed = sum(manager.cpu_times()[:2]), time.monotonic() - started
    if manager.wait():
        raise SystemExit(f"{command[0]} failed")
    with records.open() as file:
        games = iter(lambda: chess.pgn.read_game(file), None)
        plies = sum(len(list(game.mainline_moves())) for game in games)
    return 1000 * own / plies, 1000 * passed / plies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pairs", default="100", help="of games, in each round")
    arguments = parser.parse_args()
    engines = [
        word for name in "ab" for word in ("-engine", f"cmd={find('stockfish')}", f"name={name}")
    ]
    shared = [
        *engines,
        "-each",
        "nodes=1",
        "tc=60+1",
        "option.Hash=1",
        "-games",
        "2",
        "-rounds",
        arguments.pairs,
    ]
    managers = {
        "pyengines": [find("pyengines"), "match", "chess", "--out", ".", *shared],
        "fastchess": [find("fastchess"), "-pgnout", "file=games.pgn", *shared],
    }
    costs: dict[str, list[tuple[float, float]]] = {name: [] for name in managers}
    for _ in range(arguments.rounds):
        for name, command in managers.items():
            with tempfile.TemporaryDirectory() as folder:
                costs[name].append(cost(command, Path(folder, "games.pgn")))
    for name, rounds in costs.items():
        own, passed = (
            f"{statistics.median(times):.3f} ms ({min(times):.3f} to {max(times):.3f})"
            for times in zip(*rounds, strict=True)
        )
        print(f"{name}: its own {own}; with the engines {passed}")


if __name__ == "__main__":
    main()
