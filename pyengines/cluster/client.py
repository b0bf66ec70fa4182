"""A model whose positions the inference server evaluates."""

from __future__ import annotations

import itertools
import math
import threading
from typing import Any

from pyengines import _core
from pyengines.cluster import wire
from pyengines.cluster.parcels import Parcel
from pyengines.cluster.ray_setup import ray
from pyengines.games.game import Game
from pyengines.nets.model import BUILTIN, Model
from pyengines.nets.serving import Answer, Positions, Server

#: While one lane's games wait for the server, the other's search.
_LANES = 2
#: A request waits for as long as its lane's games come this close together.
_PATIENCE_SECONDS = 0.003
_URGENT_PATIENCE_SECONDS = 0.0002
_RETRY_SECONDS = 0.2
#: Only a net of planes needs these.
_POSITIONS = ("packed", "codes")


class RemoteModel(Model):
    """Each lane has one request under way, and repeats it until some server has answered."""

    def __init__(
        self,
        game: Game,
        model: Parcel,
        server: str,
        games: int,
        batch: int,
        urgent: bool = False,
        takes_planes: bool = False,
    ) -> None:
        """A match is `urgent`: its few games cannot fill batches, and the trainer waits for it."""
        super().__init__(game, BUILTIN)
        self._model = model
        self._server_name = server
        self._urgent = urgent
        self._unused = () if takes_planes else _POSITIONS
        self._server: Any = None
        self._closed = threading.Event()
        lanes = 1 if urgent else _LANES
        self._request_size = min(batch, math.ceil(games / lanes))
        self._servers = [Server(self._forward, takes_planes=takes_planes) for _ in range(lanes)]
        self._lanes = itertools.cycle(self._servers)

    def player(self) -> _core.Player:
        player = self._plain_player()
        player.queue = next(self._lanes).queue
        return player

    def close(self) -> None:
        self._closed.set()
        super().close()

    def _forward(self, queue: _core.EvalQueue) -> bool:
        patience = _URGENT_PATIENCE_SECONDS if self._urgent else _PATIENCE_SECONDS
        positions = queue.take(self._request_size, patience)
        if positions is None or (answer := self._ask(positions)) is None:
            return False
        queue.answer(*answer)
        return True

    def _ask(self, positions: Positions) -> Answer | None:
        """None once the model is closed."""
        request = wire.write_positions({**positions, **{n: positions[n][:0] for n in self._unused}})
        while not self._closed.is_set():
            try:
                server = self._server = self._server or ray.get_actor(self._server_name)
                reply = ray.get(server.evaluate.remote(self._model.key, request, self._urgent))
                if isinstance(reply, bytes):
                    return wire.read_answer(reply, len(positions["buckets"]))
                if reply == "unknown net":
                    ray.get(server.learn.remote(self._game.name, self._model))
                    continue
            except (ray.exceptions.RayError, ValueError):  # it has failed, gone, or yet to come
                self._server = None
            self._closed.wait(_RETRY_SECONDS)
        return None
