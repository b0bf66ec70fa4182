"""play, analyse and review."""

import shlex
import signal
import subprocess
import time

import chess
import psutil
import pytest
from command_line import PYENGINES, pgn_games, refusal, report, run
from sgfmill import sgf

QUICK = ["--nodes", 2000]


def play(folder, typed, *arguments):
    done = run("play", *arguments, *QUICK, input=typed, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_game_can_be_played_taken_back_resigned_and_saved(tmp_path):
    typed = "undo\nE2-E5\nfly\nd4\nundo\ne4\nresign\nnf3\nsave my game.pgn\nquit\n"
    shown = play(tmp_path, typed, "chess", "--level", 3)
    for words in ("no move to take back", "is not legal", "'fly' is not a move", "game is over"):
        assert words in shown
    assert " 1  R  N  B  Q  K  B  N  R" in shown
    (game,) = pgn_games(tmp_path / "my game.pgn")
    assert (game.next().san(), game.end().ply(), game.headers["Result"]) == ("e4", 2, "0-1")
    assert game.headers["Black"] == "pyengines (level 3)"
    resumed = play(tmp_path, "d4\nsave\nnc3\n", "chess", "--from", "my game.pgn")
    assert "against pyengines (level 3)" in resumed
    assert "--level 3" in resumed
    assert pgn_games(tmp_path / "my game.pgn")[0].end().ply() == 4


def test_a_hint_is_at_full_strength_and_mate_ends_the_game(tmp_path):
    shown = play(tmp_path, "hint\nqh4\n", "chess", "--level", 1, "--from", "1. f3 e5 2. g4")
    assert "Hint: Qh4# (win in 1" in shown
    assert "Black wins by checkmate, 0-1" in shown


def test_saving_never_overwrites_another_file_and_leaving_loses_no_game(tmp_path):
    (tmp_path / "old.sgf").write_text("mine")
    shown = play(tmp_path, "d\nflip\nsave old.sgf\nsave no/where\n", "connect4", "--side", "second")
    assert "already exists" in shown
    assert "looks the same to both players" in shown
    assert "there is no folder" in shown
    assert (tmp_path / "old.sgf").read_text() == "mine"
    command = shlex.split(shown.partition("To return to it: pyengines play")[2])
    play(tmp_path, "save new.sgf\n", *command)
    nodes = sgf.Sgf_game.from_bytes((tmp_path / "new.sgf").read_bytes()).get_main_sequence()
    assert (len(nodes), nodes[2].get_move()[0], nodes[2].get_move()[1][1]) == (4, "w", 3)


def test_analyse_gives_distinct_legal_lines_with_chances():
    lines = report("analyse", "chess", "e4", "c5", "--lines", 4, *QUICK)["lines"]
    assert len({line["moves"][0] for line in lines}) == 4
    for line in lines:
        board = chess.Board()
        for move in ["e2e4", "c7c5", *line["moves"]]:
            board.push_uci(move)
        assert line["win"] + line["draw"] + line["loss"] == pytest.approx(1, abs=1e-4)


def test_analyse_shows_wins_and_finished_games():
    shown = run("analyse", "chess", "6k1/5ppp/8/8/8/8/8/R3K3", "w - -", *QUICK).stdout
    assert "win in 1 100% 0% 0% 1. Ra8#" in " ".join(shown.split())
    assert report("analyse", "connect4", "1212121")["result"] == "Black wins by four in a row"
    assert "that column is full" in refusal("analyse", "connect4", "1111111")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_analysis_that_is_ended_early_still_shows_its_result(ending):
    command = [PYENGINES, "analyse", "chess", "--time", "3600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as analysis:
        while psutil.Process(analysis.pid).cpu_times().user < 2 and analysis.poll() is None:
            time.sleep(0.05)
        analysis.send_signal(ending)
        assert "nodes: " in analysis.communicate(timeout=60)[0]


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


def test_a_game_that_cannot_be_written_is_refused_before_the_review(tmp_path):
    (tmp_path / "games.txt").write_text("x..../...../...../...../..... o moves c3\n")
    flags = ["--game", "gomoku", "--size", 5, "--time", 3600]
    assert "diagram" in refusal("review", tmp_path / "games.txt", *flags)
