"""`train status` and `train report`."""

import shutil
import time
from html.parser import HTMLParser

import pytest
from command_line import refusal, report, run

from pyengines.training.run_folder import RunFolder
from pyengines.training.status import STATUS


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def copy(connect4_run, tmp_path):
    folder = tmp_path / "<script>{game}&"
    folder.mkdir()
    shutil.copy(connect4_run / "run.state", folder)
    return folder


def test_a_run_counts_as_running_until_its_trainer_falls_silent(copy):
    assert "4, not running" in run("train", "status", copy).stdout
    live = report("train", "status", copy) | {"running": True, "server": "{x}", "batch_fill": 0.9}
    STATUS.write(copy / "run.status", live | {"time": time.time()})
    assert "batch fill      90%" in run("train", "status", copy).stdout
    STATUS.write(copy / "run.status", live | {"time": time.time() - 100})
    assert not report("train", "status", copy)["running"]


def test_the_page_draws_each_generations_figures_and_needs_no_other_file(copy):
    curves = report("train", "report", copy)["curves"]
    elos = [record["gate"]["elo"] for record in RunFolder(copy).read_state().history]
    assert curves["elo/against_best"] == [[n, elo] for n, elo in enumerate(elos, 1)]
    page = Page(copy / "report.html")
    lines = [attributes["points"].split() for tag, attributes in page.tags if tag == "polyline"]
    assert sorted(map(len, lines)) == sorted(map(len, curves.values()))
    heights = [-float(point.split(",")[1]) for point in lines[0]]
    assert sorted(range(3), key=heights.__getitem__) == sorted(range(3), key=elos.__getitem__)
    assert copy.name in page.text
    assert not any(tag == "script" or {"src", "href"} & set(rest) for tag, rest in page.tags)


@pytest.mark.parametrize("view", ["status", "report"])
def test_a_folder_without_a_sound_run_is_refused(view, tmp_path):
    assert "there is no run" in refusal("train", view, tmp_path / "missing")
    (tmp_path / "run.state").write_text("not a run")
    assert "run.state" in refusal("train", view, tmp_path)
