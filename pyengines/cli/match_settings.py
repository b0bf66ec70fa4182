"""Turns the flags of `match` into its settings. A flag that could have no effect is refused."""

from __future__ import annotations

import argparse
import dataclasses
from collections.abc import Sequence
from typing import Any

from pyengines.cli import arguments as shared
from pyengines.cli.match_flags import LIMITS
from pyengines.errors import InputError
from pyengines.games import GAMES
from pyengines.match import settings as match
from pyengines.match.engine_list import expand_conf
from pyengines.match.engine_settings import EngineSettings
from pyengines.match.journal import Flags
from pyengines.match.results.statistics import Sprt
from pyengines.match.words import read_group

#: Each flag, and one without which it means nothing.
_NEEDS = dict.fromkeys(("tbpieces", "tbignore50", "tbadjudicate"), "tb")
_FOR_CHESS = ("pgnout", "epdout", "tb")
#: Flags of `key=value` words, to which a resumed match can add.
_GROUPS = ("each", "openings", "draw", "resign", "sprt", "pgnout", "epdout")
#: These are about one run, so a journal does not keep them.
_UNKEPT = ("command", "out", "json", "debug")


def given_flags(arguments: argparse.Namespace) -> Flags:
    """With `conf=` and the short forms of `--each` spelled out."""
    flags = {
        name: value
        for name, value in vars(arguments).items()
        if value is not None and name not in _UNKEPT and (name, value) != ("variant", "")
    }
    each = expand_conf(flags.get("each", []))
    for name in LIMITS.keys() & flags.keys():
        word = f"{name}={flags.pop(name)}"
        if any(other != word and other.startswith(f"{name}=") for other in each):
            raise InputError(f"--{name} and --each {name}= disagree; give one of them")
        each.append(word)
    flags |= {"each": each} if each else {}
    flags |= {"engine": list(map(expand_conf, flags["engine"]))} if "engine" in flags else {}
    for name in ("openings", "pgnout", "epdout", "log"):
        if sum(word.startswith("file=") for word in flags.get(name, ())) > 1:
            raise InputError(f"--{name} takes one file")
    keys = {word.partition("=")[0] for word in flags.get("openings", ["file"])}
    if not keys & {"file", "random", "balanced"}:
        raise InputError("--openings needs file=FILE, random=PLIES or balanced=PLIES")
    for maker in sorted(keys & {"random", "balanced"}):
        if others := sorted(
            keys & {"file", "format", "order", "plies", "start", "random"} - {maker}
        ):
            raise InputError(f"--openings {maker}= makes its own, so it cannot take {others[0]}=")
    return flags


def merged(stored: Flags, given: Flags) -> Flags:
    """A match's own command, with what is given as it resumes."""
    flags = (
        stored
        | given
        | {name: stored[name] + given[name] for name in _GROUPS if name in stored and name in given}
    )
    # One of the two alone is a new length, unless the match has always had both.
    if "games" in given and "rounds" not in given:
        flags.pop("rounds", None)
    if "rounds" in given and "games" not in given and "rounds" not in stored:
        flags.pop("games", None)
    return flags


def read_settings(flags: Flags) -> match.MatchSettings:
    game = GAMES[flags["game"]]
    board_class = game.board_class()
    _check_combination(flags, is_chess=board_class.RECORD_FORMAT == "pgn")
    sprt = read_group("--sprt", match.SprtWords, flags.get("sprt"))
    rule_flags = {
        part.flag: flags.get(part.flag) for each in GAMES.values() for part in each.rule_parts
    }
    variant = shared.variant(
        game, argparse.Namespace(variant=flags.get("variant", ""), **rule_flags)
    )
    plain = ("tournament", "reverse", "srand", "maxmoves", "event", "site")
    return match.MatchSettings(
        game=game.name,
        engines=[
            EngineSettings.read(own, flags.get("each", []), board_class.PROTOCOL)
            for own in flags.get("engine", [])
        ],
        games=_games(flags),
        seeds=flags.get("seeds") or 1,
        variant=variant,
        openings=read_group("--openings", match.OpeningSettings, flags.get("openings", [])),
        draw=_rule("draw", match.DrawRule, flags, "movenumber=0", "movecount=1", "score=0"),
        resign=_rule("resign", match.ResignRule, flags, "movecount=1"),
        tb=_tablebases(flags),
        sprt=sprt and Sprt(**dataclasses.asdict(sprt)),
        pgnout=read_group("--pgnout", match.PgnOut, _with_keys(flags.get("pgnout"))),
        epdout=read_group("--epdout", match.EpdOut, _with_keys(flags.get("epdout"))),
        **{name: flags[name] for name in plain if name in flags},
    )


def _check_combination(flags: Flags, *, is_chess: bool) -> None:
    for name, needed in _NEEDS.items():
        if name in flags and needed not in flags:
            raise InputError(f"--{name} needs --{needed}")
    for name in () if is_chess else _FOR_CHESS:
        if name in flags:
            raise InputError(f"--{name} is for chess; these games go to games.sgf in --out")
    if flags.get("seeds") and flags.get("tournament") != "gauntlet":
        raise InputError("--seeds needs --tournament gauntlet")
    if "repeat" in flags and flags.get("games") == 1 and "rounds" in flags:
        raise InputError("--repeat plays two games in a round, and --games 1 one; leave one out")


def _games(flags: Flags) -> int:
    if not flags.keys() & {"games", "rounds"}:
        return match.MOST_GAMES if "sprt" in flags else 2
    return int(flags.get("games", 2) * flags.get("rounds", 1))


def _rule(name: str, kind: type, flags: Flags, *defaults: str) -> Any:
    return read_group(f"--{name}", kind, [*defaults, *flags[name]] if name in flags else None)


def _tablebases(flags: Flags) -> match.TablebaseRule | None:
    given = {name.removeprefix("tb"): flags[name] for name in _NEEDS if name in flags}
    return match.TablebaseRule(flags["tb"], **given) if "tb" in flags else None


def _with_keys(words: Sequence[str] | None) -> list[str] | None:
    """cutechess-cli's form is `FILE [min] [fi]`. Only finished games are written, as fi asks."""
    if words is None:
        return None
    is_bare = words and "=" not in words[0]
    return [
        f"file={words[0]}" if is_bare and not at else word
        for at, word in enumerate(words)
        if word != "fi"
    ]
