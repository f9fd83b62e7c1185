"""The blocks of features.pxd."""

from functools import partial

from tilefish.engine.games.gryphon.roster import STANDARD_LETTERS, Roster
from tilefish.engine.network.features import Block, Factors, FeatureSet, gauges, is_own, side_counts

MOST_KINDS = 26


def version_1(roster: Roster, extra_wins: bool) -> FeatureSet:
    pieces = roster.pieces
    roles = "".join(pieces[letter].role if letter in pieces else letter for letter in roster.letters[1:])
    blocks = (
        Block((3, 2, 2, 2, 64), _pawn),
        Block((MOST_KINDS - 1, 2, 64), partial(_piece, roles)),
        Block((MOST_KINDS - len(STANDARD_LETTERS), 2, 3, 2), partial(_level, len(pieces))),
        side_counts(*[2] * 6, given=5),  # threats, by role
        side_counts(5, 4, 2, given=3),  # checks to be had: all, safe ones, and captures
        side_counts(4, 6, 3, given=3),  # squares next to the King: weak, attacked, and attacked twice
        side_counts(8, 4, given=3),  # squares on his open lines: all, and unguarded ones
        side_counts(7, 3, 4, given=3),  # attacked squares and enemies within two steps; his escapes
        side_counts(2, 3, 3),  # squares of the Hill that are one, two and three safe steps away
        side_counts(16, given=4),  # pieces, by castling rights
        side_counts(8, 9),  # the mobility of knights and bishops
        side_counts(10, 9),  # and of rooks and queens
        side_counts(9, given=4),  # pawns on the bishops' colours; with none, one, a pair, and opposite ones
        side_counts(3, 3, 3),  # rooks on open files, and on those without an own pawn; pieces on outposts
        Block((2, 2, 6, 6, 7), _passer),
    )
    return FeatureSet(1, blocks, buckets=9 if extra_wins else 8, views=4)


def _seen(view: int, square: int) -> tuple[int, int]:
    """The rank and the file. Views 2 and 3 are mirrored."""
    return divmod(square ^ (56 if view & 1 else 0) ^ (7 if view & 2 else 0), 8)


def _pawn(view: int, passed: int, weak: int, connected: int, side: int, square: int) -> Factors:
    own, (rank, file) = is_own(view, side), _seen(view, square)
    if rank in (0, 7):
        return ()
    state = passed, weak, connected
    return [
        (own, state, rank, file),
        ("square", own, rank, file),
        ("either wing", own, rank, min(file, 7 - file)),
        ("rank", own, state, rank),
        ("pawn", own),
        *gauges((own, rank), *state),
        *gauges((own, "file", file), *state),
    ]


def _piece(roles: str, view: int, kind: int, side: int, square: int) -> Factors:
    own, (rank, file) = is_own(view, side), _seen(view, square)
    if kind >= len(roles):
        return ()
    return [
        (own, kind, rank, file),
        ("kind", own, kind),
        ("rank", own, kind, rank),
        ("role", own, roles[kind], rank, file),
        ("either wing", own, roles[kind], rank, min(file, 7 - file)),
        ("any piece", own, rank, file),
    ]


def _level(kinds: int, view: int, kind: int, side: int, level: int, several: int) -> Factors:
    own = is_own(view, side)
    return [(own, kind, level, several), *gauges((own, kind), level) * (several + 1)] if kind < kinds else ()


def _passer(view: int, side: int, race: int, rank: int, own_king: int, enemy_king: int) -> Factors:
    own = is_own(view, side)
    return [
        (own, race, rank, own_king, enemy_king),
        ("outruns", own, race, max(min(enemy_king + rank - 5, 2), -2)),
        *gauges((own, rank), own_king, enemy_king),
        *gauges((own, "race", race), rank, own_king, enemy_king),
    ]
