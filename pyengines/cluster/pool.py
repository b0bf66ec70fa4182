"""Runs jobs on one actor for each of a cluster's cores, while machines come and go."""

from __future__ import annotations

import queue
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pyengines import __version__
from pyengines.cluster.ray_setup import ray
from pyengines.errors import InputError, summary
from pyengines.training.worker_pool import Stop

T = TypeVar("T")

#: A job that has seen workers die this often is taken to be the cause. Deaths between two looks at
#: the cluster count once, since a machine's idle workers all die with it.
_MOST_LOSSES = 10
#: A machine is given up once this many workers in a row have died before their first word.
MOST_FALSE_STARTS = 3


@dataclass(frozen=True)
class Node:
    id: str
    ip: str
    resources: dict[str, float] = field(compare=False)


def living_nodes() -> list[Node]:
    return [
        Node(node["NodeID"], node["NodeManagerAddress"], node["Resources"])
        for node in ray.nodes()
        if node["Alive"]
    ]


def on_node(kind: type, node: Node, **options: Any) -> Any:
    """An actor's class, for that machine alone."""
    return ray.remote(kind).options(label_selector={"ray.io/node-id": node.id}, **options)


def last_line(error: BaseException) -> str:
    """Ray's errors hold a traceback, which ends with the cause."""
    return str(error).strip().rpartition("\n")[2][:300]


class Outcome(NamedTuple):
    value: Any
    failure: str | None
    cpu_seconds: float


class Actor:
    """`stop` runs beside `run`."""

    def __init__(self, bench: Callable[[], object]) -> None:
        self._bench = bench()
        self._stopped = -1
        self._cpu_seconds = 0.0

    def run(self, number: int, job: Callable[[Any, Stop], Any]) -> Outcome:
        value = failure = None
        try:
            value = job(self._bench, lambda: self._stopped == number)
        except ray.exceptions.RayError:
            raise
        except Exception as error:  # the trainer decides what follows
            failure = summary(error)
        before, self._cpu_seconds = self._cpu_seconds, time.process_time()
        return Outcome(value, failure, self._cpu_seconds - before)

    def stop(self, number: int) -> None:
        self._stopped = number


def check_version(wanted: str, *_: object) -> None:
    import pyengines

    if pyengines.__version__ != wanted:
        raise InputError(f"it has pyengines {pyengines.__version__}, and the trainer has {wanted}")


@dataclass(eq=False)
class _Job:
    call: Callable[[Any, Stop], Any]
    future: Future[Any]
    #: The looks at the cluster after which it lost a worker.
    losses: set[int] = field(default_factory=set)


@dataclass(eq=False)
class _Worker:
    node: Node
    actor: Any
    is_ready: bool = False
    job: _Job | None = None
    jobs_begun: int = 0


class Pool:
    """A job is repeated if its worker is lost, and its future gets one result however often it ran.
    Cancel a future to withdraw its job. All changes happen on the pool's own thread."""

    def __init__(self, bench: Callable[[], object], warn: Callable[[str], None]) -> None:
        """Each worker makes a `bench`, and passes it to its jobs."""
        self.machines = self.size = 0
        self.cpu_seconds = 0.0
        self._bench = bench
        self._warn = warn
        self._workers: set[_Worker] = set()
        self._idle: deque[_Worker] = deque()
        self._urgent: deque[_Job] = deque()
        self._others: deque[_Job] = deque()
        self._false_starts: Counter[Node] = Counter()
        self._given_up: set[Node] = set()
        #: Those with cores, when the cluster was last seen.
        self._nodes: set[Node] = set()
        #: Those that have lost a worker since.
        self._bereft: set[Node] = set()
        self._looks = 0
        self._failure: Exception | None = None
        self._events: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def submit(self, call: Callable[[Any, Stop], T], *, urgent: bool) -> Future[T]:
        job = _Job(call, Future())
        job.future.add_done_callback(partial(self._on_done, job))
        self._events.put(partial((self._urgent if urgent else self._others).append, job))
        return job.future

    def spread_over(self, nodes: list[Node]) -> None:
        self._events.put(partial(self._spread_over, nodes))

    def fail(self, error: Exception) -> None:
        """Every job raises it, now and later."""
        self._events.put(partial(_raise, error))

    def close(self) -> None:
        self._events.put(None)
        self._thread.join()

    def _run(self) -> None:
        while event := self._events.get():
            try:
                event()
                self._dispatch()
            except Exception as error:  # whatever it is, nobody must wait for ever
                self._failure = self._failure or error
            if self._failure:
                for job in [*self._urgent, *self._others, *(w.job for w in self._workers if w.job)]:
                    _settle(job.future.set_exception, self._failure)

    def _dispatch(self) -> None:
        while self._idle and (jobs := self._urgent or self._others):
            if not (job := jobs.popleft()).future.done():
                self._begin(self._idle.popleft(), job)

    def _begin(self, worker: _Worker, job: _Job) -> None:
        worker.job = job
        worker.jobs_begun += 1
        reply = worker.actor.run.remote(worker.jobs_begun, job.call).future()
        reply.add_done_callback(lambda done: self._events.put(partial(self._end, worker, done)))

    def _end(self, worker: _Worker, reply: Future[Outcome]) -> None:
        if worker not in self._workers:
            return
        if error := reply.exception():
            self._lose(worker, error)
            return
        value, failure, cpu_seconds = reply.result()
        self.cpu_seconds += cpu_seconds
        if failure:
            self._give_up(worker.node, failure)
            return
        assert worker.job
        _settle(worker.job.future.set_result, value)
        worker.job = None
        self._idle.append(worker)
        if not worker.is_ready:
            worker.is_ready = True
            del self._false_starts[worker.node]
            self._count()

    def _lose(self, worker: _Worker, error: BaseException) -> None:
        if job := worker.job:
            job.losses.add(self._looks)
            if len(job.losses) == _MOST_LOSSES:
                self._failure = ChildProcessError(f"workers keep dying: {summary(error)}")
        self._dismiss(worker)
        if worker.is_ready:
            self._bereft.add(worker.node)
        else:
            self._false_starts[worker.node] += 1
            cores = worker.node.resources["CPU"]
            if self._false_starts[worker.node] >= MOST_FALSE_STARTS * cores:
                self._give_up(worker.node, f"no worker starts there: {last_line(error)}")

    def _give_up(self, node: Node, cause: str) -> None:
        self._given_up.add(node)
        for worker in [each for each in self._workers if each.node == node]:
            self._dismiss(worker)
        if self._workers:
            self._warn(f"going on without {node.ip}: {cause}")
        else:
            self._failure = InputError(f"no machine can do the work; on {node.ip}, {cause}")

    def _dismiss(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        with suppress(ValueError):
            self._idle.remove(worker)
        if worker.job and worker.is_ready:
            self._urgent.appendleft(worker.job)
        ray.kill(worker.actor)
        self._count()

    def _spread_over(self, nodes: list[Node]) -> None:
        self._looks += 1
        earlier, self._nodes = self._nodes, {node for node in nodes if "CPU" in node.resources}
        for node in earlier - self._nodes:
            self._warn(f"{node.ip} has left the cluster; others take over its work")
        for node in self._bereft & self._nodes:
            self._warn(f"a worker on {node.ip} has died; another takes over its work")
        self._bereft.clear()
        for worker in [each for each in self._workers if each.node not in self._nodes]:
            self._dismiss(worker)
        present = Counter(worker.node for worker in self._workers)
        for node in self._nodes - self._given_up:
            for _ in range(int(node.resources["CPU"]) - present[node]):
                actor = on_node(Actor, node, num_cpus=1, max_concurrency=2).remote(self._bench)
                self._workers.add(worker := _Worker(node, actor))
                self._begin(worker, _Job(partial(check_version, __version__), Future()))

    def _on_done(self, job: _Job, future: Future[Any]) -> None:
        if future.cancelled():
            self._events.put(partial(self._withdraw, job))

    def _withdraw(self, job: _Job) -> None:
        for worker in self._workers:
            if worker.job is job:
                worker.actor.stop.remote(worker.jobs_begun)

    def _count(self) -> None:
        ready = [worker.node for worker in self._workers if worker.is_ready]
        self.machines, self.size = len(set(ready)), len(ready)


def _raise(error: Exception) -> None:
    raise error


def _settle(setter: Callable[[T], None], value: T) -> None:
    with suppress(InvalidStateError):  # it has been cancelled
        setter(value)
