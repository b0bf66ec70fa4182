"""Fuzz targets for the text and the files that users supply. What a reader accepts is then used."""

import functools
import gzip
import io
import json
import struct
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from pyengines import Engine, InputError, Limits
from pyengines.games import GAMES
from pyengines.games.hatetris import replay
from pyengines.games.hatetris.beam_search import CHECKPOINT, BeamSearch
from pyengines.games.hatetris.game import Hatetris
from pyengines.games.hatetris.nets.well_net import open_model
from pyengines.match.engine_list import expand_conf
from pyengines.nets.net_file import NET
from pyengines.records import pgn, pos, position_lines, psq, renlib, sgf  # noqa: F401 (traced)
from pyengines.records.epd import read_problem
from pyengines.records.game_file import GameFile, record_text
from pyengines.training._loader import Loader
from pyengines.training.shards import SHARD, ShardStore

STORED = Path(__file__).resolve().parent.parent / "stored" / "1"
NETS = {
    name: NET.read(STORED / name / "best.nnue")
    for name in ("chess", "connect4", "gomoku", "hatetris")
}
NETS["chess"] = NET.read(STORED / "chess" / "clues.nnue")


for game in GAMES.values():
    game.board_class()  # imported now, so that it is traced


@functools.cache
def engine_for(name):
    return Engine(name, {"Hash": 1})


def check_search(engine):
    move = engine.search(Limits(nodes=8)).move
    assert move is None or move in engine.legal_moves()


def position(data):
    """A FEN, or a diagram of either game of stones."""
    for engine in map(engine_for, GAMES):
        try:
            engine.set_position(data.decode(errors="surrogateescape"))
        except InputError:
            continue
        text, moves = engine.position, engine.legal_moves()
        assert engine.set_position(text) == []
        assert (engine.position, engine.legal_moves()) == (text, moves)
        check_search(engine)


def records(suffix, *games):
    def target(data):
        path = Path(f"input.{suffix}")
        path.write_bytes(data)
        for game in games:
            try:
                file = GameFile(path, game and GAMES[game])
                found = [file.read(index) for index in range(min(3, len(file)))]
            except InputError:
                continue
            for record in found:
                Path("written").write_text(record_text(file.game, record), "utf-8")
                written = GameFile(Path("written"), file.game)
                assert (len(written), written.read(0).moves) == (1, record.moves)

    return target


def problem(data):
    text = data.decode(errors="replace")
    with suppress(InputError):
        found = read_problem(text, GAMES["chess"].board_class().read_listed(text, ""), "name")
        assert found.goal
        assert {*found.best, *found.avoided} <= set(found.board.legal_moves())


def packed(data):
    for suffix in ("zip", "pgn.gz"):
        records(suffix, None)(data)


def zipped(text):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("games.pgn"), text)
    return stream.getvalue()


def engine_list(data):
    Path("engines.json").write_bytes(data)
    with suppress(InputError):
        assert all(isinstance(word, str) for word in expand_conf(["conf=a"]))


def hatetris_replay(data):
    try:
        keys = replay.decode(data.decode(errors="surrogateescape"))
    except InputError:
        return
    assert replay.decode(replay.to_hex(keys)) in (keys, keys + "D")
    game = Hatetris()
    game.press(keys)
    assert keys.startswith(game.keys)


def write_sealed(path, kind, header, body):
    """With the right sizes and checksum, which a fuzzer would never hit on."""
    sizes = len(header), len(body), zlib.crc32(header + body)
    path.write_bytes(struct.pack("<8sIIQI", kind.magic, kind.version, *sizes) + header + body)


def net(data):
    """A whole file; or a game, a header, and bytes to repeat over a part of its stored weights."""
    name, header, edit = [*data.split(b"\n", 2), b"", b""][:3]
    name, path = name.decode(errors="replace"), Path("input.nnue")
    if name in NETS:
        body = bytearray(NETS[name][1])
        start = max(0, len(body) - int.from_bytes(edit[:3]))
        patch = (edit[5:] * int.from_bytes(edit[3:5]))[: len(body) - start]
        body[start : start + len(patch)] = patch
        write_sealed(path, NET, header, body)
    else:
        path.write_bytes(data)
    with suppress(InputError):
        if name in GAMES:
            check_search(Engine(name, {"Hash": 1, "Model": path}))
        else:
            model = open_model(path)
            search = BeamSearch(Hatetris(model.shape.geometry), model, 3, 1, None)
            for _ in range(4):
                search.advance()


def new_beam():
    return BeamSearch(Hatetris(), open_model("builtin"), 3, 1, None)


def beam(data):
    """A checkpoint's body, which the core reads."""
    search = new_beam()
    CHECKPOINT.write(Path("input.beam"), {"settings": search.settings, "seconds": 0}, data)
    with suppress(InputError):
        search.restore(Path("input.beam"))
        for _ in range(3):
            search.advance()
        assert search.progress()
        search.game(ended=True)


def beam_seed():
    search = new_beam()
    for _ in range(6):
        search.advance()
    return search.beam.save()


def shard(data):
    header, _, body = data.partition(b"\n")
    Path("shards").mkdir(exist_ok=True)
    write_sealed(Path("shards", "0000000.shard"), SHARD, header, body)
    for game in GAMES.values():
        store = ShardStore(Path("shards"), game, lambda _: None)
        loader = Loader(game.name)
        for each in store.newest(10**6, 1):
            loader.add(store.stripe(each, 0, 1))
        assert store.positions(1) >= 0
        for held_out in (False, True):
            picks = np.arange(loader.count(held_out), dtype=np.uint32)
            try:
                batch = loader.batch(picks, 0, held_out)
            except InputError:
                continue
            assert all(np.isfinite(array).all() for array in batch.values())
            assert batch["inputs"].max(initial=0) < game.core.shape.inputs


def shard_seed(name, position_bytes):
    """The first two records."""
    header, body = SHARD.read(STORED / name / "shards" / "0000000.shard")
    end = 0
    for _ in range(2):
        end += (
            position_bytes + 14 + 4 * struct.unpack_from("<H", body, end + position_bytes + 10)[0]
        )
    return json.dumps(header).encode() + b"\n" + bytes(body[:end])


POSITIONS = [
    "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3",
    "rk5r/pP6/8/8/8/8/QQQQQQ2/RK5R b HAha - 99 1",
    "8/8/8/3k4/8/8/3PK3/8 w - -",
    "......./" * 4 + "...o.../..oxx..",
    "......./.xx..../...x.../...x.../......./o.o.o../......o x renju,7x7,5-in-a-row",
    "x.o/.x./o.. o",
]
SGF = [
    "(;FF[4]GM[1]CA[UTF-8]SZ[7]RU[Connect4]PB[a\\]]RE[W+];B[dg]C[+2.37 0.1s](;W[df])(;W[ag]BM[1]))",
    "(;GM[4]SZ[15]RU[Renju]AB[hh][aa:ab]AW[ii]PL[W]TM[60];W[gg]WL[3.5];B[jj]XX[y];W[])(;GM[4])",
]
PSQ = ["Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,250\n8,9,10\none.exe\ntwo.exe\n-1\n0,Freestyle\n"]
PGN = [
    '[Event "a \\" b"]\n[Result "*"]\n\n1. e4 {+0.3/1 5s} e5 $2 (1... c5 {[%clk 0:01:00]}) *',
    '[Variant "Chess960"]\n[FEN "rk5r/1P6/8/8/8/8/8/RK5R w HAha - 0 1"]\n\n1. O-O-O ; c\n Kxb7 1-0',
]
LINES = ["1. e4 e5\n2. Nf3 # c", "4453\nd1 d2", "h8i9 j10", POSITIONS[2] + ' bm Kd3; id "a";']
REPLAYS = ["LLUDDDDDDDDDDDDDDDDDDR", "56AA AAAA AA9A AAAA\nAAAA 2AAA", "ۑඇժݹञඇฒݹ", "𤅶𤫮驯ᔀ"]
NET_SEEDS = [
    f"{name}\n{json.dumps(header)}\n".encode() + b"\x00\x40\x00\x01\x00\xff\x7f"
    for name, (header, _) in NETS.items()
] + [(STORED / "hatetris" / "best.nnue").read_bytes()[:300]]
LIBRARY = (
    b"\xffRenLib\xff\x03\x04" + b"\xff" * 10 + b"\x00\x08Top\0\x78\x00\x68\x90\x69\xc1\0\1A\0"
    b"\x5a\x48odd\0\x69\x40"
)
PROBLEMS = [POSITIONS[2] + ' bm Kf2 Kd1; am d4; id "a; b";', POSITIONS[0] + " dm 3; bm exf6"]
ENGINE = {"name": "a", "command": "b", "ponder": True, "initStrings": ["c"]}
OPTIONS = {"options": [{"name": "Hash", "value": 2, "default": 1}]}
TARGETS = {
    "fen": (position, POSITIONS),
    "sgf": (records("sgf", None), SGF),
    "psq": (records("psq", None), PSQ),
    "pgn": (records("pgn", None), PGN),
    "lines": (records("txt", *GAMES), LINES + POSITIONS),
    "lib": (records("lib", None), [LIBRARY]),
    "pos": (records("pos", "gomoku"), [b"\x03\x70\x71\x80", "h8i9"]),
    "packed": (packed, [zipped(PGN[0]), gzip.compress(PGN[1].encode(), mtime=0)]),
    "suite": (problem, PROBLEMS),
    "conf": (engine_list, [json.dumps([ENGINE | OPTIONS])]),
    "beam": (beam, [beam_seed()]),
    "replay": (hatetris_replay, REPLAYS),
    "net": (net, NET_SEEDS),
    "shard": (shard, [*map(shard_seed, ("chess", "connect4", "gomoku"), (28, 16, 125))]),
}
