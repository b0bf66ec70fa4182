"""The Smart Game Format, for games of stones.

sgfmill knows the grammar and the escapes. Its game class is not used, as that knows only Go's
square boards, and stops at a collection's first bad game.
"""

from __future__ import annotations

import codecs
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice, product

from sgfmill import sgf_grammar

from pyengines.errors import InputError
from pyengines.records.board import Board, Point, StoneBoard
from pyengines.records.record import (
    DEEPEST_VARIATION,
    Heading,
    Ply,
    Record,
    TextError,
    forbidden_comment,
    one_line,
    result_text,
)

_VALUE = r"\[(?>[^\\\]]++|\\.?)*+(?:\]|\Z)"
#: The bytes that start a character whose second byte may look like \ or ].
_WIDE_LEADS = {
    **dict.fromkeys(("shift_jis", "cp932"), r"\x81-\x9f\xe0-\xfc"),
    **dict.fromkeys(("gb2312", "gbk", "gb18030", "big5", "cp950"), r"\x81-\xfe"),
}
_HEADING_PROPERTY = re.compile(rf"(?s)\b(PB|PW|RE|DT|EV)\s*({_VALUE})")
_GAME_START = re.compile(rb"\(\s*;")
_ROOT_START = re.compile(rb"\(\s*;\s*(?:FF|GM|SZ|CA|AP)\s*\[")
_CHARSET = re.compile(rb"[;\]]\s*CA\s*\[\s*([-\w]{1,20})\s*\]")
#: Programs name these whatever they write, and an editor that converts a file leaves its CA.
_UNRELIABLE_CHARSETS = ("utf-8", "iso8859-1", "ascii")
_TAGS = {"Event": "EV", "Site": "PC", "Date": "DT", "Round": "RO", "Annotator": "AN"}
#: By PGN's numbers, the properties that judge a move.
_GLYPHS = {1: "TE1", 2: "BM1", 3: "TE2", 4: "BM2", 5: "IT", 6: "DO"}
#: As a review writes it. A match's has the depth or the time after it.
_SCORE = re.compile(r"^[-+](?:[0-9]+\.[0-9]{2}|M[0-9]+)(?:$| (?![0-9.]+s\b))")
_GO_RULES = re.compile(r"(?i)\b(japanese|chinese|korean|aga|nz|goe|ing|tromp)\b")
_MARKUP = {"AR", "CR", "LB", "LN", "MA", "SQ", "TR"}
_LETTERS = string.ascii_lowercase

#: Values keep their escapes, so that those which mean nothing here are written back as they were.
Properties = dict[str, list[str]]


@dataclass
class _Node:
    properties: Properties
    #: Its place among the nodes in the text.
    number: int = 0
    children: list[_Node] = field(default_factory=list)

    def take(self, name: str, default: str = "") -> str:
        values = self.properties.pop(name, [default])
        return "\n".join(map(plain_text, values))

    def main_line(self) -> Iterator[_Node]:
        nodes = [self]
        while nodes:
            yield nodes[0]
            nodes = nodes[0].children

    @property
    def colour(self) -> str:
        """Of its move; empty if it has none."""
        return "".join(colour for colour in "BW" if colour in self.properties)


class _NodeError(InputError):
    def __init__(self, node: _Node, problem: object) -> None:
        super().__init__(str(problem))
        self.number = node.number


@contextmanager
def _blaming(node: _Node) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _NodeError(node, error) from None


def charset(data: bytes) -> str:
    """The codec that CA names; empty if the text has to show it."""
    found = _CHARSET.search(data, 0, 4096)
    return _codec(found[1]) if found else ""


def _codec(name: bytes) -> str:
    try:
        codec = codecs.lookup(name.decode()).name
        keeps_ascii = b"(;[]".decode(codec) == "(;[]"
    except (LookupError, UnicodeError):
        return ""
    return codec if keeps_ascii and codec not in _UNRELIABLE_CHARSETS else ""


def split(data: bytes) -> list[int]:
    """Where each game starts. As the format asks, text between games is passed over."""
    starts, end = [], 0
    has_wide = not data.isascii() and any(
        _codec(name) in _WIDE_LEADS for name in set(_CHARSET.findall(data))
    )
    while found := _GAME_START.search(data, end):
        starts.append(start := found.start())
        brackets = _to_next_bracket(charset(data[start : start + 4096]) if has_wide else "")
        depth, end = 1, start + 1
        while depth and (bracket := brackets.match(data, end)) and bracket[1]:
            if _ROOT_START.match(data, bracket.start(1)):  # this game was cut short
                break
            depth, end = depth + (1 if bracket[1] == b"(" else -1), bracket.end()
        if depth and bracket:
            end = bracket.start(1)
    return starts


@cache
def _to_next_bracket(codec: str) -> re.Pattern[bytes]:
    leads = _WIDE_LEADS.get(codec)
    value = rf"\[(?>[{leads}].?|\\.?|[^\]])*+(?:\]|\Z)" if leads else _VALUE
    return re.compile(rf"(?s)(?>[^()\[]++|{value})*+([()]|\Z)".encode())


def _root_properties(text: str) -> dict[str, str]:
    return dict(re.findall(r"\b(GM|SZ|RU)\s*\[([^\]]*)\]", _upper_names(text))[::-1])


def heading(text: str) -> Heading:
    """Far quicker than `read`."""
    found = _HEADING_PROPERTY.findall(_upper_names(text))[::-1]
    root = _Node({name: [value[1:-1]] for name, value in found})
    result = result_text(_points(root))
    return Heading(root.take("PB"), root.take("PW"), result, root.take("DT"), root.take("EV"))


def _points(root: _Node) -> float | None:
    result = "".join(root.properties.get("RE", [])).strip().upper()
    return {"B+": 1.0, "W+": 0.0, "0": 0.5, "DR": 0.5}.get(result[:2])


def rules_of(text: str) -> str:
    return _root_properties(text).get("RU", "")


def seems_of(text: str, board_class: type[Board]) -> bool:
    """For guessing the game, by the size and the rules."""
    root = _root_properties(text)
    game, size, rules = (root.get(name, "") for name in ("GM", "SZ", "RU"))
    if game.strip() == "4" and ":" not in size and not re.search("(?i)connect", rules):
        root["RU"] = f"Gomoku {rules}"
    elif _GO_RULES.search(rules):
        return False
    node = _Node({name: [value] for name, value in root.items()})
    return _empty_board(node, board_class, "")[0] is not None


def read(text: str, board_class: type[Board], variant: str) -> Record:
    start = found.start() if (found := re.search(r"\(\s*;", text)) else 0
    try:
        return _read_game(_read_tree(text[start:], start), board_class, variant)
    except _NodeError as error:
        tokens = re.compile(rf"(?s){_VALUE}|;").finditer(text, start)
        nodes = (token.start() for token in tokens if token[0] == ";")
        raise TextError(next(islice(nodes, error.number, None)), error) from None


def _upper_names(text: str) -> str:
    """Old files spell B as Black, and people type b."""

    def upper(token: re.Match[str]) -> str:
        return re.sub("[a-z]", "", token[1]) or token[1].upper() if token[1] else token[0]

    return re.sub(rf"(?s){_VALUE}|\b(?=[A-Z]*+[a-z])([A-Za-z]++)", upper, text)


def _read_tree(text: str, offset: int) -> _Node:
    data = _upper_names(text).encode()
    try:
        branches = [(top := _Node({}), sgf_grammar.parse_sgf_game(data))]
    except ValueError as error:
        end = sgf_grammar.tokenise(data)[1]
        if not (rest := data[end:].decode().strip()):
            raise TextError(offset, "this game's ( is never closed") from None
        if "unexpected end" not in str(error):
            raise TextError(offset, f"this game is not valid SGF: {error}") from None
        before = text.split("\n")[: data[: len(data) - len(data[end:].lstrip())].count(b"\n")]
        place = offset + sum(len(line) + 1 for line in before)
        raise TextError(place, f"cannot read {rest[:30]!r}") from None
    numbers = count()
    while branches:
        node, branch = branches.pop()
        for raw in branch.sequence:
            properties = {name: [value.decode() for value in raw[name]] for name in raw}
            node.children.append(node := _Node(properties, next(numbers)))
        branches += [(node, child) for child in reversed(branch.children)]
    return top.children[0]


def _read_game(root: _Node, board_class: type[Board], variant: str) -> Record:
    board, height = _empty_board(root, board_class, variant)
    if board is None:
        raise _NodeError(root, f"by its size and rules, this is not a game of {board_class.GAME}")
    board = _set_up(root, board, height)
    for name in ("FF", "CA", "SZ", "RU"):
        root.take(name)
    record = Record(
        start=board.start,
        variant=board.variant,
        players=(root.take("PB", "?"), root.take("PW", "?")),
        points=_points(root),
        tags={tag: root.take(name) for tag, name in _TAGS.items() if name in root.properties},
        comment=root.take("C"),
    )
    kept = [name for name in root.properties if name not in ("B", "W")]
    record.properties = {name: root.properties.pop(name) for name in kept}
    points = [node.properties[node.colour[0]][0] for node in root.main_line() if node.colour]
    record.passes = sum(point.strip().lower() in _passes(board) for point in points)
    record.plies = _read_line(root, board, height, 0)
    if len(points) > len(record.plies) + record.passes:
        record.points = 0.0  # the last move was forbidden, and only Black's can be
    return record


def _passes(board: StoneBoard) -> tuple[str, ...]:
    """On a larger board, tt is a point."""
    return ("", "tt") if board.width < 20 else ("",)


def _empty_board(
    root: _Node, board_class: type[Board], variant: str
) -> tuple[StoneBoard | None, int]:
    """Also returns the height that the file counts its rows in."""
    game, size, rules = (
        root.properties.get(name, [usual])[0].strip()
        for name, usual in (("GM", "1"), ("SZ", "19"), ("RU", ""))
    )
    sides = re.fullmatch(r"([0-9]{1,2})(?::([0-9]{1,2}))?", size)
    if not sides or game not in ("1", "4") or not issubclass(board_class, StoneBoard):
        return None, 0
    width, height = int(sides[1]), int(sides[2] or sides[1])
    return board_class.of_size(width, height, rules, variant), height


def _set_up(root: _Node, board: StoneBoard, height: int) -> StoneBoard:
    """Takes the setup stones from the nodes before the first move or branch."""
    stones: dict[Point, int | None] = {}
    mover = ""
    for node in root.main_line():
        with _blaming(node):
            for name, side in (("AB", 0), ("AW", 1), ("AE", None)):
                for value in node.properties.pop(name, []):
                    stones |= dict.fromkeys(_rectangle(value, board, height), side)
        mover = node.take("PL").strip().upper() or mover
        if node is not root and not node.colour:
            _move_markup(node, root.properties)
        if node.colour or len(node.children) > 1:
            break
    mover = mover or next((node.colour for node in root.main_line() if node.colour), "")
    placed = {point: side for point, side in stones.items() if side is not None}
    if not placed:
        return board
    with _blaming(root):
        return board.with_stones(placed, {"B": 0, "W": 1}.get(mover))


def _rectangle(value: str, board: StoneBoard, height: int) -> Iterator[Point]:
    """A point, or two corners and all between them."""
    columns, rows = zip(*(_point(at, board, height) for at in value.split(":")), strict=True)
    return product(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))


def _point(text: str, board: StoneBoard, height: int) -> Point:
    if not re.fullmatch("[a-z]{2}", letters := text.strip().lower()):
        raise InputError(f"[{text[:20]}] is not a point")
    return _LETTERS.index(letters[0]), _LETTERS.index(letters[1]) - (height - board.height)


def _read_line(first: _Node, board: StoneBoard, height: int, depth: int) -> list[Ply]:
    if depth > DEEPEST_VARIATION:
        raise _NodeError(first, f"variations may nest {DEEPEST_VARIATION} deep at most")
    plies: list[Ply] = []
    waiting = ""
    nodes, others = [first], list[_Node]()
    while nodes:
        node, others = nodes[0], others + nodes[1:]
        with _blaming(node):
            move = _take_move(node, board, height)
        if move:
            variations = []
            for other in others:
                with board.detour():
                    variations.append(_read_line(other, board, height, depth + 1))
            board.play(move)
            ply = Ply(move, node.take("C"), waiting.strip(), _take_glyphs(node))
            ply.variations, ply.properties = list(filter(None, variations)), node.properties
            plies.append(ply)
            others, waiting = [], ""
        elif plies:
            plies[-1].add_comment(node.take("C"))
            _move_markup(node, plies[-1].properties)
        else:
            waiting += f" {node.take('C')}"
        nodes = node.children
    return plies


def _move_markup(node: _Node, properties: Properties) -> None:
    """A node without a move draws on the same position as the one before it."""
    for name in sorted(_MARKUP & node.properties.keys()):
        properties[name] = [*dict.fromkeys(properties.get(name, []) + node.properties.pop(name))]


def _take_move(node: _Node, board: StoneBoard, height: int) -> str | None:
    if {"AB", "AW", "AE"} & node.properties.keys():
        raise InputError("setup stones must come before the first move and the first branch")
    if not (colour := node.colour):
        return None
    point = node.take(colour[0]).strip().lower()
    if point in _passes(board):
        if board.outcome():  # Go programs end every game with passes
            return None
        raise InputError(f"{colour[0]}[{point}] is a pass, which may only follow the game's end")
    if colour != "BW"[board.side]:
        raise InputError(f"it is {board.SIDES[board.side]}'s turn")
    place = _point(point, board, height)
    if not node.children and board.is_forbidden(place):
        node.properties.setdefault("C", []).append(forbidden_comment(board, place))
        return None
    return board.move_at(place)


def _take_glyphs(node: _Node) -> list[int]:
    given = [name for name in ("TE", "BM", "IT", "DO") if name in node.properties]
    marks = {name + node.take(name).strip() for name in given}
    return [glyph for glyph, mark in _GLYPHS.items() if {mark, mark.removesuffix("1")} & marks]


def write(record: Record, board_class: type[Board]) -> str:
    board = board_class(record.start, record.variant)
    assert isinstance(board, StoneBoard)
    # A square, since GoGui reads no other shape. A lower board stands on its bottom edge.
    root = {"FF": "4", "GM": "1", "CA": "UTF-8", "SZ": str(board.width)}
    root |= {"RU": board.rules_name, "PB": record.players[0], "PW": record.players[1]}
    root |= {_TAGS[tag]: value for tag, value in record.tags.items() if tag in _TAGS}
    if re.fullmatch(r"[0-9.]{10}", root.get("DT", "")):
        root["DT"] = root["DT"].replace(".", "-")
    root["RE"] = _result(record)
    root["GC"] = "; ".join(
        f"{tag}: {text}" for tag, text in record.tags.items() if tag not in _TAGS
    )
    properties = {name: _text(one_line(value)) for name, value in root.items() if value}
    properties |= record.properties | ({"C": _text(record.comment)} if record.comment else {})
    if board.start:
        properties["PL"] = ["BW"[board.side]]
        for point, stone in board.diagram().pieces.items():
            properties.setdefault(("AB", "AW")[stone.side], []).append(point_value(point, board))
    return "\n".join([f"({_node(properties)}", *_write_line(record.plies, board)]) + ")\n\n"


def _result(record: Record) -> str:
    if record.points in (None, 0.5):
        return "?" if record.points is None else "0"
    how = {"time forfeit": "T", "resignation": "R", "normal": "", "adjudication": ""}
    return "WB"[record.points == 1] + "+" + how.get(record.tags.get("Termination", "normal"), "F")


def _write_line(plies: list[Ply], board: StoneBoard) -> Iterator[str]:
    """A branch holds the rest of the line first, and then the variations."""
    closings: list[str] = []
    with board.detour():
        for ply in plies:
            if ply.variations:
                others = [" ".join(_write_line(line, board)) for line in ply.variations]
                closings.append(")" + "".join(f"({other})" for other in others))
            yield "(" * bool(ply.variations) + _node(_move_properties(ply, board))
            board.play(ply.move)
    yield from reversed(closings)


def _move_properties(ply: Ply, board: StoneBoard) -> Properties:
    colour = "BW"[board.side]
    properties = {colour: [point_value(board.point_of(ply.move), board)], **ply.properties}
    if ply.clock is not None:
        properties[f"{colour}L"] = [f"{ply.clock:.3f}"]
    properties |= {mark[:2]: [mark[2:]] for mark in map(_GLYPHS.get, ply.glyphs) if mark}
    own = _SCORE.sub("", ply.comment) if ply.score else ply.comment  # a move has only one
    parts = (ply.comment_before, ply.effort or str(ply.score or ""), own)
    if comment := " ".join(filter(None, parts)):
        properties["C"] = _text(comment)
    return properties


def point_value(point: Point, board: StoneBoard) -> str:
    return _LETTERS[point[0]] + _LETTERS[point[1] + board.width - board.height]


def points_in(value: str, board: StoneBoard) -> list[Point]:
    """Those of a point or a rectangle that are on the board."""
    points = _rectangle(value, board, board.width)
    return [(x, y) for x, y in points if 0 <= x < board.width and 0 <= y < board.height]


def plain_text(value: str) -> str:
    return str(sgf_grammar.text_value(value.encode()).decode())


def label_value(point: Point, label: str, board: StoneBoard) -> str:
    return f"{point_value(point, board)}:{_text(label)[0]}"


def _text(text: str) -> list[str]:
    return [sgf_grammar.escape_text(text.encode()).decode()]


def _node(properties: Properties) -> str:
    """sgfmill would sort them, and put a comment before its move and before CA."""
    return ";" + "".join(f"{name}[{']['.join(values)}]" for name, values in properties.items())
