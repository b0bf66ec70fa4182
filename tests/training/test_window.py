"""A window that is larger than its buffer."""

import struct
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from pyengines import InputError
from pyengines.games import GAMES
from pyengines.training.learning import window as windows
from pyengines.training.players import Played
from pyengines.training.shards import ShardStore

SHARDS, EACH = 12, 100


@pytest.fixture
def store(tmp_path):
    """Empty Connect4 boards, which only their scores tell apart."""
    warnings = []
    store = ShardStore(tmp_path, GAMES["connect4"], warnings.append)
    for first in range(0, SHARDS * EACH, EACH):
        records = (
            bytes(16) + struct.pack("<4h2HbB2H", score, 0, 0, 0, 1, 1, 0, 1, 3, 65535)
            for score in range(first, first + EACH)
        )
        store.add(Played("", b"".join(records), EACH, [first], 0), 1)
    store = ShardStore(tmp_path, GAMES["connect4"], warnings.append)
    store.warnings = warnings
    return store


def scores(window, count):
    for picks in islice(window.batches(1), count):
        win, _, loss = picks.unpack()["searched"][0]
        yield round((win - loss) * 32767)


def window_of(store):
    return windows.Window(store, list(store.shards), np.random.default_rng(0), 2)


@pytest.mark.parametrize("buffer", [5000, 400, 60])
def test_each_pass_serves_every_position_once_from_a_bounded_buffer(store, monkeypatch, buffer):
    monkeypatch.setattr(windows, "BUFFER_POSITIONS", buffer)
    window, served = window_of(store), []
    for score in scores(window, 2 * SHARDS * EACH):
        served.append(score)
        assert window.count(False) <= 1.1 * buffer
    first, second = np.split(np.array(served), 2)
    assert sorted(first) == sorted(second) == list(range(SHARDS * EACH))
    assert (first != second).mean() > 0.9


def test_shards_that_are_damaged_or_deleted_meanwhile_are_named_once(store, monkeypatch):
    monkeypatch.setattr(windows, "BUFFER_POSITIONS", 400)
    damaged, deleted = (shard.path for shard in store.shards[:2])
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?")
    window = window_of(store)
    deleted.unlink()
    served = Counter(score // EACH for score in scores(window, 2000))
    assert served[0] == 0 < served[1] < EACH < served[2]
    assert [damaged.name in store.warnings[0], deleted.name in store.warnings[1]] == [True, True]
    assert len(store.warnings) == 2

    for shard in store.shards:
        shard.path.unlink()
    with pytest.raises(InputError, match="went missing"):
        list(scores(window, 2000))
