"""Opens whatever the `Model` option names."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Self

from pyengines import _core
from pyengines.errors import InputError, summary
from pyengines.games import has_part, load_part, weights_folder
from pyengines.games.game import Game
from pyengines.nets.net_file import read_net, shipped_net
from pyengines.nets.serving import ModelFunction, Server, serve
from pyengines.storage.files import user_path

BUILTIN = "builtin"
SHIPPED = "shipped"


def find_model(game_name: str, source: str | Path) -> Path | None:
    """A file, a SavedModel's folder, or None for the built-in evaluator."""
    if source in ("", SHIPPED):
        return shipped_net(game_name)
    if source == BUILTIN:
        return None
    if named := named_model(game_name, str(source)):
        return named
    path = user_path(source)
    try:
        is_folder = path.is_dir()
        if is_folder and path.name in ("policy", "value") and is_split(path.parent):
            raise InputError(f"{path} is half of a model; give the folder that holds both halves")
        if is_folder and not (path / "saved_model.pb").exists() and not is_split(path):
            raise InputError(f"the folder {path} is not a SavedModel: it has no saved_model.pb")
    except OSError as error:
        raise InputError(f"cannot read the net {str(source)[:200]}: {error}") from None
    return path


def named_model(game_name: str, name: str) -> Path | None:
    """A shipped model other than the default."""
    return {path.name: path for path in weights_folder(game_name).glob("*/")}.get(name)


def is_split(path: Path) -> bool:
    """Whether the folder holds a policy net and a value net as two SavedModels."""
    return os.path.exists(path / "policy" / "saved_model.pb")  # noqa: PTH110 (never raises)


def _attach(player: _core.Player, server: Server) -> None:
    player.queue = server.queue


class Model:
    """A `.nnue` file, a folder, a shipped model's name, `builtin`, "" for the default, or a
    function of planes."""

    def __init__(self, game: Game, source: str | Path | ModelFunction = "") -> None:
        self._game = game
        self._network: _core.Network | _core.CellNetwork | None = None
        #: The kind of position that it is for; None for any.
        self._kind: str | None = None
        #: The shape of its planes, if it takes those of one size of board.
        self._planes: list[int] | None = None
        self._is_default = source in ("", SHIPPED)
        self._servers: list[Server] = []
        self._attach: Callable[..., None] = _attach
        self._noun = "model function" if callable(source) else "SavedModel"
        if callable(source):
            from pyengines.nets.function_model import logits_of

            self._servers = [serve(partial(logits_of, source, game), takes_planes=True)]
            # Or its thread would hold on to the user's net for ever.
            weakref.finalize(self, self._servers[0].queue.close)
        else:
            self._open(find_model(game.name, source))

    def _open(self, path: Path | None) -> None:
        game = self._game
        if path and is_split(path):
            if not has_part(game.name, "nets.split_model"):
                raise InputError(
                    f"{path} is a policy net and a value net, which is not for {game.name}"
                )
            split_model = load_part(game.name, "nets.split_model")
            self._servers, self._attach = split_model.serve(path, game), split_model.attach
        elif path and path.is_dir():
            from pyengines.nets import saved_model

            label = saved_model.read_label(path)
            self._servers = [serve(saved_model.load(path, game), takes_planes="planes" in label)]
            self._kind, self._planes = label.get("kind"), label.get("planes")
        elif path:
            net = read_net(path, game)
            self._network, self._kind = net.network, net.header.get("kind")

    def serves(self, board: _core.Board) -> bool:
        fits = self._planes is None or self._planes == [*board.plane_shape()[:3]]
        return fits and self._kind in (None, self._game.kind_of(board))

    def check_serves(self, board: _core.Board) -> None:
        """The built-in evaluator stands in for the shipped net, but not for one that was chosen."""
        if self._is_default or self.serves(board):
            return
        if self._planes and self._kind in (None, self._game.kind_of(board)):
            own, wanted = (f"{size[1]}x{size[0]}" for size in (self._planes, board.plane_shape()))
        else:
            own, wanted = str(self._kind)[:100], self._game.kind_of(board)
        raise InputError(f"this Model is for {own}, not for {wanted}")

    def player(self) -> _core.Player:
        player = self._plain_player()
        if self._servers:
            self._attach(player, *self._servers)
        return player

    def _plain_player(self) -> _core.Player:
        player = _core.Player()
        if isinstance(self._network, _core.CellNetwork):
            player.cell_network = self._network
        else:
            player.network = self._network
        for name, value in self._game.search_parameters.items():
            setattr(player.parameters, name, value)
        return player

    @property
    def is_batched(self) -> bool:
        return bool(self._servers)

    @property
    def has_failed(self) -> bool:
        return any(server.failure is not None for server in self._servers)

    def check(self) -> None:
        """Raises if the model has stopped answering, since results are then worthless."""
        for server in self._servers:
            if (error := server.failure) is not None:
                kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
                raise InputError(f"the {self._noun} failed: {kind}{summary(error)}") from error

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
