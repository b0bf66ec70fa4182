"""Each `pyengines bench` signature. A commit that changes one says why, and what it gained."""

import pytest
from command_line import report
from conftest import ROOT


@pytest.mark.parametrize(
    ("arguments", "net", "signature"),
    [
        ("chess --nodes 3000", "chess/clues.nnue", "192fcab3"),
        ("connect4 --nodes 3000", "connect4/best.nnue", "5ae03aa6"),
        ("gomoku --nodes 3000", "gomoku/best.nnue", "28d9391f"),
        ("hatetris --width 300", "hatetris/best.nnue", "4478dd25"),
    ],
)
def test_the_search_is_unchanged(arguments, net, signature):
    """These nets never change. A signature covers MCTS, and then alpha-beta if the game has it."""
    model = f"Model={ROOT / 'tests/stored/1' / net}"
    assert report("bench", *arguments.split(), "--set", model)["signature"] == signature


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "signature"),
    [
        ("chess", "f0ba6dbd"),
        ("connect4", "3edd126f"),
        ("gomoku", "de246eb0"),
        ("hatetris", "2e05893f"),
    ],
)
def test_the_search_and_the_shipped_net_are_unchanged(game, signature):
    assert report("bench", game)["signature"] == signature
