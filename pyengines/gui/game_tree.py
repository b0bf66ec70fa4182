"""A game with its variations, and a place in it. It knows nothing of Qt."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyengines import InputError
from pyengines.games.game import Game
from pyengines.records.board import Setup
from pyengines.records.record import DEEPEST_VARIATION, Ply, Record

_GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}


@dataclass(eq=False)
class Node:
    """The position after a move. The root's move is empty."""

    #: Without variations, which are the node's later siblings.
    ply: Ply
    parent: Node | None = field(default=None, repr=False)
    #: Who made the move, its number, and the move for people.
    side: int = 0
    label: str = ""
    text: str = ""
    children: list[Node] = field(default_factory=list, repr=False)
    #: The first side's expected points, where they are known.
    points: float | None = None

    @property
    def glyph(self) -> str:
        return next((_GLYPHS[glyph] for glyph in self.ply.glyphs if glyph in _GLYPHS), "")

    def path(self) -> list[Node]:
        """From the first move to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def onward(self) -> Iterator[Node]:
        """The main line after it."""
        node = self
        while node.children:
            yield (node := node.children[0])


class GameTree:
    def __init__(self, game: Game, record: Record) -> None:
        #: All but the moves.
        self.header = dataclasses.replace(record, plies=[])
        self.root = self.cursor = Node(Ply(""))
        #: At the cursor.
        self.board = game.board(Setup(record.start, (), record.variant))
        self._graft(record.plies)
        self._given_line = list(self.root.onward())

    @property
    def setup(self) -> Setup:
        return self.board.setup

    @property
    def result(self) -> float | None:
        """The record's, for as long as its game is the main line."""
        line = list(self.root.onward())[: len(self._given_line)]
        return self.header.points if line == self._given_line else None

    def go_to(self, node: Node) -> None:
        wanted, here = node.path(), self.cursor.path()
        shared = sum(a is b for a, b in zip(wanted, here, strict=False))
        for _ in here[shared:]:
            self.board.undo()
        self.board.play_all(each.ply.move for each in wanted[shared:])
        self.cursor = node

    def step(self, reach: int) -> None:
        """By one move, or all the way if `reach` is 2 or -2."""
        if reach < 0:
            self.go_to(self.cursor.parent or self.root if reach == -1 else self.root)
        else:
            ahead = [self.cursor, *self.cursor.onward()]
            self.go_to(ahead[:2][-1] if reach == 1 else ahead[-1])

    def play(self, move: str) -> Node:
        """A new move starts a variation if the line already goes on."""
        parent = self.cursor
        if parent.children and all(child.ply.move != move for child in parent.children):
            depth = sum(
                node is not node.parent.children[0] for node in parent.path() if node.parent
            )
            if depth + 1 >= DEEPEST_VARIATION:
                raise InputError(f"variations may nest at most {DEEPEST_VARIATION} deep")
        self._enter(Ply(move))
        return self.cursor

    def annotate(self, node: Node, ply: Ply) -> None:
        """Takes a review's view of that move."""
        assert node.parent
        cursor = self.cursor
        node.ply = dataclasses.replace(ply, variations=[])
        node.points = _points(node)
        known = {child.ply.move for child in node.parent.children}
        for line in ply.variations:
            if line[0].move not in known:
                self.go_to(node.parent)
                self._graft(line)
        self.go_to(cursor)

    def remove(self, node: Node) -> None:
        """With all that follows it."""
        assert node.parent
        if node in self.cursor.path():
            self.go_to(node.parent)
        node.parent.children.remove(node)

    def promote(self, node: Node) -> None:
        """Makes its line the main one."""
        for each in node.path():
            assert each.parent
            each.parent.children.remove(each)
            each.parent.children.insert(0, each)

    def record(self) -> Record:
        record = dataclasses.replace(self.header, plies=_plies(list(self.root.onward())))
        if self.result is None:
            record.points, record.tags = None, dict(record.tags)
            record.tags.pop("Termination", None)
        return record

    def _enter(self, ply: Ply) -> None:
        parent, board = self.cursor, self.board
        node = next((child for child in parent.children if child.ply.move == ply.move), None)
        if node is None:
            words = board.move_label, board.write_briefly(ply.move)
            node = Node(dataclasses.replace(ply, variations=[]), parent, board.side, *words)
            node.points = _points(node)
        board.play(ply.move)
        if node not in parent.children:
            parent.children.append(node)
        self.cursor = node

    def _graft(self, plies: Sequence[Ply]) -> None:
        """Adds a line at the cursor, and comes back."""
        for ply in plies:
            self._enter(ply)
        for ply in reversed(plies):
            assert self.cursor.parent
            self.board.undo()
            self.cursor = self.cursor.parent
            for line in ply.variations:
                self._graft(line)


def _plies(line: Sequence[Node]) -> list[Ply]:
    plies = []
    for node in line:
        assert node.parent
        first, *others = node.parent.children
        variations = [_plies([each, *each.onward()]) for each in others if node is first]
        plies.append(
            dataclasses.replace(node.ply, glyphs=[*node.ply.glyphs], variations=variations)
        )
    return plies


def _points(node: Node) -> float | None:
    score = node.ply.score
    if score is None:
        return None
    return (1 + score.margin * (-1 if node.side else 1)) / 2
