"""Measures every figure in docs/performance.md again. It takes most of a day on two idle cores.

A measure is skipped, and says so, if its peer is not on PATH or its data is not in --data.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from string import Template

from peers import locate

_CONNECT4 = "connect4.py moves $data/connect4/moves.jsonl"
_PONS = [
    f"$data/connect4/pons/Test_{name}" for name in ("L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2")
]
_CHESS_OPENINGS = "--openings $data/chess/openings.epd"
_CHESS_PEERS = {"glaurung": 36, "toga2": 36, "ethereal-chess": 30, "stockfish": 30}
_GOMOKU_OPENINGS = "--openings $data/gomoku/openings.txt"
_RAPFI_GAMES = "--games 60 --late 50 --concurrency 1"

#: For each section of the page: the commands, and the peers that each needs.
MEASURES: dict[str, list[tuple[str, str]]] = {
    "chess": [
        ("speed.py --rounds 3 --nodes 60000", "stockfish"),
        (f"strength.py stockfish 2600 --games 60 {_CHESS_OPENINGS}", "stockfish"),
        *(
            (f"strength.py engines {peer} --tc 5+0.05 --games {games} {_CHESS_OPENINGS}", peer)
            for peer, games in _CHESS_PEERS.items()
        ),
        ("strength.py searches --tc 3+0.05 --games 24", ""),
        *((f"stalls.py --endings 500 --depth 14 --seed {seed}", "") for seed in (0, 1)),
        ("pyengines suite $data/chess/mates.epd", ""),
        ("review.py $data/chess/lichess.pgn", "stockfish"),
        ("endings.py $data/chess/endgames.epd --seconds 0.2", "stockfish"),
    ],
    "connect4": [
        (f"{_CONNECT4} --set MoveTime=250", ""),
        (f"{_CONNECT4} --set Tactics=false --set Nodes=1000 --set Hash=4", ""),
        ("connect4.py perfect --set MoveTime=250", ""),
        ("connect4.py transpositions --games 400", ""),
        ("connect4.py policy --games 4000", ""),
        ("connect4.py serving", ""),
        ("connect4.py serving --set Threads=2", ""),
        (f"connect4.py solver {' '.join(_PONS)}", ""),
        ("connect4.py solver $data/connect4/pons/Test_L1_R3 --every 25", ""),
        ("connect4.py threads $data/connect4/pons/Test_L1_R2 --every 60", ""),
        ("connect4.py scores $data/connect4/pons/Test_L1_R3", ""),
    ],
    "gomoku": [
        ("gomoku.py wins $data/gomoku/forced_wins.jsonl", ""),
        ("gomoku.py boards", ""),
        ("gomoku.py speed pbrain-rapfi --st 1", "pbrain-rapfi"),
        *(
            (f"gomoku.py peer pbrain-rapfi --variant {rules} {_RAPFI_GAMES}", "pbrain-rapfi")
            for rules in ("freestyle", "freestyle,20x20", "exact", "renju")
        ),
        (f"gomoku.py peer pbrain-wine {_GOMOKU_OPENINGS} --games 100 --late 1000", "pbrain-wine"),
        *(
            (
                f"gomocup.py pbrain-pentazen {_GOMOKU_OPENINGS} --games 100 --rule {rule}",
                "c-gomoku-cli pbrain-pentazen",
            )
            for rule in ("freestyle", "renju")
        ),
        ("gomoku.py parts --st 0.02 --games 100", ""),
        ("gomoku.py shares 20/5,50/20 --st 0.02 --games 80", ""),
    ],
    "times": [
        ("strength.py times 4 16 64 256 --game chess --games 32", ""),
        (f"strength.py times 4 16 64 256 --game gomoku --games 50 {_GOMOKU_OPENINGS}", ""),
    ],
    "levels": [
        ("levels.py level 2 3 4 5 6 7 8 --games 100", ""),
        ("levels.py level 9 --games 40", ""),
        ("levels.py level 10 --games 24", ""),
        ("levels.py elo 1400 1700 2000 2400 --games 50 --st 0.04", "stockfish"),
        *(
            (f"levels.py level 2 3 4 5 6 7 8 9 10 --game {game} --st 0.05", "")
            for game in ("connect4", "gomoku")
        ),
    ],
    "hatetris": [
        ("hatetris.py widths 10 100 1000 10000 100000", ""),
        ("hatetris.py openings 400 --games 200", ""),
        ("hatetris.py losses 400 --games 200", ""),
        ("hatetris.py overlap 100 --games 150", ""),
        ("hatetris.py openings 1999 3400 --games 40", ""),
        ("hatetris.py speed --rounds 3", ""),
        ("hatetris.py memory --pieces 20", ""),
    ],
    "endurance": [
        ("soak.py analysis", ""),
        *((f"soak.py games {game}", "") for game in ("chess", "connect4", "gomoku")),
        ("length.py", ""),
    ],
    "learning": [
        *((f"learner.py speed {game}", "") for game in ("chess", "gomoku", "connect4")),
        ("learner.py memory chess 40000000 400000000", ""),
    ],
    "api": [
        ("api.py boards", ""),
        ("api.py evaluate", ""),
        ("api.py gil --seconds 5", ""),
        ("api.py queue --games 512 --seconds 3", ""),
        ("api.py alphazero --seconds 5", ""),
    ],
    "clusters": [
        ("cluster.py workers connect4 --seconds 10", ""),
        ("cluster.py workers chess --seconds 10", ""),
        ("cluster.py server connect4 --seconds 12", ""),
        ("cluster.py server connect4 --blocks 1 --filters 4 --threads 4 --seconds 9", ""),
    ],
    "window": [("window.py", "")],
    "runner": [("runner.py", "stockfish")],
}


def measure(command: str, peers: str, data: Path) -> bool:
    """Returns whether it did not fail."""
    script, *words = command.split()
    arguments = [Template(word).substitute(data=data) for word in words]
    is_ours = script == "pyengines"
    print(f"\n$ {script if is_ours else f'python benchmarks/{script}'}", *arguments, flush=True)
    files = [file for word, file in zip(words, arguments, strict=True) if word != file]
    missing = [file for file in files if not Path(file).exists()]
    if missing := missing + [peer for peer in peers.split() if not locate(peer)]:
        print(f"skipped: there is no {missing[0]}")
        return True
    program = ["-m", script] if is_ours else [str(Path(__file__).with_name(script))]
    return not subprocess.call([sys.executable, *program, *arguments])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument(
        "--data", type=Path, default=Path("data"), help="has a folder for each game"
    )
    parser.add_argument("--list", action="store_true", help="print the commands, and run none")
    arguments = parser.parse_args()
    if arguments.list:
        print(*(command for name in arguments.only for command, _ in MEASURES[name]), sep="\n")
        return
    failed = [
        command
        for section in arguments.only
        for command, peers in MEASURES[section]
        if not measure(command, peers, arguments.data)
    ]
    if failed:
        sys.exit("These failed:\n" + "\n".join(failed))


if __name__ == "__main__":
    main()
