"""Runs the core's self-play and duels on several threads."""

from __future__ import annotations

import queue
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

from pyengines import _core
from pyengines.games.game import Game
from pyengines.match.statistics import PairScores
from pyengines.nets.model import Model
from pyengines.training.self_play_settings import Settings

T = TypeVar("T")
_OPENING_PLIES = 6


def _in_parallel(
    work: Callable[[int, _core.Flag], Iterator[T]], threads: int, deadline: float
) -> Generator[T, None, None]:
    """Yields what each thread's `work` yields. Its flag is set at the deadline or on leaving."""
    cancel = _core.Flag()
    results: queue.SimpleQueue[T | None] = queue.SimpleQueue()

    def drain(thread: int) -> None:
        try:
            for result in work(thread, cancel):
                results.put(result)
        finally:
            results.put(None)

    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(drain, thread) for thread in range(threads)]
            running = threads
            while running:
                if time.monotonic() >= deadline:
                    cancel.set()
                try:
                    result = results.get(timeout=0.1)
                except queue.Empty:
                    continue
                if result is None:
                    running -= 1
                else:
                    yield result
        finally:
            cancel.set()
    for future in futures:
        future.result()


def _threads(settings: Settings, *models: Model) -> int:
    # A thread that waits for TensorFlow uses no core, and many of them fill a batch.
    batched = any(model.is_batched for model in models)
    return settings.parallel_games if batched else settings.thread_count


def self_play(
    game: Game, model: Model, settings: Settings, seed: int, deadline: float
) -> Generator[_core.PlayedGames, None, None]:
    """A few finished games at a time, until the deadline or until the caller leaves."""
    rules = _core.SelfPlaySettings()
    rules.search.playouts = settings.playouts
    rules.random_plies = settings.random_plies
    rules.opening_tries = settings.opening_tries
    rules.variant = settings.variant
    positions = 1 if model.is_batched else min(1000, settings.min_positions // 10)

    def work(thread: int, cancel: _core.Flag) -> Iterator[_core.PlayedGames]:
        player = game.core.SelfPlay(model.player(), rules, seed << 10 | thread)
        while not cancel.is_set():
            played = player.play(positions, cancel)
            model.check()
            if played.positions:
                yield played

    return _in_parallel(work, _threads(settings, model), deadline)


def duel(
    game: Game,
    models: tuple[Model, Model],
    settings: Settings,
    pairs: int,
    seed: int,
    deadline: float,
    on_progress: Callable[[float], None] = lambda _: None,
    is_enough: Callable[[PairScores], bool] = lambda _: False,
) -> PairScores:
    """The first model's score. It covers fewer pairs if the deadline or `is_enough` comes first."""
    threads = min(pairs, _threads(settings, *models))

    def work(thread: int, cancel: _core.Flag) -> Iterator[int]:
        match = game.core.Duel(
            models[0].player(), models[1].player(), settings.gate_playouts, settings.variant
        )
        for pair in range(thread, pairs, threads):
            half_points = match.play_pair(seed << 20 | pair, _OPENING_PLIES, cancel)
            if half_points is None:
                return
            yield half_points

    scores = PairScores()
    with closing(_in_parallel(work, threads, deadline)) as results:
        for half_points in results:
            scores.add(half_points)
            on_progress(scores.pairs / pairs)
            if is_enough(scores):
                break
    for model in models:
        model.check()
    return scores
