"""Watches memory and speed during a long `go infinite`."""

import argparse
import time

import chess
import chess.engine
import psutil
from peers import find


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    minutes = parser.parse_args().minutes
    with chess.engine.SimpleEngine.popen_uci(find("pyengines-uci")) as engine:
        process = psutil.Process(engine.transport.get_pid())
        print(f"Hash {engine.options['Hash'].default} MiB")
        with engine.analysis(chess.Board()) as analysis:
            earlier = 0
            for minute in range(1, minutes + 1):
                time.sleep(60)
                nodes, memory = analysis.info["nodes"], process.memory_info().rss >> 20
                print(f"minute {minute}: {nodes - earlier:,} playouts, {memory} MiB", flush=True)
                earlier = nodes
            analysis.stop()
            analysis.wait()


if __name__ == "__main__":
    main()
