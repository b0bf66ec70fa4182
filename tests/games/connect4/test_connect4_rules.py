"""The bitboards, against a plain grid."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyengines import Engine, InputError, _core


def has_four(stones):
    steps = [(1, 0), (0, 1), (1, 1), (1, -1)]
    return any(
        all((x + i * dx, y + i * dy) in stones for i in range(4))
        for x, y in stones
        for dx, dy in steps
    )


@settings(max_examples=300)
@given(st.randoms())
def test_random_games_end_when_a_plain_grid_says_so(rng):
    board, _ = _core.games["connect4"].parse("", "")
    heights, stones = [0] * 7, [set(), set()]
    for ply in range(42):
        open_columns = [x for x in range(7) if heights[x] < 6]
        assert board.result() is None
        assert board.legal_moves() == [str(x + 1) for x in open_columns]
        x = rng.choice(open_columns)
        board.play(str(x + 1))
        stones[ply % 2].add((x, heights[x]))
        heights[x] += 1
        if has_four(stones[ply % 2]):
            assert (board.result(), board.legal_moves()) == (-1, [])
            return
    assert board.result() == 0


@pytest.mark.parametrize("text", ["8", "1111111", "12121212", "x/o", "x......" + "/......." * 5])
def test_impossible_positions_are_refused(text):
    with pytest.raises(InputError):
        Engine("connect4").set_position(text)
