"""Longer self-play than the tests have time for, with every printed line checked."""

import pytest
from true_lines import play_and_check

from tilefish.engine import GAMES

LIMITS = {"nodes": ["nodes 50", "nodes 2000", "nodes 8000"], "time": ["movetime 25", "p1time 300 p2time 300"]}


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize("name", GAMES)
def test_every_line_of_self_play_is_true(name, algorithm, limit):
    kinds = play_and_check(name, algorithm, LIMITS[limit], games=10, threads=(1, 2), longest=300)
    print(
        f"\n{name}, {algorithm}, by {limit}:", ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items()))
    )
    assert kinds["shown mates"]
