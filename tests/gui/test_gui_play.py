"""Games in the window, played with clicks and keys."""

import random
import time
from types import SimpleNamespace

import chess
import pytest
from command_line import pgn_games, report
from conftest import ROOT
from sgfmill import sgf


def await_turn(desk):
    """False once the game is over."""
    contest = desk.page.contest
    desk.wait_until(lambda: contest.awaits_person or contest.outcome)
    return not contest.outcome


def play_on_from(desk, position):
    desk.keys("Ctrl+2")
    earlier = desk.page.tree
    desk.paste(position)
    desk.wait_until(lambda: desk.page.tree is not earlier)
    desk.press("Play on")


def test_chess_is_played_to_its_end_by_clicks_and_drags_and_saved(open_desk, kept):
    desk, chance = open_desk("chess"), random.Random(1)
    desk.choose("You play", "Black")
    desk.choose("Level", "8")
    desk.choose("Clock", "5 min + 0 s")
    assert desk.field("Board").flipped
    while await_turn(desk):
        board = chess.Board()
        for move in desk.page.contest.board.moves:
            board.push_uci(move)
        move = chance.choice([m for m in board.legal_moves if m.promotion in (None, chess.QUEEN)])
        origin, target = move.uci()[:2], move.uci()[2:4]
        chance.choice([desk.click, desk.drag])(origin, target)
        if move.promotion:
            desk.click(target)
        assert desk.page.contest.board.moves[-1] == move.uci()
    assert desk.says("White wins by checkmate")
    (file,) = kept()
    (game,) = pgn_games(file)
    assert game.end().board().is_checkmate()
    assert (game.headers["Result"], game.headers["Black"]) == ("1-0", "Player")
    desk.choose("Level", "2")
    desk.window.close()
    assert kept() == [file]


@pytest.mark.parametrize(("game", "run"), [("connect4", 4), ("gomoku", 5)])
def test_stones_are_played_to_the_end_and_the_line_is_shown(open_desk, kept, game, run):
    desk, chance = open_desk(game), random.Random(2)
    desk.choose("Level", "9")
    while await_turn(desk):
        desk.click(chance.choice(list(desk.field("Board").scene.moves)).target)
    scene = desk.field("Board").scene
    assert len(scene.decisive) >= run
    assert {scene.diagram.pieces[point].side for point in scene.decisive} == {1}
    saved = sgf.Sgf_game.from_bytes(kept()[0].read_bytes())
    assert (saved.get_winner(), len(saved.get_main_sequence()) - 1) == ("w", scene.plies)


def test_promotion_castling_and_illegal_moves(open_desk):
    desk = open_desk("chess")
    play_on_from(desk, "8/1P5k/7p/7P/8/8/8/4K2R w K - 0 1")
    moves = desk.page.contest.board.moves
    desk.drag("h1", "g2")
    desk.click("b7", "b8", "e4")  # the last is beside the pieces on offer
    assert moves == []
    desk.click("b7", "b8", "b5")
    await_turn(desk)
    desk.drag("e1", "h1")
    assert moves[::2] == ["b7b8n", "e1g1"]


def test_undo_resign_and_the_cheat_key(open_desk, kept):
    desk = open_desk("chess")
    play_on_from(desk, "e4 e5 Bc4 Nc6 Qh5 Nf6")
    desk.click("a2", "a3")
    desk.keys("U")  # while the engine thinks
    desk.wait(0.5)
    assert len(desk.page.contest.board.moves) == 6
    desk.keys("C")
    desk.wait_until(lambda: desk.says("White wins by checkmate"))
    desk.press("Undo")
    desk.click("a2", "a3")
    desk.press("Resign")
    assert desk.says("Black wins by resignation")
    assert [pgn_games(file)[0].headers["Result"] for file in kept()] == ["1-0", "0-1"]


def test_a_clock_that_runs_out_loses_the_game(open_desk, monkeypatch):
    desk, now = open_desk("connect4"), time.monotonic
    desk.choose("Clock", "1 min + 0 s")
    desk.click((3, 0))
    await_turn(desk)
    monkeypatch.setattr(time, "monotonic", lambda: now() + 61)
    desk.wait_until(lambda: desk.says("Yellow wins by timeout"))


@pytest.mark.parametrize(
    ("game", "position", "targets"),
    [
        ("chess", "e4 e5 Bc4 Nc6 Qh5 Nf6", {(5, 1)}),
        ("connect4", "112233", {(3, 5), (3, 4)}),
        ("gomoku", "a1 h8 a2 h9 a3 c12 a4 m3", {(0, 10)}),
    ],
)
def test_threats_mark_winning_moves(open_desk, game, position, targets):
    desk = open_desk(game, threats=True)
    play_on_from(desk, position)
    threats = desk.wait_until(lambda: desk.field("Board").threats)
    assert {threat.route.target for threat in threats} == targets
    desk.keys("T")
    assert not desk.field("Board").threats


def test_threats_mark_traps(open_desk):
    desk = open_desk("gomoku", threats=True)
    play_on_from(desk, "h8 h9 i8 g8 i10 j11")
    assert all(threat.is_trap for threat in desk.wait_until(lambda: desk.field("Board").threats))


def test_a_bad_model_gets_a_message_and_the_game_goes_on_and_is_kept(open_desk, kept):
    desk = open_desk("connect4")
    desk.click((3, 0))
    desk.pick_file(ROOT / "pyengines/games/chess/weights/chess.nnue")
    desk.choose("Model", "A .nnue file…")
    desk.wait_until(lambda: "chess" in desk.notice)
    assert desk.field("Model").currentText() == "Shipped net"
    await_turn(desk)
    desk.window.close()
    assert len(sgf.Sgf_game.from_bytes(kept()[0].read_bytes()).get_main_sequence()) == 3


def test_the_window_stays_open_once_if_a_game_cannot_be_saved(open_desk, tmp_path, kept):
    desk = open_desk("connect4")
    (tmp_path / "pyengines").mkdir(exist_ok=True)
    (tmp_path / "pyengines" / "games").touch()
    desk.click((3, 0))
    desk.press("Resign")
    desk.press("New game")
    desk.click((3, 0))
    assert not desk.window.close()
    assert "close again" in desk.notice
    assert await_turn(desk)
    (tmp_path / "pyengines" / "games").unlink()
    assert desk.window.close()
    assert "RE[W+R]" in "".join(file.read_text() for file in kept())


def test_the_side_and_the_clock_can_be_chosen_for_a_given_position(open_desk, monkeypatch):
    desk, now = open_desk("connect4"), [time.monotonic()]
    play_on_from(desk, "44")
    desk.choose("Clock", "2 min + 1 s")
    desk.choose("You play", "Yellow")
    await_turn(desk)
    contest = desk.page.contest
    assert (contest.board.moves[:2], len(contest.board.moves)) == (["4", "4"], 3)
    monkeypatch.setattr("pyengines.gui.contest.time", SimpleNamespace(monotonic=lambda: now[0]))
    desk.click((0, 0))
    await_turn(desk)
    now[0] += 10
    desk.keys("Ctrl+2")
    now[0] += 500
    desk.keys("Ctrl+1")
    desk.click((6, 0))
    assert contest.seconds_left(1) == pytest.approx(120 - 10 + 1)
    desk.keys("U")
    assert contest.seconds_left(1) == 120


def test_hatetris_is_played_to_its_end_by_keys(open_desk, kept):
    desk = open_desk("hatetris")
    desk.keys("Left", "Up", "Right", "Down", "Z", "Left", "Left", "Up")
    assert desk.page.game.keys == "LLU"
    while desk.page.game.piece:
        desk.keys("Space")
    desk.keys("Ctrl+C")
    verified = report("hatetris", "verify", desk.clipboard())
    assert (verified["game_over"], verified["pieces"]) == (True, desk.page.game.pieces)
    assert kept()[0].read_text().strip() == desk.clipboard()


def test_a_replay_is_scrubbed_and_a_search_goes_on_from_the_well_shown(open_desk):
    desk, best = open_desk("hatetris"), ROOT / "docs" / "hatetris-best.txt"
    desk.paste(best.read_text())
    desk.wait_until(lambda: desk.says(f"{report('hatetris', 'verify', best)['score']} lines"))
    desk.paste("C02A AAAA xyz")
    desk.wait_until(lambda: "character 11" in desk.notice)
    desk.keys("Home", *["PgDown"] * 30)
    cut = report("hatetris", "verify", best, "--pieces", 30)
    assert desk.field("Well").turn.well == cut["well"]
    desk.keys("Right", "Z")
    assert desk.page.game.placed > 30
    desk.fill("Width", 20)
    desk.press("Search from this well")
    desk.wait_until(lambda: desk.says("The search took"))
    desk.keys("Ctrl+C")
    solved = report("hatetris", "solve", "--from", best, "--pieces", 30, "--width", 20)
    assert desk.clipboard() == solved["replay"]


def test_closing_during_a_search_keeps_what_it_has_found(open_desk, kept):
    desk = open_desk("hatetris")
    desk.fill("Width", 20_000)
    desk.press("Search from this well")
    desk.wait_until(lambda: desk.says("20,000 wells"))
    desk.window.close()
    assert len(report("hatetris", "verify", kept()[0])["pieces"]) > 3
