"""What the engine says of its search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyengines import Analysis, Search
from pyengines.engine.analysis import Line, expected_points, score_of
from pyengines.games.gomoku.board import column_and_row, move_name
from pyengines.records.board import Point

_SHOWN_PLIES = 12
#: The bits of `INFO show_detail`.
_MARKS, _FIGURES = 1, 2
#: MCTS's depth grows ever more slowly, and a deep iteration takes long too.
_LONGEST_SILENCE = 1.0


def point_text(point: Point) -> str:
    return f"{point[0]},{point[1]}"


def summary(analysis: Analysis, moves: Sequence[str]) -> str:
    """In the form that managers' logs have from other engines."""
    return (
        f"MESSAGE depth {analysis.depth}-{analysis.seldepth} ev {_value(analysis.best)}"
        f" n {analysis.nodes} tm {round(1000 * analysis.time)} pv {' '.join(moves[:_SHOWN_PLIES])}"
    )


class LiveAnalysis:
    """One search's messages for Yixin Board, which draws them. Their forms are Rapfi's."""

    def __init__(self, size: int, detail: int) -> None:
        self._size, self._detail = size, detail
        self._depth, self._time = 0, 0.0
        self._lost: set[str] = set()

    def progress(self, search: Search) -> Iterator[str]:
        analysis = search.analysis()
        is_news = analysis.depth > self._depth or analysis.time > self._time + _LONGEST_SILENCE
        if is_news and analysis.move:
            self._depth, self._time = analysis.depth, analysis.time
            yield from self.report(analysis, search)

    def report(self, analysis: Analysis, search: Search) -> Iterator[str]:
        if self._detail & _MARKS:
            yield from self._marks(analysis, search.analysis(every_move=True).lines)
        for index, line in enumerate(analysis.lines):
            if self._detail & _FIGURES:
                yield from _figures(analysis, index)
            if len(analysis.lines) > 1:
                depths, moves = f"{analysis.depth}-{analysis.seldepth}", " ".join(self._names(line))
                yield f"MESSAGE ({index + 1}) {_value(line)} | {depths} | {moves}"
        yield summary(analysis, self._names(analysis.best))

    def _marks(self, analysis: Analysis, every_line: Sequence[Line]) -> Iterator[str]:
        yield "MESSAGE REALTIME REFRESH"
        for line in analysis.lines[1:]:
            yield f"MESSAGE REALTIME POS {_coordinates(line.moves[:1])}"
            yield f"MESSAGE REALTIME DONE {_coordinates(line.moves[:1])}"
        for line in every_line:
            if line.proven and line.score < 0 and line.moves[0] not in self._lost:
                self._lost.add(line.moves[0])
                yield f"MESSAGE REALTIME LOST {_coordinates(line.moves[:1])}"
        yield f"MESSAGE REALTIME BEST {_coordinates(analysis.best.moves[:1])}"
        yield f"MESSAGE REALTIME VAL {analysis.best.centipawns}"
        yield f"MESSAGE REALTIME PV {' '.join(self._names(analysis.best))}"

    def _names(self, line: Line) -> list[str]:
        """As the board labels them: it sends a point as its row from the top, and its column."""
        points = map(column_and_row, line.moves)
        return [move_name((column, self._size - 1 - row)).upper() for row, column in points]


def _figures(analysis: Analysis, index: int) -> Iterator[str]:
    line = analysis.lines[index]
    figures = {
        "PV": index,
        "NUMPV": len(analysis.lines),
        "DEPTH": analysis.depth,
        "SELDEPTH": analysis.seldepth,
        "NODES": line.visits,
        "TOTALNODES": analysis.nodes,
        "TOTALTIME": round(1000 * analysis.time),
        "SPEED": round(analysis.nodes / max(analysis.time, 0.001)),
        "EVAL": _value(line),
        "WINRATE": f"{expected_points(line):.4f}",
        "BESTLINE": _coordinates(line.moves),
    }
    yield from (f"INFO {key} {value}" for key, value in figures.items())
    yield "INFO PV DONE"


def _coordinates(moves: Sequence[str]) -> str:
    return " ".join(point_text(column_and_row(move)) for move in moves)


def _value(line: Line) -> str:
    """A win's distance is in plies."""
    score = score_of(line)
    return str(score.centipawns if score.mate is None else score)
