from itertools import count
from random import Random

import pyffish
import pytest
from gryphon_samples import random_game, random_play

from tilefish.engine import Board, InputError
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.roster.fairy_stockfish import VARIANT, write_variant

GRYPHON = find_game("gryphon")
NUMBERS = count()


def export(board):
    return write_variant(board.position.layout(), board.game.roster)


def exportable_board(game, rng):
    while True:
        board = Board.from_setups(game, game.random_setup(rng), game.random_setup(rng))
        try:
            export(board)
        except InputError:
            continue
        return board


def play_against_pyffish(board, rng, plies):
    variant = f"{VARIANT}{next(NUMBERS)}"
    definition = export(board)
    pyffish.load_variant_config(definition.replace(VARIANT, variant))
    start = pyffish.start_fen(variant)
    for _ in random_play(board, rng, plies):
        expected = pyffish.legal_moves(variant, start, board.moves)
        assert sorted(board.legal_moves) == sorted(expected), (board.fen(), definition)
    ours, theirs = board.fen().split()[:7], pyffish.get_fen(variant, start, board.moves).split()
    del ours[3], theirs[3]  # pyffish also names en-passant squares where the capture is not legal
    assert ours == theirs, definition
    if board.legal_moves:
        return None
    lost = pyffish.game_result(variant, start, board.moves) < 0
    assert board.result() == ({"w": "0-1", "b": "1-0"}[board.turn] if lost else "1/2-1/2"), board.fen()
    return board.game.ending(board)


def test_random_games_of_the_built_in_factions_agree():
    rng = Random(5)
    endings = {play_against_pyffish(exportable_board(GRYPHON, rng), rng, 120) for _ in range(14)}
    assert endings >= {"Hill", "Siege"}


def test_a_rout_agrees():
    rng = Random(6)
    endings = {play_against_pyffish(Board("gryphon", "7k/8/8/2f5/1PPP4/8/8/K7 w - -"), rng, 20) for _ in range(8)}
    assert "Rout" in endings


def test_random_games_of_odd_rosters_agree():
    rng = Random(7)
    for _ in range(25):
        play_against_pyffish(exportable_board(random_game(rng, "WFKDANRBQ", ()), rng), rng, 16)


@pytest.mark.parametrize(
    ("white", "black", "obstacles"),
    [
        ("TLIGKILT", "EFOUKOFE", "the Gryphon's bent flight"),
        ("RLBQKBNR:L3", "RHBQKBNR:H3", "the Lancer's ability, escort; the Hornback's ability, armour"),
        ("RFBQKBNR:F2", "RFBQKBNR", "the Fox at two levels, 2 for White and 1 for Black"),
    ],
)
def test_what_cannot_be_expressed_is_named(white, black, obstacles):
    with pytest.raises(InputError, match=f"cannot express {obstacles}$"):
        export(Board.from_setups("gryphon", white, black))
