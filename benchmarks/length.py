"""What a game of ten times the usual length costs, as a ratio to a usual one."""

import argparse
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import chess
import chess.pgn
from peers import find
from rounds import print_medians

from pyengines.games.gomoku import GAME
from pyengines.records.board import StoneBoard

_QUICK = ["--set=Nodes=1", "--set=Hash=4", "--set=Tactics=false"]


def chess_game(plies: int) -> list[str]:
    """Quiet moves, and a pawn's only when the fifty-move rule asks for one."""
    board, chance = chess.Board(), random.Random(1)
    while board.ply() < plies:
        pawn_due = board.halfmove_clock > 60 or board.ply() < 4
        moves = [move for move in board.legal_moves if not board.gives_check(move)]
        chance.shuffle(moves)
        moves.sort(key=lambda move: (board.is_capture(move), board.is_zeroing(move) != pawn_due))
        for move in moves:
            board.push(move)
            if not board.is_repetition(2):
                break
            board.pop()
    return [move.uci() for move in board.move_stack]


def gomoku_game(plies: int) -> list[str]:
    """Vertices on 22 by 22, coloured so that no line has more than two stones in a row."""
    board = GAME.board_class()("", "22x22")
    assert isinstance(board, StoneBoard)
    points = [(x, y) for y in range(22) for x in range(22)]
    sides = [[at for at in points if (at[0] // 2 + at[1]) % 2 == side] for side in (0, 1)]
    return [board.vertex(sides[ply % 2][ply // 2]) for ply in range(plies)]


def converse(program: str, requests: list[str], last_line: str) -> float:
    """Seconds for all but the first request, which pays for starting."""
    pipe = subprocess.PIPE
    with subprocess.Popen([find(program), *_QUICK], stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin
        assert engine.stdout
        times = []
        for request in requests:
            print(request, file=engine.stdin, flush=True)
            while not (line := engine.stdout.readline()).startswith(last_line):
                assert line, "the engine has ended"
                assert not line.startswith(("?", "info string")), line
            times.append(time.perf_counter())
    return times[-1] - times[0]


def uci(plies: int) -> float:
    moves = chess_game(plies)
    positions = [" ".join(moves[:ply]) for ply in range(plies + 1)]
    requests = [f"position startpos moves {position}\ngo nodes 100" for position in positions]
    return converse("pyengines-uci", requests, "bestmove")


def gtp(plies: int) -> float:
    requests = ["boardsize 22\ngenmove b\n1 undo"]
    for ply, vertex in enumerate(gomoku_game(plies)):
        requests.append(f"play {'bw'[ply % 2]} {vertex}\ngenmove {'wb'[ply % 2]}\n1 undo")
    return converse("pyengines-gomoku", requests, "=1")


def review(plies: int) -> float:
    board = chess.Board()
    for move in chess_game(plies):
        board.push_uci(move)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.pgn")
        path.write_text(str(chess.pgn.Game.from_board(board)))
        command = [find("pyengines"), "review", str(path), "--nodes", "100"]
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started


def ratio(seconds: Callable[[int], float], usual_plies: int, factor: int) -> float:
    return seconds(factor * usual_plies) / seconds(usual_plies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--factor", type=int, default=10, help="of the usual length")
    arguments = parser.parse_args()
    measures = {
        "chess over UCI, 150 plies": partial(ratio, uci, 150),
        "reviewing chess, 150 plies": partial(ratio, review, 150),
        "Gomoku over GTP, 40 plies": partial(ratio, gtp, 40),
    }
    print_medians(
        [
            {name: measure(arguments.factor) for name, measure in measures.items()}
            for _ in range(arguments.rounds)
        ]
    )


if __name__ == "__main__":
    main()
