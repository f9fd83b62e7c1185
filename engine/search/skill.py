"""Weaker play. Lower levels see less far, and the lowest also overlook moves, as people do."""

from itertools import pairwise

FULL_SKILL = 20
FIRST_ATTENTIVE_LEVEL = 10
NODES_AT_LEVEL_0 = 40
GROWTH_PER_LEVEL = 1.55
OVERLOOKED_AT_LEVEL_0 = 0.85
# In chess, these levels are a match for Stockfish at these values of its UCI_Elo.
LEVELS_BY_ELO = {1350: 3.45, 1800: 5.2, 2200: 15}


def level_of(elo: int) -> float:
    """For a rating within the range of LEVELS_BY_ELO."""
    (low, below), (high, above) = next(pair for pair in pairwise(LEVELS_BY_ELO.items()) if elo <= pair[1][0])
    return below + (above - below) * (elo - low) / (high - low)


def node_limit(level: float) -> int | None:
    """The nodes that a move may take at this level."""
    return None if level >= FULL_SKILL else round(NODES_AT_LEVEL_0 * GROWTH_PER_LEVEL**level)


def noticed_moves(codes: list[int], level: float, seed: int) -> list[int]:
    """The moves that a player of this level considers: always at least one."""
    if level >= FIRST_ATTENTIVE_LEVEL:
        return codes
    from random import Random

    overlooked = OVERLOOKED_AT_LEVEL_0 * (1 - level / FIRST_ATTENTIVE_LEVEL) ** 2
    rng = Random(seed)
    return [code for code in codes if rng.random() >= overlooked] or [rng.choice(codes)]
