from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from random import Random
from statistics import fmean

import numpy as np
import pytest
from arena_support import tilefish

from tilefish.engine import Board
from tilefish.engine.games import find_game
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.setups import choose_setup
from tilefish.engine.symmetry import Symmetry
from tilefish.training import repertoire
from tilefish.training.repertoire import SOFTNESS, best_reply, equilibrium, scores_against

WITH_SETUPS = ["iro", "sitrang", "gryphon"]


def test_the_equilibrium_mixes_a_cycle_and_drops_what_is_dominated():
    leads = np.array([[0, 0.4, -0.2, 0.3], [-0.4, 0, 0.2, 0.3], [0.2, -0.2, 0, 0.3], [-0.3, -0.3, -0.3, 0]])
    assert equilibrium(leads) == pytest.approx([0.25, 0.25, 0.5, 0], abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_no_strategy_gains_much_against_the_equilibrium(seed):
    scores = np.random.default_rng(seed).random((30, 30))
    leads = (scores - scores.T) / 2
    shares = equilibrium(leads)
    assert shares == pytest.approx(
        np.exp(leads @ shares / SOFTNESS) / np.exp(leads @ shares / SOFTNESS).sum(), abs=1e-3
    )
    assert max(leads @ shares) < max(leads.mean(axis=1)) / 2


@pytest.mark.parametrize("name", WITH_SETUPS)
def test_setups_are_drawn_by_the_shipped_mix(name):
    game, searcher, seen = find_game(name), SearchManager(1), Counter()
    mix = game.setup_mix()
    assert list(map(game.check_setup, mix)) == game.repertoire()
    assert sum(mix.values()) == pytest.approx(1, abs=0.005)
    assert all(mix[game.mirror_setup(setup)] == share for setup, share in mix.items())
    for searcher.seed in range(1000):
        seen[choose_setup(searcher, game, 0, SearchRequest(Limits()))] += 0.001
    assert seen.keys() <= mix.keys()
    assert all(seen[setup] == pytest.approx(share, abs=0.04) for setup, share in mix.items())


def test_a_repertoire_without_shares_is_evolved_from(monkeypatch, tmp_path):
    game, searcher, path = find_game("iro"), SearchManager(1), tmp_path / "repertoire.txt"
    first, usual = game.repertoire()[0], game.data_file
    path.write_text(first)
    monkeypatch.setattr(game, "data_file", lambda name: str(path) if name == path.name else usual(name))
    chosen = {choose_setup(searcher, game, 0, SearchRequest(Limits())) for searcher.seed in range(6)}
    assert chosen - {first}
    assert all(sum(map(str.__eq__, setup, first)) > len(first) / 2 for setup in chosen)


def test_the_mix_serves_only_the_rules_that_it_was_made_for(tmp_path):
    game, path = find_game("gryphon"), tmp_path / "roster.toml"
    with open(game.data_file("roster.toml")) as shipped:
        text = shipped.read()
    path.write_text(text)
    assert find_game("gryphon", path).setup_mix() == game.setup_mix()
    path.write_text(text.replace("budget = 6", "budget = 1"))
    other = find_game("gryphon", path)
    assert not other.setup_mix()
    assert other.check_setup(choose_setup(SearchManager(1), other, 0, SearchRequest(Limits(movetime=0))))


@pytest.mark.parametrize("name", ["iro", "sitrang"])
def test_mirrored_setups_make_the_mirrored_position(name):
    game, rng = find_game(name), Random(1)
    for _ in range(20):
        setups = game.random_setup(rng), game.random_setup(rng)
        image = game.symmetries().map_fen(game.join_setups(*setups), Symmetry(left_right=True))
        assert Board.from_setups(name, *map(game.mirror_setup, setups)).fen() == image


def test_a_reply_beats_setups_that_are_known(monkeypatch):
    monkeypatch.setattr(repertoire, "TRIALS", 120)
    game = find_game("sitrang")
    known = list(islice(game.sensible_setups(Random(1)), 10))
    with ThreadPoolExecutor(1) as pool:
        reply = best_reply(game, dict.fromkeys(known, 1), pool, nodes=100, effort=2, seed=1)
    assert fmean(scores_against(game, reply, known * 4, 100, seed=2)) > 0.6


def test_a_round_adds_replies_that_displace_weak_setups(monkeypatch):
    game = find_game("gryphon")
    monkeypatch.setattr(repertoire, "TRIALS", 120)
    monkeypatch.setattr(game, "repertoire", lambda: ["RNBQKBNR", "RNBUKBNR"])
    with ThreadPoolExecutor(1) as pool:
        mixes = [mix for _, mix in repertoire.grow_repertoire(game, pool, 40, 100, 0)]
    assert sum(mixes[0].get(weak, 0) for weak in game.repertoire()) == pytest.approx(1)
    assert sum(mixes[-1].get(weak, 0) for weak in game.repertoire()) < 0.1


def test_the_command():
    words = tilefish("tune", "gryphon", "repertoire", "--games=1", "--nodes=20", "--cores=1").out.split()
    assert set(words[::2]) <= set(find_game("gryphon").repertoire())
    assert sum(float(share.rstrip("%")) for share in words[1::2]) == pytest.approx(100, abs=0.1)
    assert "linkit has no setups" in tilefish("tune", "linkit", "repertoire").err
