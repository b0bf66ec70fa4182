"""Play against the worst pieces."""

import argparse

from pyengines._terminal import plain_console
from pyengines.games.hatetris.beam_search import model_for
from pyengines.games.hatetris.commands import command
from pyengines.games.hatetris.move_choice import choose_move


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="replay", help="go on from a replay")
    command.add_cut(parser)
    command.add_rules(parser)
    command.add_model(parser)


def run(arguments: argparse.Namespace) -> None:
    from pyengines.games.hatetris.commands.screen import play

    game, _ = command.load_game(arguments, arguments.replay)
    model = model_for(arguments.model, game.geometry)
    play(game, lambda: choose_move(game, model, arguments.threads, 1), plain_console())
    command.report(game, {}, as_json=False)
