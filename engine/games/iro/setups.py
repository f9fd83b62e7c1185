"""Iro's setups: six tiles on ranks 1 to 4, and twelve pieces on ranks 1 and 2."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tilefish.engine.errors import SetupError
from tilefish.engine.games.iro.notation import COLOURS, FILES, LETTERS, MOST_ON_BOARD, Layout, format_fen
from tilefish.engine.notation import SQUARE_NAMES, format_ranks, parse_ranks, split_setup, turned

if TYPE_CHECKING:
    from random import Random

DEFAULT = "yrybrb/gbrggy/brybyr/gygrbg:CBLHME/PIAFGK"
TILES = ("bgry", "bgyr", "brgy", "bryg", "bygr", "byrg")
TILE_CORNERS = (0, 2, 4, 16, 18, 20)
CLOCKWISE = (0, 8, 9, 1)  # a tile's squares, from its corner nearest a1
HOME_SQUARES = [8 * rank + file for rank in range(2) for file in range(FILES)]


class Setup(NamedTuple):
    """One player's tiles and pieces, as White would place them."""

    colours: dict[int, str]
    pieces: dict[int, str]

    def __str__(self) -> str:
        return f"{format_ranks(self.colours, FILES, 4)}:{format_ranks(self.pieces, FILES, 2)}"


@lru_cache(maxsize=32)  # the search for a setup joins the same few again and again
def parse_setup(token: str) -> Setup:
    colours, pieces = split_setup(token, "colours", "pieces")
    setup = Setup(
        parse_ranks(colours.lower(), FILES, 4, COLOURS, "colours", SetupError, runs=False),
        parse_ranks(pieces.upper(), FILES, 2, LETTERS, "pieces", SetupError),
    )
    check_tiles(setup.colours)
    letters = list(setup.pieces.values())
    if len(letters) != MOST_ON_BOARD:
        raise SetupError(f"ranks 1 and 2 must be filled with {MOST_ON_BOARD} pieces, not {len(letters)}")
    for letter in letters:
        if letters.count(letter) > 1:
            raise SetupError(f"piece {letter} is placed twice")
    return setup


def check_tiles(colours: dict[int, str]) -> None:
    places: dict[str, str] = {}
    for corner in TILE_CORNERS:
        place = f"{SQUARE_NAMES[corner]}-{SQUARE_NAMES[corner + 9]}"
        around = "".join(colours[corner + step] for step in CLOCKWISE)
        if len(set(around)) < 4:
            raise SetupError(f"the tile on {place} must have one square of each colour")
        kind = (2 * around)[around.index("b") :][:4]
        if kind in places:
            raise SetupError(f"the tiles on {places[kind]} and {place} are both {kind}, but there is one of each kind")
        places[kind] = place
    if missing := _missing_from_rank_1(colours):
        raise SetupError(f"rank 1 must show all four colours, but lacks {' and '.join(missing)}")


def join_setups(white: str, black: str) -> str:
    near, far = parse_setup(white), parse_setup(black)
    colours = near.colours | turned(far.colours, FILES)
    return format_fen(Layout(colours, near.pieces | turned(far.pieces, FILES), 0, 0, 1))


def random_setup(rng: "Random") -> Setup:
    while True:
        colours = {}
        for corner, kind in zip(TILE_CORNERS, rng.sample(TILES, len(TILES)), strict=True):
            turn = rng.randrange(4)
            colours.update({corner + step: kind[(i + turn) % 4] for i, step in enumerate(CLOCKWISE)})
        if not _missing_from_rank_1(colours):
            return Setup(colours, dict(zip(HOME_SQUARES, rng.sample(LETTERS, MOST_ON_BOARD), strict=True)))


def vary_setup(setup: Setup, rng: "Random") -> Setup:
    """Exchanges two pieces, one of which may be in the reserve; or turns two tiles, and lets them change places."""
    if rng.random() < 0.5:
        first, second = rng.sample(LETTERS, 2)
        exchange = {first: second, second: first}
        return setup._replace(pieces={square: exchange.get(piece, piece) for square, piece in setup.pieces.items()})
    while True:
        colours, corners = dict(setup.colours), rng.choices(TILE_CORNERS, k=2)
        for source, corner in zip(corners, reversed(corners), strict=True):
            turn = rng.randrange(4)
            for i, step in enumerate(CLOCKWISE):
                colours[corner + step] = setup.colours[source + CLOCKWISE[(i + turn) % 4]]
        if not _missing_from_rank_1(colours):
            return setup._replace(colours=colours)


def _missing_from_rank_1(colours: dict[int, str]) -> list[str]:
    return sorted(set(COLOURS) - {colours[file] for file in range(FILES)})
