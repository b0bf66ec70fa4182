"""Gomoku's rules and tactics, through the Python API."""

import json
import random

import gomoku_rules as rules
import pytest

from pyengines import Engine, InputError, Limits


@pytest.fixture
def engine():
    with Engine("gomoku", {"Hash": 16}) as engine:
        yield engine


def cases(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


@pytest.mark.parametrize(
    ("rule", "size", "length"),
    [
        ("freestyle", 22, 5),
        ("exact", 9, 5),
        ("exact", 7, 3),
        ("freestyle", 5, 4),
        ("exact", 12, 6),
        ("caro", 9, 5),
        ("caro", 7, 3),
        ("exact-caro", 8, 4),
        ("exact-caro", 22, 5),
    ],
)
def test_random_games_end_exactly_when_the_rules_say(engine, rule, size, length):
    chance = random.Random(size)
    for _ in range(30):
        engine.set_position(variant=f"{rule},{size}x{size},{length}-in-a-row")
        stones, over = {}, False
        while not over:
            legal = engine.legal_moves()
            assert len(legal) == size * size - len(stones)
            move = chance.choice(legal)
            stones[rules.point(move)] = engine.side_to_move
            engine.play(move)
            over = rules.wins(stones, rules.point(move), rule, length) or len(legal) == 1
        assert engine.legal_moves() == []


def test_forbidden_points_agree_with_the_plain_rules(engine):
    chance, forbidden_points = random.Random(1), 0
    for _ in range(150):
        points = [(x, y) for x in range(9) for y in range(9)]
        stones = {at: int(chance.random() < 0.2) for at in chance.sample(points, 28)}
        if any(rules.wins(stones, at, "freestyle") for at in stones):
            continue
        rows = ("".join("xo."[stones.get((x, y), 2)] for x in range(9)) for y in range(8, -1, -1))
        engine.set_position(f"{'/'.join(rows)} x renju")
        expected = {at for at in points if at not in stones and rules.is_forbidden(stones, at, 9)}
        assert set(points) - set(stones) - set(map(rules.point, engine.legal_moves())) == expected
        forbidden_points += len(expected)
    assert forbidden_points > 200


def test_every_shared_set_of_forbidden_points(engine, shared_data):
    for case in cases(shared_data / "gomoku" / "renju_forbidden.jsonl"):
        engine.set_position(case["moves"], variant="renju")
        assert len(engine.legal_moves()) == 225 - len(rules.split(case["moves"])) - len(
            case["forbidden"]
        )
        for move, forbidden in case["forbidden"].items():
            with pytest.raises(InputError, match=forbidden.replace("_", " ")):
                engine.play(move)


@pytest.mark.parametrize(("search", "nodes"), [("mcts", 40_000), ("alphabeta", 400_000)])
def test_the_shared_forced_wins_are_proven_with_lines_that_win(engine, shared_data, search, nodes):
    engine.set_option("Search", search)
    proven = 0
    for case in cases(shared_data / "gomoku" / "forced_wins.jsonl"):
        best = engine.search(Limits(nodes=nodes), case["moves"]).best
        if best.mate:
            moves = [*rules.split(case["moves"]), *best.moves]
            assert len(best.moves) == 2 * best.mate - 1
            assert rules.wins(rules.stones_of(moves), rules.point(moves[-1]), "freestyle")
            proven += 1
    assert proven >= 0.95 * 150


@pytest.mark.parametrize("our_side", [0, 1])
def test_tic_tac_toe_is_never_lost(engine, our_side):
    def explore(moves):
        engine.set_position(moves=moves, variant="3x3")
        legal = engine.legal_moves()
        if not legal:
            won = rules.wins(rules.stones_of(moves), rules.point(moves[-1]), "freestyle", 3)
            assert not won or len(moves) % 2 != our_side, moves
            return 1
        if len(moves) % 2 == our_side:
            legal = [engine.search(Limits(nodes=5000)).move]
        return sum(explore([*moves, move]) for move in legal)

    assert explore([]) > 50


@pytest.mark.parametrize(
    ("rule", "row", "ends"),
    [
        ("caro", "oxxxx.o", False),
        ("caro", "oxxxx..", True),
        ("caro", "xxxx.o.", True),
        ("caro", "oxxxx.xo", True),
        ("exact-caro", "oxxxx.xo", False),
        ("exact-caro", "oxxxx.o", False),
        ("exact-caro", ".xxxx.o", True),
    ],
)
def test_in_caro_a_five_between_two_stones_wins_nothing(engine, rule, row, ends):
    """The cases of Gomocup's judge: the edge does not block, and an overline is never blocked."""
    engine.set_position(f"{'......../' * 7}{row:.<8} x {rule}")
    engine.play(rules.name(row.rindex("xxxx") + 4, 0))
    assert (not engine.legal_moves()) == ends


@pytest.mark.parametrize("search", ["mcts", "alphabeta"])
def test_in_caro_a_four_can_be_blocked_from_a_distance(engine, search):
    engine.set_option("Search", search)
    engine.set_position("h8g8i8a1j8a3k8", variant="caro")
    engine.set_option("MultiPV", 3)
    lines = engine.search(Limits(nodes=3000)).lines
    assert {line.moves[0] for line in lines if line.mate != -1} == {"l8", "m8"}


def test_alpha_beta_plays_and_ends_its_search_at_a_proof(engine):
    analysis = engine.search(Limits(time=3600), "h8a1i8o1j9a15j10o15")
    assert (analysis.method, analysis.best.mate) == ("alphabeta", 3)
    assert engine.search(Limits(time=3600), "h8a1i8a3j8a5k8").best.mate == -1


def test_threads_and_several_lines_give_distinct_legal_lines(engine):
    engine.set_option("Threads", 3)
    engine.set_option("MultiPV", 4)
    lines = engine.search(Limits(nodes=30_000), "c3e4d6f5").lines
    assert len({line.moves[0] for line in lines}) == 4
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    for line in lines:
        engine.set_position("c3e4d6f5", line.moves)


@pytest.mark.parametrize("search", ["mcts", "alphabeta"])
def test_the_smallest_shares_still_find_the_only_defence_and_the_win(engine, search):
    engine.set_option("Search", search)
    engine.set_option("OwnShare", 1)
    engine.set_option("OpponentShare", 1)
    assert engine.search(Limits(nodes=200), "h8a1i8a3j8a5").best.mate == 2
    assert engine.search(Limits(nodes=2000), "h8a1i8a3j8").move in ("g8", "k8")
    assert engine.search(Limits(nodes=2000), "h8a1i8o1j9a15j10o15").best.mate == 3


def test_a_trap_is_a_win_if_it_is_ignored(engine):
    engine.set_position("h8h9i8g8i10j11")
    traps = engine.traps()
    assert len(traps) > 2
    worths = [trap.difficulty * trap.chance for trap in traps]
    assert worths == pytest.approx(sorted(worths, reverse=True))
    for trap in traps:
        moves = [*rules.split("h8h9i8g8i10j11"), trap.move, "a1", *trap.plan]
        assert 0 < trap.chance <= 1
        assert len(rules.stones_of(moves)) == len(moves)
        assert rules.wins(rules.stones_of(moves), rules.point(moves[-1]), "freestyle")
        assert len(moves) % 2 == 1


@pytest.mark.parametrize(
    "text", ["a1b2c1", "1. A1, b2\n2. c1", "a1-b2-c1", ".../.../x.. moves b2 c1", ".../.o./x.x o"]
)
def test_positions_are_read_as_people_write_them(engine, text):
    engine.set_position(text, variant="3x3")
    assert engine.position == ".../.o./x.x o freestyle,3x3,3-in-a-row"


def test_options_set_the_rules_and_a_variant_overrides_them(engine):
    engine.set_option("BoardSize", 20)
    engine.set_option("Rule", "renju")
    assert engine.position.endswith(" x renju,20x20,5-in-a-row")
    with pytest.raises(InputError, match="renju is only for five"):
        engine.set_option("RunLength", 4)
    assert engine.options["RunLength"] == 5
    engine.set_position("a1", variant="exact, 4-in-a-row")
    assert engine.position.endswith(" o exact,20x20,4-in-a-row")
    for wrong in ("4x4", "23x23", "15x14", "7-in-a-row", "pente", "5x5,exact,6-in-a-row"):
        with pytest.raises(InputError):
            engine.set_position(variant=wrong)


def test_other_runs_get_the_builtin_evaluator_unless_a_net_was_chosen(engine):
    from pyengines.nets.net_file import shipped_net

    def best(variant):
        engine.new_game()
        engine.set_position("h8i9", variant=variant)
        return engine.search(Limits(nodes=300)).best

    shipped = [best(variant) for variant in ("", "6-in-a-row", "")]
    assert shipped[0] == shipped[2]
    engine.set_option("Model", "builtin")
    assert best("") != shipped[0]
    assert best("6-in-a-row") == shipped[1]
    engine.set_option("Model", shipped_net("gomoku"))
    with pytest.raises(InputError, match="is for 5-in-a-row, not for 6-in-a-row"):
        best("6-in-a-row")
