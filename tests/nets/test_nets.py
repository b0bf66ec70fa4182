"""The quantised net, the SavedModel and the trainer must all be the same function."""

import random
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT
from random_games import random_boards

from pyengines import Engine, InputError, Limits
from pyengines.games import GAMES
from pyengines.nets.architecture import Architecture
from pyengines.nets.model import Model
from pyengines.nets.net_file import NET, read_net, shipped_net
from pyengines.nets.quantise import float_weights, write_nnue

SHIPPED = [name for name in GAMES if shipped_net(name)]


def differences(game, first, second):
    """Mean differences in win chance and in move logits, less any shift that all moves share."""
    wins, logits = [], []
    with Model(game, first) as one, Model(game, second) as other:
        for board in random_boards(game, 400):
            a, b = (game.core.evaluate(model.player(), board) for model in (one, other))
            wins.append(abs(a[0][0] - b[0][0]))
            gaps = np.subtract(a[1], b[1])
            logits.append(np.abs(gaps - gaps.mean()).mean())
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
    file = read_net(shipped_net(game.name), game)
    net = CellNet(game.core.shape, file.architecture)
    net.import_weights(float_weights(file, game))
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
    from pyengines.nets.cell_net import CellNet
    from pyengines.nets.perspective_net import PerspectiveNet

    game = GAMES[name]
    file = read_net(shipped_net(game.name), game)
    settings = file.architecture.settings()
    widths = {name: width + 32 for name, width in settings.items() if name != "mixing"}
    architecture = Architecture.for_game(game.core.shape, **widths)
    wider = (CellNet if game.core.shape.has_cells else PerspectiveNet)(
        game.core.shape, architecture
    )
    wider.grow_from(float_weights(file, game))
    write_nnue(tmp_path / "wider.nnue", game, architecture, wider.export_weights(), {})
    assert differences(game, "", tmp_path / "wider.nnue") == (0, 0)


def test_a_gomoku_net_that_gains_a_mixing_layer_plays_as_before(tmp_path):
    from pyengines.nets.cell_net import MixingCellNet

    game = GAMES["gomoku"]
    file = read_net(shipped_net(game.name), game)
    settings = file.architecture.settings() | {"mixing": True}
    architecture = Architecture.for_game(game.core.shape, **settings)
    mixing = MixingCellNet(game.core.shape, architecture)
    mixing.grow_from(float_weights(file, game))
    write_nnue(tmp_path / "mixing.nnue", game, architecture, mixing.export_weights(), {})
    wins, logits = differences(game, "", tmp_path / "mixing.nnue")
    assert wins < 0.01  # as between any net's two forms, since the layer rounds in its own way
    assert logits < 0.05


@pytest.mark.usefixtures("chess_run")
def test_one_build_runs_a_net_with_a_hidden_value_layer_as_keras_does(tmp_path):
    from pyengines.nets.net_file import identity
    from pyengines.nets.perspective_net import PerspectiveNet
    from pyengines.nets.saved_model import save

    game = GAMES["chess"]
    file = read_net(shipped_net("chess"), game)
    deeper = Architecture("perspectives", {**file.architecture.widths, "value": 64})
    net = PerspectiveNet(game.core.shape, deeper)
    net.grow_from(float_weights(file, game))
    net.unit_value_weights.assign(np.random.default_rng(0).normal(0, 0.2, (12, 64)))
    write_nnue(tmp_path / "deeper.nnue", game, deeper, net.export_weights(), {})
    save(net, identity(game), tmp_path / "floats")
    assert differences(game, tmp_path / "deeper.nnue", tmp_path / "floats")[0] < 0.003
    assert differences(game, tmp_path / "deeper.nnue", "")[0] > 0.02


LAYER = {"name": "input", "units": 32, "activation": "screlu"}
POLICY = {"name": "policy", "units": 32, "activation": "crelu"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"architecture": "transformer"}, "'transformer', needs a newer"),
        ({"layers": [LAYER | {"activation": "gelu"}, POLICY]}, "layers need a newer"),
        ({"layers": [LAYER, POLICY, POLICY | {"name": "third"}]}, "layers need a newer"),
        ({"layers": [LAYER]}, "lacks the layer 'policy'"),
        ({"layers": [LAYER | {"units": 33}, POLICY]}, "multiple of 32"),
        ({"layers": [LAYER | {"units": 2**30}, POLICY]}, "multiple of 32"),
        ({"layers": [LAYER, POLICY]}, "too many weights"),
        ({"layers": [LAYER | {"units": "32"}, POLICY]}, "damaged"),
        ({"layers": 3}, "damaged"),
        ({"features": {"version": 1, "king_buckets": 4}}, "inputs that need a newer"),
    ],
)
def test_a_net_whose_header_this_build_cannot_follow_is_refused(tmp_path, change, cause):
    header, weights = NET.read(shipped_net("chess"))
    NET.write(tmp_path / "net.nnue", header | change, bytes(weights))
    with pytest.raises(InputError, match=cause):
        Engine("chess", {"Model": tmp_path / "net.nnue"})


@pytest.mark.parametrize(
    "threat_inputs", [GAMES["chess"].core.shape.threat_inputs + 1, -1, "many", None, 1.5]
)
def test_a_net_with_unknown_threat_inputs_is_refused(tmp_path, threat_inputs):
    header, weights = NET.read(shipped_net("chess"))
    header["features"]["threat_inputs"] = threat_inputs
    NET.write(tmp_path / "net.nnue", header, bytes(weights))
    with pytest.raises(InputError, match="need a newer pyengines"):
        Engine("chess", {"Model": tmp_path / "net.nnue"})


@pytest.mark.usefixtures("chess_run")
def test_a_saved_model_and_a_checkpoint_without_threat_inputs_play_as_their_net(tmp_path):
    from pyengines.nets.perspective_net import PerspectiveNet
    from pyengines.nets.saved_model import save

    game, old = GAMES["chess"], ROOT / "tests" / "stored" / "1" / "chess" / "best.nnue"
    file = read_net(old, game)
    weights = float_weights(file, game)
    weights["input_weights"] = weights["input_weights"][:768]
    shape, architecture = game.core.shape, file.architecture
    kept = (
        "height",
        "width",
        "input_planes",
        "move_planes",
        "buckets",
        "move_outputs",
        "move_features",
    )
    net = PerspectiveNet(
        SimpleNamespace(inputs=768, **{key: getattr(shape, key) for key in kept}), architecture
    )
    net.import_weights(weights)
    save(net, {"game": "chess", "features": {"version": 1}}, tmp_path / "model")
    assert max(differences(game, old, tmp_path / "model")) < 0.01

    net = PerspectiveNet(shape, architecture)
    net.import_weights(weights)
    write_nnue(tmp_path / "resumed.nnue", game, architecture, net.export_weights(), {})
    assert differences(game, old, tmp_path / "resumed.nnue") == (0, 0)


@pytest.mark.usefixtures("chess_run")
def test_a_gomoku_net_without_caro_plays_it_as_the_rule_that_it_adds_to(tmp_path):
    from pyengines.nets.cell_net import CellNet
    from pyengines.nets.saved_model import save

    game, old = GAMES["gomoku"], ROOT / "tests" / "stored" / "1" / "gomoku" / "best.nnue"
    file, shape = read_net(old, game), game.core.shape
    weights = float_weights(file, game)
    weights["input_weights"] = weights["input_weights"][:3310]
    earlier = SimpleNamespace(inputs=3310, buckets=shape.buckets, move_features=shape.move_features)
    net = CellNet(earlier, file.architecture)
    net.import_weights(weights)
    save(net, {"game": "gomoku", "features": {"version": 1}}, tmp_path / "model")
    resumed = CellNet(shape, file.architecture)
    resumed.import_weights(weights)
    write_nnue(tmp_path / "resumed.nnue", game, file.architecture, resumed.export_weights(), {})

    for source in (old, tmp_path / "model", tmp_path / "resumed.nnue"):
        with Model(game, source) as model:
            rules = ("freestyle", "caro", "exact", "exact-caro")
            values = [
                game.core.evaluate(model.player(), game.core.parse("h8i9j7", rule)[0])[0]
                for rule in rules
            ]
        assert values[0] == values[1] != values[2] == values[3]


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
