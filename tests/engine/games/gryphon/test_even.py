"""The second built-in roster, and the names that the two go by."""

import pickle
import shutil
from itertools import pairwise, product
from pathlib import Path

import pytest

from tilefish.engine import Board
from tilefish.engine.errors import InputError
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.notation import Layout, format_fen
from tilefish.engine.network.eval_file import shipped_network

CLASSIC, EVEN = find_game("gryphon"), find_game("gryphon", "even")
A1, D4, H3, H6, H7 = 0, 27, 23, 47, 55


def test_it_differs_from_the_classic_roster_only_in_moves_and_values():
    def characters(roster):
        return [
            (faction.name, piece._replace(moves=piece.top_level, values=()))
            for faction in roster.factions
            for piece in faction.pieces
        ]

    assert characters(EVEN.roster) == characters(CLASSIC.roster)
    assert EVEN.roster.budget == CLASSIC.roster.budget
    assert EVEN.fingerprint != CLASSIC.fingerprint


@pytest.mark.parametrize("letter", EVEN.roster.pieces)
def test_each_level_keeps_every_move_and_adds_some(letter):
    def moves(level):
        """From a corner and from the centre, with an enemy on each square in turn."""
        levels = {letter: level} if level > 1 else {}
        for origin, enemy in product((A1, D4), range(8, 56)):
            board = {enemy: "p", H7: "k", H6: "p", H3: "K", origin: letter}
            fen = format_fen(Layout(board, 0, "", None, (3, 3), 0, 1, levels))
            yield from ((fen.split()[0], move) for move in Board(EVEN, fen).legal_moves)

    assert all(lower < higher for lower, higher in pairwise(set(moves(level)) for level in (1, 2, 3)))


def test_the_rules_page_gives_its_moves():
    page = Path(EVEN.data_file("gryphon.md")).read_text(encoding="utf-8")
    for piece in EVEN.roster.pieces.values():
        assert f"| {piece.name} | `{'` | `'.join(piece.moves)}` |" in page


def test_programs_get_the_classic_roster_unless_they_ask():
    assert Board("gryphon").game.fingerprint == Board("gryphon", roster="classic").game.fingerprint
    assert Board("gryphon", roster="Even").game.fingerprint == EVEN.fingerprint


def test_a_file_with_a_rosters_name_is_still_read(tmp_path, monkeypatch):
    shutil.copy(CLASSIC.data_file("roster.toml"), tmp_path / "even")
    monkeypatch.chdir(tmp_path)
    assert Board("gryphon", roster="even").game.fingerprint == CLASSIC.fingerprint


def test_another_game_refuses_it():
    with pytest.raises(InputError, match="even is a roster for gryphon, not for sitrang"):
        Board("sitrang", roster="even")


def test_it_and_a_copy_of_its_file_have_a_network_and_a_repertoire_of_their_own(tmp_path):
    copy = find_game("gryphon", shutil.copy(EVEN.rules_file, tmp_path / "copy.toml"))
    for game in (EVEN, copy):
        network = shipped_network(game)
        assert network.fingerprint == EVEN.fingerprint
        assert network.policy
        assert game.repertoire() != CLASSIC.repertoire()
        assert {game.check_setup(setup) for setup in game.repertoire()} == set(game.repertoire())


def test_its_engine_chooses_sets_of_every_faction():
    fielded = set("".join(setup.partition(":")[0] for setup in EVEN.repertoire()))
    assert "G" in fielded
    assert all(fielded & {piece.letter for piece in faction.pieces} for faction in EVEN.roster.factions)


def test_a_pickled_board_keeps_it_but_not_its_path():
    pickled = pickle.dumps(Board("gryphon", roster="even"))
    assert pickle.loads(pickled).game.fingerprint == EVEN.fingerprint
    assert b"roster.toml" not in pickled
