"""Everything that is ever done with a position that was accepted."""

from tilefish.engine import Board, FenError
from tilefish.engine.perft.counting import Perft
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import ALGORITHMS, SearchManager
from tilefish.engine.view import draw_text
from tilefish.engine.view.xboard import mapping_for

MAX_MOVES = 512
SEARCHERS = {algorithm: SearchManager(hash_mb=1) for algorithm in ALGORITHMS}


def accepted(game, fen):
    """The board, or None if the FEN is refused."""
    try:
        return Board(game, fen, warn=lambda message: None)
    except FenError:
        return None


def put_to_trial(board, rng):
    """Counts it, searches it both ways, shows it, and plays on from it. The board is left further on."""
    moves = board.legal_moves
    assert board.perft(1) == len(set(moves)) == len(moves) <= MAX_MOVES, board
    assert Perft().divide(board.position, 2) == Perft(plain=True).divide(board.position, 2), board
    for algorithm, searcher in SEARCHERS.items():
        searcher.algorithm, searcher.multipv = algorithm, rng.choice([1, 1, 2, MAX_MOVES])
        found = searcher.run(board, SearchRequest(Limits(nodes=200)))
        assert found.best_move in (moves or [None]), (board, algorithm)
        board.copy().extend(found.pv)
    while True:
        twin = Board(board.game, board.fen())
        assert (twin.fen(), twin.position.key) == (board.fen(), board.position.key), board.root_fen
        if not board.legal_moves or rng.random() < 0.3:
            break
        board.push(rng.choice(board.legal_moves))
    assert draw_text(board)
    assert board.result() == "*" or board.game.ending(board)


def show_in_xboard(board):
    """Its forms by move; none if XBoard cannot show the game or the position."""
    try:
        mapping = mapping_for(board)
    except FenError:
        return {}
    return mapping.forms() if mapping and mapping.fen() else {}
