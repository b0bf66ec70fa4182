"""The quantised net, the SavedModel and the trainer must all be the same function."""

import random
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT
from random_games import random_boards

from pyengines import Engine, InputError, Limits, _core
from pyengines.games import GAMES
from pyengines.nets.model import Model
from pyengines.nets.net_file import NET, shipped_net
from pyengines.nets.quantise import read_nnue, write_nnue

SHIPPED = [name for name in GAMES if shipped_net(name)]


def differences(game, first, second):
    """Mean differences in win chance and in move logits."""
    wins, logits = [], []
    with Model(game, first) as one, Model(game, second) as other:
        for board in random_boards(game, 400):
            a, b = (game.core.evaluate(model.player(), board) for model in (one, other))
            wins.append(abs(a[0][0] - b[0][0]))
            logits.append(np.abs(np.subtract(a[1], b[1])).mean())
    return np.mean(wins), np.mean(logits)


@pytest.mark.parametrize("name", ["chess", "connect4", "gomoku"])
def test_the_quantised_net_is_within_a_point_of_its_saved_model(name, request):
    folder = request.getfixturevalue(f"{name}_run") / "nets" / "0001"
    wins, logits = differences(GAMES[name], folder / "net.nnue", folder / "saved_model")
    assert 0 < wins < 0.01
    assert logits < 0.05


@pytest.mark.usefixtures("chess_run")
def test_the_shipped_gomoku_nets_pooled_sums_do_not_wrap_on_the_largest_board(tmp_path):
    from pyengines.nets.cell_net import CellNet
    from pyengines.nets.net_file import identity
    from pyengines.nets.saved_model import save

    game = GAMES["gomoku"]
    header, weights = read_nnue(shipped_net(game.name), game)
    net = CellNet(game.core.shape, header["hidden"], header["policy_hidden"])
    net.import_weights(weights)
    save(net, identity(game), tmp_path / "floats")
    rng, errors = random.Random(0), []
    with Model(game, "") as integers, Model(game, tmp_path / "floats") as floats:
        for rule in ("freestyle", "exact", "renju"):
            board, _ = game.core.parse("", f"22x22,{rule}")
            while board.result() is None:
                if board.ply() % 5 == 0:
                    a, b = (game.core.evaluate(net.player(), board) for net in (integers, floats))
                    errors.append((abs(a[0][0] - b[0][0]), np.abs(np.subtract(a[1], b[1])).max()))
                board.play(rng.choice(board.legal_moves()))
    assert len(errors) > 80
    assert (np.max(errors, axis=0) < (0.1, 0.5)).all()


def test_a_run_starts_from_exactly_the_shipped_net(chess_run):
    assert differences(GAMES["chess"], "", chess_run / "nets" / "0000" / "net.nnue") == (0, 0)


@pytest.mark.usefixtures("chess_run")
@pytest.mark.parametrize("name", SHIPPED)
def test_a_widened_net_plays_as_before(tmp_path, name):
    from pyengines.nets.architectures import SparseNet
    from pyengines.nets.cell_net import CellNet

    game = GAMES[name]
    header, weights = read_nnue(shipped_net(game.name), game)
    wider = (CellNet if game.core.shape.has_cells else SparseNet)(
        game.core.shape, header["hidden"] + 64, header["policy_hidden"] + 32
    )
    wider.grow_from(weights)
    write_nnue(tmp_path / "wider.nnue", game, wider.export_weights(), {})
    assert differences(game, "", tmp_path / "wider.nnue") == (0, 0)


def test_the_cores_gradients_of_a_cell_net_equal_tensorflows(gomoku_run):
    from pyengines.nets.cell_net import CellNet
    from pyengines.nets.tensorflow_setup import tf
    from pyengines.training.shards import ShardStore

    game = GAMES["gomoku"]
    header, weights = read_nnue(gomoku_run / "best.nnue", game)
    net = CellNet(game.core.shape, header["hidden"], header["policy_hidden"])
    net.import_weights(weights)
    picks = np.arange(50, dtype=np.uint32)
    batch = ShardStore(gomoku_run / "shards", game, print).load(1, 2).batch(picks, picks, False)

    def gradients(fused):
        with tf.GradientTape() as tape:
            outputs = net.call(batch, training=fused)
            loss = sum(tf.reduce_sum(tf.sin(output)) for output in outputs.values())
        return tape.gradient(loss, net.trainable_weights)

    for ours, theirs in zip(gradients(True), gradients(False), strict=True):
        expected = tf.convert_to_tensor(theirs).numpy()
        assert np.abs(ours - expected).max() < 1e-3 * np.abs(expected).max()


def test_the_cores_sums_have_the_values_and_gradients_of_tensorflows():
    pytest.importorskip("tensorflow")
    from pyengines.nets import sparse_ops
    from pyengines.nets.tensorflow_setup import tf

    chance = np.random.default_rng(0)
    weights = [tf.Variable(chance.random(s, np.float32) / 2) for s in ((9, 64), (9, 64), 9)]
    table, units, numbers = weights
    rows, owners, places = (chance.integers(9, size=s, dtype=np.int32) for s in (30, 30, (30, 3)))

    def results(fused):
        with tf.GradientTape() as tape:
            sums = [
                sparse_ops.sum_rows(table, rows, np.sort(owners), 11, fused),
                sparse_ops.sum_outputs(1 * units, table, places, owners, fused),
                sparse_ops.sum_picked(numbers, places, fused),
            ]
            loss = sum(tf.reduce_sum(tf.sin(each)) for each in sums)
        return sums + [tf.convert_to_tensor(each) for each in tape.gradient(loss, weights)]

    for plain, fast in zip(results(False), results(True), strict=True):
        assert plain.numpy() == pytest.approx(fast.numpy(), abs=1e-4)


@pytest.mark.parametrize(("first", "second"), [(2, 0), (0, 2), (-1, 0), (0, -1)])
def test_the_core_refuses_a_row_outside_its_matrix(first, second):
    matrix, firsts, seconds = np.ones((2, 32)), np.array([first]), np.array([second])
    with pytest.raises(InputError, match="does not fit"):
        _core.add_rows(matrix, firsts, seconds, np.ones(1), 2)
    with pytest.raises(InputError, match="does not fit"):
        _core.dot_rows(matrix, firsts, matrix, seconds)


@pytest.mark.parametrize(
    "threat_inputs", [GAMES["chess"].core.shape.threat_inputs + 1, -1, "many", None, 1.5]
)
def test_a_net_with_unknown_threat_inputs_is_refused(tmp_path, threat_inputs):
    header, weights = NET.read(shipped_net("chess"))
    NET.write(tmp_path / "net.nnue", header | {"clues": threat_inputs}, bytes(weights))
    with pytest.raises(InputError, match="need a newer pyengines"):
        Engine("chess", {"Model": tmp_path / "net.nnue"})


@pytest.mark.usefixtures("chess_run")
def test_a_saved_model_and_a_checkpoint_without_threat_inputs_play_as_their_net(tmp_path):
    from pyengines.nets.architectures import SparseNet
    from pyengines.nets.saved_model import save

    game, old = GAMES["chess"], ROOT / "tests" / "stored" / "1" / "chess" / "best.nnue"
    header, weights = read_nnue(old, game)
    weights["input_weights"] = weights["input_weights"][:768]
    shape, widths = game.core.shape, (header["hidden"], header["policy_hidden"])
    kept = "has_cells", "buckets", "move_outputs", "move_features"
    net = SparseNet(
        SimpleNamespace(inputs=768, **{key: getattr(shape, key) for key in kept}), *widths
    )
    net.import_weights(weights)
    save(net, {"game": "chess", "features": 1}, tmp_path / "model")
    assert max(differences(game, old, tmp_path / "model")) < 0.01

    net = SparseNet(shape, *widths)
    net.import_weights(weights)
    write_nnue(tmp_path / "resumed.nnue", game, net.export_weights(), {})
    assert differences(game, old, tmp_path / "resumed.nnue") == (0, 0)


@pytest.mark.parametrize("name", ["best", "best.nnue"])
def test_another_games_net_is_refused(connect4_run, name):
    with pytest.raises(InputError, match="'connect4', not for chess"):
        Engine("chess", {"Model": connect4_run / name})


def test_a_damaged_saved_model_is_refused(connect4_run, tmp_path):
    folder = shutil.copytree(connect4_run / "best", tmp_path / "model")
    (folder / "saved_model.pb").write_bytes(b"nonsense")
    with pytest.raises(InputError, match="cannot use the SavedModel"):
        Engine("connect4", {"Model": folder})


def test_threads_search_through_a_saved_model_at_an_awkward_path(connect4_run, tmp_path):
    folder = shutil.copytree(connect4_run / "best", tmp_path / "run[1] 50%")
    with Engine("connect4", {"Model": folder, "Threads": 2, "Tactics": False}) as engine:
        assert engine.search(Limits(nodes=3000), "4455").move in ("3", "6")
        assert engine.search(Limits(nodes=2000), "").nodes >= 2000
