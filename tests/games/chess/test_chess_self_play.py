"""Chess's training games: their starts, their two teachers, and the gate's search."""

from collections import Counter

import chess
import pytest

from pyengines import _core
from pyengines.games import GAMES
from pyengines.nets.model import BUILTIN, Model
from pyengines.training import players
from pyengines.training._loader import Loader
from pyengines.training.self_play_settings import Settings

CHESS = GAMES["chess"]
VALUES = dict(zip("pnbrqk", (1, 3, 3, 5, 9, 0), strict=True))


def self_play(model="", seed=0, **settings):
    rules = players.self_play_rules(Settings(**settings))
    return CHESS.core.SelfPlay(Model(CHESS, model).player(), rules, seed)


def test_games_start_from_legal_endings_and_odds_in_the_shares_asked_for():
    kinds, leads = Counter(), set()
    for seed in range(400):
        games = self_play(
            BUILTIN, seed, playouts=2, random_plies=0, ending_share=0.3, odds_share=0.2
        )
        games.advance(1, _core.Flag())
        (start := games.board()).rewind()
        board = chess.Board(start.text(), chess960=True)
        assert board.is_valid()
        assert not board.is_game_over()
        men = [piece.symbol() for piece in board.piece_map().values()]
        kinds["ending" if len(men) < 20 else "odds" if len(men) < 32 else "usual"] += 1
        leads.add(sum(VALUES[man.lower()] * (1 if man.isupper() else -1) for man in men))
    assert kinds == pytest.approx({"ending": 120, "odds": 80, "usual": 200}, abs=30)
    assert leads >= set(range(-6, 7))


def test_alpha_beta_teaches_with_its_own_nodes_and_its_records_load():
    games = self_play(playouts=2, alphabeta_share=1.0, nodes=300).play(200, _core.Flag())
    assert 300 < games.playouts / games.positions < 900
    loader = Loader("chess")
    loader.add(memoryview(games.records))
    assert loader.count(False) + loader.count(True) == games.positions


def test_a_gate_plays_alpha_beta(monkeypatch):
    """Only its margins are spoiled in the second player, so MCTS would find the two equal."""
    sound, spoiled = Model(CHESS), Model(CHESS)
    player = spoiled.player()
    player.margins = {
        name: 1 for name in CHESS.core.margins if "margin" in name or "futility" in name
    }
    monkeypatch.setattr(spoiled, "player", lambda: player)
    results = players.play_pairs(CHESS, (sound, spoiled), Settings(gate_playouts=60), range(12))
    assert len({result for result in results if result is not None}) > 1
