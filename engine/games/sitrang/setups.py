"""Sitrang's setups: a homeland of 32 tiles, and the army on it."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tilefish.engine.errors import SetupError
from tilefish.engine.games.sitrang.notation import Layout, check_mountains_are_clear, format_fen
from tilefish.engine.games.sitrang.units import TILE_LETTERS, TILES, UNIT_LETTERS, UNITS
from tilefish.engine.notation import SQUARE_NAMES, format_ranks, parse_ranks, split_setup, turned

if TYPE_CHECKING:
    from random import Random

DEFAULT = "m1w2w1m/1f1mm1f1/w1f2f1w/mf1cw1fm:8/RXS2SXR/1HLCRLH1/2TK1ED1"
HOMELAND = range(32)
ALL_TILES = [letter for letter, tile in TILES.items() for _ in range(tile.homeland)]
ARMY = [letter for letter, unit in UNITS.items() for _ in range(unit.army)]
DEAREST_FIRST = "TDCEXHLSR"
PLACING_NOISE = 0.9  # ranks


class Setup(NamedTuple):
    """One player's homeland and units, as White would place them."""

    terrain: dict[int, str]
    units: dict[int, str]

    def __str__(self) -> str:
        return f"{format_ranks(self.terrain, 8, 4)}:{format_ranks(self.units, 8, 4)}"


@lru_cache(maxsize=32)  # the search for a setup joins the same few again and again
def parse_setup(token: str) -> Setup:
    terrain, units = split_setup(token, "terrain", "units")
    setup = Setup(
        parse_ranks(terrain.lower(), 8, 4, TILE_LETTERS, "terrain", SetupError),
        parse_ranks(units.upper(), 8, 4, UNIT_LETTERS, "units", SetupError),
    )
    check_setup(setup)
    return setup


def check_setup(setup: Setup) -> None:
    laid, placed = Counter(setup.terrain.values()), Counter(setup.units.values())
    for letter, tile in TILES.items():
        if laid[letter] != tile.homeland:
            raise SetupError(f"a homeland has {tile.homeland} of the {tile.name} tiles, not {laid[letter]}")
    if wall := _mountain_wall(setup.terrain):
        raise SetupError(f"the mountains on {', '.join(wall)} hang together, which three may not")
    for letter, unit in UNITS.items():
        if placed[letter] != unit.army:
            raise SetupError(f"an army has {unit.army} of the {unit.name} units, not {placed[letter]}")
    check_mountains_are_clear(setup.terrain, setup.units, SetupError)


def join_setups(white: str, black: str) -> str:
    near, far = parse_setup(white), parse_setup(black)
    return format_fen(Layout(near.terrain | turned(far.terrain, 8), near.units | turned(far.units, 8), 0, [], 0, 1))


def random_setup(rng: "Random") -> Setup:
    while True:
        terrain = dict(zip(rng.sample(HOMELAND, len(ALL_TILES)), ALL_TILES, strict=True))
        if not _mountain_wall(terrain):
            break
    dragon = rng.choice(HOMELAND)
    lowland = [square for square in HOMELAND if terrain.get(square) != "m" and square != dragon]
    walkers = [letter for letter in ARMY if letter != "D"]
    return Setup(terrain, {dragon: "D", **dict(zip(rng.sample(lowland, len(walkers)), walkers, strict=True))})


def sensible_setup(rng: "Random") -> Setup:
    """The King in a fortress at the back, no shooter in water, and the dear units either behind the cheap or ahead."""
    terrain = random_setup(rng).terrain
    while (keep := next(square for square, tile in terrain.items() if tile == "c")) >= 8:
        terrain = random_setup(rng).terrain
    boldness = rng.choice([-1, -1, 1])
    free = [square for square in HOMELAND if terrain.get(square) != "m" and square != keep]
    free.sort(key=lambda square: rng.gauss(-boldness * (square // 8), PLACING_NOISE))
    units = {keep: "K"}
    for letter in sorted(set(ARMY) - {"K"}, key=DEAREST_FIRST.index):
        for _ in range(UNITS[letter].army):
            square = next(square for square in free if not (UNITS[letter].shoots and terrain.get(square) == "w"))
            units[square] = letter
            free.remove(square)
    return Setup(terrain, units)


def vary_setup(setup: Setup, rng: "Random") -> Setup:
    """Two squares exchange their tiles, their units, or both."""
    while True:
        first, second = rng.sample(HOMELAND, 2)
        exchange = {first: second, second: first}
        terrain, units = ({exchange.get(square, square): item for square, item in part.items()} for part in setup)
        varied = rng.choice([Setup(terrain, setup.units), Setup(setup.terrain, units), Setup(terrain, units)])
        with suppress(SetupError):
            check_setup(varied)
            if varied != setup:
                return varied


def _mountain_wall(terrain: dict[int, str]) -> list[str]:
    """Three mountains that hang together always include one that touches the other two."""
    mountains = sorted(square for square, tile in terrain.items() if tile == "m")
    for centre in mountains:
        wall = [other for other in mountains if abs(other % 8 - centre % 8) + abs(other // 8 - centre // 8) <= 1]
        if len(wall) >= 3:
            return [SQUARE_NAMES[square] for square in wall]
    return []
