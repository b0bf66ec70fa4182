"""Replays, in the real game's four encodings. Keys are the letters L, R, D and U."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

import base2048
import base65536

from pyengines.errors import InputError
from pyengines.games.hatetris.game import Hatetris

#: Thirty times the longest replay on record.
LONGEST_REPLAY = 1 << 22
#: Published replays have up to 20 keys after their end.
HARMLESS_KEYS = 30
#: Ends the words that come before a replay in a report.
HEADING = "The replay:"
#: Why a replay may not play as it did.
OTHER_RULES = "it may be for another well's size, or the other setting of loop prevention"
#: In words, up to the end or the program's next message; or in JSON.
_REPORTED_REPLAY = re.compile(
    rf'(?s){HEADING}(.*?)(?=pyengines: |{HEADING}|\Z)|"replay":\s*"([^"]*)'
)
_REPORTED_SCORE = re.compile(r'Score (\d{1,9}) after |"score":\s*(\d{1,9})')
_KEYS = "LRDU"
_HEX = "0123456789ABCDEF"
_QUOTES = "\"'`\u201c\u201d\u2018\u2019"


def play(text: str, game: Hatetris) -> int:
    """On a new game. Returns how many keys came after its end."""
    keys = decode(text)
    unused = len(keys) - game.press(keys)
    said = _REPORTED_SCORE.search(text)
    # It may score more, since the D that pads hex can lock a piece.
    if said and (score := int(said[1] or said[2])) > game.now.score:
        raise InputError(
            f"the report has a score of {score}, but its replay scores {game.now.score}; "
            f"its end may be missing, or {OTHER_RULES}"
        )
    return unused


def decode(text: str) -> str:
    """Spaces and line breaks may be anywhere, quotes around it, and hex in either case."""
    if len(text) > LONGEST_REPLAY:
        raise InputError(f"a replay may have at most {LONGEST_REPLAY:,} characters")
    places = [place for place in range(*_span(text)) if not _is_spacing(text[place])]
    while places and text[places[-1]] in _QUOTES:
        places.pop()
    places = places[next((n for n, at in enumerate(places) if text[at] not in _QUOTES), 0) :]
    plain = "".join(text[place] for place in places)
    try:
        return _decode(plain)
    except _DamageError as damage:
        encoding, index = damage.args
        place = places[min(index, len(places) - 1)]
        line, column = text.count("\n", 0, place) + 1, place - text.rfind("\n", 0, place)
        is_cut = encoding == "Base2048" and place == places[-1]
        raise InputError(
            f"the replay is not valid {encoding} at character {place + 1} "
            f"(line {line}, column {column}): {text[place]!r}" + "; is its end missing?" * is_cut
        ) from None


def to_hex(keys: str) -> str:
    padded = keys + "D" * (len(keys) % 2)
    pairs = zip(padded[::2], padded[1::2], strict=True)
    digits = "".join(_HEX[4 * _KEYS.index(first) + _KEYS.index(second)] for first, second in pairs)
    text = " ".join(digits[start : start + 4] for start in range(0, len(digits), 4))
    # The game would take a replay of nothing but D for raw keys, and it skips #.
    return f"{text}#" if set(digits) == {"D"} else text


def to_base2048(keys: str) -> str:
    nibbles = []
    for key, run in groupby(keys):
        whole, rest = divmod(len(list(run)), 4)
        nibbles += [4 * _KEYS.index(key) + length - 1 for length in [4] * whole + [rest] if length]
    digits = "".join(_HEX[nibble] for nibble in nibbles)
    return str(base2048.encode(bytes.fromhex(digits + "0" * (len(digits) % 2))))


class _DamageError(Exception):
    """The encoding, and the index of the first character that does not belong."""


def _span(text: str) -> tuple[int, int]:
    """Where the replay is, since a whole report will do."""
    reports = [*_REPORTED_REPLAY.finditer(text)]
    if len(reports) > 1:
        raise InputError(f"there are {len(reports):,} replays together; give one of them")
    return max(reports[0].span(1), reports[0].span(2)) if reports else (0, len(text))


def _is_spacing(letter: str) -> bool:
    return letter.isspace() or unicodedata.category(letter) == "Cf"


def _decode(text: str) -> str:
    """Nearly any letters are valid Base2048, so damage to another encoding must not fall through
    to it: the encoding is the one that most of the text fits."""
    if 2 * sum(letter.isascii() for letter in text) < len(text) or _is_short_base2048(text):
        wide = 2 * sum(ord(letter) >= 0x1500 for letter in text) >= len(text)
        codec = ("Base65536", base65536.decode) if wide else ("Base2048", base2048.decode)
        nibbles = [int(digit, 16) for digit in _bytes_of(text, *codec).hex()]
        return "".join(_KEYS[nibble // 4] * (1 + nibble % 4) for nibble in nibbles)

    text = text.translate(str.maketrans("abcdeflru", "ABCDEFLRU"))
    is_raw = sum(map(text.count, _KEYS)) >= sum(map(text.count, _HEX + "#"))
    if stray := re.search("[^LRDU]" if is_raw else "[^0-9A-F#]", text):
        raise _DamageError("keys" if is_raw else "hex", stray.start())
    if is_raw:
        return text
    return "".join(_KEYS[n // 4] + _KEYS[n % 4] for n in map(_HEX.index, text.replace("#", "")))


def _bytes_of(text: str, encoding: str, decoder: Callable[[str], bytes]) -> bytes:
    """The codecs do not say where the damage is. Eight of a character are whole bytes, so they
    decode unless it is foreign, or may only come last."""
    for letter in dict.fromkeys(text[:-1]):
        try:
            decoder(letter * 8)
        except ValueError:
            raise _DamageError(encoding, text.index(letter)) from None
    try:
        return decoder(text)
    except ValueError:
        raise _DamageError(encoding, len(text) - 1) from None


def _is_short_base2048(text: str) -> bool:
    """A few characters of it may happen to be mostly ASCII."""
    return len(text) < 8 and not text.isascii()
