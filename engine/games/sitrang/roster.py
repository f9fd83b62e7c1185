"""Reads and checks a roster's TOML file. What it leaves out is as built in."""

from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath
from tilefish.engine.files.rosters import (
    HEADING,
    Table,
    check_keys,
    choice,
    label,
    roster_table,
    shown,
    tables,
    whole_number,
    within,
)
from tilefish.engine.games.sitrang.setups import HOMELAND
from tilefish.engine.games.sitrang.units import TILES, UNITS, Roster, Tile, Unit
from tilefish.engine.games.sitrang.weights import Weights

# Units move along a queen's lines and block each other, so n of them have at most min(27 n, 8 (64 - n)) moves. With no
# range beyond the board's, that is under 400 for any army, and a move list holds 512.
LONGEST_RANGE = 7
MOST_MOUNTAINS = 12  # with more, hardly any way to lay them keeps three from hanging together
MAX_VALUE = 1500
UNIT_KEYS = ("army", "moves", "shoots", "attacks_dragons", "value")


def load_roster(path: StrPath) -> tuple[Roster, Weights]:
    with roster_table(path, "sitrang") as table:
        check_keys(table, required=(), optional=(*HEADING, "homeland", "unit"))
        with within("homeland"):
            homeland = _read_homeland(table.get("homeland", {}))
        units = {unit.name: unit for unit in UNITS.values()}
        values, listed = dict(zip(units, Weights().values, strict=False)), set()
        for number, entry in enumerate(tables(table["unit"], "unit") if "unit" in table else [], 1):
            with within(label("unit", entry, number)):
                check_keys(entry, required=("name",), optional=UNIT_KEYS)
                if (name := choice(entry["name"], "name", units)) in listed:
                    raise InputError("it is listed twice")
                listed.add(name)
                units[name] = _read_unit(entry, units[name])
                if "value" in entry:
                    values[name] = whole_number(entry["value"], "value", 1, MAX_VALUE)
        roster = Roster(tuple(units.values()), homeland)
        _check_room(roster)
        return roster, Weights(tuple(values.values()))


def _read_homeland(table: object) -> tuple[Tile, ...]:
    if not isinstance(table, dict):
        raise InputError("it must be one table, headed [homeland]")
    check_keys(table, required=(), optional=tuple(tile.name for tile in TILES.values() if tile.homeland))
    homeland = tuple(
        Tile(name, whole_number(table.get(name, usual), name, 0, MOST_MOUNTAINS if name == "mountain" else 32))
        for name, usual in TILES.values()
    )
    if (laid := sum(tile.homeland for tile in homeland)) > len(HOMELAND):
        raise InputError(f"it has {len(HOMELAND)} tiles, but these come to {laid}")
    return homeland


def _read_unit(table: Table, usual: Unit) -> Unit:
    unit = Unit(
        usual.name,
        whole_number(table.get("army", usual.army), "army", 0, len(HOMELAND) - 1),
        _ranges(table["moves"], "moves") if "moves" in table else usual.moves,
        _ranges(table["shoots"], "shoots") if "shoots" in table else usual.shoots,
        table.get("attacks_dragons", usual.attacks_dragons),
    )
    if not isinstance(unit.attacks_dragons, bool):
        raise InputError(f"attacks_dragons must be true or false, not {shown(unit.attacks_dragons)}")
    if usual is UNITS["K"] and (unit.army != 1 or "value" in table):
        raise InputError("an army has one King, which has no value")
    return unit._replace(shoots=None) if unit.shoots == (0, 0) else unit


def _ranges(value: object, what: str) -> tuple[int, int]:
    if not (isinstance(value, list) and len(value) == 2):
        raise InputError(f"{what} must list two ranges, the orthogonal and the diagonal, such as [2, 1]")
    orthogonal, diagonal = (whole_number(each, f"each range of {what}", 0, LONGEST_RANGE) for each in value)
    return orthogonal, diagonal


def _check_room(roster: Roster) -> None:
    size, room = sum(unit.army for unit in roster.army), len(HOMELAND) - roster.tiles["m"].homeland
    if size > room:
        raise InputError(f"the army has {size} units, but a homeland has only {room} tiles that are not mountains")
