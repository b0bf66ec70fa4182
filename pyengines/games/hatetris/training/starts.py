"""Where the default recipe's beams start."""

from __future__ import annotations

import numpy as np

from pyengines._core import hatetris as core
from pyengines.games.hatetris.training.beams import Wells
from pyengines.games.hatetris.training.settings import HatetrisSettings
from pyengines.games.hatetris.training.trails import Trails

#: Of the labelling beams' starts that are not funnels: masters' wells, trails, the round before.
_SHARES = (0.1, 0.55, 0.35)
_SHARES_WITHOUT_TRAILS = (0.4, 0, 0.6)
#: Of the scouts' starts: the empty well, funnels, trails.
_SCOUT_SHARES = (0.06, 0.06, 0.88)
_SCOUT_SHARES_WITHOUT_TRAILS = (1, 0, 0)


class Starts:
    def __init__(self, settings: HatetrisSettings, trails: Trails) -> None:
        self._settings = settings
        self._trails = trails
        self._scouts_due = 0.0

    def masters_wanted(self, count: int) -> int:
        """The most of their wells that so many labelling beams take."""
        return round(count * (1 - self._settings.funnel_share) * _SHARES_WITHOUT_TRAILS[0])

    def for_labels(
        self, count: int, masters: Wells, earlier: Wells, chance: np.random.Generator
    ) -> Wells:
        funnels = chance.binomial(count, self._settings.funnel_share)
        shares = _SHARES if self._trails else _SHARES_WITHOUT_TRAILS
        mastered, trodden, recent = chance.multinomial(count - funnels, shares)
        others = chance.choice(masters, mastered), chance.choice(earlier, recent)
        return chance.permutation(np.concatenate([*others, *self._some(funnels, trodden, chance)]))

    def for_scouts(self, labelling_beams: int, chance: np.random.Generator) -> Wells:
        """Those that are due beside so many labelling beams."""
        settings = self._settings
        wells = labelling_beams * settings.training_width * settings.training_depth
        wells_due = wells * settings.scout_share / (1 - settings.scout_share)
        self._scouts_due += wells_due / (settings.scout_width * settings.scout_depth)
        count, self._scouts_due = divmod(self._scouts_due, 1)
        shares = _SCOUT_SHARES if self._trails else _SCOUT_SHARES_WITHOUT_TRAILS
        empty, funnels, trodden = chance.multinomial(int(count), shares)
        empties = np.zeros((empty, settings.well_height), np.uint16)
        return np.concatenate([empties, *self._some(funnels, trodden, chance)])

    def _some(self, funnels: int, trodden: int, chance: np.random.Generator) -> list[Wells]:
        made_up = core.funnels(self._settings.shape.geometry, funnels, int(chance.integers(2**63)))
        return [made_up, *(self._trails.start(chance) for _ in range(trodden))]
