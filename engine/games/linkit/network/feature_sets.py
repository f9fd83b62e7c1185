"""The blocks of lines.pxd and features.pxd. No feature changes in a mirror or a rotation."""

from collections.abc import Hashable

from tilefish.engine.network.features import Block, Factors, FeatureSet, gauges, side_counts

ACROSS, ALONG, BACK = range(3)

Tile = tuple[int, ...]  # whether it is the other player's, and how it points; empty for none


def _either_way(cells: list[Tile]) -> tuple[Tile, ...]:
    """The same for a line and its reverse."""
    return min(tuple(cells), tuple(map(_turned, reversed(cells))))


def _line(cells: list[Tile]) -> Factors:
    if not cells[2]:
        return ()
    owners: list[Tile] = [(tile[0], ACROSS) if tile else () for tile in cells]
    parts: list[Hashable] = [("owners", _either_way(owners)), ("middle", _either_way(cells[1:4]))]
    for line in (cells, list(map(_turned, reversed(cells)))):
        parts += [("pair", *line[2:4]), ("three", *line[2:]), ("four", *line[1:])]
    return [_either_way(cells), *parts]


def _turned(tile: Tile) -> Tile:
    return (tile[0], (ACROSS, BACK, ALONG)[tile[1]]) if tile else ()


def _straight(view: int, *digits: int) -> Factors:
    return _line([((digit - 1) // 3 ^ view, (digit - 1) % 3) if digit else () for digit in digits])


def _slanted(view: int, *digits: int) -> Factors:
    return _line([((digit - 1) ^ view, ACROSS) if digit else () for digit in digits])


def _cell(view: int, *offers: int) -> Factors:
    ours, theirs = (offers[4:], offers[:4]) if view else (offers[:4], offers[4:])
    return [(ours, theirs), ("ours", ours, any(theirs)), ("theirs", theirs, any(ours)), *gauges((), *ours, *theirs)]


VERSION_1 = FeatureSet(
    1,
    (
        Block((7,) * 5, _straight),
        Block((3,) * 5, _slanted),
        Block((2,) * 8, _cell),
        side_counts(5, 5, 4, 4),  # cells that take, link, and make a straight and a slanted TurnIt
        side_counts(8, 8, 6),  # tiles that are threatened, open and flanked
        side_counts(24, given=8),  # the lead, by the tiles left
    ),
    buckets=20,
)
