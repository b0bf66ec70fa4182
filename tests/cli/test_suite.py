"""suite, on problems whose answers are plain."""

import json

from command_line import refusal, report, run

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
OPERA = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k -"


def test_each_operation_decides_what_is_solved(tmp_path):
    lines = {
        f'{BACK_RANK} bm Ra8#; id "a; bm Ra2";': True,
        f'{BACK_RANK} 0 1 bm Ra2, a1a8 ; c0 "am Ra8"': True,
        f"{BACK_RANK} bm Ra2;": False,
        f"{BACK_RANK} am Ra8!;": False,
        f"{BACK_RANK} am Ra2 Ra3;": True,
        f"{OPERA} dm 2;": True,
        f"{OPERA} BM Qb8+ dm 1": False,
    }
    (suite := tmp_path / "suite.epd").write_text("# mine\r\n" + "\r\n\r\n".join(lines), "utf-8-sig")
    found = report("suite", suite, "--nodes", 20_000, "--concurrency", 2)
    assert [problem["solved"] for problem in found["problems"]] == [*lines.values()]
    assert [problem["time"] is not None for problem in found["problems"]] == [*lines.values()]
    assert (found["solved"], found["total"], found["problems"][0]["id"]) == (4, 7, "a; bm Ra2")
    shown = run("suite", suite, "--nodes", 20_000).stdout
    assert "missed Qb8+, mate in 1" in shown
    assert "Solved 4 of 7, in a median of" in shown


def test_a_bad_problem_is_named_and_the_others_run(tmp_path):
    lines = [f"{BACK_RANK} bm Qa8;", BACK_RANK, f"{BACK_RANK} dm x;", f"{BACK_RANK} bm Ra8;"]
    (suite := tmp_path / "suite.epd").write_text("\n".join(lines))
    done = run("suite", suite, "--nodes", 1000, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["solved"], found["total"]) == (2, 1, 1)
    causes = ("line 1: 'Qa8' is not legal", "line 2: it has no bm", "line 3: dm is a number")
    assert [cause for cause in causes if cause not in done.stderr] == []
    (tmp_path / "games.pgn").write_text("1. e4 *")
    assert "has to be EPD" in refusal("suite", tmp_path / "games.pgn")
