"""What every game's XBoard mapping must keep, over random games."""

import random

import pytest

from tilefish.engine import GAMES, Board
from tilefish.engine.view.xboard import GLYPHS, mapping_for
from tilefish.protocol.cecp.moves import read_move, write_legs


@pytest.mark.parametrize("game", [name for name in GAMES if mapping_for(Board(name))])
def test_forms_are_distinct_and_moves_and_boards_survive_a_round_trip(game):
    rng = random.Random(game)
    for _ in range(3):
        mapping = mapping_for(Board(game))
        fens = []
        while len(fens) < 120 and (forms := mapping.forms()):
            written = ["".join(write_legs(form)) for several in forms.values() for form in several]
            assert len(set(written)) == len(written)
            assert mapping.redraws or [move for move in forms if forms[move][0].exact] == mapping.board.legal_moves
            assert mapping.from_fen(mapping.fen().split()).pieces() == mapping.pieces()
            move = rng.choice(list(forms))
            assert read_move("".join(write_legs(forms[move][0])), mapping) == (move, forms[move][0])
            fens.append(mapping.fen())
            mapping.push(move)
        while fens:
            mapping.pop()
            assert mapping.fen() == fens.pop()


@pytest.mark.parametrize("game", [name for name in GAMES if mapping_for(Board(name))])
def test_each_letter_has_a_picture_of_its_own(game):
    glyphs = list(mapping_for(Board(game)).glyphs().values())
    assert len(set(glyphs)) == len(glyphs)
    assert set(glyphs) <= {*GLYPHS, "King"}
