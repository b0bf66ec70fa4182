"""How a match uses the machine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyengines.match.processes.affinity import share_processors
from pyengines.match.settings import MatchSettings


class Resources(NamedTuple):
    """These may change when a match is resumed."""

    concurrency: int = 1
    #: The processors to pin games to, as `--use-affinity` lists them; None for no pinning.
    affinity: str | None = None
    wait_seconds: float = 0
    #: Whether more games than cores are meant.
    forced: bool = False

    def processors(self, settings: MatchSettings) -> list[Sequence[int]]:
        """For each table; empty without pinning."""
        if self.affinity is None:
            return [()] * self.concurrency
        return share_processors(self.affinity, self.concurrency, cores_per_game(settings))


def cores_per_game(settings: MatchSettings) -> int:
    engines = settings.engines
    return max(each.threads for each in engines) * (1 + any(each.ponder for each in engines))
