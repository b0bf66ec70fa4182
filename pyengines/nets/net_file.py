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


class NetFile(NamedTuple):
    header: Header
    architecture: Architecture
    #: With rows of zeros for the inputs that the net does not know.
    weights: bytes
    network: _core.Network | _core.CellNetwork


def shipped_net(game_name: str) -> Path | None:
    path = weights_folder(game_name) / f"{game_name}.nnue"
    return path if path.exists() else None


def identity(game: Game, variant: str = "") -> Header:
    """What every net, quantised or not, records about its inputs."""
    shape, kind = game.core.shape, game.kind_of(game.core.parse("", variant)[0])
    threats = {"threat_inputs": shape.threat_inputs} if shape.threat_inputs else {}
    features = {"version": shape.version, **threats}
    return {"game": game.name, "features": features} | ({"kind": kind} if kind else {})


def check_identity(header: Header, wanted: Header, path: Path) -> None:
    if header.get("game") != wanted["game"]:
        raise InputError(f"the net {path} is for {header.get('game')!r}, not for {wanted['game']}")
    features, known = header.get("features"), wanted["features"]
    if not (
        isinstance(features, dict)
        and features.keys() <= known.keys()
        and features.get("version") == known["version"]
        and features.get("threat_inputs", 0) in range(known.get("threat_inputs", 0) + 1)
    ):
        raise InputError(f"the net {path} has inputs that need a newer pyengines")


def known_inputs(header: Header, shape: _core.FeatureShape) -> int:
    """A net may have fewer threat inputs than the game, or none."""
    return shape.inputs - shape.threat_inputs + int(header["features"].get("threat_inputs", 0))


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
        missing = (shape.inputs - known) * row_bytes if end < len(body) else 0
        weights = b"".join((body[:end], bytes(missing), body[end:]))
        return NetFile(header, architecture, weights, network(weights, shape, architecture.widths))
    except ValueError as error:
        raise InputError(f"cannot use the net {path}: {error}") from None
