"""The `.nnue` file: a header that says what the net is for, and its quantised weights."""

from __future__ import annotations

from pathlib import Path

from pyengines import _core
from pyengines._storage import Format, Header
from pyengines.errors import InputError
from pyengines.games.game import Game

NET = Format("net", b"PYENGNET", 1)


def shipped_file(name: str) -> Path | None:
    path = Path(__file__).with_name(name)
    return path if path.exists() else None


def shipped_net(game_name: str) -> Path | None:
    return shipped_file(f"{game_name}.nnue")


def identity(game: Game, variant: str = "") -> Header:
    """What every net, quantised or not, records about its inputs."""
    kind = game.kind_of(game.core.parse("", variant)[0])
    return {"game": game.name, "features": game.core.shape.version} | (
        {"kind": kind} if kind else {}
    )


def check_identity(header: Header, wanted: Header, path: Path) -> None:
    if header.get("game") != wanted["game"]:
        raise InputError(f"the net {path} is for {header.get('game')!r}, not for {wanted['game']}")
    if header.get("features") != wanted["features"]:
        raise InputError(f"the net {path} has inputs that need a newer pyengines")


def read_network(path: Path, game: Game) -> tuple[Header, _core.Network | _core.CellNetwork]:
    header, weights = NET.read(path)
    check_identity(header, identity(game), path)
    try:
        widths = header["hidden"], header["policy_hidden"]
        network = _core.CellNetwork if game.core.shape.has_cells else _core.Network
        return header, network(bytes(weights), game.core.shape, *widths)
    except (KeyError, TypeError):
        raise InputError(f"cannot use the net {path}: its header is damaged") from None
    except InputError as error:
        raise InputError(f"cannot use the net {path}: {error}") from None
