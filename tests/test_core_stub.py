"""`_core.pyi` against the bindings: the same names, and the same numbers of parameters.

mypy's stubtest cannot see pybind11's parameters, which are only in docstrings; nor can it know that
one class of the stub stands for that of every game.
"""

import ast
import re

import pytest
from conftest import ROOT

from pyengines import _core
from pyengines.games import GAMES

STUB = ast.parse((ROOT / "pyengines" / "_core.pyi").read_text("utf-8"))


def members(node):
    return {
        name: each
        for each in node.body
        if (name := getattr(each, "name", None) or getattr(getattr(each, "target", 0), "id", None))
    }


TOP = members(STUB)
#: In the stub these are at the top, and `Game` has them as functions.
OF_EACH_GAME = ("Board", "Searcher", "SelfPlay", "GatingMatch")


def parameter_count(function):
    """Its docstring starts with the signature."""
    signature = re.match(r"\w+\((.*)\) ->", function.__doc__)[1]
    return len(re.findall(r"\b\w+: ", signature))


def differences(declared, real, path):
    names = {name for name in dir(real) if not name.startswith("_")}
    yield from (f"{path}.{name}" for name in names ^ (declared.keys() - {"__init__"}))
    for name in declared.keys() & {*names, "__init__"}:
        node, member = declared[name], getattr(real, name)
        if isinstance(node, ast.ClassDef):
            yield from differences(members(node), member, f"{path}.{name}")
        elif isinstance(node, ast.FunctionDef):
            parameters = [each.arg for each in node.args.posonlyargs + node.args.args]
            is_of_module = not isinstance(real, type) and parameters[:1] == ["self"]
            if len(parameters) - is_of_module != parameter_count(member):
                yield f"{path}.{name}'s parameters"


def test_the_shared_names_agree():
    declared = {name: node for name, node in TOP.items() if name not in (*OF_EACH_GAME, "Game")}
    declared |= dict.fromkeys(GAMES)  # the next test has their members
    declared |= dict.fromkeys(["InputError", "SearchParameters"])
    assert sorted(differences(declared, _core, "_core")) == []


@pytest.mark.parametrize("name", GAMES)
def test_a_games_names_agree(name):
    game = _core.games[name]
    declared = members(TOP["Game"]) | {each: TOP[each] for each in OF_EACH_GAME}
    declared |= members(TOP[name]) if name in TOP else {}
    if not game.has_alpha_beta:
        del declared["margins"], declared["static_eval"]
    assert sorted(differences(declared, game, name)) == []
