"""The core's text of a game's moves, against python-chess's and the SGF writer's."""

import random

import pytest

from pyengines import Board
from pyengines.games import GAMES
from pyengines.training.self_play_records import RecordWriter, live_game

STARTS = [
    ("chess", "", ""),
    ("chess", "r3k2r/1P4P1/8/2Q1Q3/8/2Q5/1p4p1/R3K2R b KQkq - 3 41", ""),
    ("chess", "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1", "chess960"),
    ("connect4", "", ""),
    ("gomoku", "c3d4e2", "renju,9x9"),
]


@pytest.mark.parametrize(("name", "start", "variant"), STARTS)
def test_a_quick_record_has_the_words_of_a_plain_one(name, start, variant):
    writer, chance = RecordWriter(GAMES[name], "net"), random.Random(0)
    for points in (0, 0.5, 1) * 8:
        board, _ = GAMES[name].core.parse(start, variant)
        while board.result() is None and board.ply() < 150:
            board.play(chance.choice(board.legal_moves()))
        ending = "adjudication" if board.result() is None else "normal"
        text = writer.text(board, points)
        assert text.split() == writer.plain_text(board, points, ending).split()
        assert name != "chess" or max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("first_rank", "variant", "shown"),
    [("R3K2R", "", ""), ("R3K2R", "chess960", ""), ("R2K3R", "chess960", "chess960")],
)
def test_a_watched_game_with_castling_can_be_replayed(first_rank, variant, shown):
    start = f"{first_rank.lower()}/pppppppp/8/8/8/8/P1PPPPPP/{first_rank} w KQkq - 0 1"
    board, _ = GAMES["chess"].core.parse(start, variant)
    board.play("d1h1" if shown else "e1h1")
    game = live_game(GAMES["chess"], board, None)
    assert game.variant == shown
    assert Board("chess", game.start, game.moves, variant=shown).position == board.text()
    assert ("Chess960" in RecordWriter(GAMES["chess"], "net").text(board, 1)) == bool(shown)
