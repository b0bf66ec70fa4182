"""Runs alpha4's stages in rounds. Each is a generation, and a kill loses only that one."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyengines.errors import InputError
from pyengines.games.connect4.nets import split_model
from pyengines.games.connect4.training.alpha4 import games, positions
from pyengines.games.connect4.training.alpha4.policy import PolicyLearner
from pyengines.games.connect4.training.alpha4.settings import STAGES, Connect4Settings
from pyengines.games.connect4.training.alpha4.value import ValueLearner
from pyengines.nets.quantise import Weights
from pyengines.storage.files import staged
from pyengines.training.recipe import Run, RunContext
from pyengines.training.run_folder import (
    Record,
    join_nets,
    read_checkpoint,
    split_nets,
    write_checkpoint,
)

#: The value stage ends after this many rounds that did not improve on held-out games.
_PATIENCE = 3
_LABELLED_AT_ONCE = 512


class Round(NamedTuple):
    random: np.random.Generator
    deadline: float
    report: Callable[[float], None]


class Alpha4Recipe(Run[Connect4Settings]):
    def __init__(self, context: RunContext) -> None:
        super().__init__(Connect4Settings(**context.state.settings), context)
        self._policy = split_model.PlaneNet("policy", self._settings.filters)
        self._value = split_model.PlaneNet("value", self._settings.filters)
        self._learner = PolicyLearner(self._policy, self._settings)

    def _run(self, starting_weights: Weights | None) -> Path:
        if self._state.stage == "start":
            self._start(starting_weights or {})
        self._learner.restore(read_checkpoint(self._home("policy")))
        self._value.import_weights(read_checkpoint(self._home("value")))
        stages = {"policy": self._reinforce, "positions": self._label, "value": self._learn_values}
        for name, stage in stages.items():
            if self._settings.stage in ("all", name) and self._has_time_for(name):
                stage()
        return self._publish()

    def _start(self, weights: Weights) -> None:
        for net in (self._policy, self._value):
            if weights:
                net.import_weights(split_nets(weights)[net.name])
            self._home(net.name).mkdir(parents=True, exist_ok=True)
        write_checkpoint(self._home("policy"), self._learner.checkpoint())
        write_checkpoint(self._home("value"), self._value.export_weights())
        self._state.generation = 1
        self._go_to("play")

    def _reinforce(self) -> None:
        for turn in self._rounds("policy"):
            record = self._learner.learn(*turn, len(self._done("policy")))
            self._check_finite(self._policy.export_weights().values())
            write_checkpoint(self._home("policy"), self._learner.checkpoint())
            scores = ", ".join(f"{name} {score:.0%}" for name, score in record["score"].items())
            self._end_round("policy", record, scores + "; a clone joins" * record["cloned"])

    def _label(self) -> None:
        settings, mover = self._settings, games.sampling_from(self._policy)
        if not (self._done("policy") or settings.start):
            raise InputError("this run has no policy yet; run --stage policy first")
        for turn in self._rounds("positions"):
            parts = []
            for played in range(0, settings.round_games, _LABELLED_AT_ONCE):
                count = min(_LABELLED_AT_ONCE, settings.round_games - played)
                parts.append(positions.label(mover, count, settings.random_plies, turn.random))
                turn.report(played / settings.round_games)
                if time.monotonic() > turn.deadline:
                    break
            records = np.concatenate(parts)
            positions.write(self._folder.shards / f"{self._state.generation:07}.shard", records)
            self._end_round("positions", {"positions": len(records)}, f"{len(records):,} labelled")

    def _learn_values(self) -> None:
        settings = self._settings
        records = positions.read_newest(self._folder.shards, settings.window, self._display.warn)
        if records["held_out"].all() or not records["held_out"].any():
            raise InputError("this run has too few labelled positions; run --stage positions first")
        learner = ValueLearner(self._value, settings, records)
        least, stale = learner.validation_loss(), 0
        for turn in self._rounds("value"):
            learner.learn(*turn)
            loss = learner.validation_loss()
            self._check_finite([loss])
            stale = 0 if loss < least else stale + 1
            if not stale:
                least = loss
                write_checkpoint(self._home("value"), self._value.export_weights())
            record = {"positions": 0, "validation": {"value_loss": loss}, "saved": not stale}
            self._end_round("value", record, f"loss {loss:.4f}, {'not ' * bool(stale)}saved")
            if stale == _PATIENCE:
                self._display.say("the value net has stopped improving; it needs more positions")
                break
        self._value.import_weights(read_checkpoint(self._home("value")))

    def _rounds(self, stage: str) -> Iterator[Round]:
        while self._has_time_for(stage):
            self._round_started = time.monotonic()
            yield Round(
                np.random.default_rng((self._settings.seed, self._state.generation)),
                self._round_started + self._left_for(stage),
                self._reporter(stage),
            )

    def _end_round(self, stage: str, record: Record, result: str) -> None:
        state = self._state
        curves = {
            f"{group}/{name}": value
            for group in ("win_rate", "score", "validation")
            for name, value in record.get(group, {}).items()
        }
        self._display.say(f"generation {state.generation}: {stage}: {result}")
        seconds = time.monotonic() - self._round_started
        state.current = {"generation": state.generation, "stage": stage, "seconds": seconds}
        state.current |= record
        if stage == "policy" or record.get("saved"):
            state.best = state.generation
        self._end_generation(curves)

    def _done(self, stage: str) -> list[Record]:
        return [record for record in self._state.history if record["stage"] == stage]

    def _left_for(self, stage: str) -> float:
        share = STAGES[stage] if self._settings.stage == "all" else 1
        spent = sum(float(record["seconds"]) for record in self._done(stage))
        return 60 * self._settings.minutes * share - spent

    def _has_time_for(self, stage: str) -> bool:
        done = len(self._done(stage))
        return not done or (
            self._left_for(stage) > 5 and not 0 < self._settings.generations <= done
        )

    def _eta(self) -> float:
        stages = [name for name in STAGES if self._settings.stage in ("all", name)]
        left = sum(max(0, self._left_for(name)) for name in stages)
        return left - (time.monotonic() - self._round_started)

    def _home(self, net: str) -> Path:
        return self._folder.path / "nets" / net

    def _publish(self) -> Path:
        best = self._folder.path / "best"
        label = {"filters": self._settings.filters, "training": self._provenance()}
        with staged(best) as partial:
            split_model.save(self._policy, self._value, label, partial)
            nets = {net.name: net.export_weights() for net in (self._policy, self._value)}
            write_checkpoint(partial, join_nets(nets))
        return best

    def _new_positions(self) -> int:
        return 0
