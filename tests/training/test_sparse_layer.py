"""The core's share of a training step, against NumPy and against TensorFlow's own gradients."""

import math

import numpy as np
import pytest
from runs import whole_window

from pyengines import InputError, _core
from pyengines.games import GAMES
from pyengines.training.self_play_settings import Settings

#: So large that a step is the rate times the gradient over the floor.
HIGH_FLOOR = 1e6
#: Then the first step is the gradient, after the bias correction.
UNIT_RATE = 10 * HIGH_FLOOR


def layer_of(
    weights,
    *,
    bias=False,
    screlu=False,
    limit=100,
    floor=HIGH_FLOOR,
    parts=1,
    planes=(0, 1, 1),
    kernel="auto",
):
    return _core.SparseLayer(weights, bias, screlu, limit, floor, parts, planes, kernel)


@pytest.mark.parametrize("kernel", _core.kernels())
@pytest.mark.parametrize("width", [32, 96, 224])
@pytest.mark.parametrize("screlu", [False, True])
def test_every_kernel_pools_projects_and_differentiates_as_numpy_does(kernel, width, screlu):
    random = np.random.default_rng(width)
    weights = random.normal(0.1, 0.3, (151, width)).astype("f4")
    rows, owners = random.integers(150, size=(40, 4)), np.sort(random.integers(12, size=40))
    vectors, pooled_gradient = random.normal(size=(2, 13, width)).astype("f4")
    product_gradients = random.normal(size=40).astype("f4")

    sums = weights[rows[:, :3]].sum(1) + weights[-1]
    active, slopes = (
        (sums.clip(0, 1) ** 2, 2 * sums * (sums > 0) * (sums < 1)) if screlu else (sums, 1)
    )
    pooled, gradients = np.zeros((13, width)), np.zeros_like(weights)
    np.add.at(pooled, owners, active)
    sum_gradients = slopes * (
        pooled_gradient[owners] + product_gradients[:, None] * vectors[owners]
    )
    for column in (*rows.T[:3], np.full(40, -1)):
        np.add.at(gradients, column, sum_gradients)

    layer = layer_of(weights, bias=True, screlu=screlu, parts=2, kernel=kernel)
    bags = _core.Bags.of_size(rows, 3, owners, 13)
    assert layer.pool(bags, None) == pytest.approx(pooled, abs=1e-4)
    assert layer.project(bags, vectors) == pytest.approx(
        (active * vectors[owners]).sum(1), abs=1e-3
    )
    layer.backward(0, bags, layer.pool(bags, None), pooled_gradient, None, None)
    layer.backward(1, bags, None, None, vectors, product_gradients)
    for _ in range(2):  # the second time there is no gradient left
        layer.descend(0, UNIT_RATE, 0)
        layer.descend(1, UNIT_RATE, 0)
    assert weights - layer.weights() == pytest.approx(gradients, abs=1e-3)


def test_a_step_is_rmsprops_on_the_rows_in_use_and_all_but_the_bias_decay():
    weights = np.random.default_rng(0).uniform(-0.4, 0.4, (6, 32)).astype("f4")
    layer = layer_of(weights, bias=True, limit=0.5, floor=0.01)
    bags = _core.Bags.one_each([3, 3, 0, 3], [0, 0, 2, 2], 3)
    layer.backward(0, bags, None, np.outer([2, 9, -1], np.ones(32)), None, None)
    layer.descend(0, 0.02, 0.1)
    weights[:-1] *= 0.9
    for row, slope in ((0, -1), (3, 3), (5, 10)):
        weights[row] -= 0.02 * slope / math.sqrt(slope**2 + 0.01)
    assert layer.weights() == pytest.approx(weights.clip(-0.5, 0.5), abs=1e-5)


def test_a_planes_rank_and_file_and_all_its_cells_share_a_cells_step():
    layer = layer_of(np.zeros((13, 32)), planes=(2, 2, 3), parts=2)
    layer.backward(1, _core.Bags.one_each([7, 12], [0, 0], 1), None, np.ones((1, 32)), None, None)
    layer.descend(0, UNIT_RATE, 0)
    layer.descend(1, UNIT_RATE, 0)
    assert -layer.weights()[:, 0] == pytest.approx([0] * 6 + [2, 4, 2, 1, 2, 1] + [1])


@pytest.mark.parametrize(
    ("rows", "owners"),
    [
        ([2], [0]),
        ([-1], [0]),
        ([1 << 16], [0]),
        ([0], [2]),
        ([0], [-1]),
        ([0, 0], [1, 0]),
        ([0], []),
    ],
)
def test_a_row_or_an_owner_out_of_place_is_refused(rows, owners):
    with pytest.raises(InputError, match="not fit"):
        layer_of(np.ones((2, 32))).pool(_core.Bags.one_each(rows, owners, 2), None)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("chess", {"value_hidden": 32}),
        ("connect4", {}),
        ("gomoku", {}),
        ("gomoku", {"mixing": True}),
    ],
)
def test_the_cpus_passes_give_the_outputs_and_gradients_of_the_keras_model(name, shape, request):
    batch = whole_window(request.getfixturevalue(f"{name}_run") / "shards", name).sample(
        False, 50, 99
    )[0]
    from pyengines.nets.tensorflow_setup import tf
    from pyengines.training.learning.losses import policy_loss_and_entropy, value_loss
    from pyengines.training.learning.nnue_passes import NnuePasses
    from pyengines.training.learning.sparse_optimiser import dense_weights, sparse_layers
    from pyengines.training.self_play_recipe import untrained_net

    settings = Settings(hidden=64, **shape)
    net, random = untrained_net(GAMES[name], settings), np.random.default_rng(0)
    before = {
        k: w + random.normal(0, 0.02, w.shape).astype("f4") for k, w in net.export_weights().items()
    }
    net.import_weights(before)
    with tf.GradientTape() as tape:
        outputs = net.call(batch)
        loss = value_loss(outputs["value"], batch, settings)
        loss += settings.policy_weight * policy_loss_and_entropy(outputs["policy"], batch)[0]
        loss *= 50
    expected = tape.gradient(loss, {weight.name: weight for weight in net.trainable_weights})

    passes, layers = NnuePasses(net, settings), sparse_layers(net, HIGH_FLOOR)
    for key, output in passes.forward(layers, batch).items():
        assert np.asarray(output) == pytest.approx(outputs[key].numpy(), abs=1e-4)
    dense = passes.backward(layers, 0, batch)
    found = {weight.name: g.numpy() for weight, g in zip(dense_weights(net), dense, strict=True)}
    for table, layer in zip(net.tables, layers, strict=True):
        layer.descend(0, UNIT_RATE / 100, 0)
        rows, count = layer.weights(), len(before[table.weights])
        found[table.weights] = 100 * (before[table.weights] - rows[:count])
        if table.biases:
            found[table.biases] = 100 * (before[table.biases] - rows[-1])
    assert found.keys() == expected.keys()
    for key, gradient in found.items():
        theirs = tf.convert_to_tensor(expected[key]).numpy()
        assert np.abs(gradient - theirs).max() < 2e-3 * np.abs(theirs).max(), key


def test_two_threads_learn_what_one_does(connect4_run):
    from pyengines.training.learning.learner import Learner
    from pyengines.training.self_play_recipe import untrained_net

    start, results = untrained_net(GAMES["connect4"], Settings(hidden=32)).export_weights(), []
    for threads in (1, 2):
        settings = Settings(hidden=32, batch_size=2048, threads=threads)
        net = untrained_net(GAMES["connect4"], settings)
        net.import_weights(start)
        learner, window = Learner(net, settings), whole_window(connect4_run / "shards", "connect4")
        sample = window.sample(False, 2000, 2000)
        before = learner.measure(sample)["value_loss"]
        learner.fit(window, 30, 0.01, 0, math.inf, lambda _: None)
        results.append(before - learner.measure(sample)["value_loss"])
    assert 0.01 < results[0] == pytest.approx(results[1], rel=0.1)
