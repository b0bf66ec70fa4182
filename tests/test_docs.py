"""The manual's examples run, and its tables match the code."""

import json
import os
import re
import subprocess

import chess.engine
import pytest
from command_line import PYENGINES
from conftest import ROOT

from pyengines.engine.options import options_of
from pyengines.games import GAMES
from pyengines.protocols.uci.commands import ALL_OPTIONS


def example(page, language):
    (text,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    return text


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.setenv("PATH", str(PYENGINES.parent), prepend=os.pathsep)


@pytest.mark.parametrize("line", example("docs/setup.md", "sh").splitlines())
def test_each_check_of_an_installed_engine_prints_a_move(installed, line):
    reply = subprocess.check_output(["sh", "-c", line], text=True, timeout=60)
    assert re.search(r"(?m)^(bestmove [a-h][12][a-h][34]|= [A-P][0-9]+$|[0-9]+,[0-9]+$)", reply)


def test_the_entry_for_cute_chess_matches_the_engine(installed):
    (entry,) = json.loads(example("docs/setup.md", "json"))
    with chess.engine.SimpleEngine.popen_uci(entry["command"], timeout=60) as engine:
        for option in entry["options"]:
            engine.configure({option["name"]: option.pop("value")})
            assert option == {key: getattr(engine.options[option["name"]], key) for key in option}


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_print_a_move(page, capsys):
    exec(example(page, "python"), {})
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
