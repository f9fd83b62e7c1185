"""In every game, damaged text is used or refused by name, and whatever is accepted can be counted and searched."""

from contextlib import suppress
from random import Random

import pytest
from mangling import mangle, mangle_words, rearrange
from random_play import random_board, suite_fens
from trials import accepted, put_to_trial, show_in_xboard

from tilefish.engine import GAMES, Board, IllegalMoveError, MalformedMoveError, SetupError
from tilefish.engine.games import find_game
from tilefish.engine.notation import MAX_COUNTER

every_game = pytest.mark.parametrize("name", GAMES)

STAIRS = "/".join(f"{left or ''}nE{23 - left or ''}" for left in reversed(range(24)))
LINE = "NsEw" * 12
EXTREMES = [
    *(("linkit", f"{LINE[:tiles]} {west},50 w - -") for tiles, west in ((48, 3), (48, 50), (40, 11), (40, 50))),
    *(("linkit", f"{'/'.join(LINE[:tiles])} 50,{south} b - -") for tiles, south in ((48, 3), (48, 50), (40, 50))),
    *(("linkit", f"{STAIRS} {corner} w - -") for corner in ("26,27", "50,50")),
    ("linkit", f"{'N' * 48} 3,50 b - -"),
    ("sitrang", f"{'/'.join(['cccccccc'] * 8)} kddddddd/{'dddddddd/' * 3}{'TTTTTTTT/' * 3}KTTTTTTT w -"),
    ("sitrang", f"{'/'.join(['wwwwwwww'] * 8)} kDdDdDdD/{'DdDdDdDd/dDdDdDdD/' * 3}KdDdDdDd b a8"),
    ("sitrang", f"{'/'.join('8' * 8)} kDDDDDDD/{'D6D/' * 6}KDDDDDDD w -"),
    ("chess", "kqqqqqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/KQQQQQQQ w - -"),
    ("chess", "n1n1n1n1/PPPPPPPP/8/k7/7K/8/pppppppp/1N1N1N1N w - -"),
    ("chess", "k7/1b5b/3n1n2/3Pp3/r3K3/8/8/8 w - e6"),
]


@every_game
def test_a_mangled_fen(name, soak):
    rng, outcomes = Random(0), set()
    for _ in range(150 * soak):
        text, other = rng.choices(suite_fens(name), k=2)
        text = mangle(text, rng, other) if rng.random() < 0.9 else mangle_words(text, rng)
        board = accepted(name, text)
        outcomes.add(board is None)
        if board and board.fen() not in suite_fens(name):
            put_to_trial(board, rng)
    assert outcomes == {True, False}


@every_game
def test_positions_that_no_game_reaches(name, soak):
    rng, tried = Random(0), 0
    for _ in range(10 * soak):
        fen = random_board(name, rng.random(), 20).fen()
        for _ in range(20):
            changed = rearrange(fen, rng, rng.choice(suite_fens(name)))
            fen = changed if accepted(name, changed) else fen
        board = accepted(name, fen)
        assert show_in_xboard(board).keys() <= set(board.legal_moves)
        put_to_trial(board, rng)
        tried += fen not in suite_fens(name)
    assert tried


@every_game
def test_a_climb_to_the_most_moves(name, soak):
    rng = Random(0)
    best = max((Board(name, fen) for fen in suite_fens(name)), key=lambda board: len(board.legal_moves))
    for step in range(200 * soak):
        board = accepted(name, rearrange(best.root_fen, rng, best.root_fen))
        if board and len(board.legal_moves) >= len(best.legal_moves):
            best = board
        if step % 100 == 99:
            put_to_trial(best.copy(), rng)


@pytest.mark.parametrize(("name", "fen"), EXTREMES, ids=range(len(EXTREMES)))
def test_the_edges_of_what_the_rules_allow(name, fen):
    assert Board(name, fen).legal_moves
    for seed in range(3):
        put_to_trial(Board(name, fen), Random(seed))


@every_game
def test_the_largest_counters_can_be_played_on_from(name):
    fields = [str(MAX_COUNTER) if field.isdigit() else field for field in Board(name).fen().split()]
    board = Board(name, " ".join(fields))
    for _ in range(2):
        board.push(min(board.legal_moves))
        assert Board(name, board.fen()).fen() == board.fen()
    put_to_trial(board, Random(0))


@every_game
def test_a_mangled_move(name, soak):
    """As the protocols write moves, and as records do."""
    rng = Random(0)
    for _ in range(5 * soak):
        board = random_board(name, rng.random(), 30)
        game, legal, fen = board.game, board.legal_moves, board.fen()
        recorded = [game.write_record_move(board, move) for move in legal]
        for _ in range(100):
            with suppress(MalformedMoveError, IllegalMoveError):
                board.push(mangle(rng.choice(legal), rng, "".join(legal)))
                assert board.pop() in legal
            with suppress(MalformedMoveError, IllegalMoveError):
                assert game.read_record_move(board, mangle(rng.choice(recorded), rng, "".join(recorded))) in legal
        assert board.fen() == fen


@every_game
def test_a_mangled_setup(name, soak):
    game, rng = find_game(name), Random(0)
    if not game.default_setups:
        with pytest.raises(SetupError, match="has no setups"):
            Board.from_setups(name, "a", "b")
        return
    assert Board.from_setups(name, *game.default_setups).fen() == Board(name).fen()
    for _ in range(100 * soak):
        token = game.random_setup(rng)
        assert game.check_setup(token) == game.check_setup(f" {token.swapcase()}\r\n") == token
        with suppress(SetupError):
            assert Board.from_setups(name, mangle(token, rng, token), token).legal_moves
