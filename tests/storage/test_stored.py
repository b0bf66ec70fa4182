"""What each format version stored goes on opening. No file in `stored/` may ever change."""

import gzip
import importlib.util
import json
import os
import shutil

import numpy as np
import pytest
from command_line import PYENGINES, pgn_games, refusal, report, run
from conftest import ROOT, train
from runs import whole_window

from pyengines import run_progress
from pyengines.games import GAMES
from pyengines.games.hatetris.nets.well_net import open_model
from pyengines.nets.model import Model
from pyengines.nets.net_file import NET
from pyengines.training.run_folder import RunFolder

#: A position; and the win, draw, loss and greatest logit that the stored net first gave it.
OPINIONS = {
    "chess": (
        "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
        (0.326717, 0.274131, 0.399152, 0.362282),
    ),
    "connect4": (
        "......./" * 4 + "...o.../..oxx..",
        (0.388934, 0.141962, 0.469104, 0.107750),
    ),
    "gomoku": (
        "/".join(
            row.ljust(15, ".") for row in [""] * 9 + ["...x", ".....o", "....o", "..x", "", ""]
        ),
        (0.326339, 0.320820, 0.352841, 0.147972),
    ),
}
#: The same for a chess net with threat inputs: threats, attacks on a king, and passed pawns.
THREAT_NET_OPINIONS = [
    (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        (0.424960, 0.267106, 0.307934, 1.156067),
    ),
    (
        "1r4k1/2P2p1p/3n2pQ/1B4N1/p7/1q3P2/6PP/3R2K1 b - - 0 35",
        (0.266810, 0.260295, 0.472895, 0.369118),
    ),
]
POSITIONS = {"chess": 218, "connect4": 113, "gomoku": 220}
needs_tensorflow = pytest.mark.skipif(
    not importlib.util.find_spec("tensorflow"), reason="needs the train extra"
)


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests" / "stored" / "1", tmp_path / "stored")


@pytest.fixture
def version_2(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "2", tmp_path / "stored")
    for packed in folder.rglob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    return folder


@pytest.mark.parametrize(
    ("name", "file", "position", "opinion"),
    [(name, "best.nnue", *case) for name, case in OPINIONS.items()]
    + [("chess", "clues.nnue", *case) for case in THREAT_NET_OPINIONS],
)
def test_a_net_keeps_its_opinion(stored, name, file, position, opinion):
    game = GAMES[name]
    player = Model(game, stored / name / file).player()
    chances, logits = game.core.evaluate(player, game.core.parse(position, "")[0])
    assert (*chances, max(logits)) == pytest.approx(opinion, abs=1e-5)


def test_a_hatetris_net_keeps_its_opinion(stored):
    well = np.array([[0] * 15 + [775, 967, 975, 511, 1007]], np.uint16)
    net = open_model(stored / "hatetris" / "best.nnue").net
    assert net.values(well, "auto")[0] == pytest.approx(0.374964, abs=1e-5)


@pytest.mark.parametrize("name", POSITIONS)
def test_every_position_of_a_shard_loads(stored, name):
    window = whole_window(stored / name / "shards", name)
    assert window.count(False) + window.count(True) == POSITIONS[name]
    (batch,) = window.sample(False, 1000, 1000)
    sums = np.bincount(batch["move_owners"], batch["policy"])
    assert sums == pytest.approx(np.ones(window.count(False)), abs=0.05)


def test_a_net_names_its_architecture_and_keeps_its_weights(stored):
    expected = {"chess": "perspectives", "gomoku": "cells", "hatetris": "patches"}
    for name, architecture in expected.items():
        data = (path := stored / name / "best.nnue").read_bytes()
        old = json.JSONDecoder().raw_decode(data[28:].decode("latin-1"))[0]
        header, weights = NET.read(path)
        assert (header["architecture"], header["layers"][0]["units"]) == (
            architecture,
            old["hidden"],
        )
        assert header["training"] == old["training"]
        assert data.endswith(weights)


def test_a_runs_gates_give_its_strength_curve(stored):
    (record,) = RunFolder(stored / "connect4").read_state().history
    both = [record["gate"], record["opponents"]["generation_0"]]
    assert [match["score"] for match in both] == [1, 1]
    points = 2 * sum(match["pairs"] for match in both) - 0.5  # a sweep counts one game as drawn
    start, first = run_progress(stored / "connect4")["strength"]
    assert (start["elo"], first["elo"]) == pytest.approx((0, 400 * np.log10(points / 0.5)))


@needs_tensorflow
@pytest.mark.parametrize("name", ["connect4", "hatetris"])
def test_a_run_goes_on(stored, name):
    before = run_progress(stored / name)
    done = train(name, stored / name, "--generations", 2)
    assert done.returncode == 0, done.stderr
    assert "without it" not in done.stderr
    assert "replaced" not in done.stderr
    after = run_progress(stored / name)
    assert after["generation"] == before["generation"] + 1
    assert after["positions"] > before["positions"] > 0


@needs_tensorflow
def test_an_alpha4_run_goes_on_learning_from_its_shard(stored):
    before = run_progress(stored / "alpha4")["generation"]
    done = train("connect4", stored / "alpha4", "--stage", "value", "--generations", 2)
    assert done.returncode == 0, done.stderr
    assert run_progress(stored / "alpha4")["generation"] == before + 1


def test_a_search_goes_on_from_its_checkpoint(stored):
    search = "hatetris", "solve", "--width=20", "--model", stored / "hatetris" / "best.nnue"
    done = run(*search, "--checkpoint", stored / "search.beam", "--json")
    assert "piece 6" in done.stderr
    assert (
        json.loads(done.stdout)["replay"]
        == report(*search, "--checkpoint", stored / "new")["replay"]
    )


def test_a_search_by_the_shipped_net_goes_on_with_a_later_one(stored):
    search = "hatetris", "solve", "--width=20", "--checkpoint", stored / "shipped-net.beam"
    assert "another model" in run(*search, "--model=builtin").stderr
    done = run(*search, "--json")
    assert "resuming at piece 12" in done.stderr
    assert "the shipped net has changed" in done.stderr
    assert json.loads(done.stdout)["score"] > 30


def stored_match(stored, monkeypatch):
    monkeypatch.setenv("PATH", str(PYENGINES.parent), prepend=os.pathsep)
    engines = [
        word
        for level, name in enumerate(("one", "two"), 1)
        for word in ("--engine", "cmd=pyengines-connect4", f"option.Level={level}", f"name={name}")
    ]
    return "match", "connect4", *engines, "--st=1", "--games=2", "--out", stored / "match"


def test_a_journal_gives_back_its_games(stored, monkeypatch):
    result = report(*stored_match(stored, monkeypatch))
    assert (result["plies"], [engine["wins"] for engine in result["engines"]]) == (37, [0, 2])
    assert (stored / "match" / "games.sgf").read_text("utf-8").count("DT[2026-12-29]") == 2
    assert report("match", "--out", stored / "match") == result


@pytest.mark.parametrize("alone", [False, True])
def test_a_journal_goes_on(stored, monkeypatch, alone):
    command = stored_match(stored, monkeypatch)
    result = report(*(("match", *command[-2:]) if alone else command), "--games=4")
    assert [engine["games"] for engine in result["engines"]] == [4, 4]
    records = (stored / "match" / "games.sgf").read_text("utf-8")
    assert (records.count("DT[2026-12-29]"), records.count("RO[2.")) == (2, 2)


def test_a_journal_with_a_book_goes_on_with_that_book(stored):
    folder = stored / "book-match"
    book = ["--openings", f"file={folder / 'book.epd'}"]
    assert report("match", "--out", folder)["games"] == 6
    assert "--openings" in refusal("match", "--out", folder, "--games", 4)
    done = run(
        "match",
        "--out",
        folder,
        "--games",
        4,
        *book,
        env=os.environ | {"PATH": str(PYENGINES.parent)},
    )
    assert done.returncode == 0, done.stderr
    starts = [game.headers["FEN"] for game in pgn_games(folder / "games.pgn")]
    assert [len(set(starts[:6])), len(set(starts[6:])), len(set(starts))] == [1, 1, 2]


@pytest.mark.parametrize(
    ("name", "file", "opinion"),
    [
        ("connect4", "net.nnue", (0.519701, 0.141354, 0.338945, 0.003582)),  # has a value layer
        ("gomoku", "mixing.nnue", (0.449180, 0.080206, 0.470614, -0.924866)),
    ],
)
def test_version_2s_new_layers_keep_their_opinion(version_2, name, file, opinion):
    game = GAMES[name]
    board, _ = game.core.parse(OPINIONS[name][0], "")
    chances, logits = game.core.evaluate(Model(game, version_2 / name / file).player(), board)
    assert (*chances, max(logits)) == pytest.approx(opinion, abs=1e-5)


def test_version_2s_net_of_windows_keeps_its_opinion(version_2):
    wells = [[0] * 15 + [775, 967, 975, 511, 1007], [0] * 14 + [512, 899, 903, 975, 991, 510]]
    net = open_model(version_2 / "hatetris" / "windows.nnue").net
    values = net.values(np.array(wells, np.uint16), "auto")
    assert values == pytest.approx([0.617220, 0.486572], abs=1e-5)


def test_version_2s_run_opens(version_2):
    curve = run_progress(version_2 / "connect4")["strength"]
    assert [point["generation"] for point in curve] == [0, 1]


def solve_with_version_1s_net(*flags):
    net = ROOT / "tests" / "stored" / "1" / "hatetris" / "best.nnue"
    done = run("hatetris", "solve", "--model", net, "--json", *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def test_version_2s_beam_goes_on_with_its_history_table(version_2):
    flags = "--width=2000", "--max-pieces=30", "--checkpoint"
    resumed, messages = solve_with_version_1s_net(*flags, version_2 / "hatetris" / "wide.beam")
    afresh, _ = solve_with_version_1s_net(*flags, version_2 / "new.beam")
    assert "resuming at piece 8" in messages
    assert resumed["replay"] == afresh["replay"]


def test_version_2s_search_by_time_keeps_its_best_game(version_2):
    result, messages = solve_with_version_1s_net(
        "--minutes=0.01", "--width=40", "--checkpoint", version_2 / "hatetris" / "timed.beam"
    )
    assert "resuming" in messages
    assert result["score"] >= 5


def test_version_2s_journal_gives_back_its_games(version_2):
    result = report("match", "--out", version_2 / "match")
    assert (result["plies"], [engine["wins"] for engine in result["engines"]]) == (25, [0, 2])
    assert (version_2 / "match" / "games.sgf").read_text("utf-8").count("DT[2027-01-04]") == 2


def test_a_review_goes_on_from_its_journal(version_2):
    copy = version_2 / "review" / "games-reviewed.pgn"
    reviewed, half_done = copy.read_text("utf-8").split('[Event "1"]')
    done = run("review", version_2 / "review" / "games.pgn", "--nodes=300000")
    assert "resuming after game 1" in done.stderr
    assert copy.read_text("utf-8").startswith(reviewed)
    assert half_done not in copy.read_text("utf-8")
    assert [game.headers["Event"] for game in pgn_games(copy)] == ["0", "1", "2"]
