"""The results so far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from pyengines.errors import InputError
from pyengines.match.faults import Fault
from pyengines.match.journal import Entry
from pyengines.match.results.statistics import PairScores
from pyengines.match.settings import MatchSettings
from pyengines.values import number

if TYPE_CHECKING:
    from pyengines.match.results.ratings import Rating


@dataclass
class Tally:
    """One engine's results, against one opponent or against all."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pairs: PairScores = field(default_factory=PairScores)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float | None:
        return (self.wins + self.draws / 2) / self.games if self.games else None

    def add(self, points: float, earlier_points: float | None) -> None:
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0
        if earlier_points is not None:
            self.pairs.add(round(2 * (points + earlier_points)))

    def summary(self) -> dict[str, Any]:
        pairs = self.pairs
        counts = {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
        }
        ratings = {
            "nelo": pairs.pairs and pairs.normalised_elo,
            "nelo_margin": pairs.pairs and pairs.normalised_margin,
            "elo": pairs.elo,
            "elo_margin": pairs.elo_margin,
            "elo_interval": pairs.elo_interval,
            "los": pairs.superiority,
        }
        figures = counts | {"score": self.score, "pentanomial": pairs.counts}
        return figures | (ratings if pairs.pairs else dict.fromkeys(ratings))


@dataclass
class Standing:
    name: str
    tally: Tally = field(default_factory=Tally)
    faults: Counter[str] = field(default_factory=Counter)
    slowest_move: float = 0


class Standings:
    def __init__(
        self, settings: MatchSettings, names: Sequence[str], anchor: tuple[int, float] | None
    ) -> None:
        """`anchor` is an engine and its fixed rating."""
        self.anchor = anchor
        self.sprt = settings.sprt
        self.engines = [Standing(name) for name in names]
        #: Each for the engine that was given first.
        self.pairings = {pairing: Tally() for pairing in settings.pairings}
        self.total = settings.games * len(self.pairings)
        self.played: set[int] = set()
        self.plies = 0
        #: Games that are the same as an earlier one: players, colours and moves.
        self.repeats = 0
        self._keys: set[tuple[int, int, str]] = set()
        self._unpaired: dict[int, Entry] = {}

    def add(self, entry: Entry) -> None:
        self.played.add(entry.number)
        self.plies += entry.plies
        partner = self._unpaired.pop(entry.number // 2, None)
        if partner is None:
            self._unpaired[entry.number // 2] = entry
        for side, index in enumerate(entry.players):
            engine, opponent = self.engines[index], entry.players[1 - side]
            points = _points(entry, index), _points(partner, index) if partner else None
            engine.tally.add(*points)
            if index < opponent:
                self.pairings[index, opponent].add(*points)
            engine.slowest_move = max(engine.slowest_move, entry.slowest[side])
            if entry.fault and entry.offender == side:
                engine.faults[entry.fault] += 1
        if not entry.fault:
            key = (entry.players[0], entry.players[1], entry.key)
            self.repeats += key in self._keys
            self._keys.add(key)

    @property
    def llr(self) -> float:
        return self.sprt.llr(self.pairings[0, 1].pairs) if self.sprt else 0

    @property
    def verdict(self) -> str | None:
        return self.sprt.verdict(self.pairings[0, 1].pairs) if self.sprt else None

    @property
    def finished(self) -> bool:
        return len(self.played) >= self.total or self.verdict is not None

    @property
    def is_rated(self) -> bool:
        """With two engines and no anchor, ratings would only repeat the Elo."""
        return len(self.engines) > 2 or self.anchor is not None

    def ratings(self) -> Sequence[Rating | None]:
        fitted = None
        if self.is_rated:
            from pyengines.match.results.ratings import fit_ratings  # NumPy is slow to import

            pairs = {pairing: tally.pairs for pairing, tally in self.pairings.items()}
            fitted = fit_ratings(len(self.engines), pairs, self.anchor)
        return fitted or [None] * len(self.engines)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = [engine.name for engine in self.engines]
        test = {"llr": self.llr, "verdict": self.verdict}
        return {
            "finished": self.finished,
            "games": len(self.played),
            "plies": self.plies,
            "repeated_games": self.repeats,
            "engines": [
                {"name": engine.name, **engine.tally.summary()}
                | {"faults": {fault.name.lower(): engine.faults[fault] for fault in Fault}}
                | {"slowest_move": engine.slowest_move}
                | {"rating": rating and rating.elo, "rating_margin": rating and rating.margin}
                | {"rating_interval": rating and rating.interval}
                for engine, rating in zip(self.engines, self.ratings(), strict=True)
            ],
            "pairings": [
                {"first": names[first], "second": names[second], **tally.summary()}
                for (first, second), tally in self.pairings.items()
            ],
            "sprt": self.sprt and asdict(self.sprt) | {"bounds": self.sprt.bounds} | test,
        }


def read_anchor(text: str, names: Sequence[str]) -> tuple[int, float]:
    name, _, rating = text.rpartition("=")
    if name not in names:
        raise InputError(f"--anchor takes NAME=ELO, and the names are {', '.join(names)}")
    try:
        return names.index(name), number(-10_000, 10_000)(rating)
    except ValueError as error:
        raise InputError(f"--anchor's rating {error}") from None


def _points(entry: Entry, engine: int) -> float:
    return entry.points if entry.players[0] == engine else 1 - entry.points
