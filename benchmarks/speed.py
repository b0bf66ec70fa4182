"""Chess speed as ratios to Stockfish in the same run, and the engine's response times."""

import argparse
import json
import re
import subprocess
import time
from typing import Any

from peers import find
from rounds import print_medians

PERFT = "position startpos\ngo perft 6\n" + (
    "position fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -\ngo perft 5\n"
)


class Pipe:
    def __init__(self, name: str) -> None:
        self._process = subprocess.Popen(
            [find(name)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def seconds(self, commands: str, answer: str, count: int = 1) -> float:
        """From sending `commands` until `count` lines have started with `answer`."""
        assert self._process.stdin
        assert self._process.stdout
        started = time.perf_counter()
        print(commands, file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            count -= line.startswith(answer)
            if not count:
                return time.perf_counter() - started
        raise SystemExit(f"the engine exited before {answer}")

    def close(self) -> None:
        self._process.communicate("quit\n")


def perft_seconds(name: str) -> float:
    pipe = Pipe(name)
    pipe.seconds("isready", "readyok")
    seconds = pipe.seconds(PERFT, "Nodes searched", 2)
    pipe.close()
    return seconds


def bench(threads: int, nodes: int) -> Any:
    command = [
        find("pyengines"),
        "bench",
        "--json",
        f"--nodes={nodes * threads}",
        f"--set=Threads={threads}",
    ]
    return json.loads(subprocess.check_output(command))


def response_times() -> dict[str, float]:
    started = time.perf_counter()
    pipe = Pipe("pyengines-uci")
    pipe.seconds("uci", "uciok")
    launch = time.perf_counter() - started
    stops = []
    for _ in range(10):
        pipe.seconds("go infinite", "info depth")
        time.sleep(0.1)
        stops.append(pipe.seconds("stop", "bestmove"))
    pipe.close()
    return {"launch to uciok, ms": 1000 * launch, "slowest stop to bestmove, ms": 1000 * max(stops)}


def one_round(nodes: int, depth: int) -> dict[str, float]:
    report = subprocess.run(
        [find("stockfish"), "bench", "16", "1", str(depth)],
        capture_output=True,
        text=True,
        check=True,
    )
    stockfish = int(re.findall(r"Nodes/second\D+(\d+)", report.stderr)[0])
    one, two, alpha_beta = bench(1, nodes), bench(2, nodes), "alpha_beta_nodes_per_second"
    kernels = list(one["evaluations_per_second"].values())
    gain = {kind: max(k[kind] for k in kernels) / slow for kind, slow in kernels[-1].items()}
    return {
        "perft / Stockfish's": perft_seconds("stockfish") / perft_seconds("pyengines-uci"),
        "thousand playouts a second": one["playouts_per_second"] / 1000,
        "playouts / Stockfish's nodes": one["playouts_per_second"] / stockfish,
        "two threads / one": two["playouts_per_second"] / one["playouts_per_second"],
        "alpha-beta's nodes / Stockfish's": one[alpha_beta] / stockfish,
        "alpha-beta, two threads / one": two[alpha_beta] / one[alpha_beta],
        "best kernel / portable": gain["alone"],
        "the same, with moves": gain["with_moves"],
        **response_times(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--nodes", type=int, default=100_000, help="for `pyengines bench`")
    parser.add_argument("--depth", type=int, default=13, help="for Stockfish's `bench`")
    arguments = parser.parse_args()
    print_medians([one_round(arguments.nodes, arguments.depth) for _ in range(arguments.rounds)])


if __name__ == "__main__":
    main()
