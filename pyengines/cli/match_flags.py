"""The flags of `match`, which are those of cutechess-cli and fastchess, with one dash or two."""

from __future__ import annotations

import argparse
from typing import Any

from pyengines import InputError, __version__
from pyengines.cli import arguments as shared
from pyengines.games import GAMES
from pyengines.match.settings import MOST_GAMES

#: Short for `--each`.
LIMITS = {
    "tc": "every engine's clock: 10+0.1, 2:30+1 or 40/60",
    "st": "seconds for each move, in place of a clock",
    "nodes": "nodes for each move",
    "depth": "depth for each move",
    "timemargin": "milliseconds that a move may be late (default 0; 100 with --st)",
}
_TIMEOUT = "give --each timeout=SECONDS"
_INTERVAL = "give --ratinginterval N"
_JSON = "there is one table; for a program to read, give --json"
#: Their flags that are left out, and what to use instead.
_INSTEAD = {
    "quick": "give --engine cmd=A --engine cmd=B --tc 10+0.1 --openings file=BOOK order=random",
    "config": "give --out DIR, which alone resumes the match that is in it",
    "autosaveinterval": "every game is saved in --out as it ends, so leave it out",
    "noswap": "the statistics need both colours; for a single game, give --games 1",
    "output": _JSON,
    "resultformat": _JSON,
    "scoreinterval": _INTERVAL,
    "outcomeinterval": _INTERVAL,
    "startup-ms": _TIMEOUT,
    "ucinewgame-ms": _TIMEOUT,
    "ping-ms": _TIMEOUT,
    "show-latency": "give --pgnout latency=true",
    "check-mate-pvs": "give --pgnout pv=true, and check the lines there",
    "strict": "give --json, and read each engine's faults",
    "testEnv": _JSON,
    "crc32": "the journal has a checksum for each game; for the PGN, run cksum",
    "compliance": "play a short match with --debug, which names each fault",
    "bookmode": "a book is always read from its file, so leave it out",
    "engines": "conf=NAME lists the engines of engines.json when NAME is not among them",
}
_TOURNAMENTS = {"round-robin": "round-robin", "roundrobin": "round-robin", "gauntlet": "gauntlet"}


class _Refuse(argparse.Action):
    def __call__(self, *given: Any) -> None:
        raise InputError(f"{given[3]} is not supported: {self.const}")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Each is None unless it is given, so that a resumed match can tell what is new."""

    def flag(name: str, text: str, **more: Any) -> None:
        parser.add_argument(f"--{name}", help=text, **more)
        parser.add_argument(f"-{name}", **more, help=argparse.SUPPRESS)

    def words(name: str, text: str, action: str = "extend", nargs: str = "+") -> None:
        flag(name, text, nargs=nargs, action=action, metavar="KEY=VALUE")

    def count(name: str, text: str, low: int, high: int) -> None:
        flag(name, text, type=shared.number(low, high, int), metavar="N")

    def switch(name: str, text: str) -> None:
        flag(name, text, action="store_true", default=None)

    parser.add_argument("game", choices=GAMES, nargs="?", help="needed unless --out holds a match")
    flag(
        "out",
        "the match's folder (default: a new one); alone, it resumes that match or shows its result",
        type=shared.path,
        metavar="DIR",
    )
    words(
        "engine",
        "cmd=COMMAND or conf=NAME, and any of name, arg, args, dir, proto (uci, xboard, gtp or "
        "gomocup), option.NAME, tc, st, nodes, depth, timemargin, timeout, ponder, book, "
        "bookdepth, restart, initstr, stderr, writes and whitepov",
        "append",
    )
    words("each", "the same, for every engine")
    for name, text in LIMITS.items():
        flag(name, text, metavar="TC" if name == "tc" else "N")

    count("games", "games for each pairing (default 2; no limit with --sprt)", 1, MOST_GAMES)
    count("rounds", "pairs of games for each pairing; with --games, its multiplier", 1, MOST_GAMES)
    flag("tournament", "round-robin (the default) or gauntlet", type=_tournament, metavar="KIND")
    count("seeds", "in a gauntlet, the first N engines play all the others (default 1)", 0, 1000)
    switch("reverse", "the later engine of a pairing moves first in its first game")
    flag(
        "repeat",
        "always on: each opening is played with both colours",
        nargs="?",
        const=2,
        type=_twice,
    )
    shared.add_variant(parser, "-variant")
    words(
        "openings",
        "file=FILE, with any of format, order, plies, start and policy; "
        "or random=PLIES or balanced=PLIES",
    )
    count("srand", "seed for the openings (default 0)", 0, 2**64)

    words("draw", "adjudicate draws: [movenumber=N movecount=N score=CP]")
    words("resign", "adjudicate losses: score=CP [movecount=N twosided=true]")
    count("maxmoves", "adjudicate a draw after this many moves", 0, 10**6)
    flag("tb", "adjudicate by the Syzygy tablebases in these folders", metavar="PATHS")
    count("tbpieces", "only with at most N pieces", 2, 32)
    switch("tbignore50", "as if there were no fifty-move rule")
    flag("tbadjudicate", "which results", type=str.lower, choices=("both", "win_loss", "draw"))
    words("sprt", "stop on a verdict: elo0=E elo1=E [alpha=A beta=B model=logistic|normalized]")
    flag("anchor", "fix one engine's rating", metavar="NAME=ELO")

    count("concurrency", "games at once (default 1)", 1, 512)
    switch("force-concurrency", "do not warn of more games than cores")
    flag("use-affinity", "pin each game to processors", nargs="?", const="", metavar="3,5,7-11")
    count("wait", "milliseconds between games", 0, 10**8)
    switch("recover", "always on: an engine is restarted after a fault")

    flag("event", "for the records", metavar="TEXT")
    flag("site", "for the records", metavar="TEXT")
    words("pgnout", "also write the games to file=FILE; the manual has its settings", nargs="*")
    words("epdout", "write each game's last position to file=FILE", nargs="*")
    words("log", "file=FILE, with any of level, engine, append, compress and realtime")
    flag(
        "debug", "show every line to and from the engines", nargs="?", const="all", choices=["all"]
    )
    count("ratinginterval", "print the table after every N games", 0, MOST_GAMES)
    flag("report", argparse.SUPPRESS, type=_pentanomial)
    shared.add_json(parser)

    flag("version", argparse.SUPPRESS, action="version", version=f"pyengines {__version__}")
    parser.add_argument("-help", action="help", help=argparse.SUPPRESS)
    for name, advice in _INSTEAD.items():
        flag(name, argparse.SUPPRESS, action=_Refuse, nargs="*", const=advice)


def _tournament(text: str) -> str:
    if text not in _TOURNAMENTS:
        raise argparse.ArgumentTypeError(
            f"{text[:100]!r} is not supported; give round-robin or gauntlet"
        )
    return _TOURNAMENTS[text]


def _twice(text: str) -> int:
    if text != "2":
        raise argparse.ArgumentTypeError(
            "an opening is always played twice; for more, give --rounds"
        )
    return 2


def _pentanomial(text: str) -> str:
    if text != "penta=true":
        raise argparse.ArgumentTypeError("the statistics are always pentanomial, so leave it out")
    return text
