"""review, and what it keeps of the user's file."""

import json
import re
import resource
import signal

import chess
import chess.engine
import pytest
from command_line import pgn_games, refusal, report, run, start, wait_until
from conftest import CASES
from sgfmill import sgf

QUICK = ["--nodes", 2000]
GAME = '[Event "{}"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n'


def test_review_marks_the_blunder_and_keeps_the_users_notes(tmp_path):
    source = tmp_path / "game.pgn"
    text = '[WhiteElo "900"]\n\n1. e4 {my try} e5 (1... c5) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n'
    source.write_text(text)
    summary = report("review", source, *QUICK)
    blunder = summary["games"][0]["mistakes"][-1]
    assert (blunder["ply"], blunder["mark"], blunder["move"]) == (6, "blunder", "g8f6")
    assert blunder["better"] in ("g7g6", "d8e7", "d8f6")
    (game,) = pgn_games(tmp_path / "game-reviewed.pgn")
    node = list(game.mainline())[5]
    assert node.nags == {chess.pgn.NAG_BLUNDER}
    assert node.parent.variations[1].move.uci() == blunder["better"]
    assert node.eval().white() == chess.engine.Mate(1)
    assert "my try" in game.next().comments[0]
    assert (game.next().variations[1].san(), game.headers["WhiteElo"]) == ("c5", "900")
    assert source.read_text() == text
    assert "under review" in refusal("review", source, "--out", source)
    assert "not an earlier review" in refusal("review", summary["out"], "--out", source)


def test_review_learns_from_the_rest_of_the_game_what_a_search_misses(tmp_path):
    """Morphy's opera game, from 15. Bxd7+, which wins. Only 15... Nxd7 allows mate in two."""
    source = tmp_path / "game.pgn"
    fen = "4kb1r/p2r1ppp/4qn2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 2 15"
    source.write_text(f'[FEN "{fen}"]\n\n15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0\n')
    mistakes = report("review", source, "--nodes", 20_000)["games"][0]["mistakes"]
    assert [mistake["move"] for mistake in mistakes] == ["f6d7"]


def test_review_reads_and_writes_sgf(tmp_path):
    source = tmp_path / "game.sgf"
    source.write_text("(;SZ[7]PB[Ann];B[ag];W[bg];B[af];W[bf];B[ae];W[gg]TR[aa];B[ad])")
    mistake = report("review", source, *QUICK)["games"][0]["mistakes"][-1]
    assert (mistake["ply"], mistake["move"], mistake["better"]) == (6, "7", "1")
    game = sgf.Sgf_game.from_bytes((tmp_path / "game-reviewed.sgf").read_bytes())
    played, better = game.get_main_sequence()[5]
    assert (played.has_property("TR"), better.get_move()) == (True, ("w", (3, 0)))
    assert "1 was better" in played.get("C")


def reviewed(tmp_path, name):
    summary = report("review", CASES / name, "--nodes", 50, "--out", tmp_path / name)
    return summary, (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gb2312.sgf", ["PB[黑方]", "PW[白方]", "好棋", "CA[UTF-8]"]),
        ("shift-jis.sgf", ["PB[黒番]", "PW[白番]", "勝ち可能]"]),
        ("cp1251.pgn", ['[White "Игрок первый"]', "Белые нападают на пешку."]),
        ("annotated.pgn", ['[Variant "Standard"]', "[%clk 0:02:57] [%cal Gf3e5] [%csl Re5]"]),
        ("null-move.pgn", ["( 3... -- 4. Qxf7# )"]),
        ("novelty-mark.pgn", ["a6 $146"]),
        ("slight-edge.pgn", ["Nf3 $14"]),
        ("unquoted-tag.pgn", ['[Event "Training"]']),
    ],
)
def test_the_copy_keeps_what_the_file_had(tmp_path, name, words):
    text = " ".join(reviewed(tmp_path, name)[1].split())
    assert [each for each in words if each not in text] == []


def test_a_puzzle_keeps_its_stones_its_side_and_its_variations(tmp_path):
    given = sgf.Sgf_game.from_bytes((CASES / "setup-stones.sgf").read_bytes()).get_root()
    root = sgf.Sgf_game.from_string(reviewed(tmp_path, "setup-stones.sgf")[1]).get_root()
    assert (root.get_setup_stones(), root.get("PL")) == (given.get_setup_stones(), "w")
    assert [node.get_move() for node in root[0]][:2] == [node.get_move() for node in given[0]]


def test_bad_games_are_named_and_copied_and_the_others_reviewed(tmp_path):
    source, out = CASES / "one-bad-game.pgn", tmp_path / "out.pgn"
    done = run("review", source, "--nodes", 50, "--out", out, "--json")
    summary = json.loads(done.stdout)
    assert (done.returncode, [game["number"] for game in summary["games"]]) == (2, [1, 4])
    assert re.search("game 2 .*Crazyhouse.*\n.*game 3 .*line 21: 'Nf4'", done.stderr)
    given, written = (path.read_text().split("[Event") for path in (source, out))
    assert written[2:4] == given[2:4]
    assert ["%eval" in game for game in written[1:]] == [True, False, False, True]


def test_a_null_move_in_the_main_line_is_passed_and_later_moves_are_judged(tmp_path):
    (tmp_path / "g.pgn").write_text("1. f3 Z0 2. g4 -- 3. a3 e5 4. a4 Qh4# 0-1")
    mistakes = report("review", tmp_path / "g.pgn", *QUICK)["games"][0]["mistakes"]
    assert mistakes[-1]["move"] == "a3a4"
    assert len(list(pgn_games(tmp_path / "g-reviewed.pgn")[0].mainline())) == 8


def test_the_last_move_is_judged_by_the_answer_to_it(tmp_path):
    (tmp_path / "g.pgn").write_text("1. e4 e5 2. Nf3 f6 3. Nxe5 fxe5")
    search = ["--nodes", 500_000, "--set", "Search=alphabeta"]
    assert report("review", tmp_path / "g.pgn", *search)["games"][0]["mistakes"][-1]["ply"] == 6


def test_a_move_never_has_two_verdicts(tmp_path):
    """Both walk into mate. The first has the user's verdict, and the second an earlier review's."""
    earlier = GAME.format(2).replace("Nf6", "Nf6 $6 { Mine. Inaccuracy: a6 was better. }")
    (tmp_path / "g.pgn").write_text(GAME.format(1).replace("Nf6", "Nf6!?") + earlier)
    report("review", tmp_path / "g.pgn", *QUICK)
    own, replaced = (game.end().parent for game in pgn_games(tmp_path / "g-reviewed.pgn"))
    assert (own.nags, "Blunder" in own.comments[0]) == ({chess.pgn.NAG_SPECULATIVE_MOVE}, False)
    assert replaced.nags == {chess.pgn.NAG_BLUNDER}
    assert re.fullmatch(r"\S+ \S+ Mine. Blunder: \S+ was better.", replaced.comments[0])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("note", ["", "{ my note }"])
def test_the_same_command_goes_on_and_keeps_the_users_notes(tmp_path, ending, note):
    source, out = tmp_path / "g.pgn", tmp_path / "g-reviewed.pgn"
    source.write_text("".join(map(GAME.format, range(12))))
    command = ["review", source, "--time", 0.02]
    review = start(*command)
    wait_until(lambda: out.exists() and out.read_text().count("[Event") >= 2)
    review.send_signal(ending)
    review.communicate()
    assert "--time was 0.02" in refusal(*command, "--time", 9, "--out", out)
    out.write_text(out.read_text().replace("1. e4", f"{note}1. e4", 1))
    kept = out.read_text().split("[Event")[1:3]

    done = run(*command, "--json")
    assert "resuming after game" in done.stderr
    assert [game["number"] for game in json.loads(done.stdout)["games"]] == list(range(1, 13))
    assert out.read_text().split("[Event")[1:3] == kept
    events = [int(game.headers["Event"]) for game in pgn_games(out)]
    assert events == list(range(12))


def test_an_earlier_review_is_overwritten_only_if_it_is_unchanged(tmp_path):
    source, out = tmp_path / "g.pgn", tmp_path / "out.pgn"
    source.write_text(GAME.format(1))
    for _ in range(2):
        report("review", source, "--nodes", 9, "--out", out)
    assert len(pgn_games(out)) == 1
    out.write_text(text := out.read_text() + "{ my note }")
    assert "has been changed" in refusal("review", source, "--nodes", 9, "--out", out)
    assert out.read_text() == text


def test_a_small_file_needs_little_memory(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (260_000_000, 260_000_000))

    (tmp_path / "g.pgn").write_text(GAME.format(1))
    done = run("review", tmp_path / "g.pgn", "--nodes", 9, preexec_fn=limit)
    assert (done.returncode, done.stderr) == (0, "")


def club_file(tmp_path):
    names = [("Lee, Ann", "Bob"), ("Bob", "Cy"), ("Bobby", "Lee, Ann"), ("Cy", "Bob")]
    tags = (f'[White "{white}"]\n[Black "{black}"]\n' for white, black in names)
    (tmp_path / "club.pgn").write_text("".join(tag + GAME.format(1) for tag in tags))
    return tmp_path / "club.pgn"


def test_players_get_summaries_and_totals_that_do_not_depend_on_the_cores(tmp_path):
    one, three = (report("review", club_file(tmp_path), *QUICK, "--concurrency", n) for n in (1, 3))
    assert (one["games"], one["totals"]) == (three["games"], three["totals"])
    game, bob = one["games"][0], one["totals"][0]
    (white, black), (_, loss) = game["accuracy"], game["average_loss"]
    assert (white > 70 > black, loss > 300, game["moves"]) == (True, True, [4, 3])
    assert [marks["blunder"] for marks in game["marks"]] == [0, 1]
    assert (bob["player"], bob["games"], bob["moves"], bob["marks"]["blunder"]) == ("Bob", 3, 10, 2)
    assert bob["accuracy"] == pytest.approx((white + 2 * black) / 3, abs=0.1)
    shown = run("review", club_file(tmp_path), *QUICK).stdout
    assert re.search(rf"\nBob +3 +{bob['accuracy']:.0f}% ", shown)


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [
        (["--number", "4, 1-2"], [1, 2, 4]),
        (["--number", "3-"], [3, 4]),
        (["--player", "BOB"], [1, 2, 4]),
        (["--player", "ann lee"], [1, 3]),
        (["--player", "lee", "--number", "2-4"], [3]),
    ],
)
def test_games_are_chosen_by_number_or_by_player(tmp_path, flags, numbers):
    found = report("review", club_file(tmp_path), "--nodes", 9, *flags)
    assert [game["number"] for game in found["games"]] == numbers
    assert len(pgn_games(tmp_path / "club-reviewed.pgn")) == len(numbers)


def test_a_choice_of_no_game_is_refused(tmp_path):
    for flag, value, cause in (
        ("--number", "2-9", "no game 9; its last is 4"),
        ("--number", "3-2", "a list such as"),
        ("--number", "0", "a list such as"),
        ("--player", "Dee", "has a player 'Dee'"),
    ):
        assert cause in refusal("review", club_file(tmp_path), flag, value)
    assert not (tmp_path / "club-reviewed.pgn").exists()
