"""The text of the commands that are for people and testing tools, and not for GUIs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pyengines import Engine, Limits, _core
from pyengines.engine.analysis import nodes_name
from pyengines.games import find_game

BENCH_DEPTH = 16
_RULE = " +---+---+---+---+---+---+---+---+"


def diagram(engine: Engine) -> Iterator[str]:
    """As Stockfish draws it, since scripts read its `Fen` line."""
    fen, key = engine.position, engine._board.key()
    ranks = re.sub(r"\d", lambda gap: " " * int(gap[0]), fen.split()[0]).split("/")
    for number, rank in zip(range(8, 0, -1), ranks, strict=True):
        yield from (_RULE, f" | {' | '.join(rank)} | {number}")
    yield from (_RULE, f"   {'   '.join('abcdefgh')}", f"Fen: {fen}", f"Key: {key:016X}")


def flipped(fen: str) -> str:
    """With the colours exchanged."""
    placement, side, castling, en_passant, *counts = fen.split()
    return " ".join(
        [
            "/".join(reversed(placement.swapcase().split("/"))),
            "b" if side == "w" else "w",
            "".join(sorted(castling.swapcase(), key=str.islower)),
            en_passant.translate(str.maketrans("36", "63")),
            *counts,
        ]
    )


def evaluation(engine: Engine) -> str:
    if _core.chess.in_check(engine._board):
        return "Final evaluation: none (in check)"
    centipawns = engine._static_eval() * (-1 if engine.side_to_move else 1)
    return f"Final evaluation {centipawns / 100:+.2f} (white side)"


def bench(engine: Engine, depth: int) -> Iterator[str]:
    """The last line is as OpenBench reads it. With one thread, its nodes are a signature."""
    nodes, seconds = 0, 0.0
    for fen in find_game("chess").bench_positions:
        engine.new_game()
        analysis = engine.search(Limits(depth=depth), fen)
        nodes, seconds = nodes + analysis.nodes, seconds + analysis.time
        yield f"info string {fen}: {analysis.move}, {nodes_name(analysis)}: {analysis.nodes}"
    yield f"{nodes} nodes {round(nodes / seconds)} nps"
