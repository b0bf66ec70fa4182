"""The `.nnue` file: a header that says what the net is for, and its quantised weights."""

from __future__ import annotations

from pathlib import Path

from pyengines import _core
from pyengines.errors import InputError
from pyengines.games import weights_folder
from pyengines.games.game import Game
from pyengines.storage.envelope import Format, Header

NET = Format("net", b"PYENGNET", 1)


def shipped_net(game_name: str) -> Path | None:
    path = weights_folder(game_name) / f"{game_name}.nnue"
    return path if path.exists() else None


def identity(game: Game, variant: str = "") -> Header:
    """What every net, quantised or not, records about its inputs. The file format's name for the
    number of threat inputs is `clues`."""
    kind = game.kind_of(game.core.parse("", variant)[0])
    extras = {"kind": kind, "clues": game.core.shape.threat_inputs}
    return {"game": game.name, "features": game.core.shape.version} | {
        name: value for name, value in extras.items() if value
    }


def check_identity(header: Header, wanted: Header, path: Path) -> None:
    if header.get("game") != wanted["game"]:
        raise InputError(f"the net {path} is for {header.get('game')!r}, not for {wanted['game']}")
    has_known_threats = header.get("clues", 0) in range(wanted.get("clues", 0) + 1)
    if header.get("features") != wanted["features"] or not has_known_threats:
        raise InputError(f"the net {path} has inputs that need a newer pyengines")


def known_inputs(header: Header, shape: _core.FeatureShape) -> int:
    """A net may be older than the game's last threat inputs."""
    return shape.inputs - shape.threat_inputs + int(header.get("clues", 0))


def with_every_input(header: Header, weights: memoryview, shape: _core.FeatureShape) -> bytes:
    """Adds rows of zeros for the inputs that the net does not know."""
    known, row_bytes = known_inputs(header, shape), 2 * header["hidden"]
    end = known * row_bytes
    missing = (shape.inputs - known) * row_bytes if 0 < end < len(weights) else 0
    return b"".join((weights[:end], bytes(missing), weights[end:]))


def read_network(path: Path, game: Game) -> tuple[Header, _core.Network | _core.CellNetwork]:
    header, weights = NET.read(path)
    check_identity(header, identity(game), path)
    shape = game.core.shape
    try:
        widths = header["hidden"], header["policy_hidden"]
        network = _core.CellNetwork if shape.has_cells else _core.Network
        return header, network(with_every_input(header, weights, shape), shape, *widths)
    except (KeyError, TypeError):
        raise InputError(f"cannot use the net {path}: its header is damaged") from None
    except InputError as error:
        raise InputError(f"cannot use the net {path}: {error}") from None
