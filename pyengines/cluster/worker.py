"""The Ray actor that has one core, and the jobs that it does."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyengines.cluster.client import RemoteModel
from pyengines.cluster.parcels import Parcel
from pyengines.games import GAMES
from pyengines.nets.model import BUILTIN, Model
from pyengines.training import players
from pyengines.training.players import Played, Stream
from pyengines.training.self_play_settings import Settings
from pyengines.training.worker_pool import Stop

#: A job of self-play reports after this long. A gate's job may have to wait for it.
_COLLECT_SECONDS = 2


class ModelOrder(NamedTuple):
    #: None for the built-in evaluator.
    files: Parcel | None
    #: The inference server's name, unless the worker is to run the net itself.
    server: str | None

    def open(self, game: str, settings: Settings, urgent: bool = False) -> Model:
        if not self.files:
            return Model(GAMES[game], BUILTIN)
        if self.server:
            sizes = settings.parallel_games, settings.server_batch
            takes_planes = settings.takes_planes(GAMES[game])
            return RemoteModel(GAMES[game], self.files, self.server, *sizes, urgent, takes_planes)
        with self.files.unpacked() as path:
            return Model(GAMES[game], path)


class Bench:
    """What a worker keeps between jobs."""

    def __init__(self) -> None:
        self._teacher: str | None = None
        self._games: Stream[Played]
        self._playing = ExitStack()
        self._work: dict[str, Callable[[Any, Stop], Any]] = {}

    def games(self, job: CollectGames) -> Stream[Played]:
        """They go on between jobs, so that none is left unfinished and no core waits for Ray."""
        if job.teacher != self._teacher:
            self._teacher = None
            self._playing.close()
            model = self._playing.enter_context(job.model.open(job.game, job.settings))
            # Nothing counted could be a seed: workers and trainers start again at any time.
            seed = secrets.randbits(53)
            games = players.self_play(GAMES[job.game], model, job.teacher, job.settings, seed)
            self._games, self._teacher = self._playing.enter_context(closing(games)), job.teacher
        return self._games

    def work(self, parcel: Parcel) -> Callable[[Any, Stop], Any]:
        if parcel.key not in self._work:
            self._work = {parcel.key: parcel.open()}
        return self._work[parcel.key]


@dataclass(frozen=True)
class CollectGames:
    game: str
    teacher: str
    model: ModelOrder
    settings: Settings

    def __call__(self, bench: Bench, stop: Stop) -> list[Played]:
        games, deadline = bench.games(self), time.monotonic() + _COLLECT_SECONDS
        found: list[Played] = []
        room = self.settings.min_positions // 4
        while room > 0 and time.monotonic() < deadline and not stop():
            if played := next(games):
                found.append(played)
                room -= played.positions
        return found


@dataclass(frozen=True)
class PlayPairs:
    game: str
    models: Sequence[ModelOrder]
    settings: Settings
    seeds: range

    def __call__(self, _: Bench, stop: Stop) -> list[int]:
        found = []
        with ExitStack() as stack:
            models = [
                stack.enter_context(order.open(self.game, self.settings, urgent=True))
                for order in self.models
            ]
            results = players.play_pairs(GAMES[self.game], models, self.settings, self.seeds)
            for half_points in stack.enter_context(closing(results)):
                if stop():
                    break
                if half_points is not None:
                    found.append(half_points)
        return found


@dataclass(frozen=True)
class Apply:
    work: Parcel
    item: Any

    def __call__(self, bench: Bench, stop: Stop) -> Any:
        return bench.work(self.work)(self.item, stop)
