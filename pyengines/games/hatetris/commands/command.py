"""Search for a long game of HATETRIS, or check a replay."""

from __future__ import annotations

import argparse
import io
import json
import os
import re
import sys
from typing import Any

from pyengines import InputError
from pyengines._core import hatetris as core
from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.engine.options import usable_cores
from pyengines.games.hatetris import replay
from pyengines.games.hatetris.beam_search import USUAL_WIDEST, USUAL_WIDTH, WIDEST_BEAM
from pyengines.games.hatetris.game import STANDARD, Hatetris
from pyengines.records.charsets import decode
from pyengines.records.text_file import read_text, stream_blocks
from pyengines.storage.files import write_file

_REPLAY_HELP = "hex, Base2048, Base65536 or keys; or a file that holds it, or - for stdin"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    solve = actions.add_parser("solve", help="run a beam search", allow_abbrev=False)
    count = shared.number(1, WIDEST_BEAM, int)
    limit = solve.add_mutually_exclusive_group()
    limit.add_argument(
        "--minutes",
        type=shared.number(0, 1e6),
        metavar="M",
        help="search for this long, at the widths that fit",
    )
    solve.add_argument(
        "--width",
        type=count,
        metavar="W",
        help=f"(default {USUAL_WIDTH:,}); with --minutes, the greatest (default {USUAL_WIDEST:,})",
    )
    solve.add_argument("--from", dest="replay", help=f"go on from here: {_REPLAY_HELP}")
    limit.add_argument("--max-pieces", type=count, metavar="N", help="stop after this many more")
    solve.add_argument(
        "--quiescence",
        action=argparse.BooleanOptionalAction,
        help="(default: on only for nets of the published recipe)",
    )
    solve.add_argument(
        "--checkpoint", type=shared.path, metavar="FILE", help="(default: in your cache folder)"
    )
    solve.add_argument(
        "--checkpoint-seconds",
        type=shared.number(0, 1e9),
        default=30,
        metavar="S",
        help="(default 30)",
    )
    add_model(solve)

    verify = actions.add_parser("verify", help="play a replay and score it", allow_abbrev=False)
    verify.add_argument("replay", nargs="+", help=_REPLAY_HELP)
    verify.add_argument("--show", action="store_true", help="draw the game in the terminal")
    verify.add_argument("--gif", type=shared.path, metavar="FILE", help="draw it as an animation")
    verify.add_argument(
        "--delay", type=shared.number(0, 60), default=0.1, metavar="S", help="for each piece drawn"
    )
    for action in (solve, verify):
        add_cut(action)
        add_rules(action)
        shared.add_json(action)


def add_cut(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pieces", type=shared.number(0, 10**9, int), metavar="N", help="cut the replay there"
    )


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="",
        help="a .nnue file, a SavedModel, or builtin (default: the shipped net)",
    )
    parser.add_argument(
        "--threads",
        type=shared.number(1, 1024, int),
        default=usable_cores(),
        metavar="N",
        help="(default: all cores)",
    )


def add_rules(parser: argparse.ArgumentParser) -> None:
    for name, default, (low, high) in (
        ("width", STANDARD.width, core.WIDTH_LIMITS),
        ("height", STANDARD.height, core.HEIGHT_LIMITS),
    ):
        parser.add_argument(
            f"--well-{name}",
            type=shared.number(low, high, int),
            default=default,
            metavar="N",
            help=f"from {low} to {high} (default {default})",
        )
    parser.add_argument(
        "--loop-prevention",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="without it, the enemy is the real game's mild one",
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.action == "verify":
        _verify(arguments)
        return
    from pyengines.games.hatetris.commands.solve import solve

    game, _ = load_game(arguments, arguments.replay)
    if game.piece is None:
        raise InputError(
            f"that game is over after {game.core.placed} pieces; go on from earlier with --pieces N"
        )
    solve(game, arguments, lambda found, more: report(found, more, arguments.json))


def load_game(arguments: argparse.Namespace, source: str | None) -> tuple[Hatetris, int]:
    """Also returns how many keys came after the end of the game."""
    pieces = arguments.pieces
    geometry = core.Geometry(arguments.well_width, arguments.well_height)
    game = Hatetris(geometry, prevent_loops=arguments.loop_prevention)
    if source is None:
        if pieces is not None:
            raise InputError("--pieces cuts a replay, so it needs --from")
        return game, 0
    unused = replay.play(_replay_text(source), game)
    if not game.keys and pieces is None:
        raise InputError("the replay is empty")
    if pieces is not None and pieces <= game.placed:
        game.rewind(pieces)
        return game, 0
    if pieces is not None:
        print(f"warning: the replay has only {_pieces(game)}", file=sys.stderr)
    if unused > replay.HARMLESS_KEYS:
        print(
            f"warning: {unused:,} keys come after the end of the game; "
            f"the replay may be damaged, or {replay.OTHER_RULES}",
            file=sys.stderr,
        )
    return game, unused


def _replay_text(source: str) -> str:
    if source == "-":
        typed = io.BufferedReader(io.BytesIO(sys.stdin.buffer.read(4 * replay.LONGEST_REPLAY + 4)))
        return decode(b"".join(stream_blocks(typed)))
    if os.path.isfile(shared.path(source)) or re.search(r"\.[a-z]{1,5}( |$)|^[.~]*/", source):  # noqa: PTH113
        return read_text(shared.path(source))
    return source


def _verify(arguments: argparse.Namespace) -> None:
    game, unused = load_game(arguments, " ".join(arguments.replay))
    if arguments.gif:
        from pyengines.games.hatetris.picture import animated_gif

        if arguments.gif.suffix.lower() != ".gif":
            raise InputError(f"the picture's name must end in .gif, unlike {arguments.gif}")
        shared.check_writable(arguments.gif)
        write_file(arguments.gif, animated_gif(game, arguments.delay))
    if arguments.show:
        from pyengines.games.hatetris.commands.screen import animate

        animate(game, arguments.delay, plain_console(stderr=arguments.json))
    report(game, {"unused_keys": unused}, arguments.json)


def report(game: Hatetris, more: dict[str, Any], as_json: bool) -> None:
    """The hex replay is the last line, by itself."""
    over = game.piece is None
    encoded = {"replay": replay.to_hex(game.keys), "base2048": replay.to_base2048(game.keys)}
    if as_json:
        facts = {"score": game.now.score, "pieces": game.pieces, "game_over": over}
        print(json.dumps(facts | {"well": game.now.well} | encoded | more))
        return
    if loop := more.get("loop"):
        print(
            f"A loop starts after piece {loop['first_piece']}. Each lap scores {loop['lines']}, "
            f"with the pieces {loop['pieces']} and the keys {loop['keys']}"
        )
    state = "the game is over" if over else "the game can go on"
    print(f"Score {game.now.score} after {_pieces(game)}; {state}. {replay.HEADING}")
    print(encoded["replay"])


def _pieces(game: Hatetris) -> str:
    return f"{game.placed} piece{'s' * (game.placed != 1)}"
