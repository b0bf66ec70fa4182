"""Boards and lines for the terminal. Colour helps, but nothing depends on it."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

from pyengines import Line
from pyengines.engine.analysis import rounded_chances, score_of
from pyengines.records.board import Board, Diagram, Point, StoneBoard

_SQUARES = ("on #f0d9b5", "on #c9a070")
_LAST_MOVE = "on #c5c56a"
_STONES = ("bold red", "bold yellow")


def board_text(
    board: Board, console: Console, *, turned: bool = False, threats: bool = False
) -> Text:
    """Brackets mark the last move where there is no colour for it."""
    diagram = board.diagram()
    marks = _threat_marks(board) if threats and not board.outcome() else {}
    order = -1 if turned and board.TURNS_ROUND else 1
    columns = list(enumerate(diagram.columns))[::order]
    rich_squares = console.color_system in ("256", "truecolor") and not console.no_color
    chequered = rich_squares and console.encoding == "utf-8" and not isinstance(board, StoneBoard)
    text = Text(no_wrap=True)
    for row, label in list(enumerate(diagram.rows))[::order]:
        text.append(f"{label:>2} ")
        for column, _ in columns:
            if chequered:
                text.append(*_square(diagram, (column, row)))
            elif (column, row) in marks:
                text.append(*marks[column, row])
            else:
                text.append(*_plain_point(diagram, (column, row), isinstance(board, StoneBoard)))
        text.append("\n")
    return text.append("   " + "".join(f"{label:^3}" for _, label in columns))


def _threat_marks(board: Board) -> dict[Point, tuple[str, str]]:
    assert isinstance(board, StoneBoard)
    marks: dict[Point, tuple[str, str]] = {}
    for side, letter, _ in board.STONES:
        for point in board.threats(side):
            own = f" {letter.lower()}!", _STONES[side].removeprefix("bold ")
            marks[point] = (" *!", "") if point in marks else own
    return marks


def _square(diagram: Diagram, point: Point) -> tuple[str, str]:
    ground = _LAST_MOVE if point in diagram.marked else _SQUARES[sum(point) % 2]
    piece = diagram.pieces.get(point)
    return (f" {piece.symbol} ", f"#000000 {ground}") if piece else ("   ", ground)


def _plain_point(diagram: Diagram, point: Point, is_stone: bool) -> tuple[str, str]:
    piece = diagram.pieces.get(point)
    letter = piece.letter if piece else "."
    style = _STONES[piece.side] if piece and is_stone else ""
    return f"[{letter}]" if point in diagram.marked else f" {letter} ", style


def score_text(line: Line) -> str:
    if line.mate is None and line.proven:
        return "win" if line.score > 0 else "loss" if line.score < 0 else "draw"
    if line.mate is None:
        return str(score_of(line))
    return f"{'win' if line.mate > 0 else 'loss'} in {abs(line.mate)}"


def percentages(line: Line) -> list[str]:
    return [f"{chance}%" for chance in rounded_chances(line, 100)]
