"""What testers bring from fastchess and cutechess-cli."""

import gzip
import json
import os
import re
import shlex
import struct
import sys
from pathlib import Path

import chess
import chess.polyglot
import psutil
import pytest
from command_line import (
    OUR_ENGINE,
    PYENGINES,
    first_game_ends,
    heard,
    mock,
    pgn_games,
    refusal,
    report,
    run,
    start,
)
from conftest import CASES, ROOT

SHORT = ["--nodes", 1, "--maxmoves", 2]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A tester's folder, with mock engines and books."""
    monkeypatch.chdir(tmp_path)
    for name, flags in {"a.exe": "uci", "x": "xboard", "old.exe": "xboard --plain"}.items():
        command = shlex.join([sys.executable, str(ROOT / "tests" / "mock_engine.py")])
        (tmp_path / name).write_text(f'#!/bin/sh\nexec {command} {flags} "$@"\n')
        (tmp_path / name).chmod(0o755)
    listed = [
        {
            "name": "A",
            "command": "./a.exe",
            "protocol": "uci",
            "options": [{"name": "Move Time", "value": 7, "default": 1}],
        },
        {"name": "X", "command": "./x", "protocol": "xboard", "workingDirectory": "."},
    ]
    (tmp_path / "engines.json").write_text(json.dumps(listed))
    (tmp_path / "book.epd").write_text("4k3/4p3/8/8/8/8/4P3/4K3 b - -\n")
    board, entries = chess.Board(), []
    for move in map(chess.Move.from_uci, ("g2g4", "h7h5", "g4h5")):
        entries.append(
            (chess.polyglot.zobrist_hash(board), move.from_square << 6 | move.to_square, 1, 0)
        )
        board.push(move)
    (tmp_path / "book.bin").write_bytes(b"".join(struct.pack(">QHHI", *e) for e in sorted(entries)))
    return tmp_path


def play(line):
    """The games of a command that has no --out."""
    summary = report("match", "chess", *shlex.split(line))
    assert [sum(engine["faults"].values()) for engine in summary["engines"]] == [0] * len(
        summary["engines"]
    )
    return pgn_games(Path(summary["records"]))


def test_a_round_is_a_pair_and_the_plan_comes_before_play(desk):
    flags = "-engine cmd=a.exe name=A nodes=20 -engine cmd=a.exe name=B plies=3"
    flags += " -each tc=60+0.6 -maxmoves 1"
    done = run("match", "chess", *flags.split(), "-rounds", 3, "-repeat", "--out", "m")
    assert done.stderr.splitlines()[:3] == [
        "playing 6 games, each opening with both colours, in m",
        "limits of A: 60 s a game and 0.6 s a move, 20 nodes a move",
        "limits of B: 60 s a game and 0.6 s a move, depth 3",
    ]
    assert len(pgn_games(desk / "m" / "games.pgn")) == 6


def test_fastchess_outputs(desk):
    play(
        "-engine cmd=a.exe -engine cmd=a.exe 'args=--score \"cp 7\"' -each tc=300+5 -maxmoves 1 "
        "-openings file=book.epd format=epd order=random -sprt elo0=0 elo1=2 -rounds 1 -reverse "
        "-pgnout notation=uci nodes=true pv=true match_line=depth file=./games/sprt.pgn "
        "-epdout file=ends.epd -log file=log engine=true compress=true -report penta=true"
    )
    text = " ".join((desk / "games" / "sprt.pgn").read_text().split())
    assert re.search(
        r'1\.\.\. e7e5 { \+0.00/3 .* n=42, pv="e7e5", line="info depth 3 [^}]*} 2. e1d1', text
    )
    assert text.startswith('[Event "pyengines match"]')
    assert text.index('[White "Mock #2"]') < text.index('[White "Mock"]')
    assert (desk / "ends.epd").read_text() == "4k3/8/8/4p3/8/8/4P3/3K4 b - - hmvc 1; fmvn 2;\n" * 2
    (log,) = desk.glob("log-*.gz")
    assert b"< bestmove e7e5" in gzip.decompress(log.read_bytes())


def test_cutechess_outputs(desk):
    (desk / "short.pgn").write_text("1. c4 *\n")
    play(
        "-engine conf=A -engine cmd=a.exe -each st=9 -maxmoves 1 -pgnout short.pgn min fi -games 1"
    )
    earlier, ours = (desk / "short.pgn").read_text().split("\n\n", 1)
    assert (earlier, ours.count("["), ours.splitlines()[-2]) == ("1. c4 *", 7, "1. a3 a5 1/2-1/2")


def test_listed_engines_play_from_a_polyglot_book_over_both_protocols(desk):
    line = "-engine conf=A 'args=--log a.log' -engine conf=X -each tc=40 book=book.bin"
    for game in play(f"{line} bookdepth=1 -games 2 -repeat -maxmoves 3"):
        assert [node.san() for node in game.mainline()][:4] == ["g4", "h5", "a3", "a5"]
    assert heard(desk / "a.log", "setoption")[-1] == "setoption name Move Time value 7"


@pytest.mark.parametrize("book", ["book.epd", "random"])
def test_xboard_engines_of_both_versions_play(desk, book):
    openings = "random=3" if book == "random" else f"file={book}"
    games = play(
        "-engine cmd=x 'args=--log x.log' option.Style=2 option.Hash=8 "
        "-engine name=Old cmd=old.exe dir=. "
        f"-each proto=xboard tc=40/1:30+1 -maxmoves 9 -resign score=500 -openings {openings}"
    )
    assert [game.headers["Result"] for game in games] == ["1/2-1/2"] * 2
    assert (games[0].headers["White"], "-0.31/4" in games[0].end().comments[0]) == ("Mock X", True)
    told = heard(desk / "x.log", ("option", "memory", "level"))
    assert told[-4:] == ["option Style=2", "memory 8", "level 40 1:30 1", "level 40 1:30 1"]


@pytest.mark.parametrize("notation", [chess.Board.shredder_fen, chess.Board.fen])
def test_a_chess960_book_needs_no_flag(desk, notation):
    lines = (CASES / "shredder-castling.epd").read_text().splitlines()[:3]
    starts = [chess.Board(line, chess960=True) for line in lines]
    starts.append(chess.Board("rk6/pp6/8/8/8/8/PP6/1KR5 w Ca -", chess960=True))
    (desk / "frc.epd.gz").write_bytes(gzip.compress("\n".join(map(notation, starts)).encode()))
    engines = f"-engine {OUR_ENGINE} nodes=30 -engine cmd=x proto=xboard st=9 'args=--style random'"
    games = play(f"{engines} -openings file=frc.epd.gz -rounds 4 -maxmoves 40")
    assert [game.headers["Variant"] for game in games] == ["Chess960"] * 8
    assert [game.board().shredder_fen() for game in games[::2]] == [
        each.shredder_fen() for each in starts
    ]
    flags = [*SHORT, "-openings", "file=frc.epd.gz"]
    assert "UCI_Chess960" in refusal("match", "chess", *mock(), *mock("uci --plain"), *flags)


@pytest.mark.parametrize(("policy", "different"), [("round", 2), ("encounter", 6), ("default", 6)])
def test_the_policy_says_when_the_opening_changes(desk, policy, different):
    engines = "-engine cmd=a.exe " * 3
    games = play(
        f"{engines} -each nodes=1 -maxmoves 2 -rounds 2 -openings random=3 policy={policy}"
    )
    openings = [tuple(game.mainline_moves())[:3] for game in games]
    assert (openings[::2] == openings[1::2], len(set(openings))) == (True, different)


def test_an_engine_without_setboard_is_given_no_rights_that_it_cannot_be_told(desk):
    (desk / "book.epd").write_text("r3k3/8/8/8/8/8/8/R3K3 w Q -")
    engines = "-engine cmd=old.exe proto=xboard -engine cmd=a.exe -st 1 -openings file=book.epd"
    assert "lacks setboard" in refusal("match", "chess", *engines.split())


@pytest.mark.parametrize(
    ("game", "program", "setting"),
    [
        ("gomoku", "pbrain-pyengines", "option.Model=typo.nnue"),
        ("chess", "pyengines-uci", "initstr=setoption name Model value typo.nnue"),
    ],
)
def test_a_net_that_is_refused_only_at_a_move_costs_no_games(desk, game, program, setting):
    engine = ["-engine", f"cmd={PYENGINES.with_name(program)}"]
    assert "typo.nnue" in refusal("match", game, *engine, setting, *engine, *SHORT)


def test_seeds_play_everyone_in_a_gauntlet(desk):
    engines = " ".join(f"-engine cmd=a.exe name={name}" for name in "ABCD")
    games = play(f"{engines} -each nodes=1 -maxmoves 1 -tournament gauntlet -seeds 2 -games 1")
    assert [game.headers["White"] + game.headers["Black"] for game in games] == [
        "AB",
        "AC",
        "AD",
        "BC",
        "BD",
    ]


def test_pondering_engines_hit_miss_and_finish_their_games(desk):
    engine = f"-engine {OUR_ENGINE} ponder option.Hash=4"
    play(f"{engine} nodes=400 {engine} nodes=5 -maxmoves 25 -log file=log level=trace")
    sent = re.findall(r"> (go ponder|ponderhit|stop)", (desk / "log").read_text())
    assert sent.count("go ponder") == sent.count("ponderhit") + sent.count("stop")
    assert min(sent.count("ponderhit"), sent.count("stop")) > 0


@pytest.mark.parametrize(
    ("fen", "flags", "result", "plies"),
    [
        ("7k/8/8/8/8/8/P7/1K6 w", "", "1-0", 1),
        ("7k/8/8/8/8/8/P7/1K6 w", "-tbadjudicate DRAW", "1/2-1/2", 4),
        ("7k/8/8/8/8/8/P7/1K6 w", "-tbpieces 2", "1/2-1/2", 4),
        ("k7/8/8/8/8/8/P7/1K6 w", "", "1/2-1/2", 1),
        # A rook wins, but not in the moves that this count has left.
        ("8/8/8/4k3/8/8/8/K6R w - - 90 99", "", "1/2-1/2", 4),
        ("8/8/8/4k3/8/8/8/K6R w - - 90 99", "-tbignore50", "1-0", 1),
    ],
)
def test_tablebases_adjudicate(desk, shared_data, fen, flags, result, plies):
    (desk / "book.epd").write_text(fen)
    line = "-engine cmd=a.exe " * 2 + "-nodes 1 -games 1 -maxmoves 2 -openings file=book.epd"
    (game,) = play(f"{line} {flags} -tb {shared_data / 'chess' / 'syzygy'}")
    assert (game.headers["Result"], int(game.headers["PlyCount"])) == (result, plies)


def test_affinity_pins_each_games_engines(desk):
    last = max(os.sched_getaffinity(0))
    engine = mock("uci --delay 0.05")
    match = start("match", "chess", *engine, *engine, *SHORT, "-games", 99, "-use-affinity", last)
    first_game_ends(match)
    pinned = [child.cpu_affinity() for child in psutil.Process(match.pid).children(recursive=True)]
    match.terminate()
    assert re.search(r"pyengines match --out match-\S+ resumes", match.communicate()[1])
    assert pinned == [[last]] * 4


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("-config file=config.json", "give --out DIR"),
        ("-noswap", "--games 1"),
        ("-output format=cutechess", "--json"),
        ("-startup-ms 500", "timeout=SECONDS"),
        ("-tournament knockout", "round-robin or gauntlet"),
        ("-repeat 4", "--rounds"),
        ("-games 1 -rounds 3 -repeat", "leave one out"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "logistic or normalized"),
        ("-each trust", "--resign"),
        ("-each nodes=2", "disagree"),
        ("-each bookdepth=4", "needs book="),
        ("-each book=missing.bin", "cannot read the book"),
        ("-each conf=Fruit", "it has A, X"),
        ("-each proto=xboard", "no node limit"),
        ("-openings random=4 order=random", "cannot take order="),
        ("-seeds 1", "needs --tournament gauntlet"),
        ("-tbpieces 5", "needs --tb"),
        ("-openings file=book.epd -log file=book.epd append=false", "uses for something else"),
        ("-pgnout file=a.pgn -pgnout file=b.pgn", "takes one file"),
        ("-pgnout file=a.pgn.gz", "plain text"),
        ("-pgnout min=true nodes=true", "cannot take nodes"),
        ("-tb .", "no Syzygy tables"),
        ("-use-affinity 0 -concurrency 2", "needs 2 processors"),
        ("-openings file=book.epd -epdout book.epd", "uses for something else"),
    ],
)
def test_what_would_be_ignored_is_refused_with_what_to_do(desk, words, advice):
    engines = ["-engine", "cmd=a.exe"] * 2
    assert advice in refusal("match", "chess", *engines, *SHORT, *words.split())
    assert not list(desk.glob("match-*"))
