"""The window's analysis page."""

import gzip
import re

import chess
import pytest
from command_line import pgn_games
from conftest import CASES, ROOT
from sgfmill import sgf

SCHOLAR = """[White "<b>Ann</b>"]\n[Black "Bob"]\n[Result "1-0"]

1. e4 {<i>my try</i>} e5 (1... c5 2. Nf3 (2. c3) d6) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""
MATE_ON_F7 = (((7, 3), (5, 1)), "win in 1", 1)


def test_a_game_is_opened_reviewed_varied_and_saved(open_desk, tmp_path, kept):
    desk, source = open_desk("chess", "Analyse"), tmp_path / "games.pgn"
    source.write_text(f'{SCHOLAR}\n[White "Cy"]\n\n1. d4 *\n')
    desk.open(source)
    desk.wait_until(lambda: desk.says("<b>Ann</b>"))
    assert "<i>my try</i>" in desk.field("Moves").toPlainText()
    desk.keys("Left")
    board = desk.field("Board")
    desk.wait_until(lambda: board.hints and board.hints[0] == MATE_ON_F7)
    assert desk.field("Best lines").toPlainText().startswith("#1\t4. Qxf7#\n")

    desk.keys("R")
    desk.wait_until(lambda: all(node.ply.score for node in desk.page.tree.root.onward()))
    assert "Nf6??" in desk.field("Moves").toPlainText()
    desk.wait_until(lambda: desk.field("Black ??").text() == "1")
    assert desk.field("White Accuracy").text() > desk.field("Black Accuracy").text()
    desk.keys("Home")
    while desk.field("Next mistake").isEnabled():
        desk.keys("M")
    assert (desk.page.tree.board.moves[-1], board.scene.sign) == ("g8f6", "??")
    desk.keys("Home", "Right", "Right")
    desk.drag("g1", "f3")
    desk.save_as(tmp_path / "notes")
    (game,) = pgn_games(tmp_path / "notes.pgn")
    main = list(game.mainline())
    assert (game.headers["Result"], main[5].nags) == ("1-0", {chess.pgn.NAG_BLUNDER})
    assert main[1].has_variation(chess.Move.from_uci("g1f3"))
    assert [node.san() for node in main[0].variations[1].variations] == ["Nf3", "c3"]

    desk.open(ROOT / "README.md")
    desk.wait_until(lambda: "Problem" in desk.notice)
    desk.keys("PgDown")
    desk.wait_until(lambda: desk.says("Cy"))
    assert (desk.notice, kept()) == ("", [])


def test_bad_input_gets_a_message_and_the_analysis_is_kept(open_desk, tmp_path, kept):
    desk = open_desk("gomoku", "Analyse")
    desk.click((7, 7), (8, 8))
    (tmp_path / "chess.pgn").write_text(SCHOLAR)
    desk.open(tmp_path / "chess.pgn")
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
    for name, form in (("Visits", r"[0-9.]+[kMG]?"), ("Priors", "[0-9]+%")):
        desk.choose("Hints", name)
        hints = desk.wait_until(lambda: desk.field("Board").hints)
        assert [bool(re.fullmatch(form, hint.text)) for hint in hints] == [True] * 4


@pytest.mark.parametrize("search", ["Alphabeta", "Mcts"])
def test_lines_always_stand_in_order(open_desk, search):
    desk = open_desk("chess", "Analyse")
    desk.press("Engine…")
    desk.choose("Search", search)
    desk.press("Apply")
    for first in ("e4", "d4", "a4", "g4"):
        desk.paste(first)
        desk.wait_until(lambda: first in desk.field("Moves").toPlainText())  # noqa: B023
        for _ in range(3):
            desk.wait(0.17)
            scores = [
                float(line.score)
                for line in desk.wait_until(lambda: desk.field("Best lines").lines)
            ]
            assert scores == sorted(scores)


def test_a_lines_move_is_shown_when_pointed_at_and_entered_when_clicked(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.paste("4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16")
    lines, board = desk.field("Best lines"), desk.field("Board")
    desk.wait_until(lambda: lines.toPlainText().startswith("#2\t16. Qb8+ Nxb8 17. Rd8#\n"))
    desk.point_at("Best lines", ("b3b8", "d7b8"))
    assert (board.scene.diagram.pieces[1, 0].letter, board.hints) == ("n", ())
    assert desk.page.tree.board.moves == []
    desk.point_at("Best lines", ("b3b8", "d7b8", "d1d8"), click=True)
    assert desk.page.tree.record().moves == ["b3b8", "d7b8", "d1d8"]
    assert desk.says("White wins by checkmate")


def test_connect4_shows_each_columns_exact_result(open_desk):
    """Column 1 wins at once. Any other but 2 lets the opponent do so in column 2."""
    desk = open_desk("connect4", "Analyse")
    desk.paste("121212")
    desk.wait_until(lambda: desk.says("solved"))
    texts = {hint.route.target[0] + 1: hint.text for hint in desk.field("Board").hints}
    assert re.fullmatch("(win|loss) in [0-9]+|draw", texts.pop(2))
    assert texts == {1: "win in 1"} | dict.fromkeys(range(3, 8), "loss in 1")


def test_stones_are_numbered_and_that_is_remembered(open_desk):
    desk = open_desk("gomoku", "Analyse")
    desk.click((7, 7), (0, 0))
    assert not desk.field("Board").scene.numbered
    desk.keys("N")
    assert desk.field("Board").scene.numbered == [(7, 7), (0, 0)]
    desk.window.close()
    desk = open_desk("gomoku", "Analyse")
    desk.click((1, 2))
    assert desk.field("Board").scene.numbered == [(1, 2)]


def test_a_piece_is_dragged_in_the_editor(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.press("Set up…")
    desk.drag("g1", "d5")
    desk.drag("d8", "a2")
    desk.drag("h7", (9, 9))
    desk.press("Use")
    desk.wait_until(lambda: desk.page.tree.board.start)
    assert desk.page.tree.board.start.split()[0] == "rnb1kbnr/ppppppp1/8/3N4/8/8/qPPPPPPP/RNBQKB1R"


def test_a_new_rule_keeps_the_game_and_another_change_keeps_its_order(open_desk):
    desk = open_desk("gomoku", "Analyse")
    desk.paste("(;SZ[15];B[hh]C[mine];W[hg](;B[jf];W[gi];B[cm];W[kl])(;B[aa]))")
    desk.wait_until(lambda: desk.page.tree.board.moves)
    desk.press("Set up…")
    desk.choose("Rule", "Renju")
    desk.press("Use")
    desk.wait_until(lambda: desk.says("renju"))
    record = desk.page.tree.record()
    assert record.moves == ["h8", "h9", "j10", "g7", "c3", "k4"]
    assert (record.plies[0].comment, record.plies[2].variations[0][0].move) == ("mine", "a15")
    desk.press("Set up…")
    desk.drag((7, 6), (7, 5))
    desk.click((0, 0))
    desk.choose("To move", "White")
    desk.press("Use")
    desk.wait_until(lambda: len(desk.page.tree.board.moves) == 7)
    assert desk.page.tree.board.moves == ["h8", "h10", "j10", "g7", "c3", "k4", "a15"]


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
    desk.open(source)
    desk.wait_until(lambda: desk.page.tree.board.moves and "'e5' is not legal" in desk.notice)
    assert not re.search("%|2:57", desk.field("Moves").toPlainText())
    desk.keys("Home", "Right", "Right", "Right")
    assert desk.says("2:57")
    drawn = {(shape.route, shape.kind) for shape in desk.field("Board").scene.shapes}
    assert drawn == {(((5, 5), (4, 3)), "G"), ((None, (4, 3)), "R")}
    desk.save_as(tmp_path / "again")
    assert "[%cal Gf3e5]" in (tmp_path / "again.pgn").read_text()


def test_the_position_after_a_null_move_is_analysed(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.paste('[Event ""] 1. e4 e5 2. Bc4 Nc6 3. Qh5 --')
    board = desk.field("Board")
    desk.wait_until(lambda: board.hints and board.hints[0] == MATE_ON_F7)


def test_a_pasted_position_is_chess960_by_its_castling_rights(open_desk):
    desk = open_desk("chess", "Analyse")
    desk.paste((CASES / "shredder-castling.epd").read_text().splitlines()[0])
    desk.wait_until(lambda: desk.says("chess960"))
