"""A board as a picture, for notebooks."""

from __future__ import annotations

from pyengines.records.board import Board, Diagram, Point, StoneBoard

_PIXELS = 360
_SQUARES, _WOOD, _LAST_MOVE = ("#f0d9b5", "#b58863"), "#e2bb76", "#cdd26a"
_STONES = ("#1b1c1f", "#fafafa")


def board_svg(board: Board) -> str:
    """A point is one unit wide, with a margin for the names of the rows and columns."""
    diagram, has_stones = board.diagram(), isinstance(board, StoneBoard)
    width, height = len(diagram.columns), len(diagram.rows)
    parts = [f'<rect x="-0.8" width="{width + 0.8}" height="{height + 0.8}" fill="white"/>']
    parts += [_point(diagram, (x, y), has_stones) for x in range(width) for y in range(height)]
    parts += [_text(x + 0.5, height + 0.4, name, 0.45) for x, name in enumerate(diagram.columns)]
    parts += [_text(-0.4, y + 0.5, name, 0.45) for y, name in enumerate(diagram.rows)]
    frame = f'width="{_PIXELS}" viewBox="-0.8 0 {width + 0.8} {height + 0.8}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{"".join(parts)}</svg>'


def _point(diagram: Diagram, point: Point, has_stones: bool) -> str:
    (x, y), piece = point, diagram.pieces.get(point)
    ground = _WOOD if has_stones else _SQUARES[(x + y) % 2]
    ground = _LAST_MOVE if point in diagram.marked else ground
    edge = 'stroke="#5c4421" stroke-width="0.02"'
    square = f'<rect x="{x}" y="{y}" width="1" height="1" fill="{ground}" {edge}/>'
    if piece and has_stones:
        fill = _STONES[piece.side]
        return f'{square}<circle cx="{x + 0.5}" cy="{y + 0.5}" r="0.42" fill="{fill}" {edge}/>'
    return square + (_text(x + 0.5, y + 0.5, piece.symbol, 0.9) if piece else "")


def _text(x: float, y: float, text: str, size: float) -> str:
    """Browsers have a least size of font, so it is written large and scaled down."""
    place = f'transform="translate({x} {y + 0.35 * size}) scale({size / 20})"'
    return (
        f'<text {place} font-size="20" font-family="sans-serif" text-anchor="middle">{text}</text>'
    )
