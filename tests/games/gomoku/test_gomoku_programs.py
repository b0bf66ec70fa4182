"""Gomoku over GTP, in files, in the terminal and in matches."""

import json
import os
import re
import shutil
import subprocess

import gomoku_rules as rules
import pytest
from command_line import refusal, report, run
from conftest import ROOT
from engine_pipe import program
from gtp_pipe import GtpPipe
from sgfmill import sgf

from pyengines import Engine, InputError, Limits
from pyengines.games import GAMES
from pyengines.games.gomoku.engine import EXTENSION
from pyengines.match.engine_settings import EngineSettings
from pyengines.match.generated_openings import GeneratedOpenings
from pyengines.match.settings import OpeningSettings
from pyengines.nets.net_file import read_net, shipped_net
from pyengines.nets.quantise import float_weights, write_nnue
from pyengines.records.game_file import GameFile, record_text

GOMOKU = GAMES["gomoku"]
VERTEX = re.compile("= [A-HJ-P][0-9]+")
#: Black to move, for whom g8 is a double four.
BEFORE_A_FORBIDDEN_MOVE = "d8a1f8c1h8e1j8g1"


@pytest.fixture
def gtp(tmp_path):
    client = GtpPipe("pyengines-gomoku", "--set", "MoveTime=30", "--set", "Hash=8", cwd=tmp_path)
    yield client
    client.close()


def plays(moves):
    vertices = [f"{'ABCDEFGHJKLMNOP'[x]}{y + 1}" for x, y in map(rules.point, rules.split(moves))]
    return "; ".join(f"play {'bw'[ply % 2]} {vertex}" for ply, vertex in enumerate(vertices))


def read(tmp_path, name, text, variant=""):
    (tmp_path / name).write_text(text)
    return GameFile(tmp_path / name, GOMOKU, variant=variant).read(0)


def test_vertices_skip_i(gtp):
    assert gtp.ask("play b J9; play w J9") == "? illegal move"
    assert gtp.ask("play w I9") == "? syntax error"
    assert gtp.ask("play w Q1") == "? illegal move"
    assert gtp.ask("play w P15") == "="
    assert gtp.ask("gogui-rules_board").split("\n")[0] == "= " + ". " * 14 + "O"
    assert gtp.ask("gogui-rules_game_id") == "= Gomoku"


@pytest.mark.parametrize(
    "clock",
    [
        "kata-set-param MoveTime 100; time_settings 0 1 0",
        "kgs-time_settings byoyomi 0 3600 5; kgs-time_settings byoyomi 0 3600 5; time_left w 0.2 5",
        "time_settings 2 0 0",
    ],
)
def test_each_clock_ends_the_search(gtp, clock):
    assert VERTEX.fullmatch(
        gtp.ask(f"kata-set-param MoveTime 3600000; {clock}; play b H8; genmove w")
    )


def test_a_game_on_our_own_count_of_the_clock_ends_by_the_rules(gtp):
    gtp.ask("time_settings 1 0 0")
    moves = []
    while (reply := gtp.ask(f"genmove {'bw'[len(moves) % 2]}")) != "= pass":
        moves.append(rules.name("ABCDEFGHJKLMNOP".index(reply[2]), int(reply[3:]) - 1))
    won = rules.wins(rules.stones_of(moves), rules.point(moves[-1]), "freestyle")
    assert gtp.ask("final_score") == (f"= {'WB'[len(moves) % 2]}+1" if won else "= 0")
    assert won or len(moves) == 225


def test_an_interrupt_gets_one_vertex(gtp):
    gtp.ask("gogui-interrupt; kata-set-param MoveTime 3600000; play b H8")
    gtp.send("genmove w; # interrupt")
    assert VERTEX.fullmatch(gtp.reply())
    assert gtp.ask("protocol_version") == "= 2"


def test_loadsgf_counts_rows_from_the_top(gtp, tmp_path):
    (tmp_path / "g.sgf").write_text("(;GM[4]SZ[15];B[ig])")
    assert gtp.ask("loadsgf g.sgf; play w J9") == "? illegal move"
    (tmp_path / "g.sgf").write_text("(;RU[4];B[aa])")
    assert gtp.ask("loadsgf g.sgf; gogui-rules_board_size") == "= 19"
    assert gtp.ask("kata-get-param Rule") == "= renju"


def test_sizes_and_rules_follow_each_other(gtp):
    for size in ("4", "23", "15 14"):
        assert gtp.ask(f"boardsize {size}") == "? unacceptable size"
    assert gtp.ask("boardsize 3; gogui-rules_legal_moves") == "= A1 A2 A3 B1 B2 B3 C1 C2 C3"
    assert gtp.ask("boardsize 20; kata-get-param RunLength") == "= 5"
    assert gtp.ask("kata-get-param BoardSize") == "= 20"
    assert (
        gtp.ask(f"{plays(BEFORE_A_FORBIDDEN_MOVE)}; kata-set-param Rule renju; play b G8")
        == "? illegal move"
    )
    assert gtp.ask("kata-set-param RunLength 4") == "? invalid value"
    assert gtp.ask("kata-set-param Rule exact; play b G8") == "="
    assert gtp.ask("kata-set-param Rule renju") == "? invalid value"
    assert gtp.ask("kata-set-param BoardSize 9; undo") == "? cannot undo"
    assert gtp.ask("clear_board; kata-get-param Rule") == "= exact"
    assert (
        gtp.ask("kata-set-param RunLength 3; boardsize 3; boardsize 9; kata-get-param RunLength")
        == "= 3"
    )


def test_a_net_for_another_run_is_usable_in_any_order_of_settings(tmp_path):
    net = read_net(shipped_net("gomoku"), GOMOKU)
    weights = float_weights(net, GOMOKU)
    write_nnue(tmp_path / "four.nnue", GOMOKU, net.architecture, weights, {}, "4-in-a-row")
    gtp = GtpPipe("pyengines-gomoku", "--set", "Model=four.nnue", "--set", "Hash=8", cwd=tmp_path)
    assert "is for 4-in-a-row" in gtp.ask("time_settings 1 0 0; genmove b")
    assert VERTEX.fullmatch(gtp.ask("kata-set-param RunLength 4; genmove b"))
    gtp.close()


@pytest.mark.parametrize(
    ("root", "rules"),
    [
        ("GM[4]SZ[7]", "freestyle,7x7"),
        ("SZ[15]RU[Renju (standard)]", "renju,15x15"),
        ("SZ[15]RU[RIF]", "renju,15x15"),
        ("GM[4]SZ[9]RU[1]", "exact,9x9"),
        ("GM[4]SZ[15]RU[8]", "caro,15x15"),
        ("SZ[15]RU[Gomoku, exact-caro]", "exact-caro,15x15"),
        ("GM[4]SZ[15]RU[2]", None),
        ("GM[1]KM[6.5]RU[Japanese]", None),
    ],
)
def test_a_record_says_which_game_and_rules_it_is(tmp_path, root, rules):
    (tmp_path / "g.sgf").write_text(f"(;{root};B[dd])")
    if rules:
        assert GameFile(tmp_path / "g.sgf", None).read(0).variant == f"{rules},5-in-a-row"
    else:
        with pytest.raises(InputError, match="not a"):
            GameFile(tmp_path / "g.sgf", None).read(0)


def test_openings_that_contradict_the_flags_are_refused(tmp_path):
    (tmp_path / "g.psq").write_text("Piskvorky 15x15\n8,8,0")
    engines = ["--engine", f"cmd={program('pbrain-pyengines')} --set Model=/a/b"] * 2
    flags = ["--nodes", 1, "--size", 20, "--openings", f"file={tmp_path / 'g.psq'}"]
    assert "not for 20x20" in refusal("match", "gomoku", *engines, *flags, "--out", tmp_path / "m")
    assert EngineSettings.read([engines[1], "nodes=1"], [], "gtp").proto == "gomocup"


def test_an_outside_controller_plays_full_games():
    if not shutil.which("node") or "NODE_PATH" not in os.environ:
        pytest.skip("needs Node.js, and npm's @sabaki/gtp on NODE_PATH")
    command = ["node", ROOT / "tests" / "gtp_controller.js", program("pyengines-gomoku")]
    for game in json.loads(
        subprocess.check_output([*command, "2", "Level=7", "Level=2"], timeout=300)
    ):
        moves = [rules.name("ABCDEFG".index(v[0]), int(v[1]) - 1) for v in game["moves"][:-2]]
        won = rules.wins(rules.stones_of(moves), rules.point(moves[-1]), "freestyle")
        assert game["scores"] == [f"{'WB'[len(moves) % 2]}+1" if won else "0"] * 2


def test_psq_counts_from_one_and_ends_at_the_names(tmp_path):
    record = read(
        tmp_path, "g.txt", "Piskvorky 20x20, 0:0, 0\n2,10,0\n5,10\nyixin.zip\nWine\n-1\n1,1\n"
    )
    assert (record.moves, record.players) == (["b10", "e10"], ("yixin.zip", "Wine"))
    assert record.variant == "freestyle,20x20,5-in-a-row"
    assert (
        read(tmp_path, "g.psq", "Piskvorky 20x20, 0:0, 0\n2,10,0\n5,10,0\n-1").moves == record.moves
    )


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Piskvorky 20x15, 0:0, 0\n", "line 1: gomoku has no board of 20 by 15"),
        ("Piskvorky 15x15\n1,1,0\n1,1,0", "line 3: 'a1' is taken"),
        ("Piskvorky 15x15\n0,1,0", "line 2: that point is off"),
        ("Piskvorky 15x15\n1,1,0\n2;2,0\n3,3,0", "line 4: this move comes after '2;2,0'"),
        ("Piskvorky 15x15\n1,1,0\n7,7,1.5", "line 3: '7,7,1.5' is not a move"),
        ("1,1,0", "line 1: a psq file begins like"),
    ],
)
def test_a_bad_psq_is_refused_with_its_line(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, "g.psq", text)


def test_a_record_may_end_with_the_foul_that_lost_it(tmp_path):
    points = list(map(rules.point, rules.split(BEFORE_A_FORBIDDEN_MOVE + "g8")))
    psq = "Piskvorky 15x15\n" + "".join(f"{x + 1},{y + 1},0\n" for x, y in points)
    nodes = (f";{'BW'[n % 2]}[{chr(97 + x)}{chr(111 - y)}]" for n, (x, y) in enumerate(points))
    for name, text in (("g.psq", psq), ("g.sgf", f"(;SZ[15]{''.join(nodes)})")):
        record = read(tmp_path, name, text, "renju")
        assert (record.moves, record.points, record.passes) == (
            rules.split(BEFORE_A_FORBIDDEN_MOVE),
            0,
            0,
        )
        assert "forbidden move G8" in record.plies[-1].comment
    with pytest.raises(InputError, match="ended with a forbidden move"):
        read(tmp_path, "g.psq", psq + "9,9,0", "renju")


@pytest.mark.parametrize("variant", ["", "renju,7x7", "exact,22x22,6-in-a-row", "3x3"])
def test_sgf_keeps_the_rules_and_another_reader_sees_the_same_points(tmp_path, variant):
    record = read(tmp_path, "g.txt", "1. a1 2. C2, b3", variant)
    text = record_text(GOMOKU, record)
    again = read(tmp_path, "g.sgf", text)
    assert (again.moves, again.variant) == (["a1", "c2", "b3"], record.variant)
    assert GameFile(tmp_path / "g.sgf", None).game is GOMOKU
    nodes = sgf.Sgf_game.from_string(text).get_main_sequence()[1:]
    assert [node.get_move()[1] for node in nodes] == [(0, 0), (1, 2), (2, 1)]


def test_analyse_shows_a_proof_or_the_traps():
    won = report("analyse", "gomoku", "h8a1i8a3j8a5", "--nodes", 2000)
    assert (won["lines"][0]["mate"], won["traps"]) == (2, [])
    shown = run("analyse", "gomoku", "h8h9i8g8i10j11", "--nodes", 500).stdout
    assert re.search(r"difficulty.*\n +[a-o][0-9]+ +[0-9]+ +[0-9]+% +([a-o][0-9]+ ){4}", shown)
    small = report("analyse", "gomoku", "x../.o./... x", "--nodes", 9000)
    assert (small["lines"][0]["proven"], small["lines"][0]["score"]) == (True, 0)


@pytest.mark.parametrize(
    ("moves", "vcf", "vct"),
    [
        ("h8a1i8a3j8a5", 3, 3),
        ("h8a1i8o1j9a15j10o15", 0, 5),
        ("h8g8i8a1j8o1k9a15k10o15", 5, 5),
        ("h8a1", 0, 0),
        ("h8a1i8a3j8a5k8a7l8", 0, 0),
    ],
)
def test_analyse_answers_for_a_vcf_or_a_vct(moves, vcf, vct):
    for kind, plies in (("vcf", vcf), ("vct", vct)):
        found = report("analyse", "gomoku", moves, f"--{kind}", "--time", 600)
        assert (found["answer"], len(found["line"])) == ("win" if plies else "none", plies)
        played = [*rules.split(moves), *found["line"]]
        assert not plies or rules.wins(
            rules.stones_of(played), rules.point(played[-1]), "freestyle"
        )


def test_a_search_that_is_cut_short_never_says_none():
    crowded = "h8i9j7g9h9h10g11i8i7f8e7h7j9k10"
    assert (
        "VCT: not found in the time"
        in run("analyse", "gomoku", crowded, "--vct", "--nodes", 1).stdout
    )
    assert "VCF: a win in 2 moves" in run("analyse", "gomoku", "h8a1i8a3j8a5", "--vcf").stdout
    assert report("analyse", "gomoku", "--size", 5, "--run", 3, "--vct")["plies"] == 5
    assert "--vcf is not for chess" in refusal("analyse", "chess", "--vcf")


def test_the_shared_wins_by_fours_are_told_from_those_that_need_threes(shared_data):
    for line in (shared_data / "gomoku" / "forced_wins.jsonl").read_text().splitlines():
        case = json.loads(line)
        *_, found = EXTENSION.find_forced_win(GOMOKU.core.parse(case["moves"], "")[0], "vcf")
        assert found.is_final
        assert len(found.line) == case.get("shortest_vcf", 0)


@pytest.mark.parametrize("rule", ["freestyle", "renju", "caro"])
def test_balanced_openings_are_even_and_depend_only_on_their_number(rule):
    def openings(**kind):
        return GeneratedOpenings(GOMOKU, OpeningSettings(**kind), rule, 0)

    def mean_lead(made):
        with Engine("gomoku", {"Rule": rule, "Search": "mcts", "Hash": 16}) as judge:
            lines = [
                judge.search(Limits(nodes=2000), "".join(made.board(n).moves)).best
                for n in range(8)
            ]
        return sum(abs(line.win - line.loss) for line in lines) / len(lines)

    balanced = openings(balanced=5)
    assert mean_lead(balanced) < 0.3 < mean_lead(openings(random=5))
    assert balanced.board(7).moves == openings(balanced=5).board(7).moves != balanced.board(6).moves


@pytest.mark.parametrize("flags", ["--rule renju", "--variant Renju,15", "--set Rule=renju"])
def test_every_way_to_name_the_rules_is_obeyed(flags):
    assert "double four" in refusal(
        "analyse", "gomoku", BEFORE_A_FORBIDDEN_MOVE + "g8", *flags.split()
    )


def test_wrong_rules_are_refused():
    assert "--size is for gomoku" in refusal("analyse", "chess", "--size", 9)
    assert "from 5 to 22" in refusal("play", "gomoku", "--size", 4)
    assert "only for five" in refusal("analyse", "gomoku", "--rule", "renju", "--run", 4)


def test_a_person_plays_saves_and_has_the_game_reviewed(tmp_path):
    typed = "z9\nhint\nd4\nd4\na1\na7\ng1\ng7\na2\ng2\nsave g\n"
    flags = ["--size", 7, "--run", 4, "--nodes", 500, "--threats"]
    shown = run("play", "gomoku", *flags, input=typed, cwd=tmp_path).stdout
    for text in ("off the 7 by 7 board", "Hint: ", "is taken", "White wins by four in a row"):
        assert text in shown
    (game,) = report("review", tmp_path / "g.sgf", "--nodes", 2000)["games"]
    assert "black" in {mistake["side"] for mistake in game["mistakes"]}


def test_both_programs_play_renju_in_a_match_and_a_higher_level_wins(tmp_path):
    engines = ["--engine", f"cmd={program('pbrain-pyengines')}", "name=strong", "nodes=1500"]
    engines += ["--engine", f"cmd={program('pyengines-gomoku')}", "option.Level=2", "nodes=9"]
    flags = ["--rule", "renju", "--size", 13, "--games", 8, "--openings", "balanced=4"]
    assert (
        report("match", "gomoku", *engines, *flags, "--out", tmp_path)["pairings"][0]["score"] > 0.8
    )
    games = sgf.sgf_grammar.parse_sgf_collection((tmp_path / "games.sgf").read_bytes())
    assert {(g.sequence[0]["RU"][0], g.sequence[0]["SZ"][0]) for g in games} == {(b"Renju", b"13")}
    assert (tmp_path / "games.sgf").read_text().count("Termination: normal") == 8
