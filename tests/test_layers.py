"""The layout of docs/architecture.md: each layer uses only those before it, shared code reaches a
game only through the registry, and each heavy library is kept to its own layer."""

import ast
import graphlib
import re
import subprocess
import sys

import pytest
from conftest import ROOT

from pyengines import _core
from pyengines.games import GAME_NAMES, GAMES

CORE = [
    *("base", "game", "nnue", "search", "search/alphabeta", "search/mcts"),
    *("training", "games", "bindings"),
]
PACKAGE = [
    *("_core", "errors", "values", "_terminal", "storage", "records", "nets", "engine"),
    *("protocols", "match", "training", "cluster", "gui", "cli"),
]
#: A part of a game's folder is in the layer of its name, or of this table, or else in `records`.
PARTS = {
    "beam_search": "engine",
    "api": "engine",
    "timed_search": "engine",
    "move_choice": "engine",
    "swap2": "engine",
    "lookups": "match",
    "look": "gui",
    "commands": "cli",
}
LIBRARIES = {"tensorflow": "nets", "keras": "nets", "ray": "cluster", "PySide6": "gui"}


def core_includes():
    """Pairs of a file and one that it includes, both from cpp/."""
    return [
        (path.relative_to(ROOT / "cpp").as_posix(), included)
        for path in (ROOT / "cpp").rglob("*.*")
        for included in re.findall(r'#include (?:"|<(?=pybind))([^">]*)', path.read_text("utf-8"))
    ]


def core_layer(path):
    return max(index for index, layer in enumerate(CORE) if path.startswith(f"{layer}/"))


def test_the_core_includes_only_earlier_layers():
    own = [pair for pair in core_includes() if not pair[1].startswith("pybind11")]
    assert len(own) > 300
    assert [pair for pair in own if core_layer(pair[0]) < core_layer(pair[1])] == []


def test_neither_search_includes_the_other():
    folders = {tuple(path.split("/")[1] for path in pair) for pair in core_includes()}
    assert {("mcts", "mcts"), ("alphabeta", "alphabeta")} <= folders
    assert not {("mcts", "alphabeta"), ("alphabeta", "mcts")} & folders


def test_only_the_registry_includes_a_game_from_outside_it():
    outsiders = {
        path
        for path, included in core_includes()
        if included.startswith("games/") and path.split("/")[:2] != included.split("/")[:2]
    }
    assert outsiders == {"bindings/registry.h"}


def test_only_bindings_include_python():
    users = {
        path for path, included in core_includes() if re.search("pybind11|/python.h", included)
    }
    assert {path for path in users if "bindings" not in path} == {"base/python.h"}


def test_the_core_has_no_circle_of_includes():
    order = graphlib.TopologicalSorter()
    for path, included in core_includes():
        order.add(path, included)
    assert list(order.static_order())


MODULES = {
    ".".join(("pyengines", *path.relative_to(top).with_suffix("").parts)): path
    for top, pattern in ((ROOT / "pyengines", "**/*.py"), (ROOT, "protocols/**/*.py"))
    for path in top.glob(pattern)
}


def imports_of(module, *, at_top=False):
    """The modules that it imports; of the core, the names. A package is its `__init__`."""
    tree = ast.parse(MODULES[module].read_text("utf-8"))
    for node in tree.body if at_top else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = module.split(".")[: -node.level]
            start = ".".join(filter(None, [*parents, node.module]))
            for name in (f"{start}.{alias.name}" for alias in node.names):
                known = [name, f"{name}.__init__", start, f"{start}.__init__"]
                is_core = name.startswith("pyengines._core")
                yield name if is_core else next((n for n in known if n in MODULES), name)


def game_of(module):
    return next((word for word in module.split(".")[2:3] if word in GAME_NAMES), None)


def layer_of(module):
    _, folder, *rest = module.split(".")
    if folder == "games":
        part = rest[1] if game_of(module) else "records"
        return part if part in PACKAGE else PARTS.get(part, "records")
    return {"__init__": "engine", "__main__": "cli"}.get(folder, folder)


def test_the_package_imports_only_earlier_layers():
    wrong = [
        (module, imported)
        # The public API names some of training's classes, and imports them on first use.
        for module in MODULES.keys() - {"pyengines.__init__"}
        for imported in imports_of(module)
        if imported.startswith("pyengines.")
        and PACKAGE.index(layer_of(imported)) > PACKAGE.index(layer_of(module))
    ]
    assert len(MODULES) > 150
    assert wrong == []


def test_each_heavy_library_is_imported_by_one_layer():
    users = {
        (library, layer_of(module))
        for module in MODULES
        for imported in imports_of(module)
        if (library := imported.split(".")[0]) in LIBRARIES
    }
    assert {("tensorflow", "nets"), ("ray", "cluster"), ("PySide6", "gui")} <= users
    assert users <= LIBRARIES.items()


def test_only_the_registry_the_api_and_the_protocols_import_a_game_from_outside_it():
    outsiders = {
        module
        for module in MODULES
        for imported in imports_of(module)
        if imported.startswith(("pyengines.games.", "pyengines._core."))
        and game_of(imported) not in (None, game_of(module))
    }
    assert {m for m in outsiders if layer_of(m) != "protocols"} == {
        "pyengines.games.__init__",
        "pyengines.__init__",
    }


def test_the_package_has_no_circle_of_imports():
    graph = {module: set(imports_of(module, at_top=True)) for module in MODULES}
    assert list(graphlib.TopologicalSorter(graph).static_order())


def test_every_game_has_its_two_folders_and_is_in_both_registries():
    for folder in ("cpp", "pyengines"):
        found = {path.parent.name for path in (ROOT / folder / "games").glob("*/*.[hp]*")}
        assert found - {"__pycache__"} == set(GAME_NAMES)
    assert set(_core.games) == set(GAMES)


@pytest.mark.parametrize("game", GAMES)
def test_a_search_imports_no_heavy_library(game):
    script = f"""
import sys, pyengines
pyengines.Engine({game!r}).search(pyengines.Limits(nodes=1))
print(*sys.modules)"""
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "pyengines._core" in modules
    assert not modules & {*LIBRARIES, "numpy", "chess"}
