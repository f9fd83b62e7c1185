"""Whether chosen setups are strong, and stand up to an opponent who has studied them."""

from collections import Counter
from functools import partial
from itertools import chain
from random import Random
from statistics import fmean

import pytest
from matches import score_in_words
from side_by_side import start

from tilefish.arena.play.waiting import map_interruptibly
from tilefish.engine.games import find_game
from tilefish.engine.search.setups import drawn
from tilefish.training.processes import process_pool
from tilefish.training.repertoire import best_reply, scores_against

pytestmark = [pytest.mark.long, pytest.mark.parametrize("name", ["iro", "sitrang", "gryphon"])]
NODES = 3000


def test_chosen_setups_beat_random_ones(name, match):
    engine, target = f"nodes={NODES}", 0.85 if name == "sitrang" else 0.6
    match(
        "chosen setups against random ones", name, engine, f"{engine} setup=random", 400, target, setup_mode="engines"
    )


@pytest.mark.parametrize("build", ["ours", pytest.param("the release's", marks=pytest.mark.needs("release"))])
def test_a_studied_reply_gains_little(name, build, builds, size, figure):
    game, draws, games = find_game(name), size(500, 2), size(400, 8)
    with start([str(builds[build != "ours"])], Game=name) as engine:
        seen = Counter()
        for seed in range(draws):
            engine.set_option("Seed", str(seed))
            seen[engine.choose_setup(seed % 2)] += 1
    with process_pool(2) as pool:
        reply = best_reply(game, seen, pool, nodes=500, effort=size(10, 1), seed=2026)
        parts = [drawn(seen, games // 8, Random(part)) for part in range(4)]
        rows = map_interruptibly(pool, partial(scores_against, game, reply), parts, [NODES] * 4, range(4))
        score = fmean(chain(*rows))
    work, target = f"a reply to {build} setups, {name}", "60% at most" if build == "ours" else ""
    figure(work, score_in_words(score, games), target=target, met=score <= 0.6 or not target)
