"""A search by time, on a clock that ticks once for each well."""

import pytest

from pyengines.games.hatetris import beam_search, timed_search
from pyengines.games.hatetris.game import STANDARD, Hatetris
from pyengines.games.hatetris.timed_search import TimedSearch


class Clock:
    wells = 0

    def perf_counter(self):
        return self.wells


@pytest.mark.parametrize("model", ["builtin", "shipped"])
@pytest.mark.parametrize("budget", [20_000, 150_000])
def test_it_spends_most_of_its_time_and_ends_its_last_beam_within_it(monkeypatch, model, budget):
    search = TimedSearch(Hatetris(), beam_search.model_for(model, STANDARD), 10**6, 1, None, budget)
    clock, advance = Clock(), beam_search.core.Beam.advance

    def ticking(beam):
        clock.wells += beam.size
        return advance(beam)

    monkeypatch.setattr(beam_search.core.Beam, "advance", ticking)
    for module in (beam_search, timed_search):
        monkeypatch.setattr(module, "time", clock)
    while search.advance():
        pass
    assert 0.8 * budget < search.seconds <= 1.01 * budget
    assert search.game(ended=True).piece is None


def test_ctrl_c_as_a_beam_dies_does_not_lose_its_game(monkeypatch, tmp_path):
    def new_search():
        return TimedSearch(Hatetris(), beam_search.model_for("builtin", STANDARD), 16, 1, None, 1e6)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    def finish(search):
        while search.advance():
            pass
        return search.game(ended=True).keys

    stopped, resumed = new_search(), new_search()
    with monkeypatch.context() as patch:
        patch.setattr(beam_search.BeamSearch, "game", interrupt)
        with pytest.raises(KeyboardInterrupt):
            finish(stopped)
    stopped.save(tmp_path / "beam")
    resumed.restore(tmp_path / "beam")
    assert finish(resumed) == finish(new_search())
    assert "best" in resumed.progress()
