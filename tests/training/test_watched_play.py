"""Self-play into a folder, and learning from it; and the boards and trees that the window uses."""

import random

import pytest
from command_line import refusal, wait_until
from conftest import train
from hypothesis import given
from hypothesis import strategies as st

from pyengines import Engine, InputError, SelfPlay
from pyengines.games import GAMES
from pyengines.gui.game_tree import GameTree
from pyengines.records.board import Setup
from pyengines.records.record import Record
from pyengines.training.shards import SHARD


def fill(game, folder, positions, **terms):
    with SelfPlay(game, folder, playouts=8, parallel_games=3, **terms) as play:
        play.start()
        wait_until(lambda: play.positions > positions)
    return play


@pytest.mark.parametrize("game", GAMES)
def test_a_watched_game_is_legal_and_goes_on_where_it_stopped(game, tmp_path):
    with SelfPlay(game, tmp_path, playouts=8) as play:
        play.pause = 0.05
        play.start()
        wait_until(lambda: play.watch(0))
        play.stop()
        first = play.watch(0)
        play.start()
        later = wait_until(lambda: (now := play.watch(0)) != first and now)
    assert first.points is not None or later.moves[: len(first.moves)] == first.moves
    assert Engine(game).set_position(later.start, later.moves, variant=later.variant) == []


def test_a_folder_is_for_one_game_and_one_player_at_a_time(tmp_path):
    with SelfPlay("gomoku", tmp_path), pytest.raises(InputError, match="in use"):
        SelfPlay("gomoku", tmp_path)
    out = tmp_path / "run"
    assert "no self-play games" in refusal(
        "train", "gomoku", "--out", out, "--learn-from", tmp_path
    )
    fill("gomoku", tmp_path, 10, model="builtin", variant="4-in-a-row")
    for game in ("chess", "gomoku"):
        with pytest.raises(InputError, match=f"is not for {game}"):
            SelfPlay(game, tmp_path)
        assert "is not for" in refusal("train", game, "--out", out, "--learn-from", tmp_path)


@pytest.mark.usefixtures("connect4_run")
def test_a_run_learns_each_game_of_a_folder_once(tmp_path):
    play, out = fill("connect4", tmp_path / "games", 3000), tmp_path / "run"
    flags = "--generations 2 --min-positions 1000 --playouts 8 --gate-pairs 2 --gate-playouts 4"
    done = train("connect4", out, "--learn-from", tmp_path / "games", *flags.split())
    assert done.returncode == 0, done.stderr
    first, *later = (SHARD.read(path)[0] for path in sorted(out.glob("shards/*.shard")))
    assert (first["model"], first["positions"]) == ("shipped", play.positions)
    assert {(header["generation"], header["model"] == "shipped") for header in later} == {
        (2, False)
    }


@pytest.mark.parametrize("game", GAMES)
@given(st.integers(0, 10**6), st.integers(0, 45))
def test_a_board_can_be_arranged_as_any_position_of_a_game(game, seed, plies):
    board, chance = GAMES[game].board(Setup()), random.Random(seed)
    while len(board.moves) < plies and not board.outcome():
        board.play(chance.choice(board.legal_moves()))
    copy = board.arranged(board.diagram().pieces, board.side)
    assert (copy.diagram().pieces, copy.side) == (board.diagram().pieces, board.side)
    assert type(board).read_position(board.position_text).diagram().pieces == copy.diagram().pieces


@given(st.lists(st.sampled_from(["1", "4", "7", -2, -1, 1, 2, "promote", "remove"]), max_size=40))
def test_a_tree_keeps_its_board_in_step_and_survives_its_record(actions):
    game = GAMES["connect4"]
    tree = GameTree(game, Record())
    for action in actions:
        if isinstance(action, int):
            tree.step(action)
        elif action in tree.board.legal_moves():
            tree.play(action)
        elif action.isalpha() and tree.cursor.parent:
            getattr(tree, action)(tree.cursor)
        assert tree.board.moves == [node.ply.move for node in tree.cursor.path()]

    def shape(node):
        return node.ply.move, [shape(child) for child in node.children]

    assert shape(GameTree(game, tree.record()).root) == shape(tree.root)
