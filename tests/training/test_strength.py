"""A run's strength curve, and its plan for the time that is left."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyengines.training import schedule
from pyengines.training.self_play_settings import Settings
from pyengines.training.strength import strength_curve


def simulated_history(elos, random):
    def match(new, old, pairs):
        wins = random.binomial(2, 1 / (1 + 10 ** ((elos[old] - elos[new]) / 400)), pairs)
        return {"counts": np.bincount(2 * wins, minlength=5).tolist()}

    return [
        {
            "generation": new,
            "gate": match(new, new - 1, 60) | {"opponent": new - 1},
            "opponents": {f"generation_{new - 3}": match(new, new - 3, 20)} if new > 2 else {},
        }
        for new in range(1, len(elos))
    ]


def test_the_band_holds_the_true_strength_about_nineteen_times_in_twenty():
    random, elos, inside = np.random.default_rng(0), 100 * np.sqrt(np.arange(12)), []
    for _ in range(100):
        _, fitted, margins = np.transpose(strength_curve(simulated_history(elos, random)))
        assert fitted[0] == 0
        inside.append(abs(fitted - fitted.mean() - elos + elos.mean()) < margins)
    assert 0.92 < np.mean(inside) < 0.98


@given(st.floats(2, 600), st.floats(1e-5, 1e-3), st.floats(1e-6, 2e-5))
def test_a_steady_run_ends_with_a_last_generation_and_in_time(minutes, per_position, per_sample):
    settings, pace = (
        Settings(minutes=minutes, min_positions=5000),
        schedule.Pace(per_position, per_sample, 1),
    )
    left, played, is_last = 60 * minutes, 0, False
    while not is_last:
        room = schedule.positions_in_time(settings, pace, left, played, 0)
        new, is_last = schedule.fitted_positions(
            settings, schedule.usual_positions(settings, played), room
        )
        assert 1000 < new <= settings.max_positions
        played += new
        final = schedule.final_samples(
            settings, schedule.window_positions(settings, new, played), pace
        )
        left -= (
            new * per_position
            + (schedule.usual_samples(settings, new) + is_last * final) * per_sample
            + 1
        )
    assert left / 60 == pytest.approx(0.05 * minutes, abs=0.051 * minutes)
