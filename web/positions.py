"""Questions about the kinds of game, and about positions that are sent whole."""

from dataclasses import replace
from random import Random

from tilefish.arena.pgn.writer import numbered_moves
from tilefish.engine.board import Board
from tilefish.engine.errors import IllegalMoveError, quoted
from tilefish.engine.game import Game
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.engine.view import View, drawing_of, view_of
from tilefish.web.assets import artwork_files
from tilefish.web.fields import Answer, Fields
from tilefish.web.levels import EASY_LEVEL

PICTURE_PLIES = 18


def catalogue(request: Fields) -> Answer:
    settings = request.settings
    return {
        "games": [_introduce(game) | {"engines": settings.engines_for(name)} for name, game in settings.games.items()],
        "engines": list(settings.engines),
        "limits": {name: str(player.limits) for name, player in settings.engines.items() if any(player.limits)},
        "runs": settings.runs,
        "level": EASY_LEVEL,
        "topLevel": FULL_SKILL,
    }


def position(request: Fields) -> Answer:
    """The view at `ply`, with the record and the outcome of the whole game."""
    board = request.board()
    record = [{"number": number, "side": side, "text": text} for number, side, text in numbered_moves(board)]
    outcome = None if board.result() == "*" else {"result": board.result(), "ending": board.game.ending(board)}
    for _ in range(board.ply - request.number("ply", 0, board.ply) if "ply" in request else 0):
        board.pop()
    return {
        "fen": board.fen(),
        "turn": board.position.side,
        "view": view_of(board),
        "record": record,
        "outcome": outcome,
    }


def move(request: Fields) -> Answer:
    board, text = request.board(), request.text("text").strip()
    try:
        return {"move": board.game.read_record_move(board, text)}
    except IllegalMoveError as error:
        if board.fen() in str(error):
            raise IllegalMoveError(f"illegal move {quoted(text)}: click a piece to see where it can go") from None
        raise


def _introduce(game: Game) -> Answer:
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "primer": list(drawing_of(game).primer),
        "fen": Board(game).fen(),
        "setups": game.default_setups,
        "collects": game.collection() is not None,
        "editable": drawing_of(game).editor is not None,
        "files": artwork_files(game),
        "picture": _picture(game),
    }


def _picture(game: Game) -> View:
    """The start position, or, where that is empty, one from a little later."""
    board, rng = Board(game), Random(1)
    if not view_of(board).pieces:
        while board.ply < PICTURE_PLIES and board.result() == "*":
            board.push(rng.choice(board.legal_moves))
    return replace(view_of(board), moves=[], threats=[])
