"""Sitrang as people see it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, cast

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.games.sitrang.game import Sitrang
from tilefish.engine.games.sitrang.notation import Layout, parse_fen
from tilefish.engine.games.sitrang.position import SitrangPosition
from tilefish.engine.games.sitrang.units import BUILT_IN, TILES, Roster, Unit
from tilefish.engine.notation import PLAYERS, SIDES, SQUARE_NAMES, SQUARES
from tilefish.engine.view.grid import DIRECTIONS, grid, waiting_moves
from tilefish.engine.view.model import Cell, Choice, Drawing, Effect, Fact, Ground, Move, Piece, Plies, Scene, View
from tilefish.engine.view.sketch import (
    COUNTERS,
    Palette,
    PositionEditor,
    Setting,
    Sketch,
    board_field,
    counter_fields,
    counter_settings,
)

PRIMER = (
    "Capture the enemy King. There is no check.",
    "Units move in straight lines. Shooters attack from where they stand, the rest by moving onto an enemy.",
    "Mountains block, forests slow, water holds a unit for a turn, and a fortress saves its occupant once.",
)
GROUNDS = {
    "grass": Ground("Grass", ".", 150),
    "mountain": Ground(
        "Mountain", "^", 245, "Only a Dragon enters or crosses it. It stops all shots but a Trebuchet's."
    ),
    "water": Ground("Water", "~", 74, "A unit that enters it stops, and misses its next turn. Nobody shoots from it."),
    "forest": Ground("Forest", "%", 71, "Entering it shortens a move by one. A Dragon cannot attack a unit in it."),
    "fortress": Ground("Fortress", "#", 179, "It saves its occupant from one attack, and is then a ruin."),
    "ruin": Ground("Ruin", ":", 144, "Once a fortress, now as grass."),
}


def roster_of(game: Game) -> Roster:
    return cast(Sitrang, game).roster


def describe(board: Board) -> View:
    layout, kinds = parse_fen(board.fen()), roster_of(board.game).units
    legal_moves = board.legal_moves
    pieces = [
        _piece(letter, kinds, SQUARE_NAMES[square], square in layout.stuck, _sights(layout, kinds, square))
        for square, letter in layout.units.items()
    ]
    return View(
        *_grid(layout),
        GROUNDS,
        pieces,
        [_move(layout, kinds, text) for text in legal_moves],
        [_move(layout, kinds, text) for text in waiting_moves(board, 2) if text != "pass"],
        choices={"=pass": Choice("Pass")},
        facts=_facts(layout),
        prompt="No unit can move, so you must pass." if legal_moves == ["pass"] else "Move, charge or shoot.",
    )


def effects(before: Board, move: str, after: Board) -> list[Effect]:
    return _effects(parse_fen(before.fen()), roster_of(before.game), move, parse_fen(after.fen()))


def scenes(plies: Plies) -> Iterator[Scene]:
    before = None
    for board, move in plies:
        layout, roster = cast(SitrangPosition, board.position).layout(), roster_of(board.game)
        if before is None or layout.terrain != before.terrain:
            columns, rows, squares = _grid(layout)
            cells = {cell.name: cell for cell in squares}
            looks = _looks(roster)
        pieces = {
            SQUARE_NAMES[square]: looks[letter, square in layout.stuck] for square, letter in layout.units.items()
        }
        done: list[Effect] = _effects(before, roster, move, layout) if before else []
        yield Scene(columns, rows, cells, pieces, done, _facts(layout))
        before = layout


@lru_cache(maxsize=4)
def _looks(roster: Roster) -> dict[tuple[str, bool], Piece]:
    """By a unit's letter, and whether it is stuck."""
    letters = [*roster.units, *map(str.lower, roster.units)]
    return {
        (letter, stuck): _piece(letter, roster.units, "", stuck, []) for letter in letters for stuck in (False, True)
    }


def _grid(layout: Layout) -> tuple[list[str], list[str], list[Cell]]:
    return grid(8, 8, lambda x, y: TILES[layout.terrain[8 * y + x]].name if 8 * y + x in layout.terrain else "grass")


def _facts(layout: Layout) -> list[Fact]:
    return [Fact("stuck", SQUARE_NAMES[square], int(layout.units[square].islower())) for square in layout.stuck]


def _effects(start: Layout, roster: Roster, move: str, end: Layout) -> list[Effect]:
    if move == "pass":
        return []
    origin, target = move[:2], move[2:]
    kind = _move(start, roster.units, move).kind
    if start.terrain == end.terrain:
        return [Effect(kind, (origin, target))]
    halt = [SQUARE_NAMES[square] for square in end.units.keys() - start.units.keys()]
    attack = Effect("move", (origin, *halt)) if halt else Effect("shot", (origin, target))
    return [attack, Effect("ruin", (target,), "The fortress falls!")]


def setup_kit(game: Game) -> dict[str, Any]:
    tiles, kinds = roster_of(game).tiles, roster_of(game).units
    return {
        "grounds": GROUNDS,
        "tiles": [{"letter": key, "ground": tile.name, "count": tile.homeland} for key, tile in tiles.items()],
        "units": [{"piece": _piece(key, kinds, key, False, []), "count": unit.army} for key, unit in kinds.items()],
    }


def _move(layout: Layout, kinds: dict[str, Unit], text: str) -> Move:
    if text == "pass":
        return Move(text, ("=pass",))
    origin, target = text[:2], text[2:]
    attack = "shot" if kinds[layout.units[SQUARES[origin]].upper()].shoots else "capture"
    return Move(text, (origin, target), attack if SQUARES[target] in layout.units else "move")


def _piece(letter: str, kinds: dict[str, Unit], place: str, stuck: bool, sights: list[list[str]]) -> Piece:
    side, letter = letter.islower(), letter.upper()
    unit = kinds[letter]
    marks = [(x, y, "shot") for line in _lines(unit.shoots or (0, 0)) for x, y in line]
    marks += [(x, y, "move" if unit.shoots else "capture") for line in _lines(unit.moves) for x, y in line]
    words = ("Stuck in water: it misses a turn. " if stuck else "") + _explain(letter, unit)
    return Piece(place, int(side), letter, unit.name, words, "*" * stuck, {"stuck": stuck}, marks, sights)


def _explain(letter: str, unit: Unit) -> str:
    def ranges(straight: int, diagonal: int) -> str:
        if straight == diagonal:
            return f"{straight} in any direction"
        return " or ".join(f"{far} {how}" for far, how in ((straight, "straight"), (diagonal, "diagonally")) if far)

    attack = f"Shoots up to {ranges(*unit.shoots)}" if unit.shoots else "Captures by moving onto an enemy"
    special = {"D": ", and flies over any terrain", "K": ". Lose it and you lose"}
    special |= {"T": ", over mountains too"} if unit.shoots else {}
    dragons = "" if unit.attacks_dragons else " It cannot attack a Dragon."
    if not any(unit.moves):
        return f"Does not move. {attack + '.' + dragons if unit.shoots else 'It cannot attack.'}"
    return f"Moves up to {ranges(*unit.moves)}. {attack}{special.get(letter, '')}.{dragons}"


def _lines(ranges: tuple[int, int]) -> list[list[tuple[int, int]]]:
    return [[(x * far, y * far) for far in range(1, ranges[bool(x and y)] + 1)] for x, y in DIRECTIONS]


def _sights(layout: Layout, kinds: dict[str, Unit], square: int) -> list[list[str]]:
    """A shooter's lines of fire, each from its own tile up to the first unit or obstacle."""
    letter = layout.units[square].upper()
    ranges = kinds[letter].shoots
    if not ranges or layout.terrain.get(square) == "w":
        return []
    sights = []
    for line in _lines(ranges):
        covered = [square]
        for ahead in (square + 8 * y + x for x, y in line if 0 <= square % 8 + x < 8 and 0 <= square // 8 + y < 8):
            if ahead in layout.units:
                covered += [ahead] * (layout.units[ahead].islower() != layout.units[square].islower())
                break
            if layout.terrain.get(ahead) == "m" and letter != "T":
                break
            covered.append(ahead)
        if len(covered) > 1:
            sights.append([SQUARE_NAMES[tile] for tile in covered])
    return sights


def _every_piece(game: Game) -> dict[str, Piece]:
    return {letter: piece for (letter, stuck), piece in _looks(roster_of(game)).items() if not stuck}


def _waders(sketch: Sketch, side: int) -> list[str]:
    """The cells of a side's units that could be stuck."""
    units = ((cell, letter) for cell, letter in sketch.pieces.items() if sketch.grounds.get(cell) == "water")
    return sorted(cell for cell, letter in units if letter.islower() == side and letter.upper() != "D")


def _palette(game: Game, sketch: Sketch) -> Palette:
    stuck = [
        Setting(f"stuck {side}", f"{player}'s stuck unit", ["-", *_waders(sketch, side)])
        for side, player in enumerate(PLAYERS)
    ]
    return Palette(*grid(8, 8, lambda x, y: "grass"), GROUNDS, _every_piece(game), stuck + COUNTERS, list(GROUNDS))


def _settings(board: Board) -> dict[str, str]:
    layout = parse_fen(board.fen())
    stuck = {f"stuck {int(layout.units[square].islower())}": SQUARE_NAMES[square] for square in layout.stuck}
    return stuck | counter_settings(layout.clock, layout.move_number)


def _write(game: Game, sketch: Sketch) -> str:
    letters = {tile.name: letter for letter, tile in TILES.items()}
    terrain = {cell: letters[ground] for cell, ground in sketch.grounds.items() if ground in letters}
    stuck = [cell for side in (0, 1) for cell in _waders(sketch, side) if cell == sketch.settings.get(f"stuck {side}")]
    boards = f"{board_field(terrain, 8, 8)} {board_field(sketch.pieces, 8, 8)}"
    return f"{boards} {SIDES[sketch.side]} {''.join(stuck) or '-'} {counter_fields(sketch)}"


EDITOR = PositionEditor(_every_piece, _palette, _settings, _write)


def drawing_for(roster: Roster) -> Drawing:
    slayers = ", ".join(unit.name for unit in roster.army if unit.attacks_dragons)
    who = (
        "Only shooters, a King or a Dragon can attack it."
        if roster == BUILT_IN
        else f"It can be attacked by: {slayers or 'nothing'}."
    )
    primer = (*PRIMER, f"The Dragon flies over any terrain. {who}")
    return Drawing(describe, primer, effects=effects, setup_kit=setup_kit, editor=EDITOR, scenes=scenes)
