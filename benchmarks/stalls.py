"""Searches generated chess endings to a fixed depth, and lists those that take the most nodes. A
search that explodes shows as one that is far above the rest."""

import argparse
import random
import statistics

import chess

from pyengines import Engine, Limits


def generated_ending(chance: random.Random) -> chess.Board:
    """Two kings and up to seven other men, half of them pawns."""
    while True:
        board = chess.Board(None)
        men = ["K", "k", *chance.choices("PPPPNBRQppppnbrq", k=chance.randint(1, 7))]
        for square, man in zip(chance.sample(chess.SQUARES, len(men)), men, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        if board.is_valid() and not board.is_game_over():
            return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endings", type=int, default=2000)
    parser.add_argument("--depth", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, found = random.Random(arguments.seed), []
    with Engine("chess", {"Hash": 32}) as engine:
        for _ in range(arguments.endings):
            board = generated_ending(chance)
            engine.new_game()
            analysis = engine.search(Limits(depth=arguments.depth, nodes=50_000_000), board)
            found.append((analysis.nodes, board.fen()))
    print(f"median: {statistics.median(nodes for nodes, _ in found):,.0f} nodes")
    for nodes, fen in sorted(found, reverse=True)[:5]:
        print(f"{nodes:>12,}  {fen}")


if __name__ == "__main__":
    main()
