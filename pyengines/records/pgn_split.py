"""Finds where a PGN file's games start, without reading them.

One pattern matches a whole game, which is many times quicker than taking its tokens. It accepts
anything, so that a bad game ends where the next begins.

Every group with a possessive quantifier is atomic too, here and in the other readers. Otherwise
Python before 3.11.5 keeps what a failed repetition had consumed.
"""

import re

#: A line like this is the next game's, even in a comment that was never closed.
_ROSTER_LINE = r'\n [ \t]*+ \[ (?i:Event|Site|Date|Round|White|Black|Result|FEN) [ \t]++ "'
_COMMENT = rf"\{{ (?> [^}}\n]++ | (?!{_ROSTER_LINE})\n )*+ \}}? | ;.*+ | ^%.*+"
_GAP = rf"(?> \s++ | {_COMMENT} )*+"
IN_TAG_NAME = r"[A-Za-z0-9_+\#=:-]"
_TAG_START = r"\[ \s*+ (?=\w)"
_TAG_REST = r"""(?> [^"\]\n]++ | "(?>[^"\\\n]|\\.)*+"? )*+ \]? (?: [^\n\[]*" \s*\] )?"""
#: In UTF-8 and in Windows-1252, since the text is not decoded yet.
_DASH, _HALF = r"(?:-|\x96|\xe2\x80\x93)", r"(?:1/2|\xc2?\xbd)"
#: One that closes a variation does not end the game.
_RESULT = rf"""
    (?: 1{_DASH}0 | 0{_DASH}1 | {_HALF}{_DASH}{_HALF} | 1/2 | \* ) (?! [^\s{{;\[] | {_GAP}\) )
"""
#: Lines without a move that stand before a game's tags, such as a title.
TITLE = r"""
    (?> (?! [^\n]{0,200} \b[a-hA-HKQRBNx]*[a-hA-H][1-8] ) [^\n\[{;%*]{1,200}+ \n \s*+ ){1,20}+
    (?=\[)
"""
#: The first tag's name comes again only in the next game, if this one has nothing but tags.
_TAGS = rf"""
    {_TAG_START} (?P<first>{IN_TAG_NAME}++) {_TAG_REST} {_GAP}
    (?> {_TAG_START} (?!(?P=first)(?!{IN_TAG_NAME})) {_TAG_REST} {_GAP} )*+
"""
_MOVES = rf"(?> [^{{;%\[*01\xc2\xbd]++ | {_COMMENT} | (?! {_RESULT} | {_TAG_START} ) . )*+"
_GAME = rf"(?P<game> (?>(?>{TITLE})?+ {_TAGS})?+ {_MOVES} (?>{_RESULT})?+ )"
_PATTERN = re.compile(f"{_GAP} {_GAME}".encode(), re.VERBOSE | re.MULTILINE)


def split(data: bytes) -> list[int]:
    """A game ends at its result, or else at the next one's tags. A comment between two games is
    the earlier one's."""
    return [
        found.start("game") for found in _PATTERN.finditer(data) if found.end() > found.start(1)
    ]
