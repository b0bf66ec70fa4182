"""Matches between engines that behave."""

import re
import shutil
import subprocess

import chess
import pytest
from command_line import OUR_ENGINE, PYENGINES, heard, mock, pgn_games, refusal, report, run
from sgfmill import sgf, sgf_grammar

SHORT = ["--nodes", 1, "--maxmoves", 4]


def test_our_engine_beats_random_moves_and_the_record_has_scores_and_clocks(tmp_path):
    name = 'Zoë "the [best]" \\ {one}'
    engines = ["--engine", OUR_ENGINE, f"name={name}", "nodes=300", *mock("uci --style random")]
    summary = report("match", "chess", *engines, "--tc", "60+1", "--out", tmp_path)
    assert [summary["engines"][0][key] for key in ("name", "wins", "losses")] == [name, 2, 0]
    assert summary["pairings"][0]["pentanomial"] == [0, 0, 0, 0, 1]
    first, second = pgn_games(tmp_path / "games.pgn")
    assert (first.headers["White"], second.headers["Black"]) == (name, name)
    assert (first.headers["Result"], second.headers["Result"]) == ("1-0", "0-1")
    assert first.end().board().is_checkmate()
    assert 30 < first.next().clock() <= 61
    assert second.end().parent.parent.eval().white().score(mate_score=9999) < -300

    extractor = shutil.which("pgn-extract") or shutil.which("/usr/games/pgn-extract")
    if not extractor:
        pytest.skip("pgn-extract is not installed")
    checked = subprocess.run([extractor, "-s", summary["records"]], capture_output=True, text=True)
    assert (checked.stdout.count("[Event "), checked.stderr) == (2, "")


def test_each_opening_is_played_with_both_colours_by_every_pairing(tmp_path):
    (tmp_path / "book.txt").write_text("e4 e5\n1. d4 d5 2. c4\n")
    engines = [word for name in "ABC" for word in mock("uci", f"name={name}")]
    flags = ["-openings", f"file={tmp_path}/book.txt", "plies=2", "-games", 2, "-rounds", 2]
    report(
        "match", "chess", *engines, *SHORT, *flags, "-repeat", "-concurrency", 2, "--out", tmp_path
    )
    played = [
        (game.headers["White"] + game.headers["Black"], game.next().san())
        for game in pgn_games(tmp_path / "games.pgn")
    ]
    pairings = ("AB", "AC", "BA", "BC", "CA", "CB")
    assert sorted(played) == [(pairing, move) for pairing in pairings for move in ("d4", "e4")]


def test_in_a_gauntlet_only_the_first_engine_meets_everyone(tmp_path):
    flags = ["--tournament", "gauntlet", "--games", 3, "--out", tmp_path]
    summary = report("match", "chess", *mock(), *mock(), *mock(), *SHORT, *flags)
    games = {engine["name"]: engine["games"] for engine in summary["engines"]}
    assert games == {"Mock": 6, "Mock #2": 3, "Mock #3": 3}


def test_time_odds_periods_and_options_reach_the_engine(tmp_path):
    log = tmp_path / "log"
    first = mock(f"uci --log {log}", "tc=2/1:40", "option.move time=7")
    report("match", "chess", *first, *mock(), "--tc", "50+2", "--maxmoves", 3, "--out", tmp_path)
    goes = heard(log, "go")
    assert goes[0] == "go wtime 100000 btime 50000 winc 0 binc 2000 movestogo 2"
    assert goes[1].endswith("movestogo 1")
    assert re.fullmatch(r"go wtime 1[5-9]\d{4} btime 5[0-4]\d{3} .* movestogo 2", goes[2])
    assert heard(log, "setoption")[-1] == "setoption name Move Time value 7"
    assert pgn_games(tmp_path / "games.pgn")[0].headers["WhiteTimeControl"] == "2/100"


def test_fixed_time_and_nodes_reach_the_engine(tmp_path):
    log = tmp_path / "log"
    flags = ["--each", "st=5.25", "nodes=77", "--maxmoves", 1, "--out", tmp_path]
    report("match", "chess", *mock(f"uci --log {log}"), *mock(), *flags)
    assert heard(log, "go") == ["go movetime 5250 nodes 77"] * 2


def test_gtp_and_gomocup_engines_meet_and_the_sgf_opens_elsewhere(tmp_path):
    (tmp_path / "book").write_text("77\n")
    engines = [
        *mock(f"gtp --log {tmp_path}/gtp", "name=a]\\b"),
        *mock(f"gomocup --log {tmp_path}/cup"),
    ]
    flags = ["--tc", "60+1", "--openings", f"file={tmp_path}/book", "--out", tmp_path]
    summary = report("match", "connect4", *engines, *flags)
    # Both fill the columns from the left, so Black is the first to reach the fourth.
    assert summary["pairings"][0]["pentanomial"] == [0, 0, 1, 0, 0]
    trees = sgf_grammar.parse_sgf_collection((tmp_path / "games.sgf").read_bytes())
    game = sgf.Sgf_game.from_coarse_game_tree(trees[0])
    nodes = game.get_main_sequence()
    assert (game.get_player_name("b"), game.get_winner(), len(nodes)) == ("a]\\b", "b", 22)
    assert [node.get_move() for node in nodes[1:4]] == [("b", (0, 6)), ("w", (1, 6)), ("b", (0, 0))]
    assert nodes[4].get("C").startswith("-0.35/4")
    assert 30 < nodes[4].get("WL") <= 61
    assert (
        "play b G1\nplay w G2\ntime_left b 60.000 0\ngenmove b\nplay w A2\n"
        in (tmp_path / "gtp").read_text()
    )
    assert heard(tmp_path / "cup", ("6,", "0,"))[:3] == ["6,5,2", "6,4,1", "0,5,2"]


def test_a_gtp_engine_with_the_extensions_gets_exact_times_and_gives_scores(tmp_path):
    log = tmp_path / "log"
    engines = [*mock(f"gtp --extended --log {log}", "option.Move Time=5", "nodes=9"), *mock("gtp")]
    done = run("match", "connect4", *engines, "--tc", "60.5+0.25", "--games", 1, "--out", tmp_path)
    assert heard(log, "kata-")[:3] == [
        "kata-set-param Move_Time 5",
        "kata-set-param Nodes 9",
        "kata-time_settings fischer 60.500 0.250",
    ]
    assert "Mock GTP #2 cannot be told its exact time limit" in done.stderr
    assert "Mock GTP cannot" not in done.stderr
    # A win rate of 75% is the lead that 100 centipawns stand for.
    assert re.search(r";B\[ag]BL\[[0-9.]+]C\[\+1.00 ", (tmp_path / "games.sgf").read_text())


def test_a_gtp_engine_may_resign(tmp_path):
    engines = [*mock("gtp --fault resign"), *mock("gtp")]
    summary = report("match", "connect4", *engines, "--st", 9, "--out", tmp_path)
    assert summary["engines"][0]["losses"] == 2
    assert re.findall(r"RE\[(.*?)]", (tmp_path / "games.sgf").read_text()) == ["W+R", "B+R"]


@pytest.mark.parametrize(
    ("scores", "flags", "result", "plies"),
    [
        (("cp -600", "cp 0"), "--resign movecount=3 score=500", "0-1", 5),
        (("mate -9", "cp 0"), "--resign movecount=3 score=500 twosided=true", "1/2-1/2", 12),
        (("mate -9", "cp 500"), "--resign movecount=3 score=500 twosided=true", "0-1", 6),
        # A bound is not a score, wherever it comes.
        (("cp -600 upperbound", "cp 0"), "--resign score=500", "1/2-1/2", 12),
        (("cp 0,mate -2 lowerbound", "cp 0"), "--resign score=500", "1/2-1/2", 12),
        (("cp 0 lowerbound", "cp 0"), "--draw score=5", "1/2-1/2", 12),
        (("cp -600,cp -700 upperbound", "cp 0"), "--resign score=500", "0-1", 1),
        (("cp 5", "cp -5"), "--draw movenumber=0 movecount=2 score=5", "1/2-1/2", 4),
        (("cp 6", "cp -5"), "--draw movenumber=0 movecount=2 score=5", "1/2-1/2", 12),
        # The third move is a capture, which starts the count again.
        (("cp 5", "cp -5"), "--draw movenumber=3 movecount=2 score=5", "1/2-1/2", 10),
    ],
)
def test_adjudication_follows_the_engines_scores(tmp_path, scores, flags, result, plies):
    (tmp_path / "book.epd").write_text("7k/5n2/8/8/8/8/2R5/1N5K w - -\n")
    engines = [word for score in scores for word in mock(f"uci --score '{score}'")]
    limits = [
        "--nodes",
        1,
        "--maxmoves",
        6,
        "--games",
        1,
        "--openings",
        f"file={tmp_path}/book.epd",
    ]
    report("match", "chess", *engines, *limits, *flags.split(), "--out", tmp_path)
    (game,) = pgn_games(tmp_path / "games.pgn")
    assert (game.headers["Result"], game.end().ply()) == (result, plies)
    assert game.headers["Termination"] == "adjudication"


def test_repeated_games_get_a_warning_and_varied_ones_do_not(tmp_path):
    command = ["match", "chess", *mock(), *mock(), *SHORT, "--games", 6]
    assert "repeated games (4)" in run(*command, "--out", tmp_path / "same").stdout
    varied = run(*command, "--openings", "random=4", "--out", tmp_path / "varied")
    assert (varied.returncode, "warning" in varied.stdout + varied.stderr) == (0, False)


def test_an_sprt_stops_at_its_verdict_and_stays_stopped(tmp_path):
    engines = [*mock(), *mock("uci --score 'cp -900'")]
    flags = ["--resign", "movecount=1", "score=500", "--sprt", "elo0=0", "elo1=100"]
    command = ["match", "chess", *engines, *SHORT, *flags, "--out", tmp_path]
    summary = report(*command)
    # Each pair won adds log(0.640 / 0.5), and the bound is log(19).
    assert (summary["sprt"]["verdict"], summary["games"]) == ("H1", 24)
    assert report(*command) == summary


def test_chess960_games_start_from_shuffled_positions(tmp_path):
    engines = ["--engine", OUR_ENGINE, *mock("uci --style random")]
    flags = ["--variant", "fischerandom", "--nodes", 50, "--games", 4, "--out", tmp_path]
    assert not any(report("match", "chess", *engines, *flags)["engines"][0]["faults"].values())
    starts = [game.board() for game in pgn_games(tmp_path / "games.pgn")]
    assert all(board.chess960 for board in starts)
    assert starts[0] == starts[1] != starts[2] != chess.Board()


def test_the_engine_passes_an_sprt_against_random_moves_in_chess960(tmp_path):
    """An engine no better than chance would pass once in a hundred runs."""
    engines = ["--engine", OUR_ENGINE, *mock("uci --style random")]
    flags = ["--variant", "chess960", "--nodes", 50, "--games", 200, "--out", tmp_path]
    sprt = ["--sprt", "elo0=0", "elo1=200", "alpha=0.01", "beta=0.01"]
    assert report("match", "chess", *engines, *flags, *sprt)["sprt"]["verdict"] == "H1"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--engine", "cmd=no-such-engine", "--st", 1], "no such program"),
        ([*mock(), "--tc", "ten"], "tc must be like"),
        (mock(), "has no limit"),
        ([*mock("uci", "node=5"), "--st", 1], "did you mean nodes"),
        ([*mock("uci", "option.MoveTim=1"), "--st", 1], "no option 'MoveTim'"),
        ([*mock("uci", "option.Move Time=10"), "--st", 1], "from 1 to 9"),
        ([*mock("uci", "option.Move Time=1\nquit"), "--st", 1], "line break"),
        ([*mock("uci --fault mute", "timeout=0.5"), "--st", 1], "uci handshake"),
        ([*mock("gtp"), "--st", 1], "cannot play chess over gtp"),
        ([*mock(), "--st", 1, "--sprt", "elo0=5", "elo1=0"], "elo0 below elo1"),
        ([*mock(), "--st", 1, "--resign", "movecount=5"], "needs score"),
        ([*mock(), "--st", 1, "--openings", "file=missing.epd"], "cannot read missing.epd"),
        (["--engine", OUR_ENGINE, "option.Model=typo.nnue", "--st", 1], "cannot read the net"),
        (["--st", 1], "at least two"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, words, cause):
    assert cause in refusal("match", "chess", *mock(), *words, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_value_that_a_gtp_engine_refuses_is_an_error_even_from_each(tmp_path):
    engine = ["--engine", f"cmd={PYENGINES.with_name('pyengines-connect4')}"]
    flags = ["--each", "st=1", "option.Level=99", "--out", tmp_path]
    assert "refuses option.Level=99" in refusal("match", "connect4", *engine, *engine, *flags)


def test_gomocup_options_are_sent_once_and_before_a_games_start(tmp_path):
    first = mock(f"gomocup --log {tmp_path}/log", "option.Model=net")
    report("match", "connect4", *first, *mock("gtp"), "--tc", 60, "--out", tmp_path)
    last_process = (tmp_path / "log").read_text().rpartition("process")[2]
    assert last_process.count("INFO Model net") == 1
    assert last_process.count("INFO Model net\nRECTSTART") == 1


def test_a_diagram_among_stone_openings_is_refused_with_its_line(tmp_path):
    (tmp_path / "book").write_text("\nxx.../...../...../...../..... o\n")
    engine = ["--engine", f"cmd={PYENGINES.with_name('pyengines-gomoku')}"]
    flags = ["--variant", 5, "--st", 1, "--openings", f"file={tmp_path}/book", "--out", tmp_path]
    assert re.search("line 2.*diagram", refusal("match", "gomoku", *engine, *engine, *flags))


@pytest.mark.parametrize("quirk", ["--suggest", "--ending cr", "--suggest --ending crlf"])
def test_a_brain_may_suggest_its_moves_and_end_its_lines_in_any_way(tmp_path, quirk):
    engines = [*mock(f"gomocup {quirk}"), *mock("gtp")]
    summary = report("match", "connect4", *engines, "--st", 9, "--out", tmp_path)
    assert (summary["plies"], sum(summary["engines"][0]["faults"].values())) == (38, 0)
