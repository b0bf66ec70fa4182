"""Plays out each won ending of an EPD file against Stockfish."""

import argparse
from pathlib import Path

import chess
import chess.engine
from peers import find


def is_won(
    board: chess.Board, engine: chess.engine.SimpleEngine, limit: chess.engine.Limit
) -> bool:
    winner, game = board.turn, object()
    with chess.engine.SimpleEngine.popen_uci(find("stockfish")) as defender:
        while not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
            move = (engine if board.turn == winner else defender).play(board, limit, game=game).move
            assert move
            board.push(move)
    return board.is_checkmate() and board.turn != winner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seconds", type=float, default=1, help="for each move")
    arguments = parser.parse_args()
    limit = chess.engine.Limit(time=arguments.seconds)
    lines = [line for line in arguments.file.read_text("utf-8-sig").splitlines() if line.strip()]
    passed = 0
    with chess.engine.SimpleEngine.popen_uci(find("pyengines-uci")) as engine:
        for line in lines:
            board, operations = chess.Board.from_epd(line)
            success = is_won(board, engine, limit)
            passed += success
            if not success:
                print(f"missed {operations.get('id', line)}: {board.fen()}", flush=True)
    print(f"{passed} of {len(lines)}")


if __name__ == "__main__":
    main()
