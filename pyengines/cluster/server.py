"""The inference server, which is a Ray actor, and the trainer's care of it."""

from __future__ import annotations

import asyncio
import os
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from pyengines import __version__
from pyengines.cluster import wire
from pyengines.cluster.batcher import Batcher, Load, Net
from pyengines.cluster.machine import INFERENCE
from pyengines.cluster.parcels import Parcel
from pyengines.cluster.pool import MOST_FALSE_STARTS, Node, check_version, last_line, on_node
from pyengines.cluster.ray_setup import ray
from pyengines.errors import InputError, summary
from pyengines.games import GAMES

Refusal = Literal["busy", "unknown net"]

#: A gate needs two, and self-play may still be using two more.
_KEPT_NETS = 6


class Report(NamedTuple):
    load: Load = Load()
    cpu_seconds: float = 0
    device: str = "no net yet"
    #: Why it cannot serve, such as a missing library or too little memory.
    failure: str | None = None


class InferenceServer:
    """It keeps nothing that matters: a client that finds its net unknown sends it again."""

    def __init__(self, batch_size: int, version: str) -> None:
        check_version(version)
        self._failure: str | None = None
        self._batcher = Batcher(batch_size)
        self._nets: dict[str, Net] = {}
        self._loading = asyncio.Lock()
        self._device = Report().device

    async def evaluate(self, key: str, request: bytes, urgent: bool) -> bytes | Refusal:
        if key not in self._nets:
            return "unknown net"
        self._nets[key] = net = self._nets.pop(key)  # the last is the last to go
        answer = self._batcher.submit(net, wire.read_positions(request), urgent)
        with self._noting_failure():
            return wire.write_answer(await asyncio.wrap_future(answer)) if answer else "busy"

    async def learn(self, game: str, model: Parcel) -> None:
        """Other nets go on answering meanwhile."""
        async with self._loading:
            if model.key not in self._nets:
                with self._noting_failure():
                    self._nets[model.key] = await asyncio.to_thread(self._open, game, model)
            if len(self._nets) > _KEPT_NETS:
                del self._nets[next(iter(self._nets))]

    async def report(self) -> Report:
        return Report(self._batcher.load, time.process_time(), self._device, self._failure)

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        """Clients only ask again. The trainer moves the server."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, ray.exceptions.RayError):
                self._failure = summary(error)
            raise

    def _open(self, game: str, model: Parcel) -> Net:
        # Ray asks for one thread, as suits a worker.
        os.environ.pop("OMP_NUM_THREADS", None)
        from pyengines.nets import saved_model
        from pyengines.nets.tensorflow_setup import has_gpu

        with model.unpacked() as folder:
            net = saved_model.load(folder, GAMES[game])
        self._device = "GPU" if has_gpu() else "CPU"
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
        self._false_starts: Counter[Node] = Counter()
        #: Machines where it has failed, and why.
        self._unfit: dict[Node, str] = {}

    @property
    def place(self) -> str | None:
        return f"{self._node.ip}, {self._latest.device}" if self._node else None

    @property
    def totals(self) -> Report:
        earlier, latest = self._earlier, self._latest
        load = Load(*(a + b for a, b in zip(earlier.load, latest.load, strict=True)))
        return Report(load, earlier.cpu_seconds + latest.cpu_seconds, latest.device)

    def tend(self, nodes: list[Node]) -> None:
        """Call it every second or so. It does not wait, and raises if no machine can serve."""
        fit = [node for node in nodes if node not in self._unfit]
        if not fit:
            raise InputError(f"no machine can run the inference server: {self._unfit[nodes[0]]}")
        best = max(fit, key=self._fitness)
        if self._node and self._node != best:
            self._dismiss()
        if not self._node:
            self._start(best)
        elif ray.wait([self._question], timeout=0)[0]:
            self._hear(best)

    def _hear(self, node: Node) -> None:
        try:
            self._latest = ray.get(self._question)
        except ray.exceptions.RayError as error:
            self._false_starts[node] += 1
            if self._false_starts[node] == MOST_FALSE_STARTS:
                self._give_up(node, last_line(error))
            else:
                self._warn("the inference server has stopped; starting another")
                self._dismiss()
            return
        del self._false_starts[node]
        self._question = self._actor.report.remote()
        if self._latest.failure:
            self._give_up(node, self._latest.failure)

    def _give_up(self, node: Node, cause: str) -> None:
        self._warn(f"the inference server cannot run on {node.ip}: {cause}")
        self._unfit[node] = cause
        self._dismiss()

    def _fitness(self, node: Node) -> tuple[bool, ...]:
        is_here = node.id == ray.get_runtime_context().get_node_id()
        return INFERENCE in node.resources, "GPU" in node.resources, node == self._node, is_here

    def _start(self, node: Node) -> None:
        gpus = min(1, node.resources.get("GPU", 0))
        kind = on_node(InferenceServer, node, name=self.name, num_cpus=0, num_gpus=gpus)
        try:
            self._actor = kind.remote(self.batch_size, __version__)
        except ValueError:  # the last one still has the name
            return
        self._node, self._question = node, self._actor.report.remote()

    def _dismiss(self) -> None:
        ray.kill(self._actor)
        self._earlier, self._latest, self._node = self.totals, Report(), None
