"""Connect4's AlphaGo-style recipe, through the real command."""

import json
import subprocess
import time

import numpy as np
import pytest
from command_line import refusal
from conftest import finished_run, train, train_command

from pyengines import Engine, InputError, Limits
from pyengines.training.run_folder import RunFolder, read_checkpoint

pytestmark = pytest.mark.slow

TINY = "--recipe alpha4 --filters 8 --round-games 1200 --parallel-games 32 --learning-rate 0.001"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Each stage is run singly."""
    arguments = f"{TINY} --clone-score 0 --generations 3 --stage policy"
    out = finished_run(tmp_path_factory, "connect4", arguments)
    early = train("connect4", out, "--stage", "value")
    assert (early.returncode, "run --stage positions first" in early.stderr) == (2, True)
    for stage, count in (("positions", 3), ("value", 9)):
        assert train("connect4", out, "--stage", stage, "--generations", count).returncode == 0
    return out


def rounds(run, stage):
    return [record for record in RunFolder(run).read_state().history if record["stage"] == stage]


def test_the_policy_improves_and_meets_its_clones(run):
    first, _, last = rounds(run, "policy")
    assert last["win_rate"]["random"] > 0.85
    assert last["win_rate"]["blocker"] > 0.3  # stacking one column gets 0.1
    assert list(first["win_rate"]) == ["random", "blocker", "threats"]
    assert "clone_1" in last["win_rate"]


def test_the_value_net_learns_and_is_saved_only_when_validation_improves(run):
    least = np.log(3)
    for record in rounds(run, "value"):
        assert record["saved"] == (record["validation"]["value_loss"] < least)
        least = min(least, record["validation"]["value_loss"])
    assert least < 0.85


def test_labels_alternate_along_a_game_and_no_game_is_split():
    from pyengines.games.connect4.training.alpha4 import games, positions

    random = np.random.default_rng(1)
    turns = games.play_games([games.any_column], np.zeros((50, 42), int), random)
    for game in range(50):
        results = turns.results[turns.games == game]
        assert results[-1] == 1 or len(results) == 42
        assert np.array_equal(results[1:], -results[:-1])

    held_out = [positions.label(games.any_column, 1, 4, random)["held_out"] for _ in range(150)]
    assert {frozenset(flags.tolist()) for flags in held_out if len(flags)} == {
        frozenset([False]),
        frozenset([True]),
    }


def test_the_mix_and_the_temperatures_steer_the_search(run):
    def searched(**options):
        for name, value in options.items():
            engine.set_option(name, value)
        return engine.search(Limits(nodes=64), "44").best

    with Engine("connect4", {"Model": run / "best", "Tactics": False, "Hash": 4}) as engine:
        assert len({searched(RolloutMix=mix).score for mix in (0, 50, 100)}) == 3
        assert searched(RolloutTemperature=1).score != searched(RolloutTemperature=900).score
        assert searched(PriorTemperature=100_000).prior == pytest.approx(1 / 7, abs=0.01)
    with pytest.raises(InputError, match="a value net, which is not for chess"):
        Engine("chess", {"Model": run / "best"})


def test_rollouts_are_given_up_when_time_is_out(run):
    def score(mix, limits):
        options = {"Model": run / "best", "Tactics": False, "Hash": 4, "RolloutMix": mix}
        with Engine("connect4", options) as engine:
            return engine.search(limits, "44").best.score

    late = Limits(time=1e-6, nodes=7)
    assert score(50, late) == score(0, late) != score(50, Limits(nodes=7))


def test_half_a_model_is_refused(run):
    with pytest.raises(InputError, match="half of a model"):
        Engine("connect4", {"Model": run / "best" / "policy"})


def test_a_run_can_start_from_another_runs_nets(run, tmp_path):
    flags = ["--start", run / "best", "--stage", "positions", "--generations", 1]
    assert train("connect4", tmp_path, *TINY.split(), *flags).returncode == 0
    old, new = (read_checkpoint(folder / "nets" / "value") for folder in (run, tmp_path))
    assert all(np.array_equal(old[name], new[name]) for name in old)


def test_the_same_command_resumes_after_a_kill_in_every_stage(run, tmp_path):
    flags = [*TINY.split(), "--round-games=300", "--generations=2", "--start", run / "best"]
    for stage in ("policy", "positions", "value"):
        with subprocess.Popen(train_command("connect4", tmp_path, *flags)) as process:
            while not ((tmp_path / "run.state").exists() and rounds(tmp_path, stage)):
                assert process.poll() is None
                time.sleep(0.01)
            process.kill()
    history = json.loads(train("connect4", tmp_path, *flags, "--json").stdout)["generations"]
    assert [record["stage"] for record in history[::2]] == ["policy", "positions", "value"]
    assert [record["generation"] for record in history] == [1, 2, 3, 4, 5, 6]
    assert not list(tmp_path.rglob("*.partial"))


def test_stages_belong_to_alpha4(tmp_path):
    assert "alpha4" in refusal("train", "connect4", "--out", tmp_path, "--stage", "value")
