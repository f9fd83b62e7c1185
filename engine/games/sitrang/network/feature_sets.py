"""The blocks of features.pxd. No feature changes in a mirror or a rotation."""

from tilefish.engine.network.features import Block, Factors, FeatureSet, gauges, is_own, side_counts

KINDS = 10
KING = KINDS - 1


def _offset(view: int, side: int, kind: int, ranks: int, files: int) -> Factors:
    own, near, far = is_own(view, side), min(ranks, files), max(ranks, files)
    return [(own, kind, near, far), ("any", own, near, far), ("kind", own, kind), *gauges((own, kind), 7 - far)]


def _guard(view: int, side: int, kind: int, ranks: int, files: int) -> Factors:
    """The King himself is placed by the nearest corner."""
    if kind != KING:
        return _offset(view, side, kind, ranks, files)
    return [(is_own(view, side), kind, *sorted((min(ranks, 7 - ranks), min(files, 7 - files))))]


def _standing(view: int, side: int, kind: int, tile: int, attacked: int, defended: int, checks: int) -> Factors:
    own = is_own(view, side)
    parts = ("tile", tile), ("threat", attacked, defended), ("checks", checks)
    return [
        (own, kind, tile, attacked, defended, checks),
        *((own, unit, part) for unit in (kind, "any") for part in parts),
    ]


VERSION_1 = FeatureSet(
    1,
    (
        Block((2, KINDS, 8, 8), _offset),  # from the enemy King
        Block((2, KINDS, 8, 8), _guard),
        Block((2, KINDS, 5, 2, 2, 2), _standing),
        side_counts(6, 5, 2, given=KINDS),  # squares that a unit strikes, and can safely go to; nearness of its fire
        side_counts(6, 6, 3),  # squares next to the King: escapes, struck, and weak
        side_counts(6, 4, 3, 5),  # and off the board, mountains, water, and own units
        side_counts(5, 6, 5),  # within two steps: enemies, struck squares, and shot ones
        side_counts(17, 5),  # units, and loose ones
        side_counts(12, 10),  # squares under fire; squares that the side alone strikes
        side_counts(4, 3, 4),  # units that are attacked, that hang, and that can threaten the King
    ),
    buckets=4,
)
