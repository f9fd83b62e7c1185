"""Weaker play. Lower levels see less far, and the lowest also overlook moves, as people do."""

FULL_SKILL = 20
FIRST_ATTENTIVE_LEVEL = 10
NODES_AT_LEVEL_0 = 40
GROWTH_PER_LEVEL = 1.55
OVERLOOKED_AT_LEVEL_0 = 0.85


def node_limit(level: int) -> int | None:
    """The nodes that a move may take at this level."""
    return None if level >= FULL_SKILL else round(NODES_AT_LEVEL_0 * GROWTH_PER_LEVEL**level)


def noticed_moves(codes: list[int], level: int, seed: int) -> list[int]:
    """The moves that a player of this level considers: always at least one."""
    if level >= FIRST_ATTENTIVE_LEVEL:
        return codes
    from random import Random

    overlooked = OVERLOOKED_AT_LEVEL_0 * (1 - level / FIRST_ATTENTIVE_LEVEL) ** 2
    rng = Random(seed)
    return [code for code in codes if rng.random() >= overlooked] or [rng.choice(codes)]
