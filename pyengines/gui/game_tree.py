"""A game with its variations, and a place in it. It knows nothing of Qt."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from pyengines import InputError
from pyengines.engine.accuracy import Performance, performances
from pyengines.engine.extension import extension_of
from pyengines.engine.review import Finding, annotate
from pyengines.games.game import Game
from pyengines.records.board import Setup
from pyengines.records.markup import Markup, markup_of
from pyengines.records.record import DEEPEST_VARIATION, JUDGEMENTS, Mark, Ply, Record, Score


@dataclass(eq=False)
class Node:
    """The position after a move. The root's move is empty, and its comment is the game's."""

    #: Without variations, which are the node's later siblings.
    ply: Ply
    parent: Node | None = field(default=None, repr=False)
    #: Who made the move, its number, and the move for people.
    side: int = 0
    label: str = ""
    text: str = ""
    children: list[Node] = field(default_factory=list, repr=False)
    #: The mover's, from the file or from a review.
    score: Score | None = None
    #: By the scores, in a file that judges no move itself.
    implied_mark: Mark | None = None
    #: The first side's expected points, where they are known.
    points: float | None = None

    @property
    def glyph(self) -> str:
        return JUDGEMENTS.get(self.ply.judgement or self.implied_mark or 0, "")

    @property
    def mark(self) -> Mark | None:
        return next((mark for mark in Mark if JUDGEMENTS[mark] == self.glyph), None)

    def path(self) -> list[Node]:
        """From the first move to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def after(self, moves: Sequence[str]) -> Node | None:
        """If the tree has them."""
        node: Node | None = self
        for move in moves:
            node = node and next((each for each in node.children if each.ply.move == move), None)
        return node

    def onward(self) -> Iterator[Node]:
        """The main line after it."""
        node = self
        while node.children:
            yield (node := node.children[0])


class GameTree:
    def __init__(self, game: Game, record: Record) -> None:
        #: All but the moves.
        self.header = dataclasses.replace(record, plies=[])
        self.root = self.cursor = Node(Ply("", record.comment, properties=record.properties))
        self._extension = extension_of(game.name)
        #: At the cursor.
        self.board = game.board(Setup(record.start, (), record.variant))
        self._graft(record.plies)
        self._given_line = list(self.root.onward())
        if not any(ply.judgement for ply in record.plies):
            self._imply_marks()

    @property
    def setup(self) -> Setup:
        return self.board.setup

    @property
    def result(self) -> float | None:
        """The record's, for as long as its game is the main line."""
        line = list(self.root.onward())[: len(self._given_line)]
        return self.header.points if line == self._given_line else None

    @property
    def markup(self) -> Markup:
        """At the cursor."""
        return markup_of(self.cursor.ply, self.board)

    def clock(self, side: int) -> float | None:
        """What it showed at the cursor; or, before that side's first move, after that move."""
        nodes = [*reversed(self.cursor.path()), *islice(self.root.onward(), 2)]
        clocks = (markup_of(n.ply, self.board).clock(side) for n in nodes if n.side == side)
        return next((seconds for seconds in clocks if seconds is not None), None)

    def performances(self) -> list[Performance | None]:
        """In the main line, once nearly every move has a score."""
        main = [*self.root.onward()]
        if (
            not (main and main[0].score)
            or sum(not node.score for node in main[:-1]) > len(main) // 10
        ):
            return [None, None]
        plies = [Ply("", score=node.score) for node in main]
        plies[0].variations = [[Ply("", score=node.score)] for node in self.root.children]
        record, marks = Record(self.header.start, plies=plies), [node.mark for node in main]
        return performances(self._extension, record, main[0].side, marks)

    def mistake(self, way: int) -> Node | None:
        """The main line's next one, or with -1 the one before, from where the cursor left it."""
        main, here = [*self.root.onward()], self.cursor.path()
        shared = shared_plies(main, here)
        ahead = main[shared:] if way > 0 else reversed(main[: shared - (0 < shared == len(here))])
        return next((node for node in ahead if node.mark), None)

    def note_score(self, score: Score) -> None:
        """Of the position at the cursor, for the side to move. The record does not keep it."""
        self.cursor.points = abs(self.board.side - self._extension.review_points(score))

    def set_tags(
        self, players: tuple[str, str], result: float | None, tags: dict[str, str]
    ) -> None:
        header = self._whole_header()
        header.players, header.tags = players, tags
        header.set_result(result)
        self.header, self.root.ply.properties = header, header.properties
        self._given_line = list(self.root.onward())

    def go_to(self, node: Node) -> None:
        wanted, here = node.path(), self.cursor.path()
        shared = shared_plies(wanted, here)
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

    def play(self, moves: Sequence[str]) -> None:
        """A new move starts a variation if the line already goes on. So it does after a game's
        result, where a record can have one only by repeating the last move."""
        end = self.cursor
        is_after_result = self.header.points is not None and [end] == self._given_line[-1:]
        if end.parent and is_after_result and not end.children:
            twins = [each for each in end.parent.children[1:] if each.ply.move == end.ply.move]
            self.go_to(twins[0] if twins else end.parent)
            if not twins:
                self._add(Ply(end.ply.move))
        for move in moves:
            if known := self.cursor.after([move]):
                self.go_to(known)
                continue
            depth = sum(n is not n.parent.children[0] for n in self.cursor.path() if n.parent)
            if self.cursor.children and depth + 1 >= DEEPEST_VARIATION:
                raise InputError(f"variations may nest at most {DEEPEST_VARIATION} deep")
            self._add(Ply(move))

    def annotate(self, node: Node, score: Score, finding: Finding | None) -> None:
        """Takes a review's view of that move."""
        assert node.parent
        annotate(node.ply, score, finding)
        self._give_score(node, score)
        lines, node.ply.variations, cursor = node.ply.variations, [], self.cursor
        for line in lines:
            if not node.parent.after([line[0].move]):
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
        """It shares nothing that the tree may change."""
        return dataclasses.replace(self._whole_header(), plies=_plies(list(self.root.onward())))

    def _whole_header(self) -> Record:
        root = self.root.ply
        header = dataclasses.replace(self.header, comment=root.comment, properties=root.properties)
        header.set_result(self.result)
        return header

    def _give_score(self, node: Node, score: Score | None) -> None:
        node.score, node.implied_mark = score, None
        node.points = score and abs(node.side - self._extension.review_points(score))

    def _imply_marks(self) -> None:
        for before, node in pairwise(self._given_line):
            if before.score and node.score:
                node.implied_mark = self._extension.mark(before.score.for_opponent, node.score)

    def _add(self, ply: Ply) -> None:
        parent, board = self.cursor, self.board
        words = board.move_label, board.write_briefly(ply.move)
        node = Node(dataclasses.replace(ply, variations=[]), parent, board.side, *words)
        self._give_score(node, ply.score or markup_of(ply, board).score(node.side))
        board.play(ply.move)
        parent.children.append(node)
        self.cursor = node

    def _graft(self, plies: Sequence[Ply]) -> None:
        """Adds a line at the cursor, and comes back."""
        for ply in plies:
            self._add(ply)
        for ply in reversed(plies):
            assert self.cursor.parent
            self.board.undo()
            self.cursor = self.cursor.parent
            for line in ply.variations:
                self._graft(line)


def shared_plies(one: Sequence[Node], other: Sequence[Node]) -> int:
    """Of two lines from the root."""
    return sum(a is b for a, b in zip(one, other, strict=False))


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
