"""The Kubernetes manifests."""

import pytest
from conftest import ROOT

yaml = pytest.importorskip("yaml", reason="needs the cluster extra")


def resources(folder):
    names = yaml.safe_load((folder / "kustomization.yaml").read_text())["resources"]
    return {
        each["kind"]: each for each in (yaml.safe_load((folder / n).read_text()) for n in names)
    }


def test_deleting_a_run_leaves_its_volume_and_its_namespace():
    assert set(resources(ROOT / "deploy")) == {"RayJob", "NetworkPolicy"}
    assert set(resources(ROOT / "deploy" / "setup")) == {"Namespace", "PersistentVolumeClaim"}


def test_ray_clients_port_is_neither_offered_nor_let_through():
    run = resources(ROOT / "deploy")
    (head,) = run["RayJob"]["spec"]["rayClusterSpec"]["headGroupSpec"]["template"]["spec"][
        "containers"
    ]
    assert [port["containerPort"] for port in head["ports"]] == [6379, 8265]
    (rule,) = run["NetworkPolicy"]["spec"]["ingress"]
    allowed = {port for span in rule["ports"] for port in range(span["port"], span["endPort"] + 1)}
    assert set(range(1, 65536)) - allowed == {10001}
