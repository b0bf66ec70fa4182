"""Files in any charset, packed, large, or with bad games among the good."""

import bz2
import gzip
import io
import lzma
import zipfile
from importlib import import_module

import chess
import pytest
from conftest import CASES
from hypothesis import given, settings
from hypothesis import strategies as st

from pyengines import InputError
from pyengines.games import GAMES
from pyengines.records import game_file, pgn, text_file
from pyengines.records.game_file import GameFile, record_text

CHESS, GOMOKU = GAMES["chess"], GAMES["gomoku"]
PGN = '[Event "Club"]\n[White "{}"]\n\n1. e4 e5 2. Nf3 Nc6 *\n\n'


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": import_module(text_file._ZSTD).compress,
    "zip": lambda data: zipped({"read me.txt": "hi", "__MACOSX/._g.pgn": "\0", "d/g.pgn": data}),
}


def opened(tmp_path, data, name="g.pgn", game=None):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return GameFile(tmp_path / name, game)


def outcomes(file):
    """Each game's plies, or why it cannot be read."""
    for index in file.indices():
        try:
            yield len(file.read(index).plies)
        except InputError as error:
            yield str(error).partition(", ")[2]


NAMES = {
    "cp1252": ["René", "Zoë", "Hélène", "Müller, Jürgen", "Ólafsson, Friðrik", "Muñoz", "Weiß"],
    "cp1251": ["Игрок первый", "Таль"],
    "koi8-r": ["Каспаров"],
    "gbk": ["丁立人"],
    "cp932": ["羽生善治"],
    "cp949": ["이세돌"],
    "big5": ["許銀川"],
    "utf-8": ["Dvořák", "é", "黒"],
}

TOO_SHORT_ALONE = {"cp1251": ["Шорт", "Адамс", "Ли"], "gbk": ["王玥", "韦奕"]}


@pytest.mark.parametrize("codec", NAMES)
def test_names_come_out_right_alone_and_in_a_file_that_was_joined_to_utf8(tmp_path, codec):
    for name in NAMES[codec]:
        assert opened(tmp_path, PGN.format(name).encode(codec)).read(0).players[0] == name
    names = NAMES[codec] + TOO_SHORT_ALONE.get(codec, [])
    games = [PGN.format(name).encode(codec) for name in names] + [PGN.format("Łó黒").encode()]
    file = opened(tmp_path, b"".join(games))
    assert [file.read(index).players[0] for index in file.indices()] == [*names, "Łó黒"]


def test_each_game_of_an_sgf_collection_is_decoded_by_its_own_ca(tmp_path):
    games = [(CASES / name).read_bytes() for name in ("shift-jis.sgf", "gb2312.sgf")]
    games.append("(;GM[4]CA[ISO-8859-1]PB[René]PW[Zoë];B[hh])".encode())
    file = opened(tmp_path, b"".join(games * 2), "g.sgf")
    players = [file.read(index).players for index in file.indices()]
    assert players == [("黒番", "白番"), ("黑方", "白方"), ("René", "Zoë")] * 2


@pytest.mark.parametrize(
    ("name", "plies"),
    {
        "star-joined.pgn": [6],
        "novelty-mark.pgn": [8],
        "slight-edge.pgn": [6],
        "unquoted-tag.pgn": [2],
        "null-move.pgn": [8],
        "stale-castling.pgn": [2],
        "setup-stones.sgf": [2],
    }.items(),
)
def test_files_as_people_have_them_are_read_and_written_without_loss(tmp_path, name, plies):
    file = GameFile(CASES / name, None)
    assert list(outcomes(file)) == plies
    again = opened(tmp_path, record_text(file.game, record := file.read(0)), name).read(0)
    assert (again.start, again.plies) == (record.start, record.plies)


def test_gomocups_openings_are_offsets_from_the_centre():
    file = GameFile(CASES / "offset-openings.txt", GOMOKU)
    assert [file.read(index).moves for index in file.indices()] == [
        ["h8", "i9", "g10"],
        ["j5", "k5", "i7", "h8"],
    ]
    assert GameFile(CASES / "offset-openings.txt", GOMOKU, variant="20").read(0).moves[0] == "k11"


@pytest.mark.parametrize(
    ("fen", "named", "variant", "rights"),
    [
        ("rkr5/8/8/8/8/8/8/RKR5 w CAca -", "", "chess960", "KQkq"),
        ("rkr5/8/8/8/8/8/8/RKR5 w KQkq -", "", "chess960", "KQkq"),
        ("4k3/8/8/8/8/8/8/4K1R1 w K -", "From Position", "chess960", "K"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha -", "", "chess960", "KQkq"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "", "", "KQkq"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "fischerandom", "chess960", "KQkq"),
        ("r3k2r/8/8/8/8/8/8/R4RK1 w KQkq -", "", "", "kq"),
        ("rkr5/8/8/8/8/8/8/RKR5 w KQkq -", "Standard", "", "-"),
    ],
)
def test_a_positions_variant_comes_from_its_castling_rights(fen, named, variant, rights):
    board = CHESS.board_class().read_position(fen, named)
    assert (board.variant, board.start.split()[2]) == (variant, rights)


@given(st.integers(0, 959), st.booleans())
def test_every_chess960_start_keeps_its_rights_in_either_notation(number, shredder):
    theirs = chess.Board.from_chess960_pos(number)
    ours = CHESS.board_class()(theirs.shredder_fen() if shredder else theirs.fen())
    assert ours.position().castling_rights == theirs.castling_rights
    assert ours.variant or not theirs.has_chess960_castling_rights()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('[Event "x"]\n1. e4 { never closed\n', "line 7: this comment's { is never closed"),
        ('[Event "x"]\n1. e4 (1. d4\n', "line 7: this variation's ( is never closed"),
        ('[Event "x\n1. e4 *\n', "line 6: cannot read '[Event \"x'"),
        ("1. e4 \0 *\n", "line 6: '\\x00' is not a move; write one like e4, Nf3, g1f3 or O-O"),
        ("1. f3 e5 2. g4 Qh4 3. -- *\n", "line 6: a null move cannot answer a check"),
    ],
)
def test_a_bad_pgn_game_ends_where_the_next_begins(tmp_path, bad, cause):
    assert list(outcomes(opened(tmp_path, PGN + bad + PGN))) == [4, cause, 4]


def test_titles_odd_results_and_results_in_variations_are_kept_for_what_they_are(tmp_path):
    lines = "1. e4 e5 (1... f6 2. d4 g5 3. Qh5# 1-0 {mate}) ({only words}) 2. Nf3"
    text = f'Club games, 2024\n\n[Result "0-1"]\n{lines}\n{PGN}Round 2\n[Result "+/-"]\n\n*'
    file = opened(tmp_path, text)
    first, _, forfeit = map(file.read, file.indices())
    assert (first.comment, first.points, first.plies[1].comment) == (
        "Club games, 2024",
        0,
        "only words",
    )
    assert record_text(CHESS, forfeit).split()[-7:] == [
        "[Result",
        '"+/-"]',
        "{",
        "Round",
        "2",
        "}",
        "*",
    ]


def test_a_bad_sgf_game_ends_where_the_next_begins(tmp_path):
    good = "(;GM[4]SZ[15];B[hh]C[(;SZ[9\\])];W[ii])\n"
    text = f"(;GM[3];B[e4])\n{good}(;SZ[15];B[hh](;W[ii]\n{good}"
    assert list(outcomes(opened(tmp_path, text, "g.sgf"))) == [
        "line 1: by its size and rules, this is not a game of gomoku",
        2,
        "line 3: this game's ( is never closed",
        2,
    ]


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_packed_file_reads_like_a_plain_one(tmp_path, suffix):
    data = PACKERS[suffix]((PGN.format("é") * 3).encode("utf-16"))
    assert list(outcomes(opened(tmp_path, data, f"g.pgn.{suffix.upper()}"))) == [4, 4, 4]
    with pytest.raises(InputError, match="cannot read"):
        len(opened(tmp_path, data[: len(data) // 2], f"g.pgn.{suffix}"))


@pytest.mark.parametrize("suffix", PACKERS)
def test_the_limit_is_on_the_unpacked_size(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(text_file, "LARGEST_FILE_MIB", 1)
    with pytest.raises(InputError, match="larger than 1 MiB once unpacked"):
        len(opened(tmp_path, PACKERS[suffix](PGN.encode() * 30_000), f"g.{suffix}"))


def test_the_first_game_comes_without_reading_the_rest(tmp_path):
    file = opened(tmp_path, gzip.compress(PGN.encode() * 50_000)[:-9], "g.gz")
    assert len(file.read(0).plies) == 4
    for _ in range(2):
        with pytest.raises(InputError, match="cannot read"):
            len(file)
    assert len(file.read(20_000).plies) == 4


def test_a_file_past_the_limit_is_refused_before_its_games_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(text_file, "LARGEST_FILE_MIB", 4)
    file = opened(tmp_path, gzip.compress(b'[Event ""]\n' * 500_000), "g.pgn.gz")
    monkeypatch.setattr(pgn, "split", pytest.fail)
    with pytest.raises(InputError, match="larger than 4 MiB"):
        len(file)


PIECES = {
    "pgn": [PGN, "1. d4 {a\n\n1-0 [b] } d5 1/2-1/2 ", '[Event "a"]\n', "1. e5 *", "; c\n"],
    "sgf": ["(;SZ[7]C[a\n) (; \\]];B[dg])", "\n(;SZ[7](;B[ag])(;B[bg]))", "(;SZ[7];B[aa])"],
    "epd": ["1. e4 e5\n2. d4\n", "8/8/8/8/8/8/P7/K6k w - -\n", "# c\n\n", "e5\r\n"],
}


@pytest.mark.parametrize("suffix", PIECES)
@settings(max_examples=50)
@given(data=st.data(), block=st.integers(1, 40))
def test_games_and_their_lines_do_not_depend_on_where_blocks_end(
    tmp_path_factory, suffix, data, block
):
    folder, pieces = tmp_path_factory.mktemp("blocks"), PIECES[suffix]
    text = pieces[0] + "".join(data.draw(st.lists(st.sampled_from(pieces), max_size=12)))
    game = GAMES["connect4"] if suffix == "sgf" else CHESS
    whole = list(outcomes(opened(folder, text, f"g.{suffix}", game)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_file, "BLOCK_BYTES", block)
        patch.setattr(game_file, "BLOCK_BYTES", block)
        assert list(outcomes(opened(folder, text, f"g.{suffix}", game))) == whole
