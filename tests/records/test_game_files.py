"""Moves as people type them, and files as they save them."""

import codecs
import io

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyengines import InputError
from pyengines.games import GAMES
from pyengines.records.game_file import GameFile, record_text
from pyengines.records.record import Ply, Record

CHESS, CONNECT4 = GAMES["chess"], GAMES["connect4"]
PGN = """[Event "Café"]
[White "René"]
[Result "1-0"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 a6
4. Bxc6 bxc6 5. O-O 1-0

[Event "Two"]

1. b3 *
"""
MOVES = [["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5c6", "b7c6", "e1g1"], ["b2b3"]]
TRICKY = "r3k2r/1P6/2n5/1P6/B7/5N2/8/RN2K2R w KQkq - 0 1"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def records(content, name="games.pgn", game=None):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        file = GameFile(folder / name, game)
        return [file.read(index) for index in range(len(file))]

    return records


@pytest.mark.parametrize(
    "content",
    [
        PGN,
        codecs.BOM_UTF8 + PGN.replace("\n", "\r\n").encode(),
        PGN.replace("\n", "\r"),
        PGN.encode("latin-1"),
        PGN.encode("utf-16"),
        "\n\n" + PGN.replace("\n", "\n\n\n"),
        PGN.replace("\n\n", "\n"),
        PGN.replace("\n", "  \n\t"),
        PGN.replace('[Event "Two"]', '\ufeff[Event "Two"]'),
        PGN.upper().replace("RENÉ", "René"),
        PGN.lower().replace("rené", "René"),
        "% exported\n; by hand\n" + PGN.replace("e5", "{ a (good)\n\n[move] 1-0 } e5!? $14 ; so\n"),
        PGN.replace("2. Nf3", "(1... c5 2. c3 (2. Nf3 +=) d5) 2.Nf3 2..."),
        PGN.replace("O-O", "0-0").replace("Nf3", "♘f3").replace("Bb5", "Bf1-b5"),
    ],
)
def test_a_pgn_file_reads_the_same_however_it_was_saved(read, content):
    records = read(content)
    assert [record.moves for record in records] == MOVES
    assert (records[0].players[0], records[0].points, records[1].points) == ("René", 1, None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bxc6", "Qxc6", "line 6: 'Qxc6' is not legal for Black"),
        ("Nf3", "Sf3", "line 5: 'Sf3' is not a move"),
        ("a6", "{ a6", "line 5: this comment's { is never closed"),
        ("a6", "a6 (3... d6", "line 5: this variation's \\( is never closed"),
        ("a6", "a6)", "line 5: this \\) belongs to no move"),
        ('"Two"]', '"Two', "line 8: cannot read"),
        ('[Event "Two"]', '[FEN "8/8/8 w"]', "line 8: .*FEN"),
        ('[Event "Two"]', '[Variant "Atomic"]', "line 8: the variant 'Atomic'"),
        ("b3", "b3 " + "(b3 " * 200, "line 10: variations may nest 100 deep"),
    ],
)
def test_a_fault_in_a_pgn_file_is_named_with_its_line(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(PGN.replace(old, new))


def test_lines_of_positions_may_be_epd_fen_or_moves(read):
    fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 3 9"
    text = (
        '# a book\r\n\r\n4k3/8/8/8/8/8/4P3/4K3 B - - hmvc 3; fmvn 9; c0 "no moves here";\r\n'
        f"  {fen} ; a note\n{fen} moves e8d8\n1.E4 {{best}} E5, 2.NF3 # open\n"
    )
    assert [(record.start, record.moves) for record in read(text, "book.epd", CHESS)] == [
        (fen, []),
        (fen, []),
        (fen, ["e8d8"]),
        ("", ["e2e4", "e7e5", "g1f3"]),
    ]
    stale = read(text + "4k3/8/8/8/8/8/4P3/4K3 w K -", "book.epd", CHESS)[-1]
    assert stale.start == "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    assert stale.notes[0].endswith("book.epd, line 7: dropped impossible castling rights 'K'")


@pytest.mark.parametrize(
    "content",
    [
        "(;SZ[7];B[dg];W[df];B[ag])",
        "junk\r\n( ; GM[4]\r\nSZ[7:6] C[a \\] (;] ;B[DF]\r\n\r\n(;W[de];C[no move];B[af])(;W[af]))",
        "(;SiZe[7];Black[dg];White[df];b[ag])",
    ],
)
def test_an_sgf_file_reads_the_same_however_it_was_saved(read, content):
    assert [record.moves for record in read(content, "game.sgf")] == [["4", "4", "1"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("(;SZ[7]\n;B[df])", "line 2: a disc lands on D1, not D2"),
        ("(;SZ[7]\n;B[dg]\n;B[df])", "line 3: it is White's turn"),
        ("(;SZ[7];B[dg]\n;AW[df])", "line 2: setup stones must come before"),
        ("(;SZ[7]AB[df])", "line 1: a stone has nothing under it"),
        ("(;SZ[7]\n;B[dg]\n? ;W[df])", "line 3: cannot read '\\?"),
        ("\n(;SZ[7];B[dg]", "line 2: this game's \\( is never closed"),
        ("(;SZ[25];B[dg])", "not a record of chess or connect4"),
    ],
)
def test_a_fault_in_an_sgf_file_is_named_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "game.sgf")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(text, "e1g1") for text in ("O-O", "0-0", "oo", "e1g1", "E1H1")],
        *[(text, "b7a8n") for text in ("bxa8=N", "BXA8N", "b7a8n", "b7xa8=n+")],
        *[(text, "a4b3") for text in ("Bb3", "bb3", "BB3", "a4-b3", "a4 b3")],
        *[(text, "b1d2") for text in ("Nbd2", "nbd2", "Nb1d2", "B1D2")],
        ("bxc6", "b5c6"),
        ("B6", "b5b6"),
    ],
)
def test_chess_moves_are_read_as_people_type_them(typed, meant):
    assert CHESS.board_class()(TRICKY).read_move(typed) == meant


def test_a_bishop_told_apart_by_its_rank_is_not_taken_for_a_square():
    board = CHESS.board_class()("4k3/8/8/8/8/2B5/8/1NB1K3 w - - 0 1")
    assert [board.read_move(text) for text in ("B1d2", "b1d2")] == ["c1d2", "b1d2"]


def test_a_scoresheet_is_one_game(read):
    sheet = "1. e4 e5\r\r2. d4 d6\r1. c4\r"
    assert [len(record.moves) for record in read(sheet, "sheet.txt", CHESS)] == [4, 1]
    with pytest.raises(InputError, match="line 3: 'd5' is not legal"):
        read(sheet.replace("d4", "d5"), "sheet.txt", CHESS)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("Nd2", "Nbd2 or Nfd2"), ("b8", "b8=Q"), ("Bxc6", "not legal"), ("--", "not a move")],
)
def test_a_move_that_cannot_be_read_says_why(typed, cause):
    with pytest.raises(InputError, match=cause):
        CHESS.board_class()(TRICKY).read_move(typed)


@st.composite
def lines(draw, board, depth=0):
    plies = []
    with board.detour():
        for _ in range(draw(st.integers(1, 4 if depth else 25))):
            if not (moves := board.legal_moves()):
                break
            comment = " ".join(draw(st.text('ab é][)(;\\"%', max_size=6)).split())
            plies.append(Ply(draw(st.sampled_from(moves)), comment))
            # An alternative to a variation's first move is another variation of its parent.
            if depth < 2 and (depth == 0 or len(plies) > 1) and draw(st.integers(0, 7)) == 0:
                plies[-1].variations.append(draw(lines(board, depth + 1)))
            board.play(plies[-1].move)
    return plies


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@settings(max_examples=40)
@given(data=st.data(), name=st.text('aé"\\[]{} ', min_size=1).map(str.strip).filter(bool))
def test_what_is_written_reads_back(read, game, data, name):
    record = Record(plies=data.draw(lines(game.board_class()())), players=(name, "b"), points=0.5)
    text = record_text(game, record)
    first, second = read(text * 2, "games")
    assert (first.plies, first.players, first.points) == (record.plies, record.players, 0.5)
    assert first == second
    if game is CHESS:
        theirs = chess.pgn.read_game(io.StringIO(text))
        assert [move.uci() for move in theirs.mainline_moves()] == record.moves
        assert theirs.headers["White"] == name


@settings(max_examples=300)
@given(data=st.data(), text=st.sampled_from([PGN, "(;SZ[7];B[dg](;W[df]C[x])(;W[ag]))"]))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(read, data, text):
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text('()[]{};"\\$.-\n 0BWe4é', max_size=4))
    try:
        records = read(text[:start] + patch + text[start + data.draw(st.integers(0, 5)) :], "file")
    except InputError as error:
        records = [error]
        assert "file" in records[0].args[0]
    assert records


def test_a_tag_whose_name_begins_with_anothers_is_a_tag_of_its_own(tmp_path):
    path = tmp_path / "teams.pgn"
    path.write_text('[Event "Cup"]\n[Event-Type "team"]\n[White "A"]\n[White-Team "B"]\n\n1. e4 *')
    file = GameFile(path, GAMES["chess"])
    assert (len(file), file.read(0).moves, file.read(0).tags["Event-Type"]) == (1, ["e2e4"], "team")
    assert file.heading(0) == ("A", "", "", "", "Cup")
