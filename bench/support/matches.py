"""Plays the benchmarks' matches. Openings are a few random plies from random setups, checked to be level."""

import math
import shlex

from tilefish.arena.engines.players import parse_player
from tilefish.arena.run import Run
from tilefish.arena.settings import Settings
from tilefish.engine.games import find_game

PEER_MARGIN = "timemargin=1000"  # so that no point comes from a peer's overrun


def play(game, specs, games, concurrency=2, **settings):
    players = tuple(map(parse_player, specs))
    settings = {"setup_mode": "random", "seed": 2026} | settings
    return Run(Settings(find_game(game), players, games=games, **settings), concurrency=concurrency).play()


def outsider(command, protocol, limit):
    return f"{shlex.quote(f'cmd={shlex.join(command)}')} proto={protocol} {limit} {PEER_MARGIN}"


def wilson_interval(score, games):
    """At 95%. Unlike the error of the sample, it does not vanish when one side wins every game."""
    prior = 1.96**2
    centre = (score * games + prior / 2) / (games + prior)
    half = math.sqrt(prior * (games * score * (1 - score) + prior / 4)) / (games + prior)
    return centre - half, centre + half


def score_in_words(score, games):
    low, high = wilson_interval(score, games)
    return f"{score:.0%} ({100 * low:.0f}\N{EN DASH}{100 * high:.0f}) in {games} games"
