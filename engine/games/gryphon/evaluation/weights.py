"""The evaluation's numbers, in hundredths of a pawn. A pair is a score for the middle game and one for the ending.

They and the built-in roster's values were fitted to self-play. `tilefish tune GAME evaluation` fits these again.
"""

from typing import NamedTuple

Pair = tuple[int, int]

STANDARD_VALUES = {"P": 100, "N": 320, "B": 330, "R": 500, "Q": 950, "K": 0}


class Weights(NamedTuple):
    """The hand-written evaluation's numbers. A pair is for the middle game and for the ending."""

    # By standard piece; a faction piece takes the weights of the one it stands in for.
    percent: dict[str, Pair]  # of its value
    mobility: dict[str, Pair]  # times the square root of the number of useful squares
    squares: dict[str, tuple[Pair, ...]]  # times each of `square_traits`, in quarters
    # The terms of the struct in tables.pxd.
    pairs: dict[str, Pair | list[Pair]]
    danger: dict[str, int | list[int]]

    def __hash__(self) -> int:
        return id(self)

    def worth(self, role: str, value: int) -> Pair:
        """The material of a piece that stands in for `role` and has this value in the roster."""
        middle, end = self.percent[role]
        return value * middle // 100, value * end // 100

    def placement(self, role: str) -> list[int]:
        """The piece-square table of a standard piece."""
        middles, ends = zip(*self.squares[role], strict=True)
        half = [
            pack((sum(map(int.__mul__, middles, traits)) // 4, sum(map(int.__mul__, ends, traits)) // 4))
            for traits in QUEENSIDE_TRAITS
        ]
        return [half[4 * rank + min(file, 7 - file)] for rank in range(8) for file in range(8)]

    def compiled(self) -> dict[str, object]:
        """The fields of the struct in tables.pxd."""
        pairs = {name: list(map(pack, x)) if isinstance(x, list) else pack(x) for name, x in self.pairs.items()}
        return {**pairs, **self.danger}


def pack(pair: Pair) -> int:
    return pair[0] + (pair[1] << 16)


def square_traits(file: int, rank: int) -> tuple[int, ...]:
    """Central file, central rank, both at once, advance, edge file, first rank and second rank."""
    inward, upward = min(file, 7 - file), min(rank, 7 - rank)
    return inward - 2, upward - 2, inward * upward - 2, rank - 3, 4 * (inward == 0), 4 * (rank == 0), 4 * (rank == 1)


QUEENSIDE_TRAITS = [square_traits(file, rank) for rank in range(8) for file in range(4)]

CHESS = Weights(
    percent={"P": (81, 120), "N": (98, 106), "B": (101, 98), "R": (96, 117), "Q": (102, 106), "K": (0, 0)},
    mobility={"P": (0, 0), "N": (21, 24), "B": (22, 27), "R": (14, 29), "Q": (12, 30), "K": (0, 0)},
    squares={
        "P": ((1, -6), (-1, -12), (9, -1), (8, 21), (-8, 1), (0, 0), (4, 2)),
        "N": ((16, 21), (18, 21), (5, 6), (14, 5), (-5, -5), (0, 0), (-2, -1)),
        "B": ((0, 11), (8, 10), (2, 0), (1, 1), (-3, 0), (-13, -1), (8, 1)),
        "R": ((21, 0), (-9, 1), (-1, 0), (17, 16), (0, -1), (8, -1), (-8, -2)),
        "Q": ((4, 16), (0, 16), (0, 4), (-4, 21), (-1, 0), (0, 0), (0, 0)),
        "K": ((-70, 40), (-39, 41), (2, 6), (-30, 23), (-16, -9), (10, -13), (-2, -1)),
    },
    pairs={
        "tempo": (17, 10),
        "passed": [(0, 6), (1, 12), (4, 31), (13, 56), (44, 116), (84, 158)],
        "passed_free": (1, 5),
        "passed_own_king": (1, -2),
        "passed_enemy_king": (0, 6),
        "phalanx": [(5, 0), (4, 3), (11, 8), (23, 25), (52, 66), (80, 100)],
        "supported": (12, 5),
        "isolated": (-10, -8),
        "doubled": (-9, -21),
        "backward": (-5, -7),
        "bishop_pair": (26, 49),
        "bishop_pawns": (-2, -4),
        "open_file": (26, 6),
        "half_open_file": (16, 7),
        "outpost": (24, 14),
        "pawn_threat": (46, 35),
        "push_threat": (15, 13),
        "minor_threat": (38, 24),
        "rook_threat": (46, 15),
        "hanging": (16, 21),
        "castling": (19, 0),
        "shelter": [(16, 2), (9, 1), (-19, -3)],
        "king_pawn_contact": (0, 24),
        "exposure": [(0, 0), (0, 0), (-1, -1)],
        "safe_checks": [(0, 0), (0, 0), (14, 8)],
        "unsafe_checks": [(0, 0), (0, 0), (4, 2)],
        "checks_left": [(0, 0), (0, 0), (0, 0)],
        "hill_steps": [(0, 0), (0, 0), (0, 0)],
        "last_pieces": [(0, 0), (0, 0), (0, 0), (0, 0)],
    },
    danger={
        "danger_hits": [21, 16, 15, 14],
        "danger_weak": 30,
        "danger_check": 55,
        "danger_queen": 70,
        "danger_floor": [0, 0, -69],
    },
)

GRYPHON = Weights(
    percent={"P": (71, 108), "N": (104, 119), "B": (106, 119), "R": (94, 123), "Q": (99, 122), "K": (0, 0)},
    mobility={"P": (0, 0), "N": (24, 25), "B": (34, 31), "R": (34, 36), "Q": (26, 34), "K": (0, 0)},
    squares={
        "P": ((-4, -5), (0, -13), (16, 2), (12, 22), (-5, 2), (0, 0), (8, 10)),
        "N": ((26, 22), (34, 27), (20, 10), (29, 12), (-12, -5), (-23, -6), (-4, -2)),
        "B": ((-1, 10), (18, 14), (9, 3), (14, 6), (-10, 0), (-20, -4), (-3, -1)),
        "R": ((34, 5), (0, 4), (4, 3), (30, 19), (-18, -7), (-3, -5), (-10, -3)),
        "Q": ((4, 16), (4, 19), (2, 6), (2, 24), (-1, 1), (-5, -4), (0, -1)),
        "K": ((-110, 63), (-41, 73), (1, 23), (-31, 13), (-8, 3), (19, -4), (-12, -5)),
    },
    pairs={
        "tempo": (28, 15),
        "passed": [(1, 7), (-6, 7), (6, 25), (14, 41), (38, 92), (72, 128)],
        "passed_free": (1, 5),
        "passed_own_king": (1, -3),
        "passed_enemy_king": (0, 7),
        "phalanx": [(3, 2), (6, 1), (7, 8), (24, 26), (51, 61), (81, 101)],
        "supported": (5, 1),
        "isolated": (-4, -9),
        "doubled": (5, -20),
        "backward": (-9, -10),
        "bishop_pair": (10, 44),
        "bishop_pawns": (-1, -5),
        "open_file": (52, 28),
        "half_open_file": (23, 10),
        "outpost": (19, 15),
        "pawn_threat": (57, 36),
        "push_threat": (13, 9),
        "minor_threat": (40, 28),
        "rook_threat": (47, 15),
        "hanging": (22, 25),
        "castling": (13, -1),
        "shelter": [(9, 4), (2, -2), (-18, -2)],
        "king_pawn_contact": (0, 22),
        "exposure": [(-12, -3), (-17, 2), (-3, -2)],
        "safe_checks": [(191, 191), (88, 76), (58, 50)],
        "unsafe_checks": [(232, 212), (55, 38), (24, 15)],
        "checks_left": [(722, 315), (212, 142), (0, 0)],
        "hill_steps": [(165, 335), (38, 159), (1, 53)],
        "last_pieces": [(0, -120), (0, -50), (0, -21), (0, 0)],
    },
    danger={
        "danger_hits": [22, 19, 15, 16],
        "danger_weak": 33,
        "danger_check": 56,
        "danger_queen": 71,
        "danger_floor": [53, 8, -29],
    },
)
