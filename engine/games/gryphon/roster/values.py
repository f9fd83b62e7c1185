"""A roster's values, for measuring them; and its TOML file, for the result."""

import json
from collections.abc import Mapping

from tilefish.engine.files.rosters import FORMAT_VERSION
from tilefish.engine.games.gryphon.evaluation.weights import STANDARD_VALUES
from tilefish.engine.games.gryphon.roster import Piece, Roster
from tilefish.engine.games.gryphon.roster.reading import MAX_VALUE
from tilefish.engine.piece_values import Kind, PieceValues


def values_of(roster: Roster) -> PieceValues:
    pieces = roster.pieces.items()
    return PieceValues(
        {(letter, 1): value for letter, value in STANDARD_VALUES.items()},
        {(letter, level): value for letter, piece in pieces for level, value in enumerate(piece.values, 1)},
        {letter: piece.name for letter, piece in pieces},
        lambda values: _text(_with_values(roster, values)),
    )


def _with_values(roster: Roster, values: Mapping[Kind, int]) -> Roster:
    def revalued(piece: Piece) -> Piece:
        levels = range(1, piece.top_level + 1)
        return piece._replace(values=tuple(min(max(values[piece.letter, level], 1), MAX_VALUE) for level in levels))

    factions = (faction._replace(pieces=tuple(map(revalued, faction.pieces))) for faction in roster.factions)
    return roster._replace(factions=tuple(factions))


def _text(roster: Roster) -> str:
    lines = [f"version = {FORMAT_VERSION}", f"budget = {roster.budget}"]
    for faction in roster.factions:
        lines += ["", "[[faction]]", _line("name", faction.name)]
        for piece in faction.pieces:
            lines += ["", "[[faction.piece]]", *(_line(key, value) for key, value in piece._asdict().items() if value)]
    return "\n".join(lines)


def _line(key: str, value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
