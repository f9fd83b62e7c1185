from dataclasses import replace

import pytest
from random_play import random_board

from tilefish.engine import GAMES, Board
from tilefish.engine.view import view_of
from tilefish.engine.view.scenes import scenes_of


def seen(piece):
    return replace(piece, place="", sights=[])


@pytest.mark.parametrize("name", GAMES)
def test_each_scene_is_what_the_view_shows(name):
    for seed in range(3):
        played = random_board(name, seed, 70)
        board = Board(name, played.root_fen)
        for scene in scenes_of(board, played.moves):
            view = view_of(board)
            assert (scene.columns, scene.rows, list(scene.effects)) == (view.columns, view.rows, view.effects)
            assert list(scene.facts) == view.facts
            assert scene.cells == {cell.name: cell for cell in view.cells}
            assert {place: seen(piece) for place, piece in scene.pieces.items()} == {
                piece.place: seen(piece) for piece in view.pieces
            }
        assert board.moves == played.moves
