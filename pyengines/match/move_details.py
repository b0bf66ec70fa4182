"""What `--pgnout` adds to a move's comment."""

import re
from collections.abc import Iterable

from pyengines.match.settings import PgnOut
from pyengines.records.record import Ply

#: By setting, which is also UCI's word, the key that fastchess writes in a move's comment.
_INFO_KEYS = {
    "nodes": "n",
    "seldepth": "sd",
    "nps": "nps",
    "hashfull": "hashfull",
    "tbhits": "tbhits",
}


def move_details(out: PgnOut, ply: Ply, info: str, lines: Iterable[str]) -> str:
    """`info` is the UCI line that gave its score."""
    figures, _, line = info.partition(" pv ")
    said = dict(re.findall(r"\b(\w+) ([0-9]{1,18})\b", figures))
    parts = [
        f"{key}={said[word]}"
        for word, key in _INFO_KEYS.items()
        if getattr(out, word) and word in said
    ]
    if out.timeleft and ply.clock is not None:
        parts.append(f"tl={ply.clock:.3f}s")
    if out.latency and "time" in said:
        parts.append(f"latency={(ply.seconds or 0) - int(said['time']) / 1000:.3f}s")
    if out.pv and line:
        parts.append(f'pv="{line}"')
    if out.match_line:
        parts += [f'line="{each}"' for each in lines if re.search(out.match_line, each)]
    return ", ".join(parts)
