"""Questions from the position editor. Its token is a sketch as JSON, or a FEN in a game that declares no editor."""

import json

from tilefish.engine.board import Board
from tilefish.engine.epd import read_position
from tilefish.engine.errors import InputError
from tilefish.engine.files.stored import conforming, json_object
from tilefish.engine.game import Game, Warn
from tilefish.engine.view import drawing_of
from tilefish.engine.view.sketch import Sketch, sketch_of
from tilefish.web.fields import Answer, Fields


def first_token(board: Board) -> str:
    drawing = drawing_of(board.game)
    if not drawing.editor:
        return board.fen()
    return json.dumps(vars(sketch_of(board, drawing.describe(board), drawing.editor)))


def board_of(game: Game, token: str, warn: Warn) -> Board:
    """Raises InputError, which names the rule that the position breaks."""
    editor = drawing_of(game).editor
    return Board(game, editor.write(game, _sketch(token)), warn=warn) if editor else read_position(game, token, warn)


def from_fen(request: Fields) -> Answer:
    return {"token": first_token(request.board())}


def palette(request: Fields) -> Answer:
    editor = drawing_of(request.game).editor
    return {"palette": editor and editor.palette(request.game, _sketch(request.text("token")))}


def check(request: Fields) -> Answer:
    warnings: list[str] = []
    return {"fen": board_of(request.game, request.text("token"), warnings.append).fen(), "warnings": warnings}


def _sketch(token: str) -> Sketch:
    if sketch := conforming(json_object(token), Sketch):
        return sketch
    raise InputError("that is no position of the editor's")
