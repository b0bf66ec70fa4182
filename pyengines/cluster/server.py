"""The inference server, which is a Ray actor, and the trainer's care of it."""

from __future__ import annotations

import asyncio
import os
import secrets
import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pyengines.cluster import wire
from pyengines.cluster.batcher import Answer, Batcher, Load, Net, Positions
from pyengines.cluster.machine import INFERENCE
from pyengines.cluster.parcels import Parcel
from pyengines.cluster.pool import Node, on_node
from pyengines.cluster.ray_setup import ray
from pyengines.games import GAMES

Refusal = Literal["busy", "unknown net"]

#: A gate needs two, and self-play may still be using two more.
_KEPT_NETS = 6


class Report(NamedTuple):
    load: Load = Load()
    cpu_seconds: float = 0
    device: str = "no net yet"


class InferenceServer:
    """It keeps nothing that matters: a client that finds its net unknown sends it again."""

    def __init__(self, batch_size: int) -> None:
        self._batcher = Batcher(batch_size)
        self._nets: dict[str, Net] = {}
        self._loading = asyncio.Lock()
        self._device = Report().device

    async def evaluate(self, key: str, request: bytes, urgent: bool) -> bytes | Refusal:
        if key not in self._nets:
            return "unknown net"
        self._nets[key] = net = self._nets.pop(key)  # the last is the last to go
        answer = self._batcher.submit(net, wire.read_positions(request), urgent)
        return wire.write_answer(await asyncio.wrap_future(answer)) if answer else "busy"

    async def learn(self, game: str, model: Parcel) -> None:
        """Other nets go on answering meanwhile."""
        async with self._loading:
            if model.key not in self._nets:
                self._nets[model.key] = await asyncio.to_thread(self._open, game, model)
            if len(self._nets) > _KEPT_NETS:
                del self._nets[next(iter(self._nets))]

    async def report(self) -> Report:
        return Report(self._batcher.load, time.process_time(), self._device)

    def _open(self, game: str, model: Parcel) -> Net:
        # Ray asks for one thread, as suits a worker.
        os.environ.pop("OMP_NUM_THREADS", None)
        from pyengines.nets import saved_model
        from pyengines.nets.tensorflow_setup import tf

        with model.unpacked() as folder:
            signature = saved_model.load(folder, GAMES[game])
        self._device = "GPU" if tf.config.list_logical_devices("GPU") else "CPU"

        def net(positions: Positions) -> Answer:
            outputs = signature(**positions)
            return outputs["value"].numpy(), outputs["policy"].numpy()

        return net


class ServerKeeper:
    """Keeps a server running under one name, on the best machine that the cluster has."""

    def __init__(self, batch_size: int, warn: Callable[[str], None]) -> None:
        self.name = f"inference-{secrets.token_hex(8)}"
        self.batch_size = batch_size
        self._warn = warn
        self._actor: Any = None
        self._node: Node | None = None
        self._question: Any = None
        self._latest = Report()
        #: Those of the servers that have gone.
        self._earlier = Report()

    @property
    def place(self) -> str | None:
        return f"{self._node.ip}, {self._latest.device}" if self._node else None

    @property
    def totals(self) -> Report:
        earlier, latest = self._earlier, self._latest
        load = Load(*(a + b for a, b in zip(earlier.load, latest.load, strict=True)))
        return Report(load, earlier.cpu_seconds + latest.cpu_seconds, latest.device)

    def tend(self, nodes: list[Node]) -> None:
        """Call it every second or so. It does not wait for the server."""
        best = max(nodes, key=self._fitness)
        if self._node and self._node != best:
            self._dismiss()
        if not self._node:
            self._start(best)
        elif ray.wait([self._question], timeout=0)[0]:
            try:
                self._latest = ray.get(self._question)
                self._question = self._actor.report.remote()
            except ray.exceptions.RayError:
                self._warn("the inference server has stopped; starting another")
                self._dismiss()

    def _fitness(self, node: Node) -> tuple[bool, ...]:
        is_here = node.id == ray.get_runtime_context().get_node_id()
        return INFERENCE in node.resources, "GPU" in node.resources, node == self._node, is_here

    def _start(self, node: Node) -> None:
        gpus = min(1, node.resources.get("GPU", 0))
        kind = on_node(InferenceServer, node, name=self.name, num_cpus=0, num_gpus=gpus)
        try:
            self._actor = kind.remote(self.batch_size)
        except ValueError:  # the last one still has the name
            return
        self._node, self._question = node, self._actor.report.remote()

    def _dismiss(self) -> None:
        ray.kill(self._actor)
        self._earlier, self._latest, self._node = self.totals, Report(), None
