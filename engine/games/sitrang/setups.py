"""Sitrang's setups: a homeland of 32 tiles, and the army on it."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tilefish.engine.errors import SetupError
from tilefish.engine.games.sitrang.notation import Layout, check_mountains_are_clear, format_fen
from tilefish.engine.games.sitrang.units import BUILT_IN, TILE_LETTERS, UNIT_LETTERS, Roster
from tilefish.engine.notation import SQUARE_NAMES, format_ranks, parse_ranks, split_setup, turned

if TYPE_CHECKING:
    from random import Random

DEFAULT = "m1w2w1m/1f1mm1f1/w1f2f1w/mf1cw1fm:8/RXS2SXR/1HLCRLH1/2TK1ED1"
HOMELAND = range(32)
DEAREST_FIRST = "TDCEXHLSR"
PLACING_NOISE = 0.9  # ranks


class Setup(NamedTuple):
    """One player's homeland and units, as White would place them."""

    terrain: dict[int, str]
    units: dict[int, str]

    def __str__(self) -> str:
        return f"{format_ranks(self.terrain, 8, 4)}:{format_ranks(self.units, 8, 4)}"


@lru_cache(maxsize=32)  # the search for a setup joins the same few again and again
def parse_setup(token: str, roster: Roster) -> Setup:
    terrain, units = split_setup(token, "terrain", "units")
    setup = Setup(
        parse_ranks(terrain.lower(), 8, 4, TILE_LETTERS, "terrain", SetupError),
        parse_ranks(units.upper(), 8, 4, UNIT_LETTERS, "units", SetupError),
    )
    check_setup(setup, roster)
    return setup


def check_setup(setup: Setup, roster: Roster) -> None:
    laid, placed = Counter(setup.terrain.values()), Counter(setup.units.values())
    for letter, tile in roster.tiles.items():
        if laid[letter] != tile.homeland:
            raise SetupError(f"a homeland has {tile.homeland} of the {tile.name} tiles, not {laid[letter]}")
    if wall := _mountain_wall(setup.terrain):
        raise SetupError(f"the mountains on {', '.join(wall)} hang together, which three may not")
    for letter, unit in roster.units.items():
        if placed[letter] != unit.army:
            raise SetupError(f"an army has {unit.army} of the {unit.name} units, not {placed[letter]}")
    check_mountains_are_clear(setup.terrain, setup.units, SetupError)


def join_setups(white: str, black: str, roster: Roster) -> str:
    near, far = parse_setup(white, roster), parse_setup(black, roster)
    return format_fen(Layout(near.terrain | turned(far.terrain, 8), near.units | turned(far.units, 8), 0, [], 0, 1))


def default_setup(roster: Roster) -> Setup:
    """As much of the built-in one as the roster has, and the rest on the first tiles that will take it, from a1."""
    usual = parse_setup(DEFAULT, BUILT_IN)
    terrain: dict[int, str] = {}
    units: dict[int, str] = {}
    for letter in _all_tiles(roster):
        fitting = (square for square in HOMELAND if not _mountain_wall(terrain | {square: letter}))
        terrain[_usual_place(letter, usual.terrain, set(fitting) - terrain.keys())] = letter
    lowland = {square for square in HOMELAND if terrain.get(square) != "m"}
    for letter in reversed(_army(roster)):
        units[_usual_place(letter, usual.units, lowland - units.keys())] = letter
    return Setup(terrain, units)


def _usual_place(letter: str, usual: dict[int, str], free: set[int]) -> int:
    return min(free, key=lambda square: (usual.get(square) != letter, square in usual, square))


def random_setup(roster: Roster, rng: "Random") -> Setup:
    tiles, army = _all_tiles(roster), _army(roster)
    while True:
        terrain = dict(zip(rng.sample(HOMELAND, len(tiles)), tiles, strict=True))
        if not _mountain_wall(terrain):
            break
    dragons = dict.fromkeys(rng.sample(HOMELAND, army.count("D")), "D")
    lowland = [square for square in HOMELAND if terrain.get(square) != "m" and square not in dragons]
    walkers = [letter for letter in army if letter != "D"]
    return Setup(terrain, dragons | dict(zip(rng.sample(lowland, len(walkers)), walkers, strict=True)))


def sensible_setup(roster: Roster, rng: "Random") -> Setup:
    """The King in a fortress at the back, no shooter in water, and the dear units either behind the cheap or ahead."""
    keeps: list[int] = []
    while not keeps:
        terrain = random_setup(roster, rng).terrain
        back = [square for square in range(8) if terrain.get(square) != "m"]
        keeps = [square for square in back if terrain.get(square) == "c" or "c" not in terrain.values()]
    keep = keeps[len(keeps) // 2]
    boldness = rng.choice([-1, -1, 1])
    free = [square for square in HOMELAND if terrain.get(square) != "m" and square != keep]
    free.sort(key=lambda square: rng.gauss(-boldness * (square // 8), PLACING_NOISE))
    units, kinds = {keep: "K"}, roster.units
    for letter in DEAREST_FIRST:
        for _ in range(kinds[letter].army):
            square = next((each for each in free if not (kinds[letter].shoots and terrain.get(each) == "w")), free[0])
            units[square] = letter
            free.remove(square)
    return Setup(terrain, units)


def vary_setup(setup: Setup, roster: Roster, rng: "Random") -> Setup:
    """Two squares exchange their tiles, their units, or both."""
    while True:
        first, second = rng.sample(HOMELAND, 2)
        exchange = {first: second, second: first}
        terrain, units = ({exchange.get(square, square): item for square, item in part.items()} for part in setup)
        varied = rng.choice([Setup(terrain, setup.units), Setup(setup.terrain, units), Setup(terrain, units)])
        with suppress(SetupError):
            check_setup(varied, roster)
            if varied != setup:
                return varied


def _all_tiles(roster: Roster) -> list[str]:
    return [letter for letter, tile in roster.tiles.items() for _ in range(tile.homeland)]


def _army(roster: Roster) -> list[str]:
    return [letter for letter, unit in roster.units.items() for _ in range(unit.army)]


def _mountain_wall(terrain: dict[int, str]) -> list[str]:
    """Three mountains that hang together always include one that touches the other two."""
    mountains = sorted(square for square, tile in terrain.items() if tile == "m")
    for centre in mountains:
        wall = [other for other in mountains if abs(other % 8 - centre % 8) + abs(other // 8 - centre // 8) <= 1]
        if len(wall) >= 3:
            return [SQUARE_NAMES[square] for square in wall]
    return []
