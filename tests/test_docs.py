"""The manual's examples run, and its tables match the code."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys

import chess.engine
import pytest
from command_line import PYENGINES
from conftest import ROOT

from pyengines import cli


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def example(page, language):
    (text,) = examples(page, language)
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


def commands():
    """The words after `pyengines`, wherever an example has it for a game that is installed."""
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        script = "".join(examples(page, "sh")).replace("\\\n", "")
        script = script.replace("python tools/train.py", "pyengines train")
        for line in re.findall(r"(?<!\S)pyengines (?!.*tictactoe)([^|>&\n]*)", script):
            yield shlex.split(line, comments=True)


def test_every_command_of_an_example_has_flags_that_exist():
    assert len(found := [*commands()]) > 50
    assert [cli.parse(words).command for words in found] == [words[0] for words in found]


MOVE = r"\b[a-h][12][a-h][34]\b"
PRINTED = {
    "README.md": [MOVE],
    "docs/python.md": [
        MOVE,
        r"\['4', '4', '1', .*\] \[",
        "'e8e7', 'blunder'",
        r"^[1-9][0-9]+ [0-9A-F]{4}",
    ],
    "docs/own-nets.md": [r"^[1-7]\n\(64, 6, 7, 3\) \(64, 7\) \(64, 3\)"],
}


@pytest.mark.parametrize("page", PRINTED)
def test_the_python_examples_print_what_they_should(page, capsys):
    for code, printed in zip(examples(page, "python"), PRINTED[page], strict=True):
        exec(code, {})
        assert re.search(printed, capsys.readouterr().out)


@pytest.mark.slow
def test_the_example_of_training_learns():
    pytest.importorskip("keras")
    flags = ["--generations=2", "--games=250", "--playouts=8", "--filters=16"]
    command = [sys.executable, ROOT / "examples" / "connect4_zero.py", *flags]
    first, *_, last = map(int, re.findall(r"(\d+)%", subprocess.check_output(command, text=True)))
    assert last > first + 5


@pytest.mark.parametrize("page", ["options.md", "training-settings.md"])
def test_the_reference_tables_match_the_declarations(page):
    """`tools/reference.py` rewrites them."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    without_tables = re.sub(r"(?m)^\|.*\n", "", text)
    refresh = runpy.run_path(ROOT / "tools" / "reference.py")["with_fresh_tables"]
    assert refresh(without_tables) == text != without_tables


@pytest.mark.parametrize("page", [*ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_every_source_file_that_is_named_exists(page):
    pattern = r"`((?:cpp|pyengines|protocols|tests|tools|benchmarks)/[a-z0-9_./]+)`"
    paths = re.findall(pattern, page.read_text("utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []
