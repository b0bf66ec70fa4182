"""The `.nnue` file: a header that names the net's features and layers, and its weights."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from pyengines import _core
from pyengines.errors import InputError
from pyengines.games import weights_folder
from pyengines.games.game import Game
from pyengines.nets.architecture import Architecture
from pyengines.storage import migrations
from pyengines.storage.envelope import Format, Header

NET = Format("net", b"PYENGNET", 2, (migrations.net_1_to_2,))
#: The kinds of input that a game may gain more of. See `FeatureShape` in cpp/nnue/features.h.
_LATER_INPUTS = ("threat_inputs", "extra_bases")


class NetFile(NamedTuple):
    header: Header
    architecture: Architecture
    #: With rows that stand in for the inputs that the net does not know.
    weights: bytes
    network: _core.Network | _core.CellNetwork


def shipped_net(game_name: str) -> Path | None:
    path = weights_folder(game_name) / f"{game_name}.nnue"
    return path if path.exists() else None


def identity(game: Game, variant: str = "") -> Header:
    """What every net, quantised or not, records about its inputs."""
    shape, kind = game.core.shape, game.kind_of(game.core.parse("", variant)[0])
    later = {name: count for name in _LATER_INPUTS if (count := getattr(shape, name))}
    features = {"version": shape.version, **later}
    return {"game": game.name, "features": features} | ({"kind": kind} if kind else {})


def check_identity(header: Header, wanted: Header, path: Path) -> None:
    if header.get("game") != wanted["game"]:
        raise InputError(f"the net {path} is for {header.get('game')!r}, not for {wanted['game']}")
    features, known = header.get("features"), wanted["features"]
    if not (
        isinstance(features, dict)
        and features.keys() <= known.keys()
        and features.get("version") == known["version"]
        and all(features.get(name, 0) in range(known.get(name, 0) + 1) for name in _LATER_INPUTS)
    ):
        raise InputError(f"the net {path} has inputs that need a newer pyengines")


def known_inputs(header: Header, shape: _core.FeatureShape) -> int:
    """A net may have fewer of the later inputs than the game, or none."""
    features = header["features"]
    return shape.inputs - sum(
        int(getattr(shape, name) - features.get(name, 0)) for name in _LATER_INPUTS
    )


def with_every_input(rows: bytes, row_bytes: int, shape: _core.FeatureShape) -> bytes:
    """A threat input that the rows lack is zero, and a base input is that of its bucket."""
    if not (missing := shape.inputs * row_bytes - len(rows)):
        return rows
    stand_ins = rows[-shape.buckets * row_bytes :][:missing] if shape.has_cells else bytes(missing)
    return rows + stand_ins


def read_net(path: Path, game: Game) -> NetFile:
    header, body = NET.read(path)
    check_identity(header, identity(game), path)
    shape = game.core.shape
    name, network = (
        ("cells", _core.CellNetwork) if shape.has_cells else ("perspectives", _core.Network)
    )
    try:
        architecture = Architecture.read(header, name)
        known, row_bytes = known_inputs(header, shape), 2 * architecture.widths["input"]
        end = known * row_bytes
        weights = bytes(body[:end])
        if end < len(body):
            weights = with_every_input(weights, row_bytes, shape) + body[end:]
        return NetFile(header, architecture, weights, network(weights, shape, architecture.widths))
    except ValueError as error:
        raise InputError(f"cannot use the net {path}: {error}") from None
