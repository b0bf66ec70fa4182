"""The window's analysis page."""

import gzip

import chess
import pytest
from command_line import pgn_games
from conftest import CASES, ROOT
from sgfmill import sgf

SCHOLAR = """[White "<b>Ann</b>"]\n[Black "Bob"]\n[Result "1-0"]

1. e4 {<i>my try</i>} e5 (1... c5 2. Nf3 (2. c3) d6) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""


def open_file(desk, path):
    desk.pick_file(path)
    desk.press("Open…")


def save_as(desk, path):
    desk.press("Save…")
    desk.pick_file(path)
    desk.wait_until(lambda: "Saved" in desk.notice)


def test_a_game_is_opened_reviewed_varied_and_saved(open_desk, tmp_path, kept):
    desk, source = open_desk("chess", "Analyse"), tmp_path / "games.pgn"
    source.write_text(f'{SCHOLAR}\n[White "Cy"]\n\n1. d4 *\n')
    open_file(desk, source)
    desk.wait_until(lambda: desk.says("<b>Ann</b> vs Bob"))
    assert "<i>my try</i>" in desk.field("Moves").toPlainText()
    desk.keys("Left")
    board = desk.field("Board")
    desk.wait_until(lambda: board.hints and board.hints[0] == (((7, 3), (5, 1)), "100%"))
    assert desk.field("Best lines").topLevelItem(0).text(0) == "#1"

    desk.keys("R")
    desk.wait_until(lambda: all(node.ply.score for node in desk.page.tree.root.onward()))
    assert "Nf6??" in desk.field("Moves").toPlainText()
    desk.keys("Home", "Right", "Right")
    desk.drag("g1", "f3")
    save_as(desk, tmp_path / "notes")
    (game,) = pgn_games(tmp_path / "notes.pgn")
    main = list(game.mainline())
    assert (game.headers["Result"], main[5].nags) == ("1-0", {chess.pgn.NAG_BLUNDER})
    assert main[1].has_variation(chess.Move.from_uci("g1f3"))
    assert [node.san() for node in main[0].variations[1].variations] == ["Nf3", "c3"]

    open_file(desk, ROOT / "README.md")
    desk.wait_until(lambda: "Problem" in desk.notice)
    desk.fill("Game", 2)
    desk.wait_until(lambda: desk.says("Cy vs ?"))
    assert kept() == []


def test_bad_input_gets_a_message_and_the_analysis_is_kept(open_desk, tmp_path, kept):
    desk = open_desk("gomoku", "Analyse")
    desk.click((7, 7), (8, 8))
    (tmp_path / "chess.pgn").write_text(SCHOLAR)
    open_file(desk, tmp_path / "chess.pgn")
    desk.wait_until(lambda: "not for gomoku" in desk.notice)
    desk.paste("(;SZ[15];B[hh];W[hh])")
    desk.wait_until(lambda: "the pasted text, line 1" in desk.notice)
    assert desk.page.tree.board.moves == ["h8", "i7"]
    desk.wait_until(lambda: desk.field("Board").hints)
    desk.paste("a1")
    desk.wait_until(kept)
    assert len(sgf.Sgf_game.from_bytes(kept()[0].read_bytes()).get_main_sequence()) == 3


def test_hints_show_visits_or_priors(open_desk):
    desk = open_desk("chess", "Analyse")
    lines = desk.field("Best lines")
    for name, column in (("Visits", 1), ("Priors", 2)):
        desk.choose("Hints", name)
        hints = desk.wait_until(lambda: desk.field("Board").hints)
        assert [hint.text for hint in hints] == [
            lines.topLevelItem(i).text(column) for i in range(4)
        ]


def test_a_chess_position_is_set_up(open_desk, kept):
    desk = open_desk("chess", "Analyse")
    desk.press("Set up…")
    desk.press("Clear")
    for piece, name in (("K", "e1"), ("R", "h1")):
        desk.press(piece)
        desk.click(name)
    desk.press("Use")
    assert desk.says("king")
    desk.press("k")
    desk.click("e8")
    desk.choose("To move", "Black")
    desk.press("Use")
    desk.wait_until(lambda: desk.page.tree.board.start)
    desk.keys("Ctrl+C")
    assert desk.clipboard() == "4k3/8/8/8/8/8/8/4K2R b K - 0 1"
    desk.window.close()
    assert pgn_games(kept()[0])[0].board().fen() == desk.clipboard()


def test_a_very_long_game_is_listed_around_the_present_move(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.paste("Nf3 Nf6 Ng1 Ng8 " * 500)
    desk.wait_until(lambda: "1000." in desk.field("Moves").toPlainText())
    desk.keys("Home", "Right")
    assert desk.field("Moves").toPlainText().startswith("1.")


@pytest.mark.parametrize(
    ("game", "points", "text"),
    [("connect4", [(3, 4), (3, 5)], "4 4"), ("gomoku", [(7, 7), (0, 14)], "a1 h8")],
)
def test_stones_that_are_set_up_become_moves(open_desk, game, points, text):
    desk = open_desk(game, "Analyse")
    desk.press("Set up…")
    for letter, point in zip("OX", points, strict=True):
        desk.press(letter)
        desk.click(point)
    desk.press("Use")
    desk.wait_until(lambda: desk.page.tree.board.moves)
    desk.keys("Ctrl+C")
    assert desk.clipboard() == text


def test_other_rules_keep_the_stones_and_are_copied_with_them(open_desk):
    desk = open_desk("gomoku", "Analyse")
    desk.click((0, 0), (1, 0))
    desk.press("Set up…")
    desk.choose("Rule", "Renju")
    desk.press("Use")
    desk.wait_until(lambda: desk.says("renju"))
    desk.keys("Ctrl+C")
    assert desk.clipboard().startswith("xo.............")
    assert "renju" in desk.clipboard()


def test_a_file_opens_at_its_first_good_game_and_shows_no_commands(open_desk, tmp_path):
    desk, source = open_desk("chess", "Analyse"), tmp_path / "games.pgn.gz"
    source.write_bytes(gzip.compress(b"1. e5 *\n" + (CASES / "annotated.pgn").read_bytes()))
    open_file(desk, source)
    desk.wait_until(lambda: desk.says("A vs B") and "'e5' is not legal" in desk.notice)
    shown = desk.field("Moves").toPlainText()
    assert ("0:02:57" in shown, "[%" in shown) == (True, False)
    save_as(desk, tmp_path / "again")
    assert "[%cal Gf3e5]" in (tmp_path / "again.pgn").read_text()


def test_the_position_after_a_null_move_is_analysed(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.paste('[Event ""] 1. e4 e5 2. Bc4 Nc6 3. Qh5 --')
    board = desk.field("Board")
    desk.wait_until(lambda: board.hints and board.hints[0] == (((7, 3), (5, 1)), "100%"))


def test_a_pasted_position_is_chess960_by_its_castling_rights(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.paste((CASES / "shredder-castling.epd").read_text().splitlines()[0])
    desk.wait_until(lambda: desk.says("chess960"))
