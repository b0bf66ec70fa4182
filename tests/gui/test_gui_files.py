"""The window's files: opening them, lists of games, the user's notes, and saving."""

import chess.pgn
import pytest
from command_line import pgn_games
from conftest import ROOT
from sgfmill import sgf

GAME = '[Event "Club {0}"]\n[White "Player {0}"]\n[Black "Müller"]\n\n'
GAME += "1. e4 {{ [%clk 1:30:00] }} e5 *\n\n"


def rows(desk):
    model = desk.field("Games").model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def test_a_game_is_found_among_thousands_and_saved_without_touching_the_others(open_desk, tmp_path):
    games = [GAME.format(number).replace("\n", "\r\n").encode("cp1252") for number in range(4500)]
    games[7] = b"1. e5 {a bad game} *\r\n\r\n"
    (source := tmp_path / "club.pgn").write_bytes(b"".join(games))
    desk = open_desk("gomoku")
    desk.drop(source)
    desk.wait_until(lambda: desk.says("4,500 games") and not desk.says("so far"))
    desk.fill("Search games", "club 4322. 4321 PLAYER")
    assert rows(desk) == ["4322. Player 4321 \N{EN DASH} Müller\nClub 4321"]
    desk.wait_until(lambda: desk.says("Player 4321"))
    desk.drag("g1", "f3")
    source.write_bytes(b"".join([b"1. d4 *\r\n\r\n", *games]))  # by another program
    desk.keys("Ctrl+S", "Ctrl+S")
    desk.wait_until(lambda: "Saved as game 4,323 of" in desk.notice)
    desk.window.close()
    before, after = b"".join([b"1. d4 *\r\n\r\n", *games[:4321]]), b"".join(games[4322:])
    content = source.read_bytes()
    assert content.startswith(before)
    assert content.endswith(after)
    assert content[len(before) : -len(after)].count(b"Nf3") == content.count(b"Club 4321") == 1


def test_saving_over_another_file_adds_to_it(open_desk, tmp_path):
    desk, target = open_desk("chess", "Analyse"), tmp_path / "mine.pgn"
    target.write_text(GAME.format(1).strip(), "utf-8")
    desk.drag("d2", "d4")
    desk.save_as(target)
    assert [game.next().san() for game in pgn_games(target)] == ["e4", "d4"]
    (tmp_path / "notes.txt").write_text("Buy milk\n")
    desk.save_as(tmp_path / "notes.txt", "is not PGN")
    desk.save_as(tmp_path / "game.sgf", "would be PGN")
    assert (tmp_path / "notes.txt").read_text() == "Buy milk\n"


def test_comments_marks_arrows_and_tags_survive_in_pgn(open_desk, tmp_path):
    from desk import RIGHT, Qt

    desk, source = open_desk("chess", "Analyse"), tmp_path / "game.pgn"
    source.write_text(GAME.format(1), "utf-8")
    desk.open(source)
    desk.wait_until(lambda: desk.says("90:00"))
    desk.keys("Left")
    desk.type("Comment", "Try M, R or [%clk 0:00:01]")
    desk.choose("Mark", "!?")
    desk.drag("g1", "f3", RIGHT)
    for _ in range(2):
        desk.drag("a1", "a3", RIGHT)
    desk.drag("e5", "e5", RIGHT, Qt.KeyboardModifier.ShiftModifier)
    desk.press("Tags…")
    desk.choose("Result", "0-1")
    desk.type("White", 'Ann "A" Lee')
    desk.type("New tag", "ECO")
    desk.type("Its value", "C20")
    desk.press("Apply")
    desk.press("Save")
    desk.wait_until(lambda: "Saved" in desk.notice)
    (game,) = pgn_games(source)
    node = game.next()
    assert (node.nags, node.clock()) == ({chess.pgn.NAG_SPECULATIVE_MOVE}, 5400)
    assert {arrow.pgn() for arrow in node.arrows()} == {"Gg1f3", "Re5"}
    assert "Try M, R or [ %clk 0:00:01]" in node.comments[0]
    tags = [game.headers[name] for name in ("Result", "ECO", "Event", "Black")]
    assert tags == ["0-1", "C20", "Club 1", "Müller"]
    desk.keys("Ctrl+N")
    desk.wait_until(lambda: not desk.says("Lee"))
    desk.press("game.pgn")
    desk.wait_until(lambda: desk.says('Ann "A" Lee'))


@pytest.mark.parametrize("name", ["puzzle.sgf", "puzzle.txt"])
def test_a_puzzle_opens_again_with_its_variations_and_notes(open_desk, tmp_path, name):
    from desk import RIGHT

    desk = open_desk("gomoku", "Analyse")
    desk.press("Set up…")
    desk.click((7, 7), (8, 7), (9, 7))
    desk.press("Use")
    desk.wait_until(lambda: desk.page.tree.board.start)
    desk.type("Comment", "Black wins] \\")
    desk.drag((6, 7), (6, 7), RIGHT)
    desk.drag((7, 7), (10, 7), RIGHT)
    for point in ((6, 7), (10, 7)):
        desk.click(point)
        desk.keys("Left")
    desk.save_as(tmp_path / name)
    saved = desk.page.tree.record()
    root = sgf.Sgf_game.from_bytes((tmp_path / name).read_bytes()).get_root()
    assert (len(root.get_setup_stones()[0]), len(root), root.get("C")) == (3, 2, "Black wins] \\")
    assert (root.get("CR"), root.get("AR")) == ({(7, 6)}, [((7, 7), (7, 10))])
    desk.window.close()

    desk = open_desk("chess")
    desk.drop(tmp_path / name)
    desk.wait_until(lambda: desk.page.tree.board.start)
    assert desk.page.tree.record().plies == saved.plies
    desk.keys("Home")
    assert len(desk.field("Board").scene.shapes) == 2


def test_a_new_result_replaces_the_one_in_an_sgf_file(open_desk, tmp_path):
    desk, source = open_desk("gomoku", "Analyse"), tmp_path / "game.sgf"
    source.write_text("(;SZ[15]PB[Ann]RE[B+R];B[hh]BL[61.5];W[aa];TR[hh])")
    desk.open(source)
    desk.wait_until(lambda: desk.says("1:01"))
    assert [shape.kind for shape in desk.field("Board").scene.shapes] == ["TR"]
    desk.press("Tags…")
    desk.choose("Result", "1/2-1/2")
    desk.press("Apply")
    desk.press("Save")
    desk.wait_until(lambda: "Saved" in desk.notice)
    assert sgf.Sgf_game.from_bytes(source.read_bytes()).get_root().get("RE") == "0"


def test_a_dropped_replay_is_played(open_desk):
    desk = open_desk("hatetris")
    desk.drop(ROOT / "docs" / "hatetris-best.txt")
    desk.wait_until(lambda: desk.page.game.now.score >= 429)


def test_settings_are_remembered(open_desk):
    desk = open_desk("gomoku")
    desk.choose("Level", "2")
    desk.choose("Rule", "Renju")
    desk.press("Analyse")
    desk.press("Engine…")
    desk.fill("MultiPV", 2)
    desk.wait_until(lambda: len(desk.field("Board").hints) == 2)
    desk.window.close()

    desk = open_desk(None, None)
    assert len(desk.wait_until(lambda: desk.field("Board").hints)) == 2
    desk.press("Play")
    assert desk.field("Level").currentText() == "2"
    assert desk.page.contest.board.rule == "renju"


@pytest.mark.parametrize("charset", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_save_just_before_closing_is_done_in_the_files_charset(
    open_desk, tmp_path, kept, charset
):
    first = GAME.format(1).replace("e5", "(1. e4 $1 {mine} c5) e5\n% for another program\n")
    (source := tmp_path / "club.pgn").write_text(first + GAME.format(2), charset)
    desk = open_desk("chess", "Analyse")
    desk.open(source)
    desk.wait_until(lambda: desk.says("Player 1"))
    desk.drag("g1", "f3")
    desk.press("Save")
    desk.window.close()
    text = source.read_text(charset)
    assert (text.count("Müller"), text.endswith(GAME.format(2))) == (2, True)
    assert [word for word in ("Nf3", "mine", "$1") if word not in text] == []
    assert [b"% for another" in path.read_bytes() for path in kept()] == [True]


def test_a_game_that_was_just_saved_comes_back_as_saved(open_desk, tmp_path):
    (source := tmp_path / "club.pgn").write_text("".join(map(GAME.format, range(9000))), "utf-8")
    desk = open_desk("chess", "Analyse")
    desk.open(source)
    desk.wait_until(lambda: desk.says(",000 games"))
    desk.drag("g1", "f3")
    tree = desk.page.tree
    desk.keys("Ctrl+S", "PgDown", "PgUp")
    desk.wait_until(lambda: desk.page.tree is not tree and desk.says("Player 0"))
    assert desk.page.tree.board.moves == ["e2e4", "e7e5", "g1f3"]


def test_moves_after_a_result_are_a_variation_and_wait_while_another_game_is_shown(
    open_desk, tmp_path
):
    source = tmp_path / "club.pgn"
    source.write_text(GAME.format(1).replace("*", "1-0") + GAME.format(2), "utf-8")
    desk = open_desk("chess", "Analyse")
    desk.open(source)
    desk.wait_until(lambda: desk.says("2 games"))
    desk.drag("g1", "f3")
    for key, row, words in (("PgDown", 1, "Player 2"), ("PgUp", 0, "club.pgn, not saved")):
        desk.keys(key)
        desk.wait_until(lambda: desk.says(words))  # noqa: B023
        assert [index.row() for index in desk.field("Games").selectedIndexes()] == [row]
    desk.press("Save")
    desk.wait_until(lambda: not desk.says("not saved"))
    assert "e5 ( 1... e5 2. Nf3 ) 1-0" in source.read_text("utf-8")
    desk.keys("PgDown", "PgUp")
    desk.wait(0.1)
    assert desk.page.tree.record().moves == ["e2e4", "e7e5"]


def test_a_files_evaluations_give_a_summary_only_if_they_cover_the_game(open_desk):
    desk = open_desk("chess", "Analyse")
    moves = "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Qh5 {[%eval 0.0]} Ke7 {[%eval #1]} 3. Qxe5#"
    desk.paste(moves)
    desk.wait_until(lambda: desk.field("Black ??").text() == "1")
    assert desk.page.tree.record().plies[3].glyphs == []
    desk.paste(moves.replace("{[%eval #1]}", ""))
    desk.wait_until(lambda: desk.field("Black Accuracy").text() == "\N{EN DASH}")
