"""solve, verify, play and the runner."""

import random
import subprocess
import time

import hatetris_rules as plain
import pytest
from command_line import PYENGINES, refusal, report, run, start, wait_until
from PIL import Image

from pyengines.games.hatetris import replay
from pyengines.games.hatetris.beam_search import CHECKPOINT
from pyengines.games.hatetris.game import Hatetris

SOLVE = ["hatetris", "solve", "--model", "builtin", "--no-quiescence"]
NARROW = ["--well-width", 4, "--well-height", 20]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "pyengines"


def test_a_solution_is_the_same_on_any_threads_and_verifies(cache):
    one, three = (report(*SOLVE, "--width", 700, "--threads", n) for n in (1, 3))
    assert one["replay"] == three["replay"]
    assert one["score"] > report(*SOLVE, "--width", 1)["score"]
    for text in (one["replay"], one["base2048"]):
        checked = report("hatetris", "verify", *text.split())
        assert [checked[key] for key in ("score", "pieces", "game_over")] == [
            one["score"],
            one["pieces"],
            True,
        ]
    assert not list(cache.glob("*.beam"))


def test_a_killed_search_resumes_to_the_same_replay(cache):
    command, chance = [*SOLVE, "--width", 6000, "--checkpoint-seconds", 0], random.Random(1)
    whole = report(*command)
    for kill in range(4):
        search = start(*command)
        wait_until(lambda: {path.suffix for path in cache.iterdir()} >= {".beam", ".partial"})
        time.sleep(chance.uniform(0, 0.002))
        search.kill()
        search.communicate()
        for torn in list(cache.glob("*.partial"))[: 3 - kill]:  # or the next wait would be for this
            torn.unlink()
    assert len(report(*command, "--max-pieces", 1)["pieces"]) == 2
    last = run(*command)
    assert "resuming at piece" in last.stderr
    assert last.stdout.splitlines()[-1] == whole["replay"]
    assert not list(cache.iterdir())


def test_a_checkpoint_goes_on_only_with_its_own_settings(tmp_path):
    command = [*SOLVE, "--width", 50, "--checkpoint", tmp_path / "mine"]
    part = report(*command, "--max-pieces", 12)
    assert (len(part["pieces"]), part["game_over"], part["finished"]) == (13, False, False)
    assert "past --max-pieces" in refusal(*command, "--max-pieces", 11)
    assert "the fixed width 50" in refusal(*command, "--width", 51)
    assert report(*command)["replay"] == report(*SOLVE, "--width", 50)["replay"]


def test_a_checkpoint_that_lacks_a_field_is_refused(tmp_path):
    command = [*SOLVE, "--width", 5, "--checkpoint", path := tmp_path / "mine"]
    report(*command, "--max-pieces", 3)
    header, body = CHECKPOINT.read(path)
    del header["seconds"]
    CHECKPOINT.write(path, header, bytes(body))
    assert "its header is damaged" in refusal(*command)


def test_a_search_by_time_keeps_its_best_game_and_goes_on_after_a_kill(tmp_path):
    first_game = report(*SOLVE, "--width", 16)
    command = [*SOLVE, "--checkpoint", tmp_path / "mine", "--checkpoint-seconds", 0]
    search = start(*command, "--minutes", 60)
    # Its second beam has become wide.
    wait_until(lambda: any(path.stat().st_size > 100_000 for path in tmp_path.glob("mine")))
    search.kill()
    search.communicate()

    spent = run(*command, "--minutes", 0)
    assert "resuming at piece" in spent.stderr
    assert spent.stdout.splitlines()[-1] == first_game["replay"]
    assert "by time, with --minutes" in refusal(*command)

    found = report(*command, "--minutes", 60, "--width", 1000)
    assert found["score"] > first_game["score"]
    checked = report("hatetris", "verify", found["replay"])
    assert (checked["score"], checked["game_over"]) == (found["score"], True)


def test_a_search_by_time_keeps_the_game_that_it_goes_on_from():
    first = report(*SOLVE, "--width", 1)
    found = report(
        *SOLVE, "--minutes", 60, "--width", 100, "--from", first["replay"], "--pieces", 6
    )
    assert found["replay"][:40] == first["replay"][:40]
    assert found["score"] > first["score"]
    assert "not allowed with" in refusal(*SOLVE, "--minutes", 1, "--max-pieces", 5)


def test_a_search_goes_on_from_a_replay():
    first = report(*SOLVE, "--width", 1)
    assert "--pieces" in refusal(*SOLVE, "--from", first["replay"])
    longer = report(*SOLVE, "--width", 300, "--from", first["replay"], "--pieces", 6)
    assert longer["pieces"][:7] == first["pieces"][:7]
    assert longer["replay"][:40] == first["replay"][:40]
    assert longer["score"] > first["score"]


def test_without_loop_prevention_a_loop_is_reported_and_really_repeats():
    rules = [*NARROW, "--no-loop-prevention"]
    found = report(*SOLVE, *rules, "--width", 100)
    loop, keys = found["loop"], replay_keys(found)
    laps = report("hatetris", "verify", keys + loop["keys"] * 5, *rules)
    assert loop["lines"] > 0
    assert (laps["score"], laps["well"]) == (found["score"] + 5 * loop["lines"], found["well"])


def replay_keys(found):
    """Up to the end of the loop, without the padding."""
    keys = "".join(
        "LRDU"[int(d, 16) // 4] + "LRDU"[int(d, 16) % 4] for d in found["replay"] if d != " "
    )
    return keys if keys.endswith(found["loop"]["keys"]) else keys[:-1]


def test_with_loop_prevention_a_search_through_repeated_wells_is_exact():
    # Each placement is checked against the exact game as the replay is written.
    found = report(*SOLVE, *NARROW, "--width", 200, "--max-pieces", 300)
    mild = report("hatetris", "verify", found["replay"], *NARROW, "--no-loop-prevention")
    assert (found["loop"], found["score"] > 5) == (None, True)
    assert mild["pieces"] != found["pieces"]


def test_a_game_is_drawn_in_the_terminal_and_as_a_picture(tmp_path):
    (tmp_path / "game.txt").write_text("LLLL" + "D" * 18 + "\r\n" + "D" * 18, "utf-16")
    shown = run("hatetris", "verify", tmp_path / "game.txt", "--show", "--gif", tmp_path / "a.gif")
    assert "|#### . .[][] . . . .|" in shown.stdout
    assert Image.open(tmp_path / "a.gif").n_frames == 3
    assert "character 3" in refusal("hatetris", "verify", "56XA")


def test_verify_reads_all_that_solve_printed_and_warns_only_of_many_spare_keys(tmp_path):
    printed = run(*SOLVE, "--width", 5).stdout
    few, many = (
        run("hatetris", "verify", "-", input=printed + "AAAA" * count) for count in (2, 20)
    )
    assert (few.stdout.splitlines()[0], few.stderr) == (printed.splitlines()[0], "")
    assert "may be damaged" in many.stderr
    (tmp_path / "game").write_text(printed.replace("The replay:\n", "The replay:\nAAX"))
    assert "line 2, column 3" in refusal("hatetris", "verify", tmp_path / "game")
    assert "cannot read" in refusal("hatetris", "verify", tmp_path)
    assert "needs --from" in refusal(*SOLVE, "--pieces", 3)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_report_is_read_whole_or_refused(tmp_path, form):
    printed, file = run(*SOLVE, "--width", 5, *form).stdout, tmp_path / "game.txt"

    def verify(text):
        file.write_text(text)
        return "hatetris", "verify", file

    whole = report(*verify(printed))
    assert report(*verify(f"searching\n{printed}pyengines: interrupted\n")) == whole
    assert "2 replays" in refusal(*verify(2 * printed))
    start = printed.index(whole["replay"])
    assert f"a score of {whole['score']}, but" in refusal(*verify(printed[: start + 20]))
    assert f"character {start + 1} " in refusal(*verify(f"{printed[:start]}X{printed[start:]}"))


def test_a_start_that_is_empty_short_or_for_another_well_is_named():
    assert "is empty" in refusal(*SOLVE, "--from", "")
    short = run(*SOLVE, "--from", "D" * 20, "--pieces", 5, "--max-pieces", 1)
    assert "the replay has only 1 piece" in short.stderr
    game = report(*SOLVE, "--width", 5)["replay"]
    assert "another well's size" in run(*SOLVE, "--from", game, "--well-height", 8).stderr


def test_the_shipped_net_beats_the_heuristic_which_stands_in_for_it_in_other_wells():
    net, heuristic = report("hatetris", "solve", "--width", 200), report(*SOLVE, "--width", 200)
    assert net["score"] > 1.3 * heuristic["score"]
    narrow = run("hatetris", "solve", "--width", 5, "--well-width", 7)
    assert "the heuristic searches" in narrow.stderr
    assert narrow.stdout == run(*SOLVE, "--width", 5, "--well-width", 7).stdout


def test_a_person_can_play_and_gets_the_replay():
    shown = run(
        "play", "hatetris", "--model", "builtin", input="rrr drop\nundo\nfly\nllll drop\nq\n"
    )
    assert "|#### . . . . . . . .|" in shown.stdout
    assert "'fly' is not keys" in shown.stderr
    assert shown.stdout.splitlines()[-1] == "00AA AAAA AAA"


def converse(*lines):
    program = [PYENGINES.with_name("pyengines-hatetris"), "--set", "Model=builtin"]
    done = subprocess.run(
        program, input="\n".join(lines), capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split("\n\n")[:-1]


def test_the_runner_lists_every_placement_and_plays_one():
    well = [0] * 4 + [1] * 13 + [0b1111100011, 0b1111110011, 0b0111111111]
    rows = " ".join(map(str, well))
    _, piece, listed = converse(f"set_well {rows}", "7 next_piece", "placements t")
    assert piece == f"=7 {plain.deal(well, 10, {})}"
    lines = listed.removeprefix("= ").split("\n")
    wells = [tuple(map(int, line.split()[:20])) for line in lines]
    assert sorted(wells) == sorted(plain.placements(well, 10, "T"))
    assert {line.split()[-1] for line in lines} == {"over=true", "over=false"}

    first = converse("placements")[0].removeprefix("= ").split("\n")[3]
    replies = converse(f"play {first}", "get_well", "undo", "play 3", "get_well", "undo", "undo")
    assert replies[1] == replies[4] == f"= {first.partition(' lines')[0]}"
    assert (replies[2], replies[6]) == ("= ", "? cannot undo")


def test_the_runner_plays_a_game_whose_replay_verifies():
    replies = converse(*["genmove 5"] * 200, "game_over", "score", "replay")
    assert replies[-4:-2] == ["? the game is over", "= true"]
    assert converse(f"load_replay {replies[-1][2:]}", "placements O")[1] == "? the game is over"
    assert f"= {report('hatetris', 'verify', replies[-1][2:])['score']}" == replies[-2]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("set_well 1 2 3", "? a well has 20 rows, not 3"),
        ("set_well" + " 0" * 19 + " 1023", "? row 19 must be from 0 to 1022, not 1023"),
        ("placements Q", "? the pieces are S, Z, O, I, L, J and T"),
        ("play LLD", "? illegal move: the last key, and no other, must lock the piece"),
        ("play 99", "? illegal move: it is none of the 18 placements of S"),
        ("load_replay", "? syntax error: load_replay takes a replay"),
        ("9 fly", "?9 unknown command"),
    ],
)
def test_a_failed_command_names_the_cause_and_changes_nothing(line, reply):
    assert converse("play 0", "replay", line, "replay")[2:] == [
        reply,
        converse("play 0", "replay")[1],
    ]


def test_a_report_is_read_though_its_padding_clears_a_line():
    game = Hatetris()
    game.press(replay.decode(report(*SOLVE, "--width", 5)["replay"]))
    keys = game.keys[: next(turn.first_key for turn in game.turns() if turn.score)]
    text = f"Score 0 after 9 pieces; the game can go on. The replay:\n{keys}"
    assert report("hatetris", "verify", text)["score"] > 0
