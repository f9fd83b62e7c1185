import numpy as np
import pytest

from tilefish.engine.games import find_game
from tilefish.engine.search.wdl import WdlModel
from tilefish.training.wdl import bands, fit_wdl, play_for_outcomes


def drawn_from(model, count=30_000):
    rng = np.random.default_rng(0)
    leads = rng.normal(0, 2, count) * (rng.random(count) > 0.05)
    pieces, clocks, luck = rng.integers(4, 33, count), rng.integers(0, 100, count), rng.random(count)
    win, loss = model.chances(leads, pieces, clocks, np)
    return np.column_stack([leads, pieces, clocks, np.select([luck < win, luck > 1 - loss], [1, 0], 0.5)])


def test_a_fit_finds_the_model_that_made_the_results():
    model = WdlModel(0.4, -0.5, 0.9, -0.3, -1.0, 1.2, 0.6)
    assert fit_wdl(drawn_from(model)) == pytest.approx(model, abs=0.12)


def test_a_game_without_draws_gets_none():
    win, loss = fit_wdl(drawn_from(WdlModel(margin=-30))).chances(0.1, 24, 0)
    assert win + loss > 0.999


def test_bands_show_a_wrong_model():
    def worst_error(model):
        return max(abs(band.stated - band.happened).max() for band in bands(find_game("chess"), model, outcomes))

    outcomes = drawn_from(WdlModel())
    assert worst_error(WdlModel()) < 0.03 < 0.1 < worst_error(WdlModel(margin=0.5))


@pytest.mark.parametrize("name", ["linkit", "gryphon"])
def test_a_leader_in_self_play_gets_most_of_the_points(name):
    leads, _, _, points = play_for_outcomes(find_game(name), 100, 30, "seed").T
    assert points[leads > 1.5].mean() > 0.7 > 0.3 > points[leads < -1.5].mean()
