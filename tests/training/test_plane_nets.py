"""Training a user's own Keras model, and Gomoku's residual net."""

import json

import numpy as np
import pytest
from conftest import train

from pyengines import Board, Engine, InputError, Limits

pytestmark = pytest.mark.slow
TINY = [
    "--min-positions=2000",
    "--playouts=8",
    "--gate-pairs=4",
    "--gate-playouts=8",
    "--batch-size=128",
]


def save_model(path, actions):
    keras = pytest.importorskip("keras")
    planes = keras.Input((6, 7, 3))
    x = keras.layers.Dense(32, "relu")(keras.layers.Flatten()(planes))
    x = keras.layers.Dropout(0.1)(keras.layers.BatchNormalization(momentum=0.5)(x))
    keras.Model(planes, [keras.layers.Dense(actions)(x), keras.layers.Dense(3)(x)]).save(path)


def test_a_users_model_is_trained_resumed_and_served(tmp_path):
    keras = pytest.importorskip("keras")
    model, out = tmp_path / "mine.keras", tmp_path / "run"
    flags = [*TINY, "--keras-model", model, "--reuse=20", "--json"]
    save_model(model, 6)
    assert "shaped (N, 7) and (N, 3)" in train("connect4", out, *flags).stderr
    save_model(model, 7)
    done = train("connect4", out, *flags, "--generations=1")
    assert done.returncode == 0, done.stderr
    model.unlink()
    done = train("connect4", out, "--generations=2", "--json")
    assert done.returncode == 0, done.stderr
    first, second = json.loads(done.stdout)["generations"]
    assert first["training"]["value_loss"] < first["before"]["value_loss"]
    assert second["gate"]["pairs"] > 0

    boards, folder = (
        [Board("connect4", moves=moves) for moves in (["4"], ["1", "2"])],
        out / "nets/0002",
    )
    with Engine("connect4", model=folder / "saved_model") as engine:
        served = engine.evaluate(boards, policy=True)
    with Engine("connect4", model=keras.saving.load_model(folder / "net.keras")) as engine:
        for one, other in zip(served, engine.evaluate(boards, policy=True), strict=True):
            assert np.allclose(one, other, atol=1e-5)


def test_gomokus_residual_net_trains_and_plays_on_its_own_size(tmp_path):
    pytest.importorskip("tensorflow")
    flags = ["--architecture=resnet", "--blocks=1", "--filters=8", "--variant=9x9", "--reuse=10"]
    done = train("gomoku", tmp_path, *TINY, *flags, "--generations=1", "--json")
    assert done.returncode == 0, done.stderr
    (first,) = json.loads(done.stdout)["generations"]
    assert first["training"]["policy_loss"] < first["before"]["policy_loss"]
    with Engine("gomoku", model=tmp_path / "best") as engine:
        assert engine.search(Limits(nodes=50), Board("gomoku", moves=["e5"], variant="9")).move
        with pytest.raises(InputError, match="is for 9x9, not for 15x15"):
            engine.search(Limits(nodes=50), "h8")
