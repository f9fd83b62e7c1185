"""A game as the data that static/js/report/replay.js plays back, since a page has no rules to replay moves by."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from tilefish.arena.game_record import Note
from tilefish.arena.pgn.tree import first_number
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.search.results import Score
from tilefish.engine.view import drawing_of, view_of
from tilefish.engine.view.model import Piece, Scene
from tilefish.engine.view.scenes import scenes_of

T = TypeVar("T")
Remark = tuple[Score | None, str]  # the mover's score, and whatever else is known of a move

NOTHING = Scene([], [], {}, {})


def remarks_of(moves: Sequence[str], notes: Sequence[Note]) -> list[Remark]:
    """The notes are those of the last moves."""
    book: list[Remark] = [(None, "book")] * (len(moves) - len(notes))
    return book + [(score, f"{f'depth {depth}, ' if depth else ''}{seconds:.3f}s") for score, depth, seconds in notes]


def replay_of(board: Board, moves: Sequence[str], remarks: Sequence[Remark]) -> dict[str, Any]:
    """The board stands at the start, and is played on. Each list of changes has an entry for each position."""
    game, kinds, before = board.game, _Kinds(), NOTHING
    changes: dict[str, list[Any]] = {name: [] for name in ("turns", "axes", "cells", "pieces", "effects", "facts")}
    turns, axes, cells, pieces, effects, facts = changes.values()
    texts = []
    for ply, scene in enumerate(scenes_of(board, moves)):
        turns.append(board.position.side)
        axes.append(0 if scene[:2] == before[:2] else scene[:2])
        new_cells = _changes(before.cells, scene.cells)
        cells.append({name: cell and (cell.x, cell.y, cell.ground) for name, cell in new_cells})
        pieces.append({name: piece and kinds.number(piece) for name, piece in _changes(before.pieces, scene.pieces)})
        effects.append([(effect.kind, effect.cells, effect.label) for effect in scene.effects])
        facts.append([(fact.label, fact.value, fact.side) for fact in scene.facts])
        if ply < len(moves):
            texts.append(board.san(moves[ply]))
        before = scene
    return {
        **_about(game),
        "number": first_number(board.root_fen),
        "ending": drawing_of(game).reword(board.ending() or ""),
        "kinds": kinds.listed,
        "moves": texts,
        "scores": [score and (score.cp if score.mate is None else {"mate": score.mate}) for score, _ in remarks],
        "notes": [note for _, note in remarks],
        "changes": changes,
    }


def _changes(before: Mapping[str, T], now: Mapping[str, T]) -> list[tuple[str, T | None]]:
    if now is before:
        return []
    gone: list[tuple[str, T | None]] = [(name, None) for name in before if name not in now]
    return gone + [(name, value) for name, value in now.items() if before.get(name) is not value]


class _Kinds:
    """The pieces that look different, each told once."""

    def __init__(self) -> None:
        self.listed: list[dict[str, Any]] = []
        self._numbers: dict[tuple[object, ...], int] = {}

    def number(self, piece: Piece) -> int:
        """Its place in the list."""
        number = self._numbers.setdefault(
            (piece.side, piece.letter, piece.name, *piece.look.values()), len(self.listed)
        )
        if number == len(self.listed):
            self.listed.append({"side": piece.side, "letter": piece.letter, "name": piece.name, "look": piece.look})
        return number


@lru_cache(maxsize=16)
def _about(game: Game) -> dict[str, Any]:
    view = view_of(Board(game))
    grounds = {key: {"name": ground.name} for key, ground in view.grounds.items()}
    return {"game": game.name, "scale": game.tuning.win_scale, "flips": view.flips, "grounds": grounds}
