"""The recipe that the two-player games share: self-play, training, and a match for promotion."""

from __future__ import annotations

import dataclasses
import math
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from pyengines.games.game import Game
from pyengines.match.results.statistics import PairScores, Sprt
from pyengines.nets import saved_model
from pyengines.nets.architecture import Architecture
from pyengines.nets.cell_net import CellNet, MixingCellNet
from pyengines.nets.keras_model import Nnue
from pyengines.nets.model import BUILTIN
from pyengines.nets.net_file import identity
from pyengines.nets.perspective_net import PerspectiveNet
from pyengines.nets.plane_net import PlaneNet, read_keras_model
from pyengines.nets.quantise import Weights, write_nnue
from pyengines.nets.residual_net import ResidualNet, residual_model
from pyengines.storage.files import staged, user_path, write_file
from pyengines.training import health, schedule
from pyengines.training.learning.learner import Learner
from pyengines.training.learning.plane_loader import PlaneLoader
from pyengines.training.learning.window import Window
from pyengines.training.players import TICK_SECONDS, Teacher
from pyengines.training.progress import write_strength
from pyengines.training.recipe import Recipe, RunContext
from pyengines.training.run_folder import Record, read_checkpoint, write_checkpoint
from pyengines.training.self_play_settings import Settings
from pyengines.training.shard_writer import SHARD_SECONDS, ShardWriter
from pyengines.training.shards import ShardStore
from pyengines.training.strength import opponent_name, strength_curve

#: A gate's searches, as a share of those that its generation's self-play has made.
_GATE_SHARE = 0.04
_GATE = "gate"
_LEAST_PAIRS = 30
#: Ends a promotion match early once its winner is plain.
_GATE_TEST = Sprt(-15, 15)
#: A net also plays the one of so many promotions before the best, or the curve's errors would add
#: up from gate to gate. That match has this share of the gate's pairs.
_LINK_PROMOTIONS = 3
_LINK_SHARE = 0.25
_MOST_MEASURED = 30_000


def untrained_net(game: Game, settings: Settings) -> Nnue | ResidualNet:
    shape = game.core.shape
    if settings.architecture == "resnet":
        return ResidualNet(shape, settings.blocks, settings.filters)
    widths = settings.hidden, settings.policy_hidden, settings.value_hidden, settings.mixing
    net = MixingCellNet if settings.mixing else CellNet if shape.has_cells else PerspectiveNet
    return net(shape, Architecture.for_game(shape, *widths))


def _plane_net(game: Game, settings: Settings, own_model: Path) -> PlaneNet:
    """The run keeps its own copy of the user's model."""
    rows, columns, count, actions = game.core.parse("", settings.variant)[0].plane_shape()
    planes = rows, columns, count
    if not settings.keras_model:
        return PlaneNet(residual_model(planes, actions, settings.blocks, settings.filters), planes)
    source = own_model if own_model.exists() else user_path(settings.keras_model)
    model = read_keras_model(source, planes, actions)
    if source != own_model:
        write_file(own_model, source.read_bytes())
    return PlaneNet(model, planes)


class SelfPlayRecipe(Recipe[Settings]):
    def __init__(self, game: Game, settings: Settings, context: RunContext) -> None:
        if settings.takes_planes(game):  # which are of one size, so no rule is left to chance
            settings = dataclasses.replace(settings, variant=game.whole_variant(settings.variant))
        super().__init__(settings, context, splits_steps=settings.architecture == "nnue")
        self._game = game
        self._shards = ShardStore(self._folder.shards, game, self._display.warn, settings.variant)
        self._shard_writer: ShardWriter | None = None
        #: Whether training has found nothing to learn from, as when all games were held out.
        self._lacks_games = False
        self._label = identity(game, settings.variant)
        self._new_loader: Callable[[], PlaneLoader] | None = None
        self._net: Nnue | ResidualNet | PlaneNet
        if settings.takes_planes(game):
            own_model = self._folder.path / "model.keras"
            if self._state.stage == "start":
                own_model.unlink(missing_ok=True)
            self._net = _plane_net(game, settings, own_model)
            self._label["planes"] = planes = [*self._net.input_specs["planes"].shape[1:]]
            self._new_loader = partial(PlaneLoader, game, planes[0])
        else:
            self._net = untrained_net(game, settings)
        self._learner = Learner(self._net, settings)

    def _grow_from(self, weights: Weights) -> None:
        assert isinstance(self._net, Nnue)
        self._net.grow_from(weights)

    def _run(self, starting_weights: Weights | None) -> Path:
        try:
            return super()._run(starting_weights)
        finally:
            self._stop_shard_writer()

    def _play(self) -> None:
        state, settings = self._state, self._settings
        self._stop_shard_writer()
        state.current = {"generation": state.generation}
        if source := settings.learn_from:
            self._shards.adopt(Path(source), state.generation, settings.max_positions)
        stored = self._new_positions()
        wanted = schedule.usual_positions(settings, self._total_positions() - stored)
        deadline, is_last = self._deadline(0.6), False
        if (room := self._room()) is not None:
            wanted, is_last = schedule.fitted_positions(settings, wanted, room)
            deadline = self._deadline(0.85)
        state.current["is_last"] = is_last or not self._may_reach(state.generation + 1)
        report = self._reporter("self-play")
        shard_writer = self._start_shard_writer(
            state.generation, wanted + stored * self._lacks_games
        )
        started = saved_at = time.monotonic()
        try:
            while not shard_writer.wait(TICK_SECONDS) and time.monotonic() < deadline:
                report(shard_writer.positions / wanted)
                if time.monotonic() - saved_at > SHARD_SECONDS:
                    self._go_to("play")
                    saved_at = time.monotonic()
        finally:
            self._stop_shard_writer()
            self._go_to("play")
        # Games that were played ahead or adopted took none of this time.
        played, pace = shard_writer.positions - stored, self._pace()
        each = pace and pace.per_position
        if played > shard_writer.positions / 10:
            each = (time.monotonic() - started) / played
        state.current["seconds_per_position"] = each
        if shard_writer.positions:
            self._go_to("train")

    def _pace(self) -> schedule.Pace | None:
        return schedule.Pace.of(self._state.history)

    def _room(self) -> int | None:
        """The positions of a generation that would use up the time, once that can be told."""
        if not (pace := self._pace()):
            return None
        stored = self._new_positions()
        played = self._total_positions() - stored - self._state.inherited_positions
        return schedule.positions_in_time(
            self._settings, pace, self._seconds_left(), played, stored
        )

    def _has_time_for_more(self) -> bool:
        """After a last generation, only if the run has since been given time for a fair one."""
        state, room = self._state, self._room()
        if not state.current and room is not None and state.history[-1]["is_last"]:
            usual = schedule.usual_positions(self._settings, self._total_positions())
            if room < usual / 8:
                return False
        return super()._has_time_for_more()

    def _play_ahead(self) -> None:
        state = self._state
        if self._workers.plays_ahead and not (self._shard_writer or state.current["is_last"]):
            wanted = schedule.usual_positions(self._settings, self._total_positions())
            self._start_shard_writer(state.generation + 1, wanted)

    def _start_shard_writer(self, generation: int, wanted: int) -> ShardWriter:
        seed = self._settings.seed << 22 ^ self._shards.next_number
        games = self._workers.self_play(self._game, self._teacher(), self._settings, seed)
        self._shard_writer = ShardWriter(
            games, self._shards, generation, wanted, self._heartbeat.count
        )
        return self._shard_writer

    def _stop_shard_writer(self) -> None:
        shard_writer, self._shard_writer = self._shard_writer, None
        if shard_writer:
            shard_writer.close()

    def _teacher(self) -> Teacher:
        state, folder = self._state, self._folder
        if not state.net_plays:
            return Teacher(BUILTIN, BUILTIN)
        source = folder.model(state.best)
        if self._workers.wants_saved_models:
            source = folder.net_folder(state.best) / "saved_model"
        return Teacher(source, f"generation {state.best}")

    def _train(self) -> None:
        state, settings, shards = self._state, self._settings, self._shards
        new, total = self._new_positions(), self._total_positions()
        chosen = shards.newest(schedule.window_positions(settings, new, total), state.generation)
        random = np.random.default_rng((settings.seed, state.generation))
        window = Window(shards, chosen, random, settings.thread_count, self._new_loader)
        # Without the shards that the window has found damaged.
        played, new = shards.of_generation(state.generation), self._new_positions()
        self._lacks_games = not (new and window.count(False))
        if self._lacks_games:
            self._go_to("play")
            return
        self._play_ahead()

        inherits, pace = bool(state.inherited_positions), self._pace()
        samples, rate, decay = schedule.hyperparameters(
            settings, new, total, window.positions, inherits
        )
        measured = min(_MOST_MEASURED, max(settings.batch_size, round(samples / 40)))
        training = window.sample(False, measured, settings.batch_size)
        if not training:  # it has adopted games on boards of another size than its net's
            self._lacks_games = True
            self._go_to("play")
            return
        validation = window.sample(True, measured, settings.batch_size)
        held_out = window.count(True)
        if state.current["is_last"]:
            samples += schedule.final_samples(settings, window.positions, pace)
        deadline = self._deadline(1, pace.per_gate) if pace else self._deadline(0.6)

        self._net.import_weights(read_checkpoint(self._folder.net_folder(state.generation - 1)))
        before = self._learner.measure(training)
        steps = math.ceil(samples / settings.batch_size)
        steps = self._learner.fit(window, steps, rate, decay, deadline, self._reporter("training"))
        after = self._learner.measure(training)
        self._check_finite(after.values())
        self._save_net()
        state.current |= {
            "positions": new,
            "games": sum(shard.games for shard in played),
            "duplicates": sum(shard.duplicates for shard in played),
            "draws": sum(shard.draws for shard in played),
            "window": window.positions,
            "held_out": held_out,
            "steps": steps,
            "samples": steps * settings.batch_size,
            "before": before,
            "training": after,
            "validation": self._learner.measure(validation),
        }
        self._go_to("gate")

    def _gate(self) -> bool:
        state, settings, record = self._state, self._settings, self._state.current
        self._play_ahead()
        # A last generation may be small, but its final pass deserves as sure a verdict.
        games = max(each["games"] for each in (*state.history[-1:], record))
        affordable = _GATE_SHARE * games * settings.playouts / settings.gate_playouts / 2
        pairs = min(settings.gate_pairs, max(_LEAST_PAIRS, round(affordable)))
        gate = self._duel(self._folder.model(state.best), pairs, _GATE)
        if gate.pairs < min(_LEAST_PAIRS, pairs):
            self._go_to("gate")
            return False
        opponents = {
            name: self._duel(source, count, name)
            for name, (source, count) in self._other_opponents(gate.pairs).items()
        }
        record["gate"] = _summary(gate) | {"opponent": state.best}
        record["opponents"] = {name: _summary(s) for name, s in opponents.items() if s.pairs}
        record["promoted"] = gate.score > 0.5
        if record["promoted"]:
            state.best = state.generation
            state.net_plays |= opponents.get(BUILTIN, PairScores()).score > 0.5
        self._end_generation(_curves(record))

        write_strength(self._folder.tensorboard, strength_curve(state.history))
        self._folder.publish_best(state.best)
        losses = record["validation"] or record["training"]
        self._display.generation(
            record,
            f"{gate.elo:+.0f} ± {gate.elo_margin:.0f} Elo in {2 * gate.pairs} games",
            f"value loss {losses['value_loss']:.4f}, policy loss {losses['policy_loss']:.3f}",
            self._eta(),
        )
        for warning in health.warnings(state.history):
            self._display.warn(warning)
        return True

    def _other_opponents(self, gate_pairs: int) -> dict[str, tuple[str | Path, int]]:
        """By name: each one's model, and the pairs to play."""
        state = self._state
        if not state.net_plays:
            return {BUILTIN: (BUILTIN, min(_LEAST_PAIRS, gate_pairs))}
        promoted = [0, *(record["generation"] for record in state.history if record["promoted"])]
        if not (earlier := promoted[-1 - _LINK_PROMOTIONS : -1]):
            return {}
        pairs = math.ceil(_LINK_SHARE * gate_pairs)
        return {opponent_name(earlier[0]): (self._folder.model(earlier[0]), pairs)}

    def _duel(self, opponent: str | Path, pairs: int, name: str) -> PairScores:
        """The new net's score. It has fewer pairs if time runs out or the winner is plain."""
        settings, generation = self._settings, self._state.generation
        first = (settings.seed << 12 ^ generation) << 20
        seeds = range(first, first + pairs)
        deadline, report = self._deadline(0.9), self._reporter(f"match ({name})")
        if name == _GATE and (pace := self._pace()):  # a little late is better than unjudged
            deadline = max(deadline, time.monotonic() + 2 * pace.per_gate)
        scores, sources = PairScores(), (self._folder.model(generation), opponent)
        with closing(self._workers.play_pairs(self._game, sources, settings, seeds)) as results:
            for half_points in results:
                if half_points is not None:
                    scores.add(half_points)
                report(scores.pairs / len(seeds))
                is_plain = scores.pairs >= _LEAST_PAIRS and _GATE_TEST.verdict(scores)
                if is_plain or time.monotonic() > deadline:
                    break
        return scores

    def _save_net(self) -> None:
        folder, net = self._folder.net_folder(self._state.generation), self._net
        folder.parent.mkdir(exist_ok=True)
        weights, variant = net.export_weights(), self._settings.variant
        with staged(folder) as new:
            new.mkdir()
            write_checkpoint(new, weights)
            saved_model.save(net, self._label, new / "saved_model")
            if isinstance(net, Nnue):
                file = new / "net.nnue"
                write_nnue(file, self._game, net.architecture, weights, self._provenance(), variant)
            elif isinstance(net, PlaneNet):
                net.model.save(new / "net.keras")

    def _new_positions(self) -> int:
        return self._shards.positions(self._state.generation)


def _summary(scores: PairScores) -> Record:
    figures = {"score": scores.score, "elo": scores.elo, "margin": scores.elo_margin}
    return {"pairs": scores.pairs, **dataclasses.asdict(scores), **figures}


def _curves(record: Record) -> dict[str, float]:
    curves = {
        "self_play/positions": record["positions"],
        "self_play/draws": record["draws"] / record["games"],
        "self_play/duplicates": record["duplicates"] / record["games"],
        "self_play/game_length": record["positions"] / record["games"],
    }
    for group in ("training", "validation"):
        curves |= {f"{group}/{name}": value for name, value in record[group].items()}
    return curves
