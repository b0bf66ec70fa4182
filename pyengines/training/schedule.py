"""How much each generation of self-play plays and learns, so that a run ends on time."""

from __future__ import annotations

import bisect
import math
from typing import NamedTuple

from pyengines.training.run_folder import Record
from pyengines.training.self_play_settings import Settings

#: A generation adds this share of all positions so far, and trains on the newest share below.
_GROWTH = 0.3
_WINDOW_SHARE = 0.75
#: A small generation trains as if it were twice as large, up to this size. Its window is small too,
#: and its net soon teaches the next, so a closer fit is worth more than further games.
_SMALL_GENERATION = 1_500_000
#: The final pass takes at most this share of the run's time.
_MOST_FINAL_SHARE = 0.15
#: The last generation grows to this many usual ones, rather than leave time for only a small one.
_LONGEST_LAST = 1.7
#: A gate may take longer than the one before, which an SPRT may have cut short.
_GATE_ALLOWANCE = 1.5
_ENDLESS = 2**40


class Pace(NamedTuple):
    """In seconds on the clock."""

    per_position: float
    per_sample: float
    per_gate: float

    @classmethod
    def of(cls, history: list[Record]) -> Pace | None:
        """The last generation's, once self-play has been timed."""
        if not (history and (last := history[-1])["seconds_per_position"]):
            return None
        seconds = last["stage_seconds"]
        per_sample, per_gate = seconds["train"] / last["samples"], _GATE_ALLOWANCE * seconds["gate"]
        return cls(last["seconds_per_position"], per_sample, per_gate)


class Hyperparameters(NamedTuple):
    samples: float
    rate: float
    decay_per_pass: float


def usual_positions(settings: Settings, earlier: int) -> int:
    return min(max(settings.min_positions, round(_GROWTH * earlier)), settings.max_positions)


def window_positions(settings: Settings, new: int, total: int) -> int:
    return min(settings.window, max(new, round(_WINDOW_SHARE * total)))


def usual_samples(settings: Settings, new: float) -> float:
    return settings.reuse * max(new, min(2 * new, _SMALL_GENERATION))


def final_samples(settings: Settings, window: int, pace: Pace | None) -> float:
    most = _MOST_FINAL_SHARE * 60 * settings.minutes / pace.per_sample if pace else math.inf
    return min(settings.final_passes * window, most)


def positions_in_time(
    settings: Settings, pace: Pace, seconds: float, played: int, stored: int
) -> int:
    """The size of a last generation that takes `seconds` more, if it has `stored` positions and
    the run had `played` before it."""
    seconds += stored * pace.per_position - pace.per_gate

    def time_for(new: int) -> float:
        final = final_samples(settings, window_positions(settings, new, played + new), pace)
        return new * pace.per_position + (usual_samples(settings, new) + final) * pace.per_sample

    return bisect.bisect(range(1, _ENDLESS), seconds, key=time_for)


def fitted_positions(settings: Settings, usual: int, room: int) -> tuple[int, bool]:
    """A generation's positions, and whether it is the last, if `room` fit in the time left."""
    if room > _LONGEST_LAST * usual:
        return usual, False
    if room > settings.max_positions:
        return room // 2, False
    return max(1, room), True


def hyperparameters(
    settings: Settings, new: int, total: int, window: int, inherits: bool
) -> Hyperparameters:
    """`total` counts a starting net's positions too, if the run `inherits` one."""
    samples = usual_samples(settings, new)
    rate = settings.learning_rate / (1 + total / 4e6) ** 0.5
    if inherits:
        # The starting net's own games are gone. Until new ones replace them, full steps would
        # make it forget more than it learns.
        refilled = min(1, window / min(settings.window, _WINDOW_SHARE * total))
        samples *= max(0.25, refilled)
        rate *= refilled**0.5
    return Hyperparameters(samples, rate, settings.weight_decay / (1 + total / 2e6))
