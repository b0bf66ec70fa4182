"""The manual's examples run, and its tables match the code."""

import re

import pytest
from conftest import ROOT

from pyengines.engine.options import options_of
from pyengines.games import GAMES
from pyengines.protocols.uci.commands import ALL_OPTIONS


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_print_a_move(page, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert re.search(r"\b[a-h][12][a-h][34]\b", capsys.readouterr().out)


OPTIONS = [("uci", option) for option in ALL_OPTIONS] + [
    (name, option)
    for name, game in GAMES.items()
    for option in options_of(game)
    if option not in ALL_OPTIONS
]


@pytest.mark.parametrize(("name", "option"), OPTIONS, ids=lambda each: getattr(each, "name", each))
def test_the_options_table_matches_the_declarations(name, option):
    page = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    (row,) = re.findall(rf"^\| `{option.name}` \| (.*) \| (.*) \| (.*) \|$", page, re.MULTILINE)
    assert (row[0], row[2]) == (str(option.default).lower() or "empty", option.help)
    assert not option.high or row[1] == f"{option.low} to {option.high}"
