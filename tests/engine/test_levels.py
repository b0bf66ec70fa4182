import random
from itertools import pairwise

import pytest

from pyengines import Engine, InputError, Limits
from pyengines.engine.options import find_option, options_of
from pyengines.engine.strength import handicap
from pyengines.games import GAMES
from pyengines.records.board import Setup


def score(game, stronger, weaker, games):
    """`weaker` is an engine's options, or None for random moves."""
    chance, points = random.Random(1), 0
    engines = [options and Engine(game, {"Hash": 4, **options}) for options in (stronger, weaker)]
    for number in range(games):
        board = GAMES[game].board(Setup())
        while not (outcome := board.outcome()):
            if engine := engines[board.side ^ number % 2]:
                engine.set_option("Seed", 1 + number)
                engine.set_position("", board.moves)
            board.play(engine.search().move if engine else chance.choice(board.legal_moves()))
        points += abs(outcome.points - number % 2)
    return points / games


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("level", [1, 4])
def test_a_level_beats_one_three_below_it_and_the_lowest_beats_random_moves(game, level):
    weaker = {"Level": level - 3} if level > 3 else None
    assert score(game, {"Level": level}, weaker, 30) > 0.65


def test_the_lowest_level_varies_its_moves_but_takes_a_free_queen():
    def replies(moves):
        for seed in range(1, 41):
            engine.set_option("Seed", seed)
            engine.new_game()
            engine.set_position("", moves.split())
            yield engine.search().move

    with Engine("chess", {"Level": 1, "Hash": 1}) as engine:
        assert len(set(replies(""))) >= 4
        assert list(replies("e2e4 e7e5 g1f3 d8h4")).count("f3h4") >= 28


def test_uci_elo_counts_only_with_limit_strength_and_then_overrides_the_level():
    def nodes(options):
        with Engine("chess", options) as engine:
            return engine.search(Limits(nodes=100_000)).nodes

    assert nodes({"UCI_Elo": 1000}) == 100_000
    efforts = [
        nodes({"UCI_LimitStrength": True, "UCI_Elo": elo, "Level": 1}) for elo in (1400, 1450, 1900)
    ]
    assert nodes({"Level": 1}) < efforts[0] < efforts[1] < efforts[2] < 100_000
    with pytest.raises(InputError, match="no option"):
        Engine("connect4", {"UCI_Elo": 1500})


def test_each_rating_of_the_whole_range_searches_more_or_samples_less():
    option = find_option("UCI_Elo", options_of(GAMES["chess"]))
    assert (option.low, option.high) == (600, 2850)
    levels = [
        handicap(GAMES["chess"], {"UCI_LimitStrength": True, "UCI_Elo": elo})
        for elo in range(600, 2851, 150)
    ]
    for lower, upper in pairwise(levels):
        assert upper.temperature <= lower.temperature
        assert upper.nodes > lower.nodes or upper.temperature < lower.temperature
    with Engine("chess", {"UCI_LimitStrength": True, "UCI_Elo": 2400}) as engine:
        assert engine.search().method == "alphabeta"
