import functools
import json
import re
import signal
import subprocess
import time

import hatetris_rules as plain
import numpy as np
import pytest
from command_line import refusal, report
from conftest import ROOT, finished_run, train, train_command
from runs import QUICK, SMALL

from pyengines import _core
from pyengines._core import hatetris as core
from pyengines.games.hatetris.nets.well_net import open_model

pytestmark = pytest.mark.slow

BEST = ROOT / "docs" / "hatetris-best.txt"
RULES = ["--well-width", 8, "--well-height", 16]


def small_run(tmp_path_factory, flags=""):
    arguments = f"{SMALL} {QUICK} {flags} --aeon first --generations 2"
    return finished_run(tmp_path_factory, "hatetris", arguments) / "first"


@pytest.fixture(scope="module", params=["", "--rectangles Wx1,Wx2/12,3x2:2,Wx1:-4"])
def run(tmp_path_factory, request):
    return small_run(tmp_path_factory, request.param)


def solve(model, tmp_path, width=20):
    checkpoint = tmp_path / f"{model.name}-{width}"
    limits = ["--width", width, "--max-pieces", 200, "--checkpoint", checkpoint]
    return report("hatetris", "solve", *RULES, *limits, "--model", model)


def test_a_miniature_run_beats_the_untrained_net(run, tmp_path):
    untrained, trained = (
        sum(solve(net, tmp_path, width)["score"] for width in (2, 3, 5, 8, 13, 20))
        for net in (run / "nets/0000/net.nnue", run / "best.nnue")
    )
    assert trained > 1.3 * untrained
    assert solve(run / "best", tmp_path)["replay"] == solve(run / "best.nnue", tmp_path)["replay"]
    assert "for a well 8 wide" in refusal("hatetris", "solve", "--model", run / "best.nnue")


def test_every_kernel_gives_the_saved_models_values(run):
    from pyengines.nets.tensorflow_setup import tf

    model = open_model(run / "best.nnue")
    wells = np.random.default_rng(1).integers(1, 255, (200, 16), np.uint16)
    wells[np.arange(16) < np.arange(200)[:, None] % 9 + 4] = 0
    saved = tf.saved_model.load(str(run / "best"))
    served = saved.signatures["serving_default"](**model.shape.features().describe(wells))
    values = [model.net.values(wells, kernel) for kernel in _core.kernels()]
    assert all(each == values[0] for each in values)
    assert np.abs(served["value"] - values[0]).mean() < 0.01 < np.std(values[0])


def bags(*rows):
    """The top's, and then those of the rows from the bottom. Rows are drawn from the top."""
    well = [int(row[::-1].replace("#", "1").replace(".", "0"), 2) for row in rows]
    windows = core.Windows(core.Geometry(10, 20))
    return windows.describe(np.array([[0] * (20 - len(well)) + well]))["inputs"]


def test_windows_see_a_shaft_alike_in_any_column():
    shaft = ["##....####", "##...#####", "###..#####", "##...#####", "###..#####", "###.######"]
    here, there = bags(*shaft * 2), bags(*["#" + row[:-1] for row in shaft * 2])
    # Pairs of rows that are seen whole, or that are above the stack, tell where it is.
    assert (here[1:9, [0, 1, 2, 4]] == there[1:9, [0, 1, 2, 4]]).all()
    assert (here[1:4, 3] != there[1:4, 3]).all()


def test_windows_see_eight_buried_rows():
    def lidded(depth):
        rows = ["####.#####"] * 10
        rows[depth - 1] = "###..#####"
        return bags("###....###", "#.########", *rows).tolist()

    assert lidded(7) != lidded(8) == lidded(9)


def inputs(rectangles, rows, height=9):
    """Those that count rows, and those of the patches from 0."""
    patches = core.Patches(core.Geometry(4, height), rectangles)
    active = patches.describe(np.array([[0] * (height - len(rows)) + rows]))["inputs"]
    return list(active[:3] - [0, 32, 64]), list(active[3:] - 96)


def test_patches_at_the_top_are_read_upwards_from_a_filled_floor():
    counts, patches = inputs([(3, 2, 2, 15)], [0b0001, 0b1011])
    patterns = [0b111_011, 0b011_001, 0b111_101, 0b101_000]
    assert patches == [64 * place + cells for place, cells in enumerate(patterns)]
    assert counts == [5 - 2, 5 - 1, 1]


def test_other_patches_start_three_rows_below_where_a_wide_piece_gets_to():
    rows = [0b0001, 0b1001, 0b1101, 0b1100, 0b0101, 0b0111]  # air gets deeper, through a neck
    counts, patches = inputs([(4, 1, 0, 15), (4, 1, -2, 15)], rows, 12)
    assert patches == [16 + 0b0101, 32 + 0b1100, *rows[4::-1]]
    assert counts == [8 - 6, 8 - 4, 2]


def test_hashed_patterns_spread_over_their_inputs():
    rows = range(1, 15)
    tops = [inputs([(4, 2, 1, 5)], [upper, lower])[1][0] for upper in rows for lower in rows]
    assert set(tops) == set(range(32))
    assert max(np.bincount(tops)) < 2 * len(tops) / 32


@pytest.mark.parametrize("size", [(4, 6), (10, 20), (14, 30)])
def test_a_funnel_has_one_gap_in_each_row_and_room_to_play(size):
    wells = core.funnels(core.Geometry(*size), 300, 1)
    assert not wells[:, :4].any()
    assert wells[:, -1].all()
    for row in np.unique(wells[wells > 0]):
        assert re.fullmatch("1*0+1*", f"{row:0{size[0]}b}")


def waste(well, width):
    """Rows from the top. The flood is by pairs of cells."""
    rows, air, buried, total = [row for row in well if row], set(range(width - 1)), False, 0
    for row in rows:
        room = {left for left in range(width - 1) if not row >> left & 3}
        air &= room
        for _ in range(width):
            air |= {left + step for left in air for step in (-1, 1)} & room
        buried = buried or not air
        total += 1 if buried else 0.25 + 2 * (len(re.findall("0+", f"{row:0{width}b}")) - 1)
    return total


TINY, DISCOUNT, LOST = core.Geometry(5, 7), 0.75, 1 - 4 * core.ROW_COST


def label(well, best):
    return DISCOUNT * best + (1 - DISCOUNT) * (1 - core.ROW_COST * waste(well, 5))


@functools.cache
def live_children(well):
    children = plain.placements(list(well), 5, plain.deal(list(well), 5, {}))
    return [tuple(child) for child in children if not any(child[:4])]


@functools.cache
def exact_value(well):
    return label(well, max([LOST, *map(exact_value, live_children(well))]))


def as_tuples(wells):
    return [tuple(map(int, well)) for well in wells]


def test_a_beam_that_keeps_everything_labels_each_well_with_its_exact_value():
    beam, backups = core.BeamSettings(None, 999, 2, False), (99, DISCOUNT, 1, 0.25, 2)
    starts = core.funnels(TINY, 20, 1)
    wells, labels = core.back_up_beams(TINY, starts, beam, core.BackupSettings(*backups))
    assert len(set(labels)) > 20
    assert labels == pytest.approx(list(map(exact_value, as_tuples(wells))), abs=1e-5)


def test_in_hindsight_only_rows_that_never_change_again_are_waste():
    # A lid buries two rows and is cleared; the second row is then filled further.
    game = [[0b01111, 0b00111, 0b11101], [0, 0b00111, 0b11101], [0, 0b10111, 0b11101]]
    wells, settings = np.pad(game, ((0, 0), (4, 0))), core.BackupSettings(9, 0.5, 1, 0.25, 2)

    def wastes(*hopes):
        values = 1 - core.ROW_COST * np.array(hopes)
        return (1 - core.back_up_game(TINY, wells, values, settings)) / core.ROW_COST

    assert wastes(4, 4, 4) == pytest.approx([(1.5 + 2.625) / 2, (1.25 + 4) / 2, 4])
    # Half of a better value is passed back, and none counts as better than its lost rows allow.
    assert wastes(4, 0, 4)[0] == pytest.approx((1.5 + (2.625 + 1.25) / 2) / 2)


def test_swapped_wells_keep_their_open_rows_and_take_a_donors_lowest():
    geometry = core.Geometry(10, 20)
    wells, donors = (core.funnels(geometry, 500, seed) for seed in (1, 2))
    swapped = core.swap_buried_rows(geometry, wells, donors, 3)
    opens = core.Windows(geometry).describe(wells)["open"].astype(int)
    for *three, open_rows in zip(wells, donors, swapped, opens, strict=True):
        well, donor, new = (each[each > 0].tolist() for each in three)
        assert len(new) <= min(16, len(well) + 2)
        assert any(
            new == well[:kept] + donor[len(donor) + kept - len(new) :]
            for kept in range(open_rows, min(len(well), len(new)) + 1)
        )
    assert (swapped != wells).any(1).mean() > 0.3


def test_a_narrow_beam_learns_a_given_game_and_scouts_keep_theirs(tmp_path_factory, tmp_path):
    wide = report("hatetris", "solve", *RULES, "--width", 5000, "--checkpoint", tmp_path / "beam")
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "wide.TXT").write_text(json.dumps(wide))
    (tmp_path / "games" / "._wide.txt").write_bytes(bytes(99))
    flags = f"--replay {tmp_path / 'games'} --scout-share 0.3 --scout-width 200"
    run = small_run(tmp_path_factory, flags)
    assert solve(run / "nets/0002/net.nnue", tmp_path)["score"] >= wide["score"]

    scouted = {path: path.read_text() for path in run.glob("scouted/*")}
    assert report("hatetris", "verify", *RULES, max(scouted))["score"] > 0
    moved = (tmp_path / "games").rename(tmp_path / "moved")
    assert "its new place" in refusal("train", "hatetris", "--out", run, "--generations", 3)
    assert train("hatetris", run, "--generations", 3, "--replay", moved).returncode == 0
    assert {path: path.read_text() for path in run.glob("scouted/*")}.items() > scouted.items()


def test_ctrl_c_ends_a_scout_and_keeps_no_part_of_its_game(tmp_path):
    pytest.importorskip("tensorflow")
    flags = "--start shipped --threads 1 --min-positions 5000 --max-positions 5000 --rounds 2"
    flags += " --master-width 10 --scout-width 500000"
    command = train_command("hatetris", tmp_path, *flags.split())

    def positions_per_second():
        return report("train", "status", tmp_path)["positions_per_second"]

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            # The second round starts with the scout, which would take many minutes.
            while not (tmp_path / "run.status").exists() or not positions_per_second():
                assert process.poll() is None
                time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert not list(tmp_path.glob("scouted/*"))


def test_the_published_recipe_runs_from_a_wider_copy_of_a_net_and_resumes(
    tmp_path_factory, tmp_path
):
    run = small_run(tmp_path_factory)
    flags = "--recipe published --master-width 100 --min-positions 300 --training-width 3"
    flags += " --training-depth 3 --gate-beams 2 --gate-width 3 --hidden 64"
    for generations in (1, 2):
        start = ["--start", run / "best.nnue", "--generations", generations]
        done = train("hatetris", tmp_path, *flags.split(), *start)
        assert done.returncode == 0, done.stderr
    assert "resuming generation 2" in done.stderr
    wells = np.array([[0] * 14 + [5, 27]])
    old, new = (
        open_model(path).net for path in (run / "best.nnue", tmp_path / "nets/0000/net.nnue")
    )
    assert old.values(wells, "auto") == new.values(wells, "auto")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--rectangles Wx7", "at most 64 cells"),
        ("--rectangles 4x4", "65,536 inputs"),
        ("--rectangles 11x2", "wider than the well"),
        ("--rectangles big", "like 3x4"),
        ("--aeon ../up", "aeon must be"),
        ("--replay nothing.txt", "nothing.txt"),
        (f"--replay {ROOT / 'cpp'}", "has no replays"),
        (f"--replay {ROOT / 'LICENSE'}", "cannot use the replay"),
        (f"--replay {BEST} --well-height 16", "another well's size"),
        ("--replay /dev/null", "no piece"),
        (f"--replay {BEST} --recipe published", "neither replay"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, flags, cause):
    assert cause in refusal("train", "hatetris", "--out", tmp_path, *flags.split())
