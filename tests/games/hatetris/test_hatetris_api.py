"""HATETRIS from Python, against the commands."""

import copy
import pickle

import pytest
from command_line import report
from conftest import ROOT

from pyengines import Hatetris, InputError


def test_a_search_gives_the_commands_game_and_leaves_its_start_alone():
    game = Hatetris()
    found, command = game.solve(width=20), report("hatetris", "solve", "--width", 20)
    assert (found.replay, found.score, found.piece) == (command["replay"], command["score"], None)
    assert (game.replay, game.piece) == ("", "S")
    assert game.solve(seconds=60, width=40).score >= game.solve(width=16).score


def pickled(game):
    return pickle.loads(pickle.dumps(game))


def test_a_landing_leads_to_its_well_and_can_be_taken_back():
    game = Hatetris(width=6, height=10)
    while game.piece:
        before, landing = game.well, min(game.landings())
        game.play(landing)
        assert (game.well, game.piece is None) == (landing.well, landing.game_over)
    assert Hatetris(game.replay, width=6, height=10).well == game.well
    twin = copy.copy(game)
    twin.undo()
    assert (twin.well, game.piece) == (before, None)


def test_the_best_replay_scores_and_bad_input_is_refused():
    game = Hatetris((ROOT / "docs" / "hatetris-best.txt").read_text())
    assert game.score >= 429
    for call in (
        game.solve,
        lambda: Hatetris("not a replay"),
        lambda: Hatetris(width=99),
        lambda: Hatetris().play(None),
        lambda: Hatetris().solve(width=0),
    ):
        with pytest.raises(InputError):
            call()


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, pickled])
def test_a_copy_has_the_falling_piece_and_the_history_and_goes_its_own_way(copied):
    game = Hatetris(width=6, height=10)
    game.play(landing := min(game.landings()))
    game.press("LD")
    twin, picture = copied(game), str(game)
    assert (str(twin), twin.well) == (picture, landing.well)
    twin.undo()
    twin.undo()
    assert (twin.well, str(game)) == ((0,) * 10, picture)
