from itertools import islice
from random import Random

import pytest

from tilefish.engine import Board, FenError, SetupError
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.setups import parse_set

GRYPHON = find_game("gryphon")
PAWNS = "4k3/p7/8/8/8/8/P7/4K3"


@pytest.mark.parametrize(
    ("fen", "canonical"),
    [
        (f"{PAWNS} w - -", f"{PAWNS} w - - 3+3 0 1"),
        (f"{PAWNS} B - - 7 9", f"{PAWNS} b - - 3+3 7 9"),
        (f"{PAWNS} w - - 1+2 u2L2G3", f"{PAWNS} w - - 1+2 0 1 G3L2u2"),
        ("r3k2e/8/8/8/8/8/8/T3K2R w qkQK -", "r3k2e/8/8/8/8/8/8/T3K2R w KQkq - 3+3 0 1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - D6", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 3+3 0 1"),
        ("4k3/8/8/3p4/8/8/P7/4K3 w - d6", "4k3/8/8/3p4/8/8/P7/4K3 w - - 3+3 0 1"),
        ("4k3/8/8/K2pP3/7g/8/8/8 w - d6", "4k3/8/8/K2pP3/7g/8/8/8 w - - 3+3 0 1"),
    ],
)
def test_fens_are_written_in_canonical_form(fen, canonical):
    assert Board("gryphon", fen).fen() == canonical


def test_a_castling_right_without_its_pieces_is_dropped_with_a_warning():
    with pytest.warns(UserWarning, match="castling rights Kq"):
        assert Board("gryphon", "l3k2a/8/8/8/8/8/8/T3K1R1 w KQkq -").fen().split()[2] == "Qk"


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("gryphon", "8/p7/8/8/8/8/P7/4K3 w - -", "Black must have one King, not 0"),
        ("gryphon", "4k3/p7/8/8/8/NNNNNNNN/PPPPPPPP/4K3 w - -", "White has 17 pieces"),
        ("gryphon", "P3k3/p7/8/8/8/8/8/4K3 w - -", "a pawn cannot stand on a8"),
        ("gryphon", "4k3/p7/8/8/8/8/8/3GK3 w - -", "Black is in check"),
        ("gryphon", "4k3/8/8/8/8/8/8/4K3 w - -", "already won by Rout"),
        ("gryphon", "4k3/p7/8/8/4K3/8/P7/8 w - -", "already won by Hill"),
        ("gryphon", f"{PAWNS} b - - 3+0", "already won by Siege"),
        ("gryphon", f"{PAWNS} w - - 4+3", "checks left"),
        ("gryphon", f"{PAWNS} w - - 3+3 0 1 N2", "only faction pieces have levels"),
        ("gryphon", f"{PAWNS} w - - 3+3 0 1 L4", "a letter and 2 or 3"),
        ("gryphon", f"{PAWNS} w - - 3+3 0 1 L2L3", "a level twice"),
        ("gryphon", f"{PAWNS} w - - 0 1 2", "checks clock move levels"),
        ("gryphon", f"{PAWNS} w - a6", "en-passant square a6"),
        ("gryphon", f"{PAWNS} w - a9", "en-passant field"),
        ("gryphon", f"{PAWNS} w HAha -", "Chess960"),
        ("gryphon", "4k3/z7/8/8/8/8/P7/4K3 w - -", "'z' cannot stand"),
        ("chess", "4k3/g7/8/8/8/8/P7/4K3 w - -", "'g' cannot stand"),
        ("chess", f"{PAWNS} w - - 3+3 0 1", "6 fields"),
        ("chess", "8/8/8/8/8/8/4k3/4K3 w - -", "Black is in check"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(name, fen, cause):
    with pytest.raises(FenError, match=cause):
        Board(name, fen)


def test_sets_make_a_position():
    board = Board.from_setups("gryphon", "tlbgkinr:t2l2g3", "AHSWKSHA:W3")
    assert board.fen() == "ahswksha/pppppppp/8/8/8/8/PPPPPPPP/TLBGKINR w KQkq - 3+3 0 1 G3L2T2w3"
    assert GRYPHON.check_setup(" tlbgkinr:t2l2g3 ") == "TLBGKINR:G3L2T2"


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        ("TLIGKIL", "8 letters"),
        ("TLIKGILT", "d1 must hold Q or G or U or W"),
        ("TLIGQILT", "e1 must hold the King"),
        ("TFIGKILT", "mixes Empire and Woodland"),
        ("TLIGKILT:G2I2L2T2", "cost 7, but the budget is 6"),
        ("TLIQKILT:G2", "has none"),
        ("TLIQKILT:Q2", "only faction pieces"),
        ("TLIGKILT:", "pairs of a letter"),
        ("TLIGKILT:G1", "pairs of a letter"),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(token, cause):
    with pytest.raises(SetupError, match=cause):
        GRYPHON.check_setup(token)


def test_sensible_sets_spend_the_budget_and_come_from_every_faction():
    tokens = set(islice(GRYPHON.sensible_setups(Random(0)), 100))
    assert {parse_set(GRYPHON.check_setup(token)).cost for token in tokens} == {6}
    for faction in GRYPHON.roster.factions:
        assert any(piece.letter in token for piece in faction.pieces for token in tokens)
