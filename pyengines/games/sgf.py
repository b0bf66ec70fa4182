"""The Smart Game Format, for games of stones. Every fault is reported with its place."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyengines.errors import InputError
from pyengines.games.board import Board, StoneBoard
from pyengines.games.record import (
    DEEPEST_VARIATION,
    Mark,
    Ply,
    Record,
    TextError,
    foul_comment,
    one_line,
)

_VALUE = r"\[(?:[^\\\]]++|\\.)*+\]"
_TOKEN = re.compile(rf"([A-Za-z]++)((?:\s*{_VALUE})+)|[A-Za-z]+|\S", re.DOTALL)
_GAME_START = re.compile(r"\(\s*;")
_TAGS = {"Event": "EV", "Site": "PC", "Date": "DT", "Round": "RO", "Annotator": "AN"}
_GLYPHS = {Mark.INACCURACY: ("DO", ""), Mark.MISTAKE: ("BM", "1"), Mark.BLUNDER: ("BM", "2")}
_GO_RULES = re.compile(r"(?i)\b(japanese|chinese|korean|aga|nz|goe|ing|tromp)\b")
_LETTERS = string.ascii_lowercase

Properties = dict[str, list[str]]


@dataclass
class _Node:
    offset: int
    properties: Properties = field(default_factory=dict)
    children: list[_Node] = field(default_factory=list)

    def take(self, name: str, default: str = "") -> str:
        return "\n".join(self.properties.pop(name, [default]))


def split(text: str) -> list[int]:
    """Where each game starts. As the format asks, text between games is passed over."""
    starts, end = [], 0
    while found := _GAME_START.search(text, end):
        starts.append(found.start())
        end = _read_tree(text, found.start())[1]
    return starts


def empty_board(text: str, start: int, board_class: type[Board]) -> StoneBoard | None:
    """For guessing the game. None if the one that starts there seems to be another."""
    root = _read_tree(text, start)[0]
    game, size, rules = ("".join(root.properties.get(name, [])) for name in ("GM", "SZ", "RU"))
    if game.strip() == "4" and ":" not in size and not re.search("(?i)connect", rules):
        root.properties["RU"] = [f"Gomoku {rules}"]
    elif _GO_RULES.search(rules):
        return None
    return _empty_board(root, board_class, "")[0]


def read(text: str, start: int, end: int, board_class: type[Board], variant: str) -> Record:
    root = _read_tree(text, start)[0]
    board, height = _empty_board(root, board_class, variant)
    if board is None:
        raise TextError(start, f"by its size and rules, this is not a game of {board_class.GAME}")
    for name in ("FF", "CA", "SZ", "RU"):
        root.take(name)
    result = "".join(root.properties.get("RE", [])).strip().upper()
    record = Record(
        variant=board.variant,
        players=(root.take("PB", "?"), root.take("PW", "?")),
        points={"B+": 1.0, "W+": 0.0, "0": 0.5, "DR": 0.5}.get(result[:2]),
        tags={tag: root.take(name) for tag, name in _TAGS.items() if name in root.properties},
        comment=root.take("C"),
    )
    kept = [name for name in root.properties if name not in ("B", "W", "AB", "AW", "AE")]
    record.properties = {name: root.properties.pop(name) for name in kept}
    points = [node.properties.get("B") or node.properties.get("W") for node in _main_line(root)]
    record.passes = sum(bool(each and each[0].strip().lower() in _passes(board)) for each in points)
    record.plies = _read_line(root, board, height, 0)
    if len(list(filter(None, points))) > len(record.plies) + record.passes:
        record.points = float(len(record.plies) % 2)  # the last move was a foul
    return record


def _main_line(root: _Node) -> Iterator[_Node]:
    nodes = [root]
    while nodes:
        yield nodes[0]
        nodes = nodes[0].children


def _passes(board: StoneBoard) -> tuple[str, ...]:
    """On a larger board, tt is a point."""
    return ("", "tt") if board.width < 20 else ("",)


def _read_tree(text: str, start: int) -> tuple[_Node, int]:
    """The root, and where the game's text ends."""
    top = node = _Node(start)
    branches: list[_Node] = []
    for token in _TOKEN.finditer(text, start):
        if token[0] == "(":
            branches.append(node)
        elif token[0] == ")":
            node = branches.pop()
            if not branches:
                return top.children[0], token.end()
        elif token[0] == ";":
            node.children.append(_Node(token.start()))
            node = node.children[-1]
        elif token[1]:
            # Old files spell B as Black.
            name = re.sub("[a-z]", "", token[1]) or token[1].upper()
            values = re.findall(_VALUE, token[2], re.DOTALL)
            node.properties.setdefault(name, []).extend(map(_unescaped, values))
        else:
            raise TextError(token.start(), f"cannot read {text[token.start() :][:30]!r}")
    raise TextError(start, "this game's ( is never closed")


def _unescaped(value: str) -> str:
    return re.sub(r"\\(?:\n|(.))", lambda escape: escape[1] or "", value[1:-1])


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


def _read_line(first: _Node, board: StoneBoard, height: int, depth: int) -> list[Ply]:
    if depth > DEEPEST_VARIATION:
        raise TextError(first.offset, f"variations may nest {DEEPEST_VARIATION} deep at most")
    plies: list[Ply] = []
    waiting = ""
    nodes, others = [first], list[_Node]()
    while nodes:
        node, others = nodes[0], others + nodes[1:]
        try:
            move = _take_move(node, board, height)
        except InputError as error:
            raise TextError(node.offset, error) from None
        if move:
            variations = []
            for other in others:
                with board.detour():
                    variations.append(_read_line(other, board, height, depth + 1))
            board.play(move)
            plies.append(Ply(move, node.take("C"), waiting.strip(), properties=node.properties))
            plies[-1].variations, others, waiting = list(filter(None, variations)), [], ""
        elif plies:
            plies[-1].add_comment(node.take("C"))
        else:
            waiting += f" {node.take('C')}"
        nodes = node.children
    return plies


def _take_move(node: _Node, board: StoneBoard, height: int) -> str | None:
    if {"AB", "AW", "AE"} & node.properties.keys():
        raise InputError("setup stones are not supported; give the moves in order")
    colours = [colour for colour in "BW" if colour in node.properties]
    if not colours:
        return None
    point = node.take(colours[0]).strip().lower()
    if point in _passes(board):
        if board.outcome():  # Go programs end every game with passes
            return None
        raise InputError(f"{colours[0]}[{point}] is a pass, which may only follow the game's end")
    if colours != ["BW"[board.side]]:
        raise InputError(f"it is {board.SIDES[board.side]}'s turn")
    if not re.fullmatch("[a-z]{2}", point):
        raise InputError(f"{colours[0]}[{point[:20]}] is not a move")
    place = _LETTERS.index(point[0]), _LETTERS.index(point[1]) - (height - board.height)
    if not node.children and board.is_foul(place):
        node.properties.setdefault("C", []).append(foul_comment(board, place))
        return None
    return board.move_at(place)


def write(record: Record, board_class: type[Board]) -> str:
    board = board_class(record.start, record.variant)
    assert isinstance(board, StoneBoard)
    if board.start:
        raise InputError("a game that starts from a diagram cannot be saved as SGF")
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
    properties = {name: [one_line(value)] for name, value in root.items() if value}
    properties |= record.properties | ({"C": [record.comment]} if record.comment else {})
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
    colour, (column, row) = "BW"[board.side], board.point_of(ply.move)
    properties = {colour: [_LETTERS[column] + _LETTERS[row + board.width - board.height]]}
    properties |= ply.properties
    if ply.clock is not None:
        properties[f"{colour}L"] = [f"{ply.clock:.3f}"]
    for mark, (name, value) in _GLYPHS.items():
        if mark in ply.glyphs:
            properties[name] = [value]
    parts = (ply.comment_before, ply.effort or str(ply.score or ""), ply.comment)
    if comment := " ".join(filter(None, parts)):
        properties["C"] = [comment]
    return properties


def _node(properties: Properties) -> str:
    escape = str.maketrans({"\\": "\\\\", "]": "\\]"})
    return ";" + "".join(
        name + "".join(f"[{value.translate(escape)}]" for value in values)
        for name, values in properties.items()
    )
