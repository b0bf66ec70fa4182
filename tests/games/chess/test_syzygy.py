"""Syzygy tablebases, against python-chess's prober."""

import random
import shutil
import warnings

import chess
import chess.engine
import chess.syzygy
import pytest
from command_line import PYENGINES

from pyengines import Engine, Limits, _core

QUEEN_AGAINST_ROOK = "8/8/3rk3/8/8/8/8/2Q1K3 w - - 0 1"


@pytest.fixture(scope="module")
def folder(shared_data):
    return shared_data / "chess" / "syzygy"


@pytest.fixture(scope="module")
def reference(folder):
    with chess.syzygy.open_tablebase(folder) as tables:
        yield tables


@pytest.fixture
def engine(folder):
    with Engine("chess", {"Hash": 4, "SyzygyPath": str(folder)}) as engine:
        yield engine


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "tables", copy_function=shutil.copyfile)


def random_boards(name, count, chance):
    """With the men of a table such as KRvKP, and either colour as its first side."""
    while count:
        board, first = chess.Board(None), chance.random() < 0.5
        men = [(letter, side) for side, part in enumerate(name.split("v")) for letter in part]
        for (letter, side), square in zip(men, chance.sample(range(64), len(men)), strict=True):
            board.set_piece_at(
                square, chess.Piece.from_symbol(letter.lower() if side == first else letter)
            )
        board.turn = chance.random() < 0.5
        if board.is_valid():
            count -= 1
            yield board


def every_ending(folder, count):
    chance = random.Random(1)
    for table in sorted(folder.glob("*.rtbw")):
        yield from random_boards(table.stem, count, chance)


def core_board(board):
    return _core.chess.parse(board.fen(), "")[0]


@pytest.mark.parametrize("count", [30, pytest.param(600, marks=pytest.mark.slow)])
def test_results_and_distances_agree(folder, reference, count):
    tables = _core.chess.SyzygyTables(list(folder.iterdir()))
    for board in every_ending(folder, count):
        ours = tables.wdl(core_board(board)), tables.dtz(core_board(board))
        assert ours == (reference.probe_wdl(board), reference.probe_dtz(board)), board.fen()
    assert tables.take_notes() == []


def test_en_passant_counts(folder, reference):
    tables = _core.chess.SyzygyTables(list(folder.iterdir()))
    chance, changed = random.Random(2), 0
    for _ in range(400):
        board = chess.Board("8/8/8/3pP3/8/8/8/8 w - d6 0 1")
        for square, king in zip(chance.sample([*range(32), *range(56, 64)], 2), "Kk", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(king))
        if board.is_valid():
            wdl = reference.probe_wdl(board)
            ours = tables.wdl(core_board(board)), tables.dtz(core_board(board))
            assert ours == (wdl, reference.probe_dtz(board)), board.fen()
            board.ep_square = None
            changed += wdl != reference.probe_wdl(board)
    assert changed > 10


@pytest.mark.parametrize("search", ["alphabeta", "mcts"])
def test_a_shallow_search_knows_the_result_and_keeps_it(engine, folder, reference, search):
    engine.set_option("Search", search)
    for board in every_ending(folder, 6):
        if board.is_game_over():
            continue
        wdl, analysis = reference.probe_wdl(board), engine.search(Limits(depth=4), board)
        assert (analysis.best.centipawns, analysis.best.proven) == (10_000 * wdl, True), board.fen()
        assert analysis.tablebase_hits > 0
        for move in analysis.best.moves:
            board.push_uci(move)
            assert reference.probe_wdl(board) == (wdl := -wdl), board.fen()


def test_a_winner_allows_no_third_repetition(engine):
    engine.set_position(
        "8/8/1K6/8/2R5/8/8/4k3 w - - 0 2", ["b6a7", "e1e2", "a7b6", "e2e1", "b6a7", "e1e2"]
    )
    assert engine.search(Limits(depth=6, moves=["a7b6"])).best.centipawns == 0
    best = engine.search(Limits(depth=6)).best
    assert best.moves[0] != "a7b6"
    assert best.centipawns == 20_000


def test_names_in_capitals_are_read_and_distances_alone_are_named(copy):
    for file in list(copy.iterdir()):
        file.rename(file.with_name(file.name.upper()))
    engine = Engine("chess", {"SyzygyPath": str(copy)})
    assert engine.search(Limits(depth=1), QUEEN_AGAINST_ROOK).best.proven
    engine.close()
    for file in copy.glob("*.RTBW"):
        file.unlink()
    assert "only .rtbz" in engine.set_option("SyzygyPath", str(copy))[0]


def test_every_line_has_its_own_result(engine, reference):
    engine.set_option("MultiPV", 40)
    board, results = chess.Board(QUEEN_AGAINST_ROOK), []
    for line in engine.search(Limits(depth=4), board).lines:
        board.push_uci(line.moves[0])
        results.append(-reference.probe_wdl(board))
        assert line.centipawns == 10_000 * results[-1]
        board.pop()
    assert results == sorted(results, reverse=True)
    assert {2, -2} <= set(results)
    assert len(results) == board.legal_moves.count()


@pytest.mark.parametrize("fen", [QUEEN_AGAINST_ROOK, "8/8/8/4k3/8/8/8/KBN5 w - - 30 1"])
def test_a_long_win_is_won_at_depth_one(engine, fen):
    board = chess.Board(fen)
    while not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
        board.push_uci(engine.search(Limits(depth=1), board).move)
    assert board.result() == "1-0"


def test_the_fifty_moves_count_unless_the_option_is_off(engine):
    late = "8/8/8/4k3/8/8/8/KBN5 w - - 70 1"
    assert engine.search(Limits(depth=4), late).best.centipawns == 0
    engine.set_option("Syzygy50MoveRule", False)
    assert engine.search(Limits(depth=4), late).best.centipawns > 1000


def test_the_search_probes_after_a_capture(engine):
    # Taking the knight leaves queen against rook, a win that is thirty moves deep.
    five_men = "8/8/3rk3/8/8/8/8/n1Q1K3 w - - 0 1"
    analysis = engine.search(Limits(depth=4), five_men)
    assert (analysis.move, analysis.best.centipawns, analysis.best.mate) == ("c1a1", 20_000, None)
    assert analysis.tablebase_hits > 0
    engine.set_option("SyzygyProbeLimit", 3)
    assert not engine.search(Limits(depth=4), five_men).best.proven


def test_a_distance_that_may_be_rounded_proves_nothing_at_the_limit(engine):
    # The table says 58 plies, but White mates after an odd number, and 42 + 59 is too many.
    assert not engine.search(Limits(depth=4), "8/8/8/3k4/8/8/8/KBN5 w - - 42 90").best.proven


def test_without_the_rule_the_last_of_the_fifty_moves_is_as_any_other(engine):
    engine.set_option("Syzygy50MoveRule", False)
    assert engine.search(Limits(depth=4), "8/8/8/3k4/8/8/2Q5/K7 w - - 99 90").best.score == 3


@pytest.mark.parametrize(
    ("fen", "limits", "mate"),
    [
        ("k7/8/2K5/8/8/8/7P/3R4 w - - 90 90", Limits(mate=2), 2),
        ("k7/2p5/2K5/8/8/8/7P/3R4 b - - 0 1", Limits(depth=10), -2),
    ],
)
def test_the_tables_hide_no_mate(engine, fen, limits, mate):
    assert engine.search(limits, fen).best.mate == mate


def test_results_without_distances_make_progress_and_claim_no_late_win(copy):
    for file in copy.glob("*.rtbz"):
        file.unlink()
    engine = Engine("chess", {"SyzygyPath": str(copy)})
    with pytest.warns(match="KBNvK.rtbz is missing"):
        late = engine.search(Limits(depth=8), "8/8/8/3k4/8/8/8/KBN5 w - - 90 90")
    with pytest.warns(match="is missing"):
        race = engine.search(Limits(depth=2), "8/8/8/8/8/k7/6P1/6K1 w - - 95 90")
    assert not late.best.proven
    assert race.move.startswith("g2")


def test_castling_rights_and_weak_levels_are_not_probed(engine):
    assert not engine.search(Limits(depth=1), "4k3/8/8/8/8/8/8/4K2R w K - 0 1").best.proven
    engine.set_option("Level", 3)
    assert engine.search(Limits(), QUEEN_AGAINST_ROOK).tablebase_hits == 0


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda file: file.unlink(), "missing"),
        (lambda file: file.write_bytes(b""), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-64]), "damaged"),
        (lambda file: shutil.copyfile(file.with_stem("KQvKB"), file), "damaged"),
    ],
)
@pytest.mark.parametrize("name", ["KQvKR.rtbw", "KQvKR.rtbz"])
def test_a_bad_table_is_named_once_and_play_goes_on(uci, copy, name, spoil, problem):
    spoil(copy / name)
    uci.sync(f"setoption name SyzygyPath value {copy}")
    first, second = (uci.go(f"position fen {QUEEN_AGAINST_ROOK}; go depth 4") for _ in range(2))
    assert f"{name} is {problem}" in str(first.lines)
    assert name not in str(second.lines)
    assert chess.Board(QUEEN_AGAINST_ROOK).parse_uci(second.pv[0])
    assert (second.score == "cp 20000") == name.endswith("z")


def test_changed_bytes_crash_nothing_and_are_mostly_noticed(copy, reference):
    chance, noticed, misled = random.Random(4), 0, 0
    boards = list(random_boards("KRvKP", 300, chance))
    right = [(reference.probe_wdl(board), reference.probe_dtz(board)) for board in boards]
    boards = list(map(core_board, boards))
    for trial in range(60):
        file = copy / f"KRvKP.rtb{'wz'[trial % 2]}"
        sound = file.read_bytes()
        start = chance.randrange(len(sound) if trial % 3 else 200)
        file.write_bytes(sound[:start] + chance.randbytes(512) + sound[start + 512 :])
        tables = _core.chess.SyzygyTables(list(copy.iterdir()))
        found = [(tables.wdl(board), tables.dtz(board)) for board in boards]
        noticed += bool(tables.take_notes())
        misled += any(
            None not in ours and ours != true for ours, true in zip(found, right, strict=True)
        )
        del tables
        file.write_bytes(sound)
    assert noticed >= 30
    assert misled <= 2


def test_a_folder_of_no_use_is_named_and_the_others_serve(folder, tmp_path):
    with pytest.warns(UserWarning, match="SyzygyPath names") as caught:
        engine = Engine("chess", {"SyzygyPath": f"{tmp_path}/gone;{tmp_path};{folder}"})
    assert ["gone" in str(each.message) for each in caught] == [True, False]
    with warnings.catch_warnings(action="error"):
        assert engine.search(Limits(depth=1), QUEEN_AGAINST_ROOK).best.proven


def test_the_options_of_lichess_bot_s_sample_are_accepted(tmp_path):
    sample = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "UCI_ShowWDL": True}
    program = str(PYENGINES.with_name("pyengines-uci"))
    with chess.engine.SimpleEngine.popen_uci(program, cwd=tmp_path) as engine:
        engine.configure(sample | {"SyzygyPath": "./syzygy/"})
        board, limit = chess.Board(), chess.engine.Limit(white_clock=1, black_clock=1)
        result = engine.play(board, limit, info=chess.engine.INFO_ALL, ponder=True)
    assert result.move in board.legal_moves
    assert result.info["wdl"].white().total() == 1000
