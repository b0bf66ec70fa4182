"""The recipe that the two-player games share: Gumbel self-play, and a match for promotion."""

from __future__ import annotations

import dataclasses
import math
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from pyengines import _core
from pyengines._storage import staged
from pyengines.games.game import Game
from pyengines.match.statistics import PairScores, Sprt
from pyengines.nets import saved_model
from pyengines.nets.architectures import ResidualNet, SparseNet
from pyengines.nets.cell_net import CellNet
from pyengines.nets.model import BUILTIN, Model
from pyengines.nets.net_file import identity
from pyengines.nets.quantise import Weights, write_nnue
from pyengines.training import health, players
from pyengines.training.learner import Learner
from pyengines.training.progress import Display, write_curves
from pyengines.training.recipe import Recipe
from pyengines.training.run_folder import (
    Record,
    RunFolder,
    RunState,
    read_checkpoint,
    write_checkpoint,
)
from pyengines.training.self_play_settings import Settings
from pyengines.training.shards import ShardStore

#: A generation adds this share of all positions so far, and trains on the newest share below.
_GROWTH = 0.2
_WINDOW_SHARE = 0.75
#: A kill loses at most this much self-play.
_SHARD_SECONDS = 60
_POSITIONS_PER_GATE_PAIR = 4000
_LEAST_PAIRS = 30
#: Ends a promotion match early once its winner is plain.
_GATE_TEST = Sprt(-15, 15)
#: Every tenth generation's net becomes a fixed opponent, until it is outclassed.
_OPPONENT_INTERVAL = 10
_OUTCLASSED = 0.93


class SelfPlayRecipe(Recipe[Settings]):
    def __init__(
        self, game: Game, settings: Settings, folder: RunFolder, state: RunState, display: Display
    ) -> None:
        super().__init__(settings, folder, state, display)
        self._game = game
        self._shards = ShardStore(folder.shards, game, display.warn)
        self._net: CellNet | SparseNet | ResidualNet
        if game.core.shape.has_cells:
            self._net = CellNet(game.core.shape, settings.hidden, settings.policy_hidden)
        elif settings.architecture == "nnue":
            self._net = SparseNet(game.core.shape, settings.hidden, settings.policy_hidden)
        else:
            self._net = ResidualNet(game.core.shape, settings.blocks, settings.filters)
        self._learner = Learner(self._net, settings)

    def _grow_from(self, weights: Weights) -> None:
        assert not isinstance(self._net, ResidualNet)
        self._net.grow_from(weights)

    def _play(self) -> None:
        state, shards = self._state, self._shards
        earlier = self._total_positions() - shards.positions(state.generation)
        wanted = max(self._settings.min_positions, _GROWTH * earlier)
        wanted = min(wanted, self._settings.max_positions)
        teacher = self._folder.model(state.best) if state.net_plays else BUILTIN
        label = f"generation {state.best}" if state.net_plays else BUILTIN
        unsaved: list[_core.PlayedGames] = []

        def save() -> None:
            if unsaved:
                shards.add(unsaved, state.generation, label)
                unsaved.clear()
            self._go_to("play")

        seed = self._settings.seed << 22 ^ shards.next_number
        positions, saved_at = shards.positions(state.generation), time.monotonic()
        wanted = max(wanted, positions + 1)  # training comes back here if all games were held out
        report = self._reporter("self-play")
        with Model(self._game, teacher) as model:
            games = players.self_play(self._game, model, self._settings, seed, self._deadline(0.6))
            try:
                with closing(games):
                    while positions < wanted and (played := next(games, None)):
                        unsaved.append(played)
                        positions += played.positions
                        report(positions / wanted)
                        if time.monotonic() - saved_at > _SHARD_SECONDS:
                            save()
                            saved_at = time.monotonic()
            finally:
                save()
        if positions:
            self._go_to("train")

    def _train(self) -> None:
        state, settings, shards = self._state, self._settings, self._shards
        new, total = shards.positions(state.generation), self._total_positions()
        loader = shards.load(min(settings.window, max(new, round(_WINDOW_SHARE * total))))
        window = loader.count(False)
        if not new or not window:
            self._go_to("play")
            return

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
        with Model(self._game, self._folder.model(state.generation)) as challenger:
            best = self._folder.model(state.best)
            gate = self._duel(challenger, best, min(pairs, self._settings.gate_pairs), "gate")
            if gate.pairs < min(_LEAST_PAIRS, self._settings.gate_pairs):
                self._go_to("gate")
                return False
            opponents = {
                name: self._duel(
                    challenger, source, min(_LEAST_PAIRS, self._settings.gate_pairs), name
                )
                for name, source in self._fixed_opponents().items()
            }
        record["gate"] = _summary(gate)
        record["opponents"] = {name: _summary(s) for name, s in opponents.items() if s.pairs}
        record["promoted"] = gate.score > 0.5
        if record["promoted"]:
            state.best = state.generation
            state.net_plays |= opponents.get(BUILTIN, PairScores()).score > 0.5
        write_curves(self._folder.tensorboard, state.generation, _curves(record))
        self._end_generation()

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

    def _duel(self, challenger: Model, source: str | Path, pairs: int, name: str) -> PairScores:
        seed = self._settings.seed << 12 ^ self._state.generation
        with Model(self._game, source) as opponent:
            return players.duel(
                self._game,
                (challenger, opponent),
                self._settings,
                pairs,
                seed,
                self._deadline(0.7),
                self._reporter(f"match ({name})"),
                lambda scores: scores.pairs >= _LEAST_PAIRS and bool(_GATE_TEST.verdict(scores)),
            )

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
