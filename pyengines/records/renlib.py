"""RenLib's libraries: a tree of moves on 15 by 15, with comments, marks and labels.

After a header of 20 bytes come the nodes in preorder. Each is a point, its flags, and perhaps two
more bytes of flags, a comment and a label. Texts are padded to an even length.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from pyengines.records import sgf
from pyengines.records.board import Board, Point, StoneBoard
from pyengines.records.charsets import decode, detect_charset
from pyengines.records.pos import SIZE, empty_board
from pyengines.records.record import (
    DEEPEST_VARIATION,
    Ply,
    Record,
    TextError,
    forbidden_comment,
)

#: About as many as the largest SGF game can hold.
MOST_NODES = 2_000_000
_MAGIC = b"\xffRenLib\xff"
_HEADER_BYTES = 20
_NEWEST_VERSION = (3, 4)
#: The oldest files have no header, and begin with a move in the centre.
_CENTRE = b"\x78"
_HAS_SIBLING, _IS_LEAF, _OLD_COMMENT, _MARK = 0x80, 0x40, 0x20, 0x10
_COMMENT, _NO_MOVE, _MORE_FLAGS, _LABEL = 0x08, 0x02, 0x01, 0x100
_TEXT = re.compile(rb"([^\0]*+)\0")
#: Its last letter has the high bit.
_OLD_TEXT = re.compile(rb"([^\x80-\xff]*+)[\x80-\xff]")
_MOST_NOTES = 5


@dataclass(slots=True)
class _Node:
    offset: int
    #: None at the root, and for a pass.
    point: Point | None = None
    flags: int = 0
    comment: bytes = b""
    label: bytes = b""
    children: list[_Node] = field(default_factory=list)


def split(data: bytes) -> list[int]:
    """An archive's libraries follow each other."""
    return sorted({0, *(header.start() for header in re.finditer(re.escape(_MAGIC), data))})


def read(data: bytes, board_class: type[Board], variant: str) -> Record:
    """The file does not name its rules, so `variant` has to."""
    tree = _Tree(data)
    converter = _Converter(
        empty_board(board_class, variant), detect_charset(b"\n".join(tree.texts))
    )
    return converter.record(tree.root)


class _Tree:
    """The nodes as the file has them."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, _first_node(data)
        self.texts: list[bytes] = []
        self.root = _Node(0)
        #: Those that the next node, and each sibling that is still to come, belong to.
        parents = [self.root] * (self._at < len(data))
        count = 0
        while parents:
            node, parent = self._read_node(), parents.pop()
            if (count := count + 1) > MOST_NODES:
                raise TextError(node.offset, f"a library may have at most {MOST_NODES:,} moves")
            if count == 1 and node.point is None:
                self.root = node
            else:
                parent.children.append(node)
                parents += [parent] * bool(node.flags & _HAS_SIBLING)
            parents += [node] * (not node.flags & _IS_LEAF)
        if data[self._at :].strip(b"\0\x1a"):
            raise TextError(self._at, "there is more after the tree's last move")

    def _read_node(self) -> _Node:
        node = _Node(self._at)
        code, node.flags = self._read_pair()
        if code:
            node.point = code % 16 - 1, code // 16
            if not 0 <= min(node.point) <= max(node.point) < SIZE:
                raise TextError(node.offset, f"{code:#04x} is not a point of the board")
        if node.flags & _MORE_FLAGS:
            node.flags |= int.from_bytes(self._read_pair()) << 8
        if node.flags & (_OLD_COMMENT | _COMMENT):
            node.comment = self._read_text(_OLD_TEXT if node.flags & _OLD_COMMENT else _TEXT)
        if node.flags & _LABEL:
            node.label = self._read_text(_TEXT)
        return node

    def _read_pair(self) -> bytes:
        self._at += 2
        if self._at > len(self._data):
            raise TextError(self._at - 2, "the library is cut short")
        return self._data[self._at - 2 : self._at]

    def _read_text(self, form: re.Pattern[bytes]) -> bytes:
        if not (found := form.match(self._data, self._at)):
            raise TextError(self._at, "the library is cut short within a text")
        self._at += len(found[0]) + len(found[0]) % 2
        self.texts.append(found[1] + bytes([found[0][-1] & 0x7F]).strip(b"\0"))
        return self.texts[-1]


def _first_node(data: bytes) -> int:
    if data.startswith(_CENTRE):
        return 0
    if not data.startswith(_MAGIC):
        raise TextError(0, "this is not a RenLib library")
    if len(data) < _HEADER_BYTES:
        raise TextError(len(data), "the library is cut short")
    if (version := tuple(data[len(_MAGIC) :][:2])) > _NEWEST_VERSION:
        raise TextError(len(_MAGIC), "RenLib's format {}.{} is not known".format(*version))
    return _HEADER_BYTES


class _Converter:
    """Plays the tree out. A mark becomes SGF's MA, and a label its LB in the position before."""

    def __init__(self, board: StoneBoard, charset: str) -> None:
        self._board, self._charset = board, charset
        self._taken: set[Point] = set()
        self._notes: list[str] = []

    def record(self, root: _Node) -> Record:
        record = Record.of(self._board)
        record.comment = self._text(root.comment)
        record.plies = self._line(self._moves_after(root, record.properties), 0)
        if (more := len(self._notes) - _MOST_NOTES) > 0:
            self._notes[_MOST_NOTES:] = [f"{more:,} more branches are left out"]
        record.notes = self._notes
        return record

    def _line(self, nodes: list[_Node], depth: int) -> list[Ply]:
        """From the first of these siblings. It leaves the board as it was."""
        if depth > DEEPEST_VARIATION:
            raise TextError(
                nodes[0].offset, f"variations may nest {DEEPEST_VARIATION} deep at most"
            )
        plies, points = list[Ply](), set[Point]()
        with self._board.detour():
            while nodes:
                node = nodes[0]
                assert node.point
                plies.append(ply := Ply(self._board.move_at(node.point), self._text(node.comment)))
                ply.variations = [self._line([other], depth + 1) for other in nodes[1:]]
                if node.flags & _MARK:
                    ply.properties["MA"] = [sgf.point_value(node.point, self._board)]
                self._board.play(ply.move)
                points.add(node.point)
                self._taken.add(node.point)
                nodes = self._moves_after(node, ply.properties, ply)
        self._taken -= points
        return plies

    def _moves_after(
        self, parent: _Node, properties: sgf.Properties, ply: Ply | None = None
    ) -> list[_Node]:
        """Its children that can be played. The board is after its move."""
        moves = []
        for node in parent.children:
            if node.point and node.label:
                label = sgf.label_value(node.point, self._text(node.label), self._board)
                properties.setdefault("LB", []).append(label)
            if node.flags & _NO_MOVE and not node.children:
                continue
            if node.point in self._taken:
                raise TextError(node.offset, "this move's point is taken")
            if node.point is None:
                self._leave_out(node, "begins with a pass")
            elif self._board.outcome():
                self._leave_out(node, "goes on after the game's end")
            elif ply and self._board.is_forbidden(node.point):
                is_last = len(parent.children) == 1
                aside = f"{self._board.vertex(node.point)} would be a forbidden move."
                ply.add_comment(forbidden_comment(self._board, node.point) if is_last else aside)
                ply.add_comment(self._text(node.comment))
                if node.children:
                    self._leave_out(node, "goes on after a forbidden move")
            else:
                moves.append(node)
        return moves

    def _leave_out(self, node: _Node, reason: str) -> None:
        self._notes.append(f"the branch at offset {node.offset} {reason}, and is left out")

    def _text(self, text: bytes) -> str:
        """A backspace ends a comment's first line."""
        return re.sub(r"\x08|\r\n?", "\n", decode(text, self._charset)).strip() if text else ""
