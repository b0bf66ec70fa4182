"""The manual's examples run, and its tables match the code."""

import re

import pytest
from conftest import ROOT

from pyengines.engine.options import options_of
from pyengines.games import connect4
from pyengines.protocols.uci.commands import ALL_OPTIONS


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_print_a_move(page, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert re.search(r"\b[a-h][12][a-h][34]\b", capsys.readouterr().out)


@pytest.mark.parametrize(
    "option", dict.fromkeys([*ALL_OPTIONS, *options_of(connect4.GAME)]), ids=lambda o: o.name
)
def test_the_options_table_matches_the_declarations(option):
    name = "uci.md" if option in ALL_OPTIONS else "connect4.md"
    page = (ROOT / "docs" / name).read_text("utf-8")
    (row,) = re.findall(rf"^\| `{option.name}` \| (.*) \| (.*) \| (.*) \|$", page, re.MULTILINE)
    assert (row[0], row[2]) == (str(option.default).lower() or "empty", option.help)
    assert not option.high or row[1] == f"{option.low} to {option.high}"
