"""The evaluation's numbers, in hundredths of a pawn. A pair is a score for the middle game and one for the ending."""

from typing import NamedTuple

Pair = tuple[int, int]

STANDARD_VALUES = {"P": 100, "N": 320, "B": 330, "R": 500, "Q": 950, "K": 0}


class Weights(NamedTuple):
    # By standard piece; a faction piece takes the weights of the one it stands in for.
    percent: dict[str, Pair]  # of its value
    mobility: dict[str, Pair]  # times the square root of the number of useful squares
    squares: dict[str, tuple[Pair, ...]]  # times each of `square_traits`, in quarters
    # Lists of three that concern checks are for 1, 2 and 3 checks still to give; chess uses the last.
    pairs: dict[str, Pair | list[Pair]]
    danger: dict[str, int | list[int]]  # summed for an attack on a King, and then squared

    def worth(self, role: str, value: int) -> Pair:
        middle, end = self.percent[role]
        return value * middle // 100, value * end // 100

    def placement(self, role: str) -> list[int]:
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
    percent={"P": (80, 110), "N": (100, 100), "B": (100, 100), "R": (90, 110), "Q": (100, 108), "K": (0, 0)},
    mobility={"P": (0, 0), "N": (22, 24), "B": (22, 26), "R": (14, 28), "Q": (12, 30), "K": (0, 0)},
    squares={
        "P": ((0, -4), (0, -12), (10, 0), (8, 20), (-6, 0), (0, 0), (0, 0)),
        "N": ((16, 20), (16, 20), (4, 4), (12, 4), (-6, -4), (0, 0), (0, 0)),
        "B": ((0, 10), (8, 10), (2, 0), (0, 0), (-4, 0), (-10, 0), (4, 0)),
        "R": ((20, 0), (-8, 0), (0, 0), (16, 10), (0, 0), (6, 0), (-6, 0)),
        "Q": ((4, 16), (0, 16), (0, 4), (-4, 20), (0, 0), (0, 0), (0, 0)),
        "K": ((-70, 36), (-40, 36), (0, 0), (-30, 20), (-25, -8), (10, -10), (0, 0)),
    },
    pairs={
        "tempo": (18, 10),
        "passed": [(0, 6), (0, 10), (0, 24), (14, 42), (34, 80), (70, 120)],
        "passed_free": (1, 4),
        "passed_own_king": (0, -3),
        "passed_enemy_king": (0, 6),
        "phalanx": [(3, 0), (6, 3), (10, 8), (22, 24), (50, 60), (80, 100)],
        "supported": (10, 8),
        "isolated": (-6, -10),
        "doubled": (-8, -20),
        "backward": (-5, -8),
        "bishop_pair": (24, 50),
        "bishop_pawns": (-2, -4),
        "open_file": (28, 6),
        "half_open_file": (12, 8),
        "outpost": (22, 12),
        "pawn_threat": (50, 35),
        "push_threat": (14, 12),
        "minor_threat": (38, 24),
        "rook_threat": (45, 15),
        "hanging": (14, 18),
        "castling": (18, 0),
        "shelter": [(14, 0), (8, 0), (-16, 0)],
        "king_pawn_contact": (0, 22),
        "exposure": [(0, 0), (0, 0), (-3, 0)],
        "safe_checks": [(0, 0), (0, 0), (14, 4)],
        "unsafe_checks": [(0, 0), (0, 0), (4, 0)],
        "checks_left": [(0, 0), (0, 0), (0, 0)],
        "hill_steps": [(0, 0), (0, 0), (0, 0)],
        "last_pieces": [(0, 0), (0, 0), (0, 0), (0, 0)],
    },
    danger={
        "danger_hits": [20, 16, 14, 14],
        "danger_weak": 30,
        "danger_check": 55,
        "danger_queen": 70,
        "danger_floor": [0, 0, -70],
    },
)

GRYPHON = CHESS._replace(
    squares=CHESS.squares | {"K": ((-60, 70), (-40, 70), (0, 16), (-30, 10), (-20, 0), (10, 0), (0, 0))},
    pairs=CHESS.pairs
    | {
        "tempo": (30, 25),
        "exposure": [(-22, -12), (-14, -7), (-9, -4)],
        "safe_checks": [(200, 200), (80, 70), (50, 40)],
        "unsafe_checks": [(200, 200), (35, 25), (12, 8)],
        "checks_left": [(480, 420), (170, 150), (0, 0)],
        "hill_steps": [(150, 300), (30, 120), (0, 40)],
        "last_pieces": [(0, -120), (0, -50), (0, -20), (0, 0)],
    },
    danger=CHESS.danger | {"danger_floor": [50, 0, -30]},
)
