"""A few faults of the mutation benchmark, bench/test_mutations.py, that show only after the move that is misplayed."""

import pytest
from arena_support import tilefish
from slow_engine.planting import engine_words, faults, load

from tilefish.engine import Board


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("iro", "captured-white-piece-lost"),
        ("linkit", "taken-link-earns-turn"),
        ("sitrang", "charger-not-stuck"),
        ("gryphon", "escort-keeps-castling"),
    ],
)
def test_verify_finds_a_planted_fault(game, name):
    fault = faults(game)[name]
    # Time enough for the busiest machine, since the fault ends the check.
    done = tilefish("verify", game, "--engine", engine_words(game, fault), "--seconds=100", "--timeout=60", "--json")
    assert done.status == 1
    assert done.json["kind"] not in ("crash", "hang")

    board, faulty = Board(game, done.json["root_fen"]), load(game, fault)(done.json["root_fen"])
    for move in done.json["moves"]:
        board.push(move)
        faulty.play(move)
    assert (sorted(faulty.moves()), faulty.position.side) != (sorted(board.legal_moves), board.turn)
