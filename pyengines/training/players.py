"""Runs the core's self-play and duels on several threads."""

from __future__ import annotations

import os
import queue
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from pyengines import _core
from pyengines.games.game import Game
from pyengines.nets.model import Model
from pyengines.training.self_play_settings import Settings

T = TypeVar("T")
#: Yields None whenever nothing has come for a moment, so that its reader can leave at any time.
Stream = Generator[T | None, None, None]

TICK_SECONDS = 0.1
_OPENING_PLIES = 6
#: A thread hands over its games after about this much work.
_DELIVERY_PLAYOUTS = 64_000
#: Threads pause once they are this far ahead of their reader.
_RESULTS_PER_THREAD = 2


class Teacher(NamedTuple):
    """The model that plays itself, and what shards call it."""

    source: str | Path
    name: str


class Played(NamedTuple):
    """A few whole games."""

    teacher: str
    records: bytes
    positions: int
    hashes: list[int]
    draws: int

    @classmethod
    def of(cls, teacher: str, games: _core.PlayedGames) -> Played:
        return cls(teacher, games.records, games.positions, games.hashes, games.results.count(0))

    @classmethod
    def joined(cls, parts: Sequence[Played]) -> Played:
        """All by one teacher."""
        return cls(
            parts[0].teacher,
            b"".join(part.records for part in parts),
            sum(part.positions for part in parts),
            [game for part in parts for game in part.hashes],
            sum(part.draws for part in parts),
        )


def _in_parallel(work: Callable[[int, _core.Flag], Iterator[T]], threads: int) -> Stream[T]:
    """Yields what each thread's `work` yields. Its flag is set on leaving."""
    cancel = _core.Flag()
    room = threading.Semaphore(_RESULTS_PER_THREAD * threads)
    results: queue.SimpleQueue[T | None] = queue.SimpleQueue()

    def drain(thread: int) -> None:
        for result in work(thread, cancel):
            results.put(result)
            room.acquire()
            if cancel.is_set():
                return

    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(drain, thread) for thread in range(threads)]
            for future in futures:
                future.add_done_callback(lambda _: results.put(None))
            running = threads
            while running:
                try:
                    result = results.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                if result is None:
                    running -= 1
                    for future in futures:
                        if future.done():
                            future.result()
                else:
                    room.release()
                    yield result
        finally:
            cancel.set()
            room.release(threads)


def _threads(settings: Settings, *models: Model) -> int:
    # A thread that waits for TensorFlow uses no core, and many of them fill a batch.
    batched = any(model.is_batched for model in models)
    return settings.parallel_games if batched else settings.thread_count


def wake_without_preempting() -> None:
    """For this thread. An answer wakes hundreds, but the net should first get its next batch."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _delivery_positions(settings: Settings) -> int:
    return max(
        1, min(_DELIVERY_PLAYOUTS // max(64, settings.playouts), settings.min_positions // 10)
    )


def self_play_rules(settings: Settings) -> _core.SelfPlaySettings:
    rules = _core.SelfPlaySettings()
    rules.search.playouts = settings.playouts
    rules.alpha_beta_share, rules.nodes = settings.alphabeta_share, settings.nodes
    rules.ending_share, rules.odds_share = settings.ending_share, settings.odds_share
    rules.random_plies = settings.random_plies
    rules.opening_tries = settings.opening_tries
    rules.noisy_plies, rules.late_noise = settings.noisy_plies, settings.late_noise
    rules.variant = settings.variant
    return rules


def self_play(game: Game, model: Model, name: str, settings: Settings, seed: int) -> Stream[Played]:
    """Goes on until its reader leaves."""
    rules = self_play_rules(settings)
    positions = 1 if model.is_batched else _delivery_positions(settings)

    def work(thread: int, cancel: _core.Flag) -> Iterator[Played]:
        if model.is_batched:
            wake_without_preempting()
        player = game.core.SelfPlay(model.player(), rules, seed << 10 | thread)
        while not cancel.is_set():
            games = player.play(positions, cancel)
            model.check()
            if games.positions:
                yield Played.of(name, games)

    return _in_parallel(work, _threads(settings, model))


def play_pairs(
    game: Game, models: Sequence[Model], settings: Settings, seeds: range
) -> Stream[int]:
    """The first model's half points from each seed's opening, played with both colours."""
    threads = min(len(seeds), _threads(settings, *models))
    method, nodes = _core.Method.mcts, settings.gate_playouts
    # The search that plays.
    if game.core.has_alpha_beta and not any(model.is_batched for model in models):
        method, nodes = _core.Method.alphabeta, game.nodes_per_playout * nodes

    def work(thread: int, cancel: _core.Flag) -> Iterator[int]:
        match = game.core.GatingMatch(
            models[0].player(), models[1].player(), method, nodes, settings.variant
        )
        for seed in seeds[thread::threads]:
            half_points = match.play_pair(seed, _OPENING_PLIES, cancel)
            for model in models:
                model.check()
            if half_points is None:
                return
            yield half_points

    return _in_parallel(work, threads)
