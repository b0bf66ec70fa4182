"""Who plays each game. In a round, every pairing plays one opening with both colours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pyengines.match.settings import MatchSettings


class Fixture(NamedTuple):
    #: From 0. It stays the same when the match is extended.
    number: int
    #: The engines, by side.
    players: tuple[int, int]
    #: For the record's Round tag.
    name: str
    #: Games with the same one share an opening.
    opening_number: int


class Schedule:
    def __init__(self, settings: MatchSettings) -> None:
        self._settings = settings
        self._pairings = settings.pairings
        self._games_per_round = 2 * len(self._pairings)
        self.rounds = (settings.games + 1) // 2

    @property
    def openings(self) -> int:
        """How many it takes."""
        return self.fixture(self.rounds * self._games_per_round - 1).opening_number + 1

    def __contains__(self, number: int) -> bool:
        """With an odd number of games, the last round has one colour only."""
        return 2 * (number // self._games_per_round) + number % 2 < self._settings.games

    def __iter__(self) -> Iterator[int]:
        return filter(self.__contains__, range(self.rounds * self._games_per_round))

    def fixture(self, number: int) -> Fixture:
        round_index, place = divmod(number, self._games_per_round)
        first, second = self._pairings[place // 2]
        players = (first, second) if place % 2 == self._settings.reverse else (second, first)
        opening_number = round_index if self._settings.openings.policy == "round" else number // 2
        return Fixture(number, players, f"{round_index + 1}.{place + 1}", opening_number)
