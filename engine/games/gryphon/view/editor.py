"""The position editor of Gryphon Chess and of chess."""

from collections.abc import Callable

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.games.gryphon.family import roster_of
from tilefish.engine.games.gryphon.notation import SIEGE_CHECKS, parse_fen
from tilefish.engine.games.gryphon.view.portraits import portray
from tilefish.engine.notation import FILES, PLAYERS, SIDES
from tilefish.engine.view.model import Piece, View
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

CASTLINGS = {
    "K": "White castles short",
    "Q": "White castles long",
    "k": "Black castles short",
    "q": "Black castles long",
}


def editor_on(describe: Callable[[Board], View], counts_checks: bool) -> PositionEditor:
    """`describe` gives the board's squares."""

    def palette(game: Game, sketch: Sketch) -> Palette:
        view, roster, levels = describe(Board(game)), roster_of(game), _levels(game, sketch)
        pieces = {letter: portray(roster, letter, levels.get(letter, 1)) for letter in _pieces(game)}
        settings = [Setting(f"castling {right}", label, ["no", "yes"]) for right, label in CASTLINGS.items()]
        settings.append(Setting("en passant", "En passant on file", ["-", *FILES]))
        for player in PLAYERS if counts_checks else ():
            settings.append(Setting(f"checks {player}", f"{player}'s checks left", ["3", "2", "1", "0"]))
        for letter in levels:
            label = f"Level of {PLAYERS[letter.islower()]}'s {pieces[letter].name}"
            settings.append(Setting(f"level {letter}", label, _possible_levels(game, letter)))
        return Palette(view.columns, view.rows, view.cells, view.grounds, pieces, settings + COUNTERS)

    def write(game: Game, sketch: Sketch) -> str:
        chosen = sketch.settings
        castling = "".join(right for right in CASTLINGS if chosen.get(f"castling {right}") == "yes") or "-"
        file = chosen.get("en passant", "-")
        fields = [board_field(sketch.pieces, 8, 8), SIDES[sketch.side], castling]
        fields.append("-" if file == "-" else f"{file}{3 if sketch.side else 6}")
        if counts_checks:
            fields.append("+".join(chosen.get(f"checks {player}", str(SIEGE_CHECKS)) for player in PLAYERS))
        levels = "".join(f"{letter}{level}" for letter, level in _levels(game, sketch).items() if level > 1)
        return " ".join([*fields, counter_fields(sketch), levels]).strip()

    return PositionEditor(_pieces, palette, _settings, write)


def _pieces(game: Game) -> dict[str, Piece]:
    roster = roster_of(game)
    letters = "KQRBNP" + "".join(roster.pieces)
    return {letter: portray(roster, letter) for letter in letters + letters.lower()}


def _possible_levels(game: Game, letter: str) -> list[str]:
    return [str(level + 1) for level in range(roster_of(game).pieces[letter.upper()].top_level)]


def _levels(game: Game, sketch: Sketch) -> dict[str, int]:
    """Of each kind of faction piece that is on the board, or has been given one."""
    capitals = "".join(roster_of(game).pieces)
    given = {letter: sketch.settings.get(f"level {letter}", "1") for letter in sorted(capitals + capitals.lower())}
    chosen = {letter: level for letter, level in given.items() if level != "1" or letter in sketch.pieces.values()}
    return {letter: int(level) if level in _possible_levels(game, letter) else 1 for letter, level in chosen.items()}


def _settings(board: Board) -> dict[str, str]:
    layout = parse_fen(board.fen())
    return (
        {f"castling {right}": "yes" for right in layout.castling}
        | ({} if layout.en_passant is None else {"en passant": FILES[layout.en_passant % 8]})
        | {f"checks {player}": str(left) for player, left in zip(PLAYERS, layout.checks or (), strict=False)}
        | {f"level {letter}": str(level) for letter, level in layout.levels.items()}
        | counter_settings(layout.clock, layout.move_number)
    )
