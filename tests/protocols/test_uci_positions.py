"""Positions and moves over UCI."""

import chess
import pytest

ROOK_ENDING = "position fen 4k3/8/8/8/8/8/8/4K2R w K"


def test_missing_fen_fields_have_defaults(uci):
    assert uci.sync(ROOK_ENDING) == []
    assert len(uci.moves()) == 15
    assert uci.sync(f"{ROOK_ENDING} moves e1g1") == []
    assert uci.moves() == {"e8d8", "e8d7", "e8e7"}


def test_impossible_rights_are_named_and_dropped(uci):
    castling, en_passant = uci.sync("position fen 4k3/8/8/4P3/8/8/8/4K3 w KQkq d6 0 1")
    assert castling == "info string dropped impossible castling rights 'KQkq'"
    assert en_passant == "info string dropped impossible en passant square 'd6'"
    assert len(uci.moves()) == 6
    assert uci.sync("position fen 4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1") == []


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("fen banana", "'banana'"),
        ("fen 8/8/8/8/8/8/8/K7 w - - 0 1", "no black king"),
        ("fen 4k3/8/8/8/8/8/8/4RK2 w - - 0 1", "can take the king"),
        ("fen QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", "too many pieces"),
        ("fen 4k2P/8/8/8/8/8/8/4K3 w - - 0 1", "pawn"),
        ("fen 4k3/8/8/8/8/8/8/4K3 w - - x 1", "halfmove clock"),
        ("startpos moves e2e4 e7e4", "'e7e4'"),
        ("startpos e2e4", "expected"),
        ("fen", "expected"),
        pytest.param("startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 5001, "at most", id="too long"),
    ],
)
def test_a_bad_position_is_refused_whole(uci, position, cause):
    (message,) = uci.sync(f"{ROOK_ENDING}; position {position}")
    assert message.startswith("info string")
    assert cause in message
    for go in ("go nodes 9", "ucinewgame; go perft 1", "go infinite; stop"):
        uci.send(go)
        repeated, bestmove = uci.until("bestmove")
        assert (cause in repeated, bestmove) == (True, "bestmove (none)")
    uci.sync(ROOK_ENDING)
    assert len(uci.moves()) == 15


def test_a_position_that_is_too_long_to_read_is_refused_too(uci):
    uci.send("position startpos moves" + " " * 2_000_000 + "e2e4; go nodes 9")
    assert uci.until("bestmove")[-1] == "bestmove (none)"


def test_pondering_without_a_position_still_waits_for_its_end(uci):
    uci.send("position fen banana; go ponder wtime 9 btime 9")
    uci.until("info string no move")
    assert uci.sync() == []
    uci.send("ponderhit")
    assert uci.line() == "bestmove (none)"


def test_castling_is_printed_as_the_kings_move_and_read_either_way(uci):
    uci.sync(ROOK_ENDING)
    assert uci.moves() & {"e1g1", "e1h1"} == {"e1g1"}
    assert uci.sync(f"{ROOK_ENDING} moves e1h1") == []
    assert uci.moves() == {"e8d8", "e8d7", "e8e7"}


@pytest.mark.parametrize("right", "HK")
def test_chess960_tells_castling_from_a_king_step(uci, right):
    position = f"position fen 4k3/8/8/8/8/8/8/5K1R w {right} - 0 1"
    assert uci.sync(f"setoption name UCI_Chess960 value true; {position}") == []
    assert len(uci.moves()) == 14
    uci.sync(f"{position} moves f1h1")
    assert "e8f8" not in uci.moves()
    uci.sync(f"{position} moves f1g1")
    assert "e8f8" in uci.moves()


def test_the_losing_side_takes_a_threefold_repetition(uci):
    position = (
        "position fen 6k1/8/8/8/8/8/8/1Q4K1 w - - 0 1 moves g1h1 g8h8 h1g1 h8g8 g1h1 g8h8 h1g1"
    )
    reply = uci.go(f"{position}; go nodes 9999")
    assert (reply.score, reply.pv) == ("cp 0", ["h8g8"])
    reply = uci.go(f"{position} h8g8; go nodes 9999")
    assert chess.Board("6k1/8/8/8/8/8/8/1Q4K1 w - - 0 1").parse_uci(reply.move)


@pytest.mark.parametrize(
    ("fen", "move"),
    [("6k1/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8"), ("6br/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f7f8n")],
)
def test_mate_by_the_last_move_allowed_and_by_underpromotion(uci, fen, move):
    reply = uci.go(f"position fen {fen}; go nodes 999")
    assert (reply.move, reply.score) == (move, "mate 1")


def test_a_mate_that_the_fifty_move_rule_forestalls_is_a_draw(uci):
    assert uci.go("position fen 7k/8/5K2/8/8/8/8/R7 w - - 0 80; go nodes 9999").score == "mate 2"
    assert uci.go("position fen 7k/8/5K2/8/8/8/8/R7 w - - 98 80; go nodes 9999").score == "cp 0"


def test_a_game_of_two_thousand_plies_gets_a_move(uci):
    reply = uci.go("position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 500 + "; go nodes 99")
    assert chess.Board().parse_uci(reply.move)


def test_the_position_with_the_most_moves(uci):
    board = chess.Board("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1")
    uci.sync(f"position fen {board.fen()}")
    assert len(uci.moves()) == 218
    board.push_uci(uci.go("go nodes 999").move)
    assert board.is_checkmate()
