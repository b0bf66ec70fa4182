"""play and analyse."""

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


def test_flags_may_stand_among_a_positions_words():
    summary = report("analyse", "chess", "--lines", 2, "e4", *QUICK, "c5")
    assert summary["position"].startswith("rnbqkbnr/pp1ppppp/8/2p5/4P3")
    assert len(summary["lines"]) == 2


def test_a_connect4_benchmarks_score_is_never_played(tmp_path):
    moves = "5554224333234511764415115"
    position = report("analyse", "connect4", moves)["position"]
    assert "ambiguous" in refusal("analyse", "connect4", f"{moves} 4")
    assert report("analyse", "connect4", f"{moves} -4")["position"] == position
    (tmp_path / "set").write_text(f"{moves} 4\n")
    assert report("analyse", "connect4", tmp_path / "set")["position"] == position


def test_analyse_knows_chess960_by_its_castling_rights():
    shown = run("analyse", "chess", "2rkr3/2p1p3/8/8/8/8/8/4RKR1 w G -", *QUICK).stdout
    assert "White to move (chess960)" in shown
