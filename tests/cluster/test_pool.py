"""The cluster's pool and its care of the server, with a stand-in for Ray."""

import importlib
import sys
from concurrent.futures import Future
from types import SimpleNamespace

import pytest
from command_line import wait_until

from pyengines import InputError
from pyengines.games import GAMES
from pyengines.training.players import Played, Teacher
from pyengines.training.self_play_settings import Settings


class RayError(Exception):
    pass


class FakeRay:
    """Actors run at once, in the caller. Those on a machine in `dead` fail."""

    exceptions = SimpleNamespace(RayError=RayError)

    def __init__(self):
        self.dead = set()

    def remote(self, kind):
        def options(label_selector, **_):
            node = label_selector["ray.io/node-id"]
            return SimpleNamespace(remote=lambda *given: self._actor(node, kind(*given)))

        return SimpleNamespace(options=options)

    def _actor(self, node, actor):
        def run(*given):
            future = Future()
            try:
                if node in self.dead:
                    raise RayError("the actor died")
                future.set_result(actor.run(*given))
            except RayError as error:
                future.set_exception(error)
            return SimpleNamespace(future=lambda: future)

        report = SimpleNamespace(remote=lambda: node)
        return SimpleNamespace(run=SimpleNamespace(remote=run), report=report)

    def kill(self, actor):
        pass

    def wait(self, questions, timeout):
        return questions, []

    def get_runtime_context(self):
        return SimpleNamespace(get_node_id=lambda: "head")


@pytest.fixture
def cluster(monkeypatch):
    ray = FakeRay()
    monkeypatch.setitem(sys.modules, "pyengines.cluster.ray_setup", SimpleNamespace(ray=ray))
    before = set(sys.modules)
    names = ("pool", "server", "worker_pool")
    modules = {name: importlib.import_module(f"pyengines.cluster.{name}") for name in names}

    def node(name, **resources):
        return modules["pool"].Node(name, name, resources)

    yield SimpleNamespace(ray=ray, node=node, warnings=[], **modules)
    for name in set(sys.modules) - before:
        if name.startswith("pyengines.cluster."):
            del sys.modules[name]


def pool_on(cluster, *nodes):
    pool = cluster.pool.Pool(object, cluster.warnings.append)
    pool.spread_over(list(nodes))
    wait_until(lambda: pool.size == sum(node.resources["CPU"] for node in nodes))
    return pool


def test_a_job_outlives_a_large_idle_machine(cluster):
    large, small = cluster.node("large", CPU=32), cluster.node("small", CPU=1)
    pool = pool_on(cluster, large)
    cluster.ray.dead.add("large")
    answer = pool.submit(lambda *_: 42, urgent=True)
    wait_until(lambda: pool.size == 0)
    pool.spread_over([small])
    assert answer.result(10) == 42
    assert cluster.warnings == ["large has left the cluster; others take over its work"]


def test_a_job_that_kills_every_worker_fails(cluster):
    node = cluster.node("only", CPU=1)
    pool = pool_on(cluster, node)
    deaths = []

    def fatal(*_):
        deaths.append(None)
        raise RayError("the actor died")

    answer = pool.submit(fatal, urgent=True)
    wait_until(lambda: pool.spread_over([node]) or answer.done())
    assert isinstance(answer.exception(), ChildProcessError)
    assert len(deaths) >= 10


def test_work_that_fails_on_one_machine_goes_to_another_until_none_is_left(cluster):
    pool = pool_on(cluster, cluster.node("a", CPU=2), cluster.node("b", CPU=2))
    divisors = [0, 1, 0]
    assert pool.submit(lambda *_: 1 // divisors.pop(), urgent=True).result(10) == 1
    assert (pool.machines, len(cluster.warnings)) == (1, 1)
    with pytest.raises(InputError, match="no machine can do the work"):
        pool.submit(lambda *_: 1 // divisors.pop(), urgent=True).result(10)


def test_games_of_an_earlier_net_are_not_delivered(cluster, monkeypatch):
    def collect(job, *_):
        return [Played(job.teacher, b"", 1, [0], 0)]

    monkeypatch.setattr(cluster.worker_pool.CollectGames, "__call__", collect)
    workers = cluster.worker_pool.ClusterWorkerPool(Settings(), print)
    workers._pool.spread_over([cluster.node("large", CPU=50)])
    wait_until(lambda: workers.status().workers == 50)
    for name in ("old", "new"):
        stream = workers.self_play(GAMES["connect4"], Teacher("builtin", name), Settings(), 0)
        assert next(filter(None, stream)).teacher == name


def test_a_server_that_fails_moves_on_until_no_machine_is_left(cluster):
    nodes, unfit = [cluster.node("head"), cluster.node("desktop", GPU=1)], {"desktop"}
    cluster.ray.get = lambda node: cluster.server.Report(failure="no net" * (node in unfit))
    keeper = cluster.server.ServerKeeper(8, cluster.warnings.append)
    for _ in range(5):
        keeper.tend(nodes)
    assert keeper.place.startswith("head")
    assert cluster.warnings == ["the inference server cannot run on desktop: no net"]
    unfit.add("head")
    keeper.tend(nodes)
    with pytest.raises(InputError, match="no machine can run the inference server: no net"):
        keeper.tend(nodes)
