"""A review for the page, told ply by ply as the engine goes back through the game."""

from collections.abc import Iterator

from tilefish.arena.analysis.mistakes import Analyse, judge_plies
from tilefish.arena.records.played_games import PlayedGame
from tilefish.engine.errors import check_range
from tilefish.web.fields import Answer, Fields
from tilefish.web.library.saved_game import MAX_REVIEWED_PLIES


def judgements(request: Fields, analyse: Analyse) -> Iterator[Answer]:
    """Of the request's moves. The first `book` of them were nobody's choice."""
    board = request.board()
    check_range("the number of plies in a review", board.ply, 1, MAX_REVIEWED_PLIES)
    comments = ["book"] * request.number("book", 0, board.ply)
    played = PlayedGame(board.game.name, board.root_fen, board.moves, comments=comments, _rules=board.game)
    for ply, share, mistake in judge_plies(played, None, analyse):
        found = mistake and {"kind": mistake.kind, "loss": mistake.loss, "line": mistake.line}
        yield {"ply": ply, "share": round(share, 3), "mistake": found}
