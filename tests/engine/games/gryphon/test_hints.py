import pytest

from tilefish.engine import Board
from tilefish.engine.core.probe import CODE_BITS, Probe
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.evaluation.weights import STANDARD_VALUES

PAWN, KNIGHT, ROOK, QUEEN = (STANDARD_VALUES[letter] for letter in "PNRQ")
PIECES = find_game("gryphon").roster.pieces


def by_text(board, moves):
    return {board.game.write_move(move & CODE_BITS): move for move in moves}


@pytest.mark.parametrize(
    ("name", "fen", "move", "gain"),
    [
        ("chess", "k7/8/8/4p3/8/8/4R3/7K w - -", "e2e5", PAWN),
        ("chess", "k3r3/8/8/4p3/8/8/4R3/7K w - -", "e2e5", PAWN - ROOK),
        ("chess", "k3r3/8/8/4p3/8/8/4R3/4Q2K w - -", "e2e5", PAWN),
        ("chess", "k7/8/3p4/8/8/5N2/8/7K w - -", "f3e5", -KNIGHT),
        ("chess", "8/8/3k4/4p3/8/5N2/8/7K w - -", "f3e5", PAWN - KNIGHT),
        ("chess", "8/8/3k4/4p3/8/5N2/8/4R2K w - -", "f3e5", PAWN),
        ("chess", "k7/8/8/3pP3/8/8/8/7K w - d6", "e5d6", PAWN),
        ("chess", "8/4P3/k7/8/8/8/8/7K w - -", "e7e8q", QUEEN - PAWN),
        ("gryphon", "k7/8/3p4/4p3/4H3/8/8/7K w - - 3+3 0 1 H2", "e4e5", PAWN - PIECES["H"].values[1]),
        ("gryphon", "k7/8/3p4/4p3/4H3/8/8/7K w - - 3+3 0 1 H3", "e4e5", PAWN),
        ("gryphon", "k3r3/8/8/4p3/4F3/8/8/7K w - - 3+3 0 1 F3", "e4e5", PAWN),
        ("gryphon", "k7/4r3/8/4p3/4F3/8/8/7K w - - 3+3 0 1 F3", "e4e5", PAWN - PIECES["F"].values[2]),
        ("gryphon", "k2g4/8/8/4p3/8/5N2/8/7K w - -", "f3e5", PAWN - KNIGHT),
        ("gryphon", "k2g4/4p3/8/4p3/8/5N2/8/7K w - -", "f3e5", PAWN),
    ],
)
def test_exchanges(name, fen, move, gain):
    board = Board(name, fen)
    probe = Probe(board.position)
    assert probe.exchange(by_text(board, probe.noisy() + probe.quiet())[move]) == gain


@pytest.mark.parametrize(
    ("fen", "threat"),
    [
        ("k7/p7/8/8/8/4K3/P7/8 w - -", "wins next"),
        ("k7/p7/8/8/7r/4K3/P7/8 w - -", "calm"),
        ("k7/p7/8/8/8/8/8/1R2K3 w - - 1+3", "wins next"),
        ("k7/p7/8/8/8/8/8/1R2K3 w - - 2+3", "calm"),
        ("k7/p7/8/8/8/8/8/1R2K2r w - - 1+3", "forced"),
    ],
)
def test_threats(fen, threat):
    assert Probe(Board("gryphon", fen).position).threat() == threat


@pytest.mark.parametrize(("name", "noisy"), [("chess", set()), ("gryphon", {"h1h8", "e3d4", "e3e4"})])
def test_checks_and_steps_onto_the_hill_are_noisy_only_where_they_win(name, noisy):
    board = Board(name, "k7/p7/8/8/8/4K3/8/7R w - -")
    assert set(by_text(board, Probe(board.position).noisy())) == noisy
