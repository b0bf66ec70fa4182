"""The trainer, through its real command."""

import json
import random
import subprocess
import time

import pytest
from conftest import train, train_command
from runs import share_against_untrained, stored_shards

from pyengines import Engine, Limits, run_progress
from pyengines.nets.net_file import NET, shipped_net
from pyengines.training import health
from pyengines.training.run_folder import RunFolder
from pyengines.training.self_play_settings import Settings
from pyengines.training.status import STATUS

TINY = [
    "--min-positions=2000",
    "--playouts=16",
    "--gate-pairs=4",
    "--gate-playouts=8",
    "--hidden=32",
]

needs_trainer = pytest.mark.usefixtures("connect4_run")


def test_a_miniature_run_beats_the_untrained_net(connect4_run):
    assert share_against_untrained(connect4_run) > 0.65  # three standard errors above even


def test_only_winners_are_promoted(connect4_run):
    state = RunFolder(connect4_run).read_state()
    winners = [record["generation"] for record in state.history if record["gate"]["score"] > 0.5]
    assert state.best == winners[-1]
    best = connect4_run / "nets" / f"{state.best:04}" / "net.nnue"
    assert (connect4_run / "best.nnue").read_bytes() == best.read_bytes()


@needs_trainer
@pytest.mark.slow
def test_a_net_that_learned_nothing_is_not_promoted_and_the_run_warns(tmp_path):
    done = train("connect4", tmp_path, *TINY, "--learning-rate=0", "--generations=3", "--json")
    assert json.loads(done.stdout)["best_generation"] == 0
    assert "warning: the loss has not fallen" in done.stderr
    assert "ETA" in done.stderr


def test_tensorboard_gets_a_curve_for_losses_validation_and_elo(connect4_run):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
    from tensorboard.util.tensor_util import make_ndarray

    events = EventAccumulator(str(connect4_run / "tensorboard")).Reload()
    for tag in ("training/value_loss", "validation/policy_loss"):
        assert [event.step for event in events.Tensors(tag)] == [1, 2, 3]
    events = EventAccumulator(str(connect4_run / "tensorboard" / "strength")).Reload()
    highs = [make_ndarray(event.tensor_proto) for event in events.Tensors("strength/high")]
    curve = run_progress(connect4_run)["strength"]
    assert highs == pytest.approx([point["elo"] + point["margin"] for point in curve])


@needs_trainer
@pytest.mark.slow
def test_the_residual_net_trains_and_plays(tmp_path):
    arguments = [
        "--architecture=resnet",
        "--blocks=1",
        "--filters=8",
        "--reuse=20",
        "--generations=1",
        "--json",
    ]
    done = train("connect4", tmp_path, *TINY, *arguments)
    assert done.returncode == 0, done.stderr
    first = json.loads(done.stdout)["generations"][0]
    assert first["training"]["policy_loss"] < first["before"]["policy_loss"]
    with Engine("connect4", {"Model": tmp_path / "best"}) as engine:
        assert engine.search(Limits(nodes=100), "17171").move == "1"


@needs_trainer
@pytest.mark.slow
def test_the_same_command_resumes_after_kills_in_every_stage(tmp_path):
    arguments = [*TINY, "--generations=3"]
    rng, shards = random.Random(0), {}
    # Each kill comes just after a file appears, which is when a stage is half done.
    for sign in ("nets/0000*", "shards/*", "nets/0001*", "tensorboard/*", "nets/0002"):
        with subprocess.Popen(train_command("connect4", tmp_path, *arguments)) as process:
            while process.poll() is None and not any(tmp_path.glob(sign)):
                time.sleep(0.002)
            time.sleep(0.02 * rng.random())
            process.kill()
        assert stored_shards(tmp_path).items() >= shards.items()
        shards = stored_shards(tmp_path)

    done = train("connect4", tmp_path, *arguments, "--json")
    assert [record["generation"] for record in json.loads(done.stdout)["generations"]] == [1, 2, 3]
    assert stored_shards(tmp_path).items() >= shards.items()
    assert not list(tmp_path.rglob("*.partial"))


@needs_trainer
def test_a_terminated_run_stores_the_games_that_it_has_finished(tmp_path):
    command = train_command("connect4", tmp_path, *TINY, "--min-positions=1000000")
    status = RunFolder(tmp_path).status
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (status.exists() and STATUS.read(status)[0]["games_per_second"]):
            assert process.poll() is None
            time.sleep(0.05)
        assert not stored_shards(tmp_path)
        for _ in range(20):  # as `timeout` does, but with more chances to interrupt the saving
            process.terminate()
            time.sleep(0.005)
        assert "the same command resumes" in process.stderr.read()
    assert stored_shards(tmp_path)


@needs_trainer
@pytest.mark.parametrize("largest_file", [20_000, 100_000], ids=["saving a net", "saving a shard"])
@pytest.mark.slow
def test_a_full_disk_gets_one_line_and_the_same_command_resumes(tmp_path, largest_file):
    resource = pytest.importorskip("resource")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    arguments = [*TINY, "--min-positions=4000", "--generations=1"]
    failed = train("connect4", tmp_path, *arguments, preexec_fn=limit_files)
    assert failed.returncode == 1
    assert failed.stderr.count("\n") == 1
    assert "the same command resumes" in failed.stderr
    assert train("connect4", tmp_path, *arguments).returncode == 0
    assert len(RunFolder(tmp_path).read_state().history) == 1


@needs_trainer
@pytest.mark.slow
def test_damaged_and_deleted_shards_do_not_stop_a_run_or_change_its_total(tmp_path):
    assert train("connect4", tmp_path, *TINY, "--generations=2").returncode == 0
    first, second = sorted(tmp_path.glob("shards/*"))
    first.unlink()
    second.write_bytes(second.read_bytes()[:-1])
    done = train("connect4", tmp_path, "--generations=3", "--json")
    assert f"{second}: it is truncated" in done.stderr
    played = sum(record["positions"] for record in json.loads(done.stdout)["generations"])
    assert NET.read(tmp_path / "nets" / "0003" / "net.nnue")[0]["training"]["positions"] == played


def refusal(*arguments):
    done = train(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    return done.stderr


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("playout = 5", "did you mean 'playouts'"),
        ("playouts = 'many'", "whole number"),
        ("hidden = 100", "multiple of 32"),
        ("minutes = nan", "minutes must be"),
        ("threads = \n", "line 1"),
        ("\ufeffstart = 'nowhere.nnue'\r\n", "nowhere.nnue"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_written(tmp_path, toml, cause):
    (tmp_path / "run.toml").write_text(toml, encoding="utf-8")
    assert cause in refusal("chess", tmp_path / "out", "--config", tmp_path / "run.toml")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("game", "flags", "cause"),
    [
        ("connect4", "--alphabeta-share 0.5", "no alpha-beta"),
        ("connect4", "--keras-model nowhere.keras", "must be a .keras file"),
        ("connect4", "--architecture keras", "go together"),
        ("chess", "--alphabeta-share 0.5 --architecture resnet", "alphabeta_share must be 0"),
        ("connect4", "--ending-share 0.1", "no such starts"),
        ("chess", "--mixing", "mixing must be false"),
        ("gomoku", "--value-hidden 32", "value_hidden must be 0"),
        ("chess", "--start shipped --hidden 64", "less than the starting net's"),
        ("gomoku", f"--start {shipped_net('chess')}", "is for 'chess'"),
    ],
)
def test_what_the_game_or_net_cannot_do_is_refused_before_any_work(tmp_path, game, flags, cause):
    assert cause in refusal(
        game, tmp_path / "out", *flags.split(maxsplit=1 if "/" in flags else -1)
    )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "training", [{"settings": {"reuse": "lots"}}, {"settings": 3}, {"positions": "x"}, []]
)
def test_a_starting_net_with_unusable_settings_is_named(tmp_path, training):
    header, weights = NET.read(shipped_net("connect4"))
    NET.write(tmp_path / "odd.nnue", header | {"training": training}, bytes(weights))
    assert "odd.nnue" in refusal("connect4", tmp_path / "out", "--start", tmp_path / "odd.nnue")


def test_a_run_takes_its_starting_nets_settings_unless_given_and_passes_its_own_on(chess_run):
    shipped = NET.read(shipped_net("chess"))[0]["training"]["settings"]
    settings = RunFolder(chess_run).read_state().settings
    assert shipped["outlook_weight"] == settings["outlook_weight"]
    assert shipped["max_positions"] > Settings.max_positions > settings["max_positions"]
    assert shipped["gate_playouts"] != settings["gate_playouts"] == 8
    passed_on = NET.read(chess_run / "nets" / "0001" / "net.nnue")[0]["training"]["settings"]
    assert passed_on.items() <= settings.items()
    assert passed_on["playouts"] == 16
    assert not passed_on.keys() & {"minutes", "generations", "start", "threads", "learn_from"}


def test_only_the_last_generation_makes_a_final_pass(connect4_run):
    state = RunFolder(connect4_run).read_state()
    size, reuse = state.settings["batch_size"], state.settings["reuse"]
    extra = [(r["steps"] * size - 2 * reuse * r["positions"]) / r["window"] for r in state.history]
    assert extra == pytest.approx([0, 0, state.settings["final_passes"]], abs=0.05)


def test_an_unknown_flag_and_a_strange_folder_are_refused(tmp_path):
    assert "--speed" in refusal("chess", tmp_path, "--speed", 5)
    (tmp_path / "thesis.txt").touch()
    assert "other files" in refusal("chess", tmp_path)


def test_a_run_keeps_its_game_and_its_nets_shape(connect4_run):
    assert "connect4 run" in refusal("chess", connect4_run)
    assert "hidden = 128" in refusal("connect4", connect4_run, "--hidden=64")
    assert "value_hidden = 0" in refusal("connect4", connect4_run, "--value-hidden=32")


def test_two_trainers_cannot_share_a_folder(connect4_run):
    with RunFolder(connect4_run).locked():
        assert "another process" in refusal("connect4", connect4_run)


LOSSES = {"value_loss": 0.2, "policy_loss": 0.8, "policy_entropy": 1.5}
HEALTHY = {
    "games": 1000,
    "duplicates": 5,
    "window": 2_000_000,
    "held_out": 5000,
    "before": LOSSES | {"value_loss": 0.3},
    "training": LOSSES,
    "validation": LOSSES | {"value_loss": 0.21},
}


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"duplicates": 300}, "duplicates"),
        ({"training": LOSSES | {"policy_entropy": 0.01}}, "collapsed"),
        ({"validation": LOSSES | {"value_loss": 0.5}}, "overfitting"),
        ({"validation": LOSSES | {"value_loss": 0.7}, "window": 300_000}, "overfitting"),
        ({"before": LOSSES}, "not fallen"),
    ],
)
def test_each_sign_of_trouble_gets_its_own_warning(change, warning):
    assert health.warnings([HEALTHY] * 3) == []
    (found,) = health.warnings([HEALTHY | change] * 3)
    assert warning in found


def test_a_small_window_may_be_fitted_more_closely():
    early = HEALTHY | {"validation": LOSSES | {"value_loss": 0.42}, "window": 300_000}
    assert health.warnings([early] * 3) == []
