"""RenLib's libraries and `.pos` files. The bytes follow RenLib's and Yixin Board's own sources."""

import gzip
import random
import zipfile

import pytest
from command_line import refusal, report

from pyengines import InputError
from pyengines.games import GAMES
from pyengines.records import renlib
from pyengines.records.game_file import GameFile, record_text

GOMOKU = GAMES["gomoku"]
HEADER = b"\xffRenLib\xff\x03\x04" + b"\xff" * 10
SIBLING, LEAF, OLD_COMMENT, MARK, COMMENT, NO_MOVE = 0x80, 0x40, 0x20, 0x10, 0x08, 0x02


def padded(text):
    return text + b"\0" * (2 - len(text) % 2)


def node(move, flags=0, comment=b"", label=b""):
    code = move and ord(move[0]) - 96 + 16 * (15 - int(move[1:]))
    flags |= COMMENT * bool(comment) | bool(label)
    texts = [padded(text) for text in (comment, label) if text]
    return b"".join([bytes([code or 0, flags]), b"\0\1" * bool(label), *texts])


def line(moves):
    *first, last = moves.split()
    return b"".join(map(node, first)) + node(last, LEAF)


TREE = b"".join(
    [
        HEADER,
        node("", comment=b"Openings"),
        node("h8"),
        node("h9", SIBLING | MARK, b"Direct\x08two\r\nlines"),
        node("i9", SIBLING | LEAF, label=b"A"),
        node("g7", NO_MOVE | SIBLING | LEAF, label=b"b:]"),
        node("j10", LEAF),
        node("i9", SIBLING),
        node("j10", LEAF, b"odd"),
        node("a1", LEAF),
    ]
)


def read(tmp_path, data, name="g.lib", variant=""):
    (tmp_path / name).write_bytes(data)
    return GameFile(tmp_path / name, None, variant=variant).read(0)


def shape(plies):
    return [(ply.move, *map(shape, ply.variations)) for ply in plies]


def test_a_tree_keeps_its_variations_comments_marks_and_labels(tmp_path):
    record = read(tmp_path, TREE)
    assert shape(record.plies) == [
        ("h8",),
        ("h9", [("i9",), ("j10",)], [("a1",)]),
        ("i9", [("j10",)]),
    ]
    direct = record.plies[1]
    assert (record.comment, direct.comment) == ("Openings", "Direct\ntwo\nlines")
    assert direct.variations[0][1].comment == "odd"
    assert direct.properties == {"MA": ["hg"], "LB": ["ig:A", "gi:b:\\]"]}
    saved = read(tmp_path, record_text(GOMOKU, record).encode(), "g.sgf")
    assert saved.plies == record.plies


@pytest.mark.parametrize("start", [HEADER + node(""), HEADER, b""])
def test_the_header_and_the_root_are_optional(tmp_path, start):
    assert read(tmp_path, start + line("h8 o15 a1")).moves == ["h8", "o15", "a1"]


def test_an_old_comment_ends_at_its_high_bit(tmp_path):
    data = HEADER + node("h8", OLD_COMMENT) + b"wi\xee\0" + line("h9")
    assert [ply.comment for ply in read(tmp_path, data).plies] == ["win", ""]


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("Чёрные выигрывают серией четвёрок", "cp1251"),
        ("黑棋必胜。这是最强的防守方法", "gbk"),
        ("白の勝ち", "utf-8"),
    ],
)
def test_comments_are_in_the_authors_code_page(tmp_path, text, charset):
    assert read(tmp_path, HEADER + node("h8", LEAF, text.encode(charset))).plies[0].comment == text


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"(;GM[4])", "offset 0: this is not a RenLib library"),
        (HEADER[:12], "offset 12: the library is cut short"),
        (HEADER.replace(b"\x03\x04", b"\x04\x00") + line("h8"), "offset 8: .* 4.0 is not known"),
        (HEADER + node("h8") + b"\x70\x40", "offset 22: 0x70 is not a point"),
        (HEADER + line("h8 h9 h8"), "offset 24: this move's point is taken"),
        (HEADER + node("h8", SIBLING | LEAF), "offset 22: the library is cut short"),
        (HEADER + node("h8", LEAF, b"lost")[:-2], "offset 22: .* within a text"),
        (HEADER + line("h8") + line("h9"), "offset 22: there is more after"),
    ],
)
def test_a_damaged_library_is_refused_with_its_offset(tmp_path, data, problem):
    with pytest.raises(InputError, match=f"g.lib, {problem}"):
        read(tmp_path, data)


def test_any_damage_is_read_or_refused(tmp_path):
    chance, refused = random.Random(1), 0
    for _ in range(400):
        data = bytearray(TREE[: chance.choice([None, chance.randrange(1, len(TREE))])])
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            record_text(GOMOKU, read(tmp_path, data))
        except InputError as error:
            refused += ", offset " in str(error)
    assert 200 < refused < 400


def test_the_limits_on_depth_and_size_apply(tmp_path, monkeypatch):
    points = [f"{chr(97 + x)}{y + 1}" for y in range(14) for x in range(15)]
    black, white = (
        [at for n, at in enumerate(points) if ((n % 15 + 2 * (n // 15)) % 4 < 2) == side]
        for side in (0, 1)
    )
    moves = [move for pair in zip(black, white, strict=False) for move in pair]
    nested = b"".join(node("o15", SIBLING | LEAF) + node(move) for move in moves[:101])
    with pytest.raises(InputError, match="offset 422: variations may nest 100 deep"):
        read(tmp_path, HEADER + nested + line("o15"))
    monkeypatch.setattr(renlib, "MOST_NODES", 2)
    with pytest.raises(InputError, match="offset 24: a library may have at most 2 moves"):
        read(tmp_path, HEADER + line("h8 h9 h10"))


def test_what_cannot_be_played_is_named(tmp_path):
    record = read(tmp_path, HEADER + line("d8 a1 f8 c1 h8 e1 j8 g1 g8 a15"), variant="renju")
    assert "forbidden move G8" in record.plies[-1].comment
    assert "g.lib: the branch at offset 36 goes on after a forbidden move" in record.notes[0]
    forked = line("d8 a1 f8 c1 h8 e1 j8 g1")[:-1] + b"\0" + node("g8", SIBLING | LEAF) + line("a15")
    record = read(tmp_path, HEADER + forked, variant="renju")
    assert (record.plies[-2].comment, record.moves[-1]) == ("G8 would be a forbidden move.", "a15")
    record = read(tmp_path, HEADER + node("h8") + node("", SIBLING) + line("h9") + line("i9"))
    assert record.moves == ["h8", "i9"]
    assert "offset 22 begins with a pass" in record.notes[0]


def test_a_pos_file_counts_columns_and_then_rows_from_the_top(tmp_path):
    assert read(tmp_path, bytes([4, 112, 0, 14, 26]), "g.pos").moves == ["h8", "a15", "a1", "b4"]
    assert len(read(tmp_path, b"\tp0123ABCD", "g.pos").moves) == 9
    assert read(tmp_path, b"\0", "g.POS").moves == []
    with pytest.raises(InputError, match="offset 3: the file is cut short after 2 of 10 moves"):
        read(tmp_path, bytes([10, 112, 113]), "g.pos")
    with pytest.raises(InputError, match="offset 2: 'h8' is taken"):
        read(tmp_path, bytes([2, 112, 112]), "g.pos")
    with pytest.raises(InputError, match="offset 1: that point is off"):
        read(tmp_path, bytes([1, 225]), "g.pos")


@pytest.mark.parametrize(
    "text", ["h8i9\n", "\ufeffh8i9", "# mine\nh8 i9", "\n1. h8 2. i9", "0,0, 1,1"]
)
def test_a_list_of_moves_may_be_named_pos(tmp_path, text):
    (tmp_path / "g.pos").write_text(text, "utf-8")
    assert GameFile(tmp_path / "g.pos", GOMOKU).read(0).moves == ["h8", "i9"]


def test_they_may_be_packed(tmp_path):
    assert read(tmp_path, gzip.compress(TREE), "g.lib.gz").moves == ["h8", "h9", "i9"]
    for suffix, files in ((".lib", [TREE, HEADER + line("a1")]), (".pos", [b"\1\x70", b"\1\x0e"])):
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            for number, data in enumerate(files):
                archive.writestr(f"{number}{suffix}", data)
        file = GameFile(tmp_path / "all.zip", GOMOKU)
        assert [file.read(index).moves[0] for index in file.indices()] == ["h8", "a1"]


def test_commands_take_them_and_never_write_over_them(tmp_path):
    (tmp_path / "g.lib").write_bytes(TREE)
    assert (
        report("analyse", "gomoku", tmp_path / "g.lib", "--nodes", 100)["side_to_move"] == "white"
    )
    assert len(report("review", tmp_path / "g.lib", "--nodes", 100)["games"]) == 1
    assert "Direct" in (tmp_path / "g-reviewed.sgf").read_text()
    assert "cannot end in .pos" in refusal(
        "review", tmp_path / "g.lib", "--out", tmp_path / "g.pos"
    )
    assert "is not for chess" in refusal("analyse", "chess", tmp_path / "g.lib")
