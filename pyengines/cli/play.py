"""Play against the engine in the terminal."""

from __future__ import annotations

import argparse
import random
import re
from pathlib import Path

from pyengines import InputError
from pyengines.cli import arguments as shared
from pyengines.games import GAMES, SOLITAIRES, load_part
from pyengines.games.game import Game
from pyengines.records.game_file import GameFile
from pyengines.records.record import Record
from pyengines.records.text_file import is_text_name


def configure(parser: argparse.ArgumentParser) -> None:
    games = parser.add_subparsers(dest="game", required=True)
    for name, game in GAMES.items():
        _configure_for_two(
            game, games.add_parser(name, help="add --help for its flags", allow_abbrev=False)
        )
    for name in SOLITAIRES:
        own = load_part(name, "commands.play")
        own.configure(games.add_parser(name, help=own.__doc__, allow_abbrev=False))


def _configure_for_two(game: Game, parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--side",
        "--color",
        "--colour",
        help="yours: white, black, first, second or random (default: the side to move)",
    )
    strength = parser.add_mutually_exclusive_group()
    strength.add_argument("--level", metavar="N", help="from 1, a beginner, to 10 (the default)")
    strength.add_argument("--elo", metavar="N", help="a rating to play at, in chess")
    parser.set_defaults(opponent=None, threats=False)
    if game.opponents:
        strength.add_argument("--opponent", choices=game.opponents, help="a simple player")
    if game.has_stones:
        parser.add_argument("--threats", action="store_true", help="mark the points that would win")
    parser.add_argument(
        "--from",
        dest="position",
        default="",
        metavar="POSITION",
        help="a FEN, moves from the start, or a saved game's file",
    )
    shared.add_variant(parser)
    shared.add_engine(parser, "each of the engine's moves", 1)


def run(arguments: argparse.Namespace) -> None:
    if arguments.game in GAMES:
        _play_against_the_engine(arguments)
    else:
        load_part(arguments.game, "commands.play").run(arguments)


def _play_against_the_engine(arguments: argparse.Namespace) -> None:
    from pyengines.cli.terminal_game import TerminalGame

    game = GAMES[arguments.game]
    record = shared.position(game, arguments.position, arguments)
    if record.variant and not arguments.position:
        record.start = game.board_class().usual_start(record.variant, random.getrandbits(32)).start
    earlier = _earlier_opponent(record)
    to_move = game.board(record.setup).side
    side = _side(game, arguments.side, 1 - earlier[0] if earlier else to_move)
    if earlier and not (arguments.level or arguments.elo or arguments.opponent):
        setattr(arguments, earlier[1], earlier[2])
    source = shared.path(arguments.position)
    own_file = source if earlier and _can_hold_it_again(source, game) else None
    with shared.engine(game, arguments, **_strength(game, arguments)) as opponent:
        opponent.prepare()
        limits, flags = shared.limits(arguments), _opponent_flags(arguments)
        TerminalGame(
            game, record, side, opponent, limits, flags, own_file, threats=arguments.threats
        ).run()


def _can_hold_it_again(path: Path, game: Game) -> bool:
    return is_text_name(path) and not GameFile(path, game).has(1)


def _earlier_opponent(record: Record) -> tuple[int, str, str] | None:
    """If `save` wrote the record: the engine's side, and the flag and value of its strength."""
    for side, name in enumerate(record.players):
        found = re.fullmatch(r"pyengines \((level|Elo|opponent) (\w+)\)", name)
        if found and record.players[1 - side] == "Player":
            return side, found[1].lower(), found[2]
    return None


def _strength(game: Game, arguments: argparse.Namespace) -> dict[str, object]:
    if arguments.elo and not game.levels[-1].elo:
        raise InputError(f"{game.name} has no ratings; give --level")
    if arguments.elo:
        return {"UCI_LimitStrength": True, "UCI_Elo": arguments.elo}
    if arguments.opponent:
        return {"Opponent": arguments.opponent}
    return {"Level": arguments.level} if arguments.level else {}


def _opponent_flags(arguments: argparse.Namespace) -> list[str]:
    given = [
        (name, getattr(arguments, name)) for name in ("level", "elo", "opponent", "time", "nodes")
    ]
    given += [("set", assignment) for assignment in arguments.set]
    return [word for name, value in given if value for word in (f"--{name}", str(value))]


def _side(game: Game, name: str | None, to_move: int) -> int:
    first, second = (side.lower() for side in game.board_class().SIDES)
    sides = {first: 0, second: 1, "first": 0, "second": 1, "random": random.getrandbits(1)}
    if name is not None and name.lower() not in sides:
        raise InputError(f"--side must be one of {', '.join(sides)}; not {name[:100]!r}")
    return to_move if name is None else sides[name.lower()]
