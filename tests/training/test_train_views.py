"""`train status` and `train report`."""

import base64
import shutil
import time
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from command_line import refusal, report, run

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
    strength = report("train", "status", copy)["strength"]
    assert curves["strength/elo"] == [[point["generation"], point["elo"]] for point in strength]
    page = Page(copy / "report.html")
    images = [attributes["src"] for tag, attributes in page.tags if tag == "img"]
    charts = [ElementTree.fromstring(base64.b64decode(src.partition(",")[2])) for src in images]
    dots = [chart.findall(".//*[@id='curve']//{*}use") for chart in charts]
    assert sorted(map(len, dots)) == sorted(map(len, curves.values()))
    assert [chart.find(".//*[@id='band']") is not None for chart in charts[:2]] == [True, False]
    heights = [-float(dot.get("y")) for dot in dots[0]]
    assert np.corrcoef(heights, [point["elo"] for point in strength])[0, 1] > 0.9999
    assert copy.name in page.text
    assert not any(tag in ("script", "link") for tag, _ in page.tags)
    assert all(src.startswith("data:") for src in images)


def test_status_gives_the_strength_curve_and_the_gates_share(copy):
    status, text = report("train", "status", copy), run("train", "status", copy).stdout
    assert 0 < status["gate_share"] < 1
    assert "time in gates" in text
    assert "generation   3 {elo:+6.0f} ± {margin:.0f} Elo".format_map(status["strength"][3]) in text


@pytest.mark.parametrize("view", ["status", "report"])
def test_a_folder_without_a_sound_run_is_refused(view, tmp_path):
    assert "there is no run" in refusal("train", view, tmp_path / "missing")
    (tmp_path / "run.state").write_text("not a run")
    assert "run.state" in refusal("train", view, tmp_path)
