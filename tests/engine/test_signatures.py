"""Each `pyengines bench` signature. A commit that changes one says why, and what it gained."""

import pytest
from command_line import report


@pytest.mark.parametrize(
    ("arguments", "signature"),
    [
        ("chess --nodes 3000", "f2c771b0"),
        ("connect4 --nodes 3000", "6e748091"),
        ("gomoku --nodes 3000", "90c388d7"),
        ("hatetris --width 300", "d8d65794"),
        pytest.param("chess", "68c866ca", marks=pytest.mark.slow),
        pytest.param("connect4", "3edd126f", marks=pytest.mark.slow),
        pytest.param("gomoku", "a035cac4", marks=pytest.mark.slow),
        pytest.param("hatetris", "383d057e", marks=pytest.mark.slow),
    ],
)
def test_the_search_is_unchanged(arguments, signature):
    """In chess the signature covers MCTS and then alpha-beta."""
    assert report("bench", *arguments.split())["signature"] == signature
