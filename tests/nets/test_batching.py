"""The inference server's batches and its bytes, with a net that is plain arithmetic."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from random_games import random_boards

from pyengines.cluster import wire
from pyengines.cluster.batcher import Batcher
from pyengines.games import GAMES


def positions_of(name, count):
    return [board.model_inputs() for board in random_boards(GAMES[name], count)]


def adding_net(bias):
    """Each logit depends on every input of its own position, and on no other's."""

    def net(positions):
        views = np.bincount(
            positions["input_owners"], positions["inputs"], 2 * len(positions["buckets"])
        )
        values = np.column_stack([views[::2], views[1::2], positions["buckets"]]) + bias
        return values, values[positions["move_owners"], 0] + positions["moves"].sum(axis=1)

    return net


@pytest.mark.parametrize("name", GAMES)
def test_positions_and_answers_cross_the_wire_unchanged(name):
    for positions in positions_of(name, 200):
        arrived = wire.read_positions(wire.write_positions(positions))
        np.testing.assert_equal(arrived, positions)
        assert all(array.dtype == np.int32 for array in arrived.values())
        answer = adding_net(0.5)(positions)
        np.testing.assert_equal(wire.read_answer(wire.write_answer(answer), 1), answer)


@pytest.mark.parametrize("name", GAMES)
def test_each_client_gets_what_its_own_net_says_of_its_own_positions(name):
    batcher, nets = Batcher(16), [adding_net(bias) for bias in range(3)]
    requests = [(nets[n % 3], each) for n, each in enumerate(positions_of(name, 600))]
    with ThreadPoolExecutor(40) as pool:
        answers = list(pool.map(lambda request: batcher.submit(*request).result(), requests))
    np.testing.assert_equal(answers, [net(positions) for net, positions in requests])
    assert batcher.load.positions == 600 > batcher.load.batches


def test_a_full_queue_refuses_more_unless_urgent_and_empties_in_full_batches():
    (positions,), sizes = positions_of("connect4", 1), []
    has_begun, may_go = threading.Semaphore(0), threading.Event()

    def held_net(batch):
        sizes.append(len(batch["buckets"]))
        has_begun.release()
        may_go.wait()
        return adding_net(0)(batch)

    batcher = Batcher(4)
    for _ in range(2):  # as many as it runs at once
        batcher.submit(held_net, positions, urgent=True)
        has_begun.acquire()
    answers = [batcher.submit(held_net, positions) for _ in range(300)]
    assert answers.index(None) == 256 == 300 - answers.count(None)
    urgent = [batcher.submit(held_net, positions, urgent=True) for _ in range(2)]
    may_go.set()
    assert all(answer.result() for answer in urgent)
    assert all(answer.result() for answer in answers[:256])
    assert sorted(sizes) == [1, 1, 2] + [4] * 64
    assert sizes.index(2) < 32
    assert batcher.submit(held_net, positions).result()


def test_a_net_that_fails_fails_its_own_requests_alone():
    batcher, (positions,) = Batcher(4), positions_of("connect4", 1)
    failing, sound = (batcher.submit(net, positions) for net in (lambda _: 1 / 0, adding_net(0)))
    assert isinstance(failing.exception(), ZeroDivisionError)
    np.testing.assert_equal(sound.result(), adding_net(0)(positions))
