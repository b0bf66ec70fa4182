import json
from collections import Counter
from itertools import dropwhile
from operator import not_

import hatetris_rules as plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyengines import InputError
from pyengines._core import hatetris as core
from pyengines.games.hatetris import replay
from pyengines.games.hatetris.game import Hatetris


@st.composite
def wells(draw):
    """Rows with few gaps, so that there are tucks and cleared lines."""
    width, height = draw(st.integers(4, 14)), draw(st.sampled_from([6, 9, 20, 30]))
    full = (1 << width) - 1
    nearly_full = st.builds(
        lambda gap, left: full & ~((1 << gap) - 1 << left),
        st.integers(1, 4),
        st.integers(0, width - 1),
    )
    rows = draw(st.lists(nearly_full | st.integers(0, full - 1), max_size=height - 4))
    return core.Geometry(width, height), [0] * (height - len(rows)) + rows


@settings(max_examples=120)
@given(wells())
def test_placements_and_the_deal_equal_those_of_a_plain_search(case):
    geometry, well = case
    game = Hatetris(geometry, well=well)
    for piece in plain.CELLS:
        found = [tuple(landing.well) for landing in game.landings(piece)]
        assert sorted(found) == sorted(plain.placements(well, geometry.width, piece))
    assert game.piece == plain.deal(well, geometry.width, {tuple(well): 1})
    for landing in game.landings(game.piece):
        game.place([landing.placement])
        assert game.now[:2] == (landing.well, landing.lines)
        assert (game.piece is None) == landing.lost
        game.rewind(0)


def test_loop_prevention_equals_a_plain_count_of_visits_and_undo_takes_them_back():
    game, visits, overrides = Hatetris(core.Geometry(4, 20)), Counter(), 0
    beam = core.Beam(game.core, core.BeamSettings(None, 100, 1, False))
    while beam.advance():
        pass
    for placement in beam.best_line():
        well = tuple(game.now.well)
        visits[well] += 1
        assert game.piece == plain.deal(well, 4, visits)
        overrides += game.piece != plain.deal(well, 4, {})
        for other in game.landings(game.piece):
            game.place([other.placement])
            game.rewind(game.core.placed - 1)
        game.place([placement])
    assert overrides > 0


@given(st.text("LRDU"), st.integers(1, 9))
def test_keys_survive_each_encoding_however_it_is_wrapped(keys, step):
    def wrapped(text):
        return (
            '\ufeff "'
            + "\r\n ".join(text[at : at + step] for at in range(0, len(text), step))
            + '"\n'
        )

    assert replay.decode(wrapped(keys.lower())) == keys
    assert replay.decode(wrapped(replay.to_hex(keys))) == keys + "D" * (len(keys) % 2)
    if len(keys) > 30:  # a shorter text may be valid in two encodings
        assert replay.decode(wrapped(replay.to_base2048(keys))) in (keys, f"{keys}L")


@pytest.mark.parametrize("digits", [1, 4, 5, 9])
def test_hex_of_nothing_but_d_is_not_taken_for_keys(digits):
    assert replay.decode(replay.to_hex("UR" * digits)) == "UR" * digits


def test_base65536_carries_runs_of_keys():
    # The nibbles 1 B, C 6 are bytes 27 and 198: character 50,715, which is 19,483 past U+20000.
    assert replay.decode(chr(0x20000 + 19483)) == "LL" + "DDDD" + "U" + "RRR"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("56AA AAAA\nAAG6 AAAA", r"hex at character 13 \(line 2, column 3\): 'G'"),
        ("RRDDXDDL", "keys at character 5"),
        ("\u3400\u3401!\u3402\u3403", "Base65536 at character 3"),
        ("\u3400\u1501\u3402\u3403", "Base65536 at character 2"),
        ("\u0c9a\u0c9b\u0c9c\u2603\u0c9a\u0c9b\u0c9c\u0c9d", "Base2048 at character 4"),
        ("D" * (replay.LONGEST_REPLAY + 1), "at most"),
    ],
    ids=range(6),
)
def test_a_corrupt_replay_is_refused_with_the_place(text, message):
    with pytest.raises(InputError, match=message):
        replay.decode(text)


def cases(shared_data, name):
    return map(json.loads, (shared_data / "hatetris" / name).read_text("utf-8").splitlines())


def test_the_real_games_records(shared_data):
    for case in cases(shared_data, "replays.jsonl"):
        game = Hatetris(prevent_loops=case["enemy"] == "hatetris")
        assert replay.decode(case["replay"]) == case["keys"]
        assert game.press(case["keys"]) == case["keys_used"]
        assert (game.now.score, game.pieces) == (case["score"], case["pieces"])
        assert (game.now.well, game.piece is None) == (case["final_well"], case["game_over"])


def test_the_real_games_wells(shared_data):
    for case in cases(shared_data, "wells.jsonl"):
        game = Hatetris(well=case["well"])
        assert game.piece == case["piece"]
        for piece, count in case["counts"].items():
            landings = game.landings(piece)
            assert len(landings) == count
            assert sum(not landing.lost for landing in landings) == case["alive"][piece]
            assert max(landing.lines for landing in landings) == case["max_lines"][piece]
            heights = (len(list(dropwhile(not_, landing.well))) for landing in landings)
            assert min(heights) == case["best_height"][piece]


def test_the_real_games_loops(shared_data):
    for case in cases(shared_data, "loops.jsonl"):
        earlier = [well for well, visits in case["history"] for _ in range(visits)]
        assert Hatetris(well=case["well"], earlier=earlier).piece == case["piece"]
        assert Hatetris(well=case["well"], prevent_loops=False).piece == case["mild_piece"]
