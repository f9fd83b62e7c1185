import pickle
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilefish.engine import Board, InputError
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.roster.betza import export_betza, reach_of
from tilefish.engine.view.rules_page import rules_page

MANUAL = (Path(__file__).parents[4] / "docs" / "rosters.md").read_text()
CORSAIRS = re.search("```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def save(tmp_path):
    def write(text=CORSAIRS, encoding="utf-8"):
        path = tmp_path / "corsairs.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def test_the_built_in_roster_is_the_table_of_the_rules_page():
    page = rules_page(find_game("gryphon"))
    rows = [
        f"| {faction.name} | {piece.name} | {piece.letter} | {piece.stands_in_for} | `{'` | `'.join(piece.moves)}` "
        f"| {piece.ability} |"
        for faction in find_game("gryphon").roster.factions
        for piece in faction.pieces
    ]
    assert "\n".join(rows) in page
    assert len(rows) == 12


def test_two_rosters_live_in_one_process(save):
    first = Board("gryphon", roster=save())
    second = Board("gryphon", roster=save(CORSAIRS.replace('"NmW"', '"A"')))
    assert first.fen() == second.fen() == "rcbmkbcr/pppppppp/8/8/8/8/PPPPPPPP/RCBMKBCR w KQkq - 3+3 0 1"
    assert {move for move in first.legal_moves if move.startswith("b1")} == {"b1a3", "b1c3"}
    assert {move for move in second.legal_moves if move.startswith("b1")} == {"b1d3"}
    assert first.position.key != second.position.key
    assert len({board.game.fingerprint for board in (first, second, Board("gryphon"))}) == 3


def test_a_pickled_board_needs_no_file(save):
    path = save()
    board = Board("gryphon", roster=path)
    board.push("d1e3")
    path.unlink()
    copy = pickle.loads(pickle.dumps(board))
    assert (copy.fen(), copy.perft(3), copy.pop()) == (board.fen(), board.perft(3), "d1e3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(save, encoding):
    text = CORSAIRS.replace("Corsairs", "Équipage")
    expected = find_game("gryphon", save(text)).roster
    assert find_game("gryphon", save("# mine\r\n" + text.replace("\n", "\r\n"), encoding)).roster == expected


def test_a_file_pasted_from_a_web_page_reads_the_same(save):
    expected = find_game("gryphon", save()).roster
    assert find_game("gryphon", save(CORSAIRS.replace(" ", "\N{NO-BREAK SPACE}"))).roster == expected


def test_a_new_name_keeps_the_fingerprint_but_a_new_value_does_not(save):
    texts = (CORSAIRS, CORSAIRS.replace("Cutter", "Sloop \N{WAVING BLACK FLAG}\u200d☠"), CORSAIRS.replace("360", "361"))
    original, renamed, revalued = (find_game("gryphon", save(text)).fingerprint for text in texts)
    assert original == renamed != revalued


def test_the_ability_comes_at_the_top_level(save):
    fen = "7k/8/8/c7/8/8/R7/7K w - - 3+3 0 1"
    assert "a2a5" in Board("gryphon", fen, roster=save()).legal_moves
    assert "a2a5" not in Board("gryphon", f"{fen} c2", roster=save()).legal_moves
    with pytest.raises(InputError, match="the Cutter has no level 3"):
        Board("gryphon", f"{fen} c3", roster=save())


@pytest.mark.parametrize(("budget", "cost"), [(0, 0), (3, 3), (100, 4)])
def test_sets_spend_what_they_can_of_the_budget(save, budget, cost):
    game = find_game("gryphon", save(CORSAIRS.replace("budget = 4", f"budget = {budget}")))
    rank, _, levels = game.check_setup(next(game.sensible_setups(Random(0)))).partition(":")
    assert sum(rank.count(letter) * (int(level) - 1) for letter, level in re.findall("(.)(.)", levels)) == cost


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"NW"', '"NZ"', re.escape(re.search("corsairs.toml: (faction.*)", MANUAL)[1])),
        ('"NW"', '"cN"', "'Cutter': level 2, 'cN': the prefixes are m and f"),
        ('"NW"', '"Nm"', "'Cutter'.*no capital letter follows 'm'"),
        ('"NW"', '"W2"', "'Cutter'.*only R, B and Q take a digit"),
        ('"NW"', '"NN"', "'Cutter'.*NN is Betza's rider"),
        ('"NW"', '"R0"', "'Cutter'.*1 to 7 squares"),
        ('"NW"', '""', "'Cutter'.*at least one move"),
        ('"NW"', "3", "'Cutter'.*in quotes"),
        ('"RNF"', '"QG"', "'Marshal': level 3, 'QG': too many moves.*512"),
        ('["NmW", "NW"]', '"NW"', "'Cutter': moves must list"),
        ("[360, 500]", "[360]", "'Cutter': values must list"),
        ("[360, 500]", "[360, 5.5]", "'Cutter'.*whole number from 1 to 1500, not 5.5"),
        ('"Marshal"', '"Mar\\nshal"', "name must be a line"),
        ('"M"', '"c"', "'Marshal': the letter C already belongs to Cutter"),
        ('"M"', '"Q"', "'Marshal'.*belongs to a standard piece"),
        ('"M"', '"Mm"', "'Marshal': letter must be"),
        ('"queen"', '"knight"', "'Marshal': Cutter already stands in"),
        ('"queen"', '"king"', "'Marshal': stands_in_for must be one of"),
        ('"elusive"', '"armor"', "'Cutter'.*did you mean 'armour'"),
        ("ability", "abilty", "'Cutter': unknown key 'abilty'.*did you mean 'ability'"),
        ('name = "Marshal"', "", "piece 2: the key 'name' is missing"),
        ("budget = 4", "budget = true", "budget must be a whole number"),
        ("version = 1", "version = 2\nnovelty = 1", "version 2 roster"),
        ("[[faction]]", "[faction]", r"headed \[\[faction\]\]"),
        ("budget = 4", "budget 4", "not valid TOML.*line 2.*'budget 4'"),
        ("budget = 4", "budget = 0x" + "f" * 5000, "budget must be .* not a huge number"),
        ('"elusive"', "0x" + "f" * 5000, "ability must be .* not a huge number"),
        ("version = 1", "version = true", "version must be the number 1"),
        ("budget = 4", "a." * 5000 + "budget = 4", "line 2 is nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_names_the_file_the_piece_and_the_cause(save, old, new, message):
    with pytest.raises(InputError, match=f"corsairs.toml: .*{message}"):
        Board("gryphon", roster=save(CORSAIRS.replace(old, new)))


def test_the_most_mobile_piece_allowed_fits_the_move_list(save):
    path = save(CORSAIRS.replace('"R4N"', '"mQmN"'))
    board = Board("gryphon", "K4M1k/1M2M2p/3M4/M6M/2MM2M1/2M5/2M5/2M1MM1M w - -", roster=path)
    assert 256 < len(set(board.legal_moves)) == board.perft(1)


def test_chess_has_no_roster(save):
    with pytest.raises(InputError, match="chess has no roster"):
        Board("chess", roster=save())


@given(st.text("WFKDANRBQGmfcZ0129 \n(", max_size=6))
def test_only_the_betza_of_the_rules_page_is_accepted(text):
    if re.fullmatch("((m|f|mf|fm)?([WFKDANG]|[RBQ][1-7]?))+", text) and not re.search(r"([WFKDAN])\1", text):
        assert any(reach_of(text).destinations())
    else:
        with pytest.raises(InputError):
            reach_of(text)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("fN", "fhN"), ("fK", "fFfW"), ("Q1", "FW"), ("mfQ3", "mfB3mfR3"), ("FG", "FyafsF"), ("mG", "mFyamfsF")],
)
def test_betza_is_written_as_other_programs_read_it(ours, theirs):
    assert export_betza(ours) == theirs


@pytest.mark.parametrize(
    ("moves", "from_a1_d4_and_h8"), [("N", [2, 8, 2]), ("Q", [21, 27, 21]), ("fW", [1, 1, 0]), ("mfR3", [3, 3, 0])]
)
def test_destinations_stay_on_the_board(moves, from_a1_d4_and_h8):
    assert [reach_of(moves).destinations()[square] for square in (0, 27, 63)] == from_a1_d4_and_h8
