"""Good lines of play, which the net learns again and again until narrow beams can follow them."""

from __future__ import annotations

from collections import deque

import numpy as np

from pyengines._core import hatetris as core
from pyengines.games.hatetris.training.beams import Labels, Wells

_KEPT_TRAILS = 100
_MOST_REPEATS = 3
#: Of the starts, if there is a replay.
_REPLAY_SHARE = 0.2
#: The share of starts that lose some of their buried rows, so that a late well has room again.
_LOWERED_SHARE = 0.7


class Trails:
    """The latest that scouts have found, and a replay's for good. Any thread may use it."""

    def __init__(self, patches: core.Patches, replay: tuple[Wells, Labels] | None) -> None:
        self._patches = patches
        self._replay = replay
        self._found: deque[tuple[Wells, Labels]] = deque(maxlen=_KEPT_TRAILS)

    def __bool__(self) -> bool:
        return bool(self._found or self._replay)

    def add(self, wells: Wells, labels: Labels) -> None:
        if len(labels):
            self._found.append((wells, labels))

    def sample(self, count: int, chance: np.random.Generator) -> tuple[Wells, Labels]:
        """Fewer while the trails are short."""
        trails = [*self._found, *([self._replay] * 2 if self._replay else [])]
        wells, labels = map(np.concatenate, zip(*trails, strict=True))
        picks = chance.integers(len(labels), size=min(count, _MOST_REPEATS * len(labels)))
        return wells[picks], labels[picks]

    def start(self, chance: np.random.Generator) -> Wells:
        """One well to search on from."""
        found = list(self._found)
        if self._replay and (not found or chance.random() < _REPLAY_SHARE):
            found = [self._replay]
        wells, _ = found[chance.integers(len(found))]
        well = chance.choice(wells, 1)
        if chance.random() < _LOWERED_SHARE:
            rows = chance.integers(max(1, self._patches.describe(well)["buried"][0]))
            well = np.roll(well, rows)
            well[:, :rows] = 0
        return well
