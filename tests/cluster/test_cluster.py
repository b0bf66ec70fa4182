"""Training on real Ray clusters, whose machines are namespaces."""

import functools
import importlib.util
import json
import re
import sys
from collections import Counter

import command_line
import machines
import pytest
from command_line import PYENGINES, refusal
from conftest import ROOT, train_command
from runs import QUICK, SMALL, share_against_untrained, stored_shards

from pyengines.training.run_folder import RunFolder
from pyengines.training.shards import SHARD
from pyengines.training.status import read_status

pytestmark = pytest.mark.slow

HEAD = f"{machines.SUBNET}.1"
#: Ray's own would take a minute to give a silent machine up.
IMPATIENT = {
    "RAY_health_check_initial_delay_ms": "1000",
    "RAY_health_check_period_ms": "500",
    "RAY_health_check_timeout_ms": "2000",
    "RAY_health_check_failure_threshold": "3",
}

wait_until = functools.partial(command_line.wait_until, seconds=240, pause=0.2)


@pytest.fixture
def new_machine(tmp_path):
    if not all(map(importlib.util.find_spec, ("ray", "tensorflow"))):
        pytest.skip("needs the train and cluster extras")
    if not machines.are_available():
        pytest.skip("needs network namespaces, and iproute2")
    made = []
    (tmp_path / "disk").mkdir()

    def make():
        made.append(machines.Machine(tmp_path / "disk", tmp_path, *made[:1], number=len(made) + 1))
        return made[-1]

    yield make
    for machine in reversed(made):
        machine.kill()
    for log in tmp_path.glob("*.log"):
        print(log.name, log.read_text(), sep="\n")


def lead(head):
    """Returns the token."""
    head.environment |= IMPATIENT
    log = head.start("head", PYENGINES, "cluster", "head", "--listen", HEAD, "--cores", 0)
    wait_until(lambda: "cluster join" in log())
    assert not head.processes("ray.util.client.server")
    return (head.disk / ".ray" / "auth_token").read_text()


def join(machine, token):
    machine.environment["RAY_AUTH_TOKEN"] = token
    return machine.start(machine.ip, PYENGINES, "cluster", "join", HEAD, "--cores", 1)


def kill(machine, *words):
    wait_until(lambda: machine.processes(*words))[0].kill()


def check_each_game_counts_once(out):
    shards = [SHARD.read(path) for path in sorted(out.glob("shards/*.shard"))]
    positions = Counter()
    for header, _ in shards:
        positions[header["generation"]] += header["positions"]
    for record in RunFolder(out).read_state().history:
        assert record["positions"] == positions[record["generation"]]
    # Two games may have the same moves, but not a kilobyte of the same search results.
    records = b"".join(body for _, body in shards)
    for at in range(0, len(records) - 1000, 20_000):
        assert records.count(records[at : at + 1000]) == 1


def test_a_head_and_two_workers_train_a_better_net_through_every_kind_of_fault(new_machine):
    head, first, second = new_machine(), new_machine(), new_machine()
    token, out, kept = lead(head), head.disk / "run", {}
    join(first, token)
    flags = ["--cluster", HEAD, "--threads=1", "--playouts=32", "--gate-playouts=16"]
    flags += ["--min-positions=15000", "--max-positions=15000", "--server-batch=64"]
    log = head.start("trainer", *train_command("connect4", out, *flags))

    def status():
        return read_status(RunFolder(out)) if (out / "run.state").exists() else Counter()

    def goes_on(workers):
        wait_until(lambda: status()["workers"] == workers)
        before = len(stored_shards(out))
        wait_until(lambda: len(stored_shards(out)) > before)
        assert stored_shards(out).items() >= kept.items()
        kept.update(stored_shards(out))

    goes_on(1)
    second_log = join(second, token)
    goes_on(2)
    shown = head.run(PYENGINES, "train", "status", out).stdout
    assert re.search(r"workers +2 on 2 machines\ngames a second +[1-9]", shown)

    kill(first, "ray::Actor")
    wait_until(lambda: f"a worker on {first.ip} has died" in log())
    second.connect(False)
    wait_until(lambda: f"{second.ip} has left the cluster" in log())
    goes_on(1)
    second.connect(True)
    wait_until(lambda: second_log().count("joined") == 2)
    wait_until(lambda: status()["workers"] == 2)
    first.kill()
    goes_on(1)
    assert "raylet" not in log()

    wait_until(lambda: RunFolder(out).read_state().net_plays)
    kill(head, "train.py")
    flags += ["--inference=server", "--gate-pairs=4"]
    flags += ["--min-positions=2000", "--max-positions=2000"]
    # With a limit, the run could end before it missed the server.
    log = head.start("resumed", *train_command("connect4", out, *flags))
    wait_until(lambda: status()["batch_fill"])
    kill(head, "ray::InferenceServer")
    wait_until(lambda: "the inference server has stopped; starting another" in log())
    served_anew = status()["generation"] + 2
    wait_until(lambda: status()["generation"] >= served_anew)
    kill(head, "train.py")
    last = status()["generation"] + 1
    log = head.start("ending", *train_command("connect4", out, *flags, f"--generations={last}"))
    wait_until(lambda: "best net" in log())

    assert stored_shards(out).items() >= kept.items()
    check_each_game_counts_once(out)
    history = RunFolder(out).read_state().history
    assert [record["generation"] for record in history] == list(range(1, last + 1))
    winners = {f"generation {record['generation']}" for record in history if record["promoted"]}
    teachers = {SHARD.read(path)[0]["model"] for path in out.glob("shards/*.shard")}
    assert {"builtin"} < teachers <= {"builtin"} | winners
    assert share_against_untrained(out) > 0.65


def test_a_cluster_admits_only_those_with_its_token_and_its_trainer_says_when_it_ends(new_machine):
    head, stranger = new_machine(), new_machine()
    token = lead(head)
    assert (head.disk / ".ray" / "auth_token").stat().st_mode & 0o077 == 0
    done = stranger.run(PYENGINES, "cluster", "join", HEAD)
    assert (done.returncode, "needs the cluster's token" in done.stderr) == (2, True)
    head.environment["RAY_AUTH_TOKEN"] = stranger.environment["RAY_AUTH_TOKEN"] = token[::-1]
    for done in (
        stranger.run(PYENGINES, "cluster", "join", HEAD),
        head.run(*train_command("connect4", head.disk / "run", "--cluster", HEAD)),
    ):
        assert (done.returncode, "refused the token" in done.stderr) == (2, True), done.stderr

    head.environment["RAY_AUTH_TOKEN"] = token
    log = head.start("trainer", *train_command("connect4", head.disk / "run", "--cluster", HEAD))
    wait_until((head.disk / "run" / "run.status").exists)
    kill(head, "ray_start")
    wait_until(lambda: "has left the cluster; once it is back, the same command resumes" in log())


def test_a_local_cluster_labels_wells_keeps_to_loopback_and_leaves_nothing_running(new_machine):
    machine = new_machine()
    flags = f"{SMALL} {QUICK} --generations 1 --cluster local --threads 2".split()
    log = machine.start("trainer", *train_command("hatetris", machine.disk / "run", *flags))
    wait_until(lambda: machine.processes("ray::Actor.run"))
    listening = machine.run("ss", "-Hltn", check=True).stdout.splitlines()
    assert listening
    assert all("127.0.0.1" in line.split()[3] for line in listening), listening
    wait_until(lambda: "best net" in log())
    assert "(generation 1 of 1" in log()
    wait_until(lambda: not machine.processes("ray::") + machine.processes("/ray/"))
    # The namespace has no way out, so the kernel counts each try.
    names, counts = machine.run("cat", "/proc/net/snmp").stdout.splitlines()[:2]
    assert dict(zip(names.split(), counts.split(), strict=True))["OutNoRoutes"] == "0"


def test_the_server_agrees_with_local_evaluation_while_nets_come_and_go(
    new_machine, connect4_run, chess_run, gomoku_run
):
    runs = {"connect4": connect4_run, "chess": chess_run, "gomoku": gomoku_run}
    nets = [(name, net) for name, run in runs.items() for net in run.glob("nets/*/saved_model")]
    script = ROOT / "tests" / "remote_evaluation.py"
    done = new_machine().run(sys.executable, script, *(word for pair in nets for word in pair))
    assert done.returncode == 0, done.stderr
    differences = json.loads(done.stdout)
    assert len(differences) == 9  # more than the server keeps
    assert max(differences) < 1e-4


@pytest.mark.parametrize("address", ["", "a b", "host:0", "host:70000", "ray://host:10001", "::1"])
def test_a_malformed_address_is_refused(address):
    assert "HOST or HOST:PORT" in refusal("cluster", "join", address)
    if address:
        assert "HOST or HOST:PORT" in refusal("train", "chess", "--out=never", "--cluster", address)


def test_a_head_does_not_listen_on_every_address_at_once():
    assert "give the address" in refusal("cluster", "head", "--listen", "0.0.0.0")
    assert "IPv4" in refusal("cluster", "head", "--listen", "localhost")
