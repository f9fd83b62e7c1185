"""The blocks of features.pxd."""

from tilefish.engine.network.features import Block, Factors, FeatureSet, gauges, is_own, side_counts

FILES = 6


def _seen(view: int, square: int) -> tuple[int, int]:
    """The rank and the file. Views 2 and 3 are mirrored."""
    rank, file = divmod(square, 8)
    return 7 - rank if view & 1 else rank, FILES - 1 - file if view & 2 else file


def _square(view: int, owner: int, white_cover: int, black_cover: int, launch: int, square: int) -> Factors:
    rank, file = _seen(view, square)
    if square % 8 >= FILES or (launch and rank in (0, 7)):
        return ()
    covers = (black_cover, white_cover) if view & 1 else (white_cover, black_cover)
    occupant = owner and 2 - is_own(view, owner - 1)
    state = occupant, covers, launch
    return [
        (state, rank, file),
        ("rank", state, rank),
        ("half", state, rank // 4),
        ("occupant", occupant, rank, file),
        *gauges((rank, file), *covers, launch),
        *gauges((rank, occupant), *covers, launch),
    ]


def _place(view: int, side: int, square: int, distance: int, mobility: int) -> Factors:
    own, (rank, file) = is_own(view, side), _seen(view, square)
    if square % 8 >= FILES:
        return ()
    return [
        (own, rank, file, distance, mobility),
        ("rank", own, rank, distance),
        ("file", own, file, distance),
        ("piece", own, distance, mobility),
        *gauges((own, rank), mobility),
        *gauges(own, distance, mobility),
    ]


VERSION_1 = FeatureSet(
    1,
    (
        Block((3, 3, 3, 4, 64), _square),
        Block((2, 64, 4, 4), _place),
        side_counts(3, 4, 3, 3, given=4),  # a piece's danger, advance, duties and prey, by its distance from the goal
        side_counts(12, 5),  # pieces, and how many more than the enemy
        side_counts(4, 4, 6),  # entries: free, supported, and all
        side_counts(3, 3, 6),  # pieces that hang, and that are outnumbered; squares that one piece alone guards
    ),
    buckets=4,
    symmetries=2,
)
