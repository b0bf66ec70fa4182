"""Portable Game Notation.

python-chess's reader is not used, because it passes over what it cannot read, ends a game at a
blank line, and cannot say on which line a fault is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from pyengines.errors import InputError
from pyengines.records.board import NULL_MOVE, Board
from pyengines.records.pgn_split import IN_TAG_NAME, TITLE
from pyengines.records.pgn_split import split as split
from pyengines.records.pgn_writer import TAG_ROSTER
from pyengines.records.pgn_writer import write as write
from pyengines.records.record import (
    DEEPEST_VARIATION,
    Heading,
    Ply,
    Record,
    TextError,
)

_GLYPHS = {
    sign: number
    for number, signs in {
        1: "!",
        2: "?",
        3: "!! \u203c",
        4: "?? \u2047",
        5: "!? \u2049",
        6: "?! \u2048",
        7: "□",
        10: "=",
        13: "∞",
        14: "⩲ += +/=",
        15: "⩱ =+ =/+",
        16: "± +/-",
        17: "∓ -/+",
        18: "+- +\u2212 +\u2013",
        19: "-+ \u2212+ \u2013+",
        22: "⨀",
        32: "⟳",
        36: "↑",
        40: "→",
        44: "=/∞ ∞/=",
        132: "⇆",
        138: "⊕",
        140: "∆ Δ",
        142: "⌓",
        146: "N TN",
    }.items()
    for sign in signs.split()
}
_ANY_GLYPH = "|".join(map(re.escape, sorted(_GLYPHS, key=len, reverse=True)))
#: These end a move even without a space.
_LONE_GLYPHS = "".join(sign for sign in _GLYPHS if len(sign) == 1 and not sign.isascii())
_TOKEN = re.compile(
    rf"""
    (?P<ignored> ^%.* | [0-9]+[ ]*(?:\.+|…) | [0-9]{{1,3}}(?=\s) | \.\.+ | … | e\.p\.(?=\s) )
    | (?P<tag> \[\s*(?P<name>[A-Za-z0-9]{IN_TAG_NAME}{{0,99}}+)\s*+(?:
        "(?P<value> (?>[^"\\\n]|\\.){{0,9999}}+ | .{{0,9999}}(?="\s*\]\s*$) )"  # or bare quotes
        | (?P<unquoted> [^"\[\]\n]{{0,9999}}+ ) )\s*\] )
    | (?P<comment> \{{[^}}]*\}}? | ;.* )
    | (?P<result> (?:1[-\u2013]0|0[-\u2013]1|(?:1/2|½)[-\u2013](?:1/2|½)|1/2|\*)(?![^\s{{;\[)]) )
    | (?P<glyph> \$[0-9]{{1,3}} | [!?]{{1,2}} | [{_LONE_GLYPHS}] | (?:{_ANY_GLYPH})(?![^\s(){{}}]) )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<move> [^\s(){{}}\[\];!?$*{_LONE_GLYPHS}]+ )
    | (?P<stray> \S.{{0,40}} )
    """,
    re.VERBOSE | re.MULTILINE,
)
#: The fields of a `Heading`.
_LISTED = ("white", "black", "result", "date", "event")
_HEADING_TAG = re.compile(
    rf"""\[\s*+((?i:{"|".join(_LISTED)}))(?!{IN_TAG_NAME})\s*+
    ( "(?>[^"\\\n]++|\\.)*+"\s*+ | [^\]\n]*+ )\]""",
    re.VERBOSE,
)
_TITLE = re.compile(rf"\s*+ {TITLE}", re.VERBOSE)
_NULL_MOVES = ("--", "Z0", "z0", "0000", "@@@@")
_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5, "½-½": 0.5}
_OWN_TAGS = ("White", "Black", "FEN", "SetUp")
_KNOWN_TAGS = {name.lower(): name for name in (*TAG_ROSTER, *_OWN_TAGS, "Variant")}


def heading(text: str) -> Heading:
    """Far quicker than `read`."""
    tags = {name.lower(): value for name, value in _HEADING_TAG.findall(text)}
    values = (tags.get(name, "").strip().removeprefix('"').removesuffix('"') for name in _LISTED)
    return Heading(*map(_unescaped, values))


def _unescaped(value: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value


def read(text: str, board_class: type[Board], variant: str) -> Record:
    title = _TITLE.match(text)
    found = _TOKEN.finditer(text, title.end() if title else 0)
    tokens = [token for token in found if token.lastgroup != "ignored"]
    header = list(takewhile(lambda token: token.lastgroup in ("tag", "comment"), tokens))
    tags, offsets = {}, {}
    for token in header:
        if token.lastgroup == "tag":
            name = _KNOWN_TAGS.get(token["name"].lower(), token["name"])
            value = token["value"] or (token["unquoted"] or "").strip()
            tags[name], offsets[name] = _unescaped(value), token.start()
    for token in tokens:
        if token.lastgroup == "stray":
            raise TextError(token.start(), f"cannot read {token[0]!r}")
        if token[0][0] == "{" and token[0][-1] != "}":
            raise TextError(token.start(), "this comment's { is never closed")

    place = offsets.get("Variant", 0)
    try:
        named = board_class.read_variant(tags.get("Variant", ""))
        place = offsets.get("FEN", 0)
        board = board_class.read_position(tags.get("FEN", ""), named or variant)
    except InputError as error:
        raise TextError(place, error) from None
    last = [token for token in tokens if token.lastgroup != "comment"][-1:]
    result = _POINTS.get("".join(token[0].replace("\u2013", "-") for token in last))
    tagged = _POINTS.get(tags.get("Result", ""))
    if None not in (result, tagged) and result != tagged:
        board.notes.append(f"the moves end in {last[0][0]}, so the Result tag is set to that")
    # A Result such as +/- stays, though it gives no points.
    own_tags = _OWN_TAGS + ("Result",) * (tagged is not None or tags.get("Result") == "*")
    comments = [_comment(token) for token in header if token.lastgroup == "comment"]
    return Record(
        start=board.start,
        variant=board.variant,
        plies=_read_line(iter(tokens[len(header) :]), board, []),
        players=(tags.get("White", "?"), tags.get("Black", "?")),
        points=tagged if result is None else result,
        tags={name: value for name, value in tags.items() if name not in own_tags},
        comment=" ".join((title[0].split() if title else []) + comments),
        notes=board.notes,
    )


def _read_line(tokens: Iterator[re.Match[str]], board: Board, opened: list[int]) -> list[Ply]:
    """Reads to the end of the game, or of the variation that was opened last."""
    if len(opened) > DEEPEST_VARIATION:
        raise TextError(opened[-1], f"variations may nest {DEEPEST_VARIATION} deep at most")
    plies: list[Ply] = []
    waiting = ""
    for token in tokens:
        kind = token.lastgroup
        if kind == "move":
            try:
                board.play(NULL_MOVE if token[0] in _NULL_MOVES else board.read_move(token[0]))
            except InputError as error:
                raise TextError(token.start(), error) from None
            plies.append(Ply(board.moves[-1], comment_before=waiting.strip()))
            waiting = ""
        elif kind == "comment" and plies:
            plies[-1].add_comment(_comment(token))
        elif kind == "comment":
            waiting += f" {_comment(token)}"
        elif kind == "glyph" and plies:
            plies[-1].glyphs.append(_GLYPHS.get(token[0]) or int(token[0][1:]))
        elif kind == "open" and plies:
            with board.detour(back=1):
                variation = _read_line(tokens, board, [*opened, token.start()])
            if variation and not variation[0].move:  # it has only a comment
                plies[-1].add_comment(variation[0].comment)
            elif variation:
                plies[-1].variations.append(variation)
        elif kind == "close" and opened:
            return plies or [Ply("", waiting.strip())]
        elif kind in ("open", "close"):
            raise TextError(token.start(), f"this {token[0]} belongs to no move")
    if opened:
        raise TextError(opened[-1], "this variation's ( is never closed")
    return plies


def _comment(token: re.Match[str]) -> str:
    return " ".join(token[0][1:].removesuffix("}").split())
