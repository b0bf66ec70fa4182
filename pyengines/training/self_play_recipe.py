"""The recipe that the two-player games share: Gumbel self-play, and a match for promotion."""

from __future__ import annotations

import dataclasses
import math
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from pyengines.games.game import Game
from pyengines.match.results.statistics import PairScores, Sprt
from pyengines.nets import saved_model
from pyengines.nets.architectures import ResidualNet, SparseNet
from pyengines.nets.cell_net import CellNet
from pyengines.nets.model import BUILTIN
from pyengines.nets.net_file import identity
from pyengines.nets.quantise import Weights, write_nnue
from pyengines.storage.files import staged
from pyengines.training import health
from pyengines.training.learner import Learner
from pyengines.training.players import TICK_SECONDS, Teacher
from pyengines.training.recipe import Recipe, RunContext
from pyengines.training.run_folder import (
    Record,
    read_checkpoint,
    write_checkpoint,
)
from pyengines.training.self_play_settings import Settings
from pyengines.training.shard_writer import SHARD_SECONDS, ShardWriter
from pyengines.training.shards import ShardStore

#: A generation adds this share of all positions so far, and trains on the newest share below.
_GROWTH = 0.2
_WINDOW_SHARE = 0.75
_POSITIONS_PER_GATE_PAIR = 4000
_LEAST_PAIRS = 30
#: Ends a promotion match early once its winner is plain.
_GATE_TEST = Sprt(-15, 15)
#: Every tenth generation's net becomes a fixed opponent, until it is outclassed.
_OPPONENT_INTERVAL = 10
_OUTCLASSED = 0.93


def untrained_net(game: Game, settings: Settings) -> CellNet | SparseNet | ResidualNet:
    if game.core.shape.has_cells:
        return CellNet(game.core.shape, settings.hidden, settings.policy_hidden)
    if settings.architecture == "nnue":
        return SparseNet(game.core.shape, settings.hidden, settings.policy_hidden)
    return ResidualNet(game.core.shape, settings.blocks, settings.filters)


class SelfPlayRecipe(Recipe[Settings]):
    def __init__(self, game: Game, settings: Settings, context: RunContext) -> None:
        super().__init__(settings, context)
        self._game = game
        self._shards = ShardStore(self._folder.shards, game, self._display.warn, settings.variant)
        self._shard_writer: ShardWriter | None = None
        #: Whether training has found nothing to learn from, as when all games were held out.
        self._lacks_games = False
        self._net = untrained_net(game, settings)
        self._learner = Learner(self._net, settings)

    def _grow_from(self, weights: Weights) -> None:
        assert not isinstance(self._net, ResidualNet)
        self._net.grow_from(weights)

    def _run(self, starting_weights: Weights | None) -> Path:
        try:
            return super()._run(starting_weights)
        finally:
            self._stop_shard_writer()

    def _play(self) -> None:
        state = self._state
        self._stop_shard_writer()
        state.current = {"generation": state.generation}
        if source := self._settings.learn_from:
            self._shards.adopt(Path(source), state.generation, self._settings.max_positions)
        stored = self._new_positions()
        wanted = self._wanted_positions(self._total_positions() - stored)
        deadline, report = self._deadline(0.6), self._reporter("self-play")
        shard_writer = self._start_shard_writer(
            state.generation, wanted + stored * self._lacks_games
        )
        saved_at = time.monotonic()
        try:
            while not shard_writer.wait(TICK_SECONDS) and time.monotonic() < deadline:
                report(shard_writer.positions / wanted)
                if time.monotonic() - saved_at > SHARD_SECONDS:
                    self._go_to("play")
                    saved_at = time.monotonic()
        finally:
            self._stop_shard_writer()
            self._go_to("play")
        if shard_writer.positions:
            self._go_to("train")

    def _play_ahead(self) -> None:
        upcoming = self._state.generation + 1
        if self._workers.plays_ahead and not self._shard_writer and self._may_reach(upcoming):
            self._start_shard_writer(upcoming, self._wanted_positions(self._total_positions()))

    def _wanted_positions(self, earlier: int) -> int:
        wanted = max(self._settings.min_positions, round(_GROWTH * earlier))
        return min(wanted, self._settings.max_positions)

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
        new, total = shards.positions(state.generation), self._total_positions()
        wanted = min(settings.window, max(new, round(_WINDOW_SHARE * total)))
        loader = shards.load(wanted, state.generation)
        window = loader.count(False)
        self._lacks_games = not (new and window)
        if self._lacks_games:
            self._go_to("play")
            return
        self._play_ahead()

        samples = settings.reuse * new
        rate = settings.learning_rate / (1 + total / 4e6) ** 0.5
        decay = settings.weight_decay / (1 + total / 2e6)
        if state.inherited_positions:
            # The starting net's own games are gone. Until new ones replace them, full steps would
            # make it forget more than it learns.
            refilled = min(1, window / min(settings.window, _WINDOW_SHARE * total))
            samples *= max(0.25, refilled)
            rate *= refilled**0.5

        self._net.import_weights(read_checkpoint(self._folder.net_folder(state.generation - 1)))
        measured = max(settings.batch_size, round(samples / 20))
        before = self._learner.measure(loader, False, measured)
        steps = self._learner.fit(
            loader,
            math.ceil(samples / settings.batch_size),
            rate,
            decay,
            np.random.default_rng((settings.seed, state.generation)),
            self._deadline(0.6),
            self._reporter("training"),
        )
        training = self._learner.measure(loader, False, measured)
        self._check_finite(training.values())
        self._save_net()
        played = shards.of_generation(state.generation)
        state.current = {
            "generation": state.generation,
            "positions": new,
            "games": sum(shard.games for shard in played),
            "duplicates": sum(shard.duplicates for shard in played),
            "draws": sum(shard.draws for shard in played),
            "window": window,
            "held_out": loader.count(True),
            "steps": steps,
            "before": before,
            "training": training,
            "validation": self._learner.measure(loader, True, measured),
        }
        self._go_to("gate")

    def _gate(self) -> bool:
        state, record = self._state, self._state.current
        pairs = max(_LEAST_PAIRS, record["positions"] // _POSITIONS_PER_GATE_PAIR)
        self._play_ahead()
        gate = self._duel(self._folder.model(state.best), pairs, "gate")
        if gate.pairs < min(_LEAST_PAIRS, self._settings.gate_pairs):
            self._go_to("gate")
            return False
        opponents = {
            name: self._duel(source, _LEAST_PAIRS, name)
            for name, source in self._fixed_opponents().items()
        }
        record["gate"] = _summary(gate)
        record["opponents"] = {name: _summary(s) for name, s in opponents.items() if s.pairs}
        record["promoted"] = gate.score > 0.5
        if record["promoted"]:
            state.best = state.generation
            state.net_plays |= opponents.get(BUILTIN, PairScores()).score > 0.5
        self._end_generation(_curves(record))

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

    def _fixed_opponents(self) -> dict[str, str | Path]:
        state = self._state
        opponents: dict[str, str | Path] = {BUILTIN: BUILTIN}
        for generation in range(0, state.generation, _OPPONENT_INTERVAL):
            opponents[f"generation_{generation}"] = self._folder.model(generation)
        for record in state.history:
            for name, match in record["opponents"].items():
                if match["score"] > _OUTCLASSED and (state.net_plays or name != BUILTIN):
                    opponents.pop(name, None)
        # The newest two are enough to draw an unbroken curve.
        return {
            name: opponents[name] for name in [BUILTIN, *list(opponents)[-2:]] if name in opponents
        }

    def _duel(self, opponent: str | Path, pairs: int, name: str) -> PairScores:
        """The new net's score. It has fewer pairs if time runs out or the winner is plain."""
        settings, generation = self._settings, self._state.generation
        first = (settings.seed << 12 ^ generation) << 20
        seeds = range(first, first + min(pairs, settings.gate_pairs))
        deadline, report = self._deadline(0.7), self._reporter(f"match ({name})")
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
        folder = self._folder.net_folder(self._state.generation)
        folder.parent.mkdir(exist_ok=True)
        weights, variant = self._net.export_weights(), self._settings.variant
        with staged(folder) as partial:
            partial.mkdir()
            write_checkpoint(partial, weights)
            saved_model.save(self._net, identity(self._game, variant), partial / "saved_model")
            if not isinstance(self._net, ResidualNet):
                write_nnue(partial / "net.nnue", self._game, weights, self._cost(), variant)

    def _new_positions(self) -> int:
        return self._shards.positions(self._state.generation)


def _summary(scores: PairScores) -> Record:
    figures = {"score": scores.score, "elo": scores.elo, "margin": scores.elo_margin}
    return {"pairs": scores.pairs, **dataclasses.asdict(scores), **figures}


def _curves(record: Record) -> dict[str, float]:
    curves = {
        "elo/against_best": record["gate"]["elo"],
        "self_play/positions": record["positions"],
        "self_play/draws": record["draws"] / record["games"],
        "self_play/duplicates": record["duplicates"] / record["games"],
        "self_play/game_length": record["positions"] / record["games"],
    }
    for group in ("training", "validation"):
        curves |= {f"{group}/{name}": value for name, value in record[group].items()}
    curves |= {f"elo/against_{name}": match["elo"] for name, match in record["opponents"].items()}
    return curves
