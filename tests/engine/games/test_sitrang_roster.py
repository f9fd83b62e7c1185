"""Sitrang's army as data. Other armies are held to the plain model of the rules in slow_engine."""

import pickle
import re
import sys
from pathlib import Path
from random import Random

import pytest
from arena_support import journal, tilefish
from engine_pipe import converse
from slow_engine.planting import load

from tilefish.engine import Board, InputError, SetupError, search
from tilefish.engine.games import find_game
from tilefish.engine.games.sitrang.units import UNITS
from tilefish.engine.view import drawing_of, view_of
from tilefish.envs import Batch

MANUAL = (Path(__file__).parents[3] / "docs" / "rosters.md").read_text()
HORDE = re.findall("```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
WRITTEN_OUT = find_game("sitrang").data_file("roster.toml")
RESULTS = {"p1win": "1-0", "p2win": "0-1", "draw": "1/2-1/2", "none": "*"}


@pytest.fixture
def save(tmp_path):
    def write(text=HORDE, encoding="utf-8"):
        path = tmp_path / "horde.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def odd_army(rng):
    """A roster's text, and the model's tables for it."""
    mountains = rng.choice([0, 6, 12])
    others = dict(zip(("water", "forest", "fortress"), (rng.randint(0, 6) for _ in range(3)), strict=True))
    lines = [
        'game = "sitrang"',
        "[homeland]",
        f"mountain = {mountains}",
        *(f"{key} = {n}" for key, n in others.items()),
    ]
    army = ["K", *rng.choices([*UNITS][:-1], k=rng.choice([2, 12, 31 - mountains]))]
    moves, shoots, slayers = {}, {}, ""
    for letter, unit in UNITS.items():
        moves[letter], shot = ([rng.choice([0, 1, 2, 3, 7]) for _ in range(2)] for _ in range(2))
        shot = shot if rng.random() < 0.4 else [0, 0]
        shoots |= {letter: shot} if any(shot) else {}
        slayers += letter * (rng.random() < 0.5)
        lines += ["[[unit]]", f'name = "{unit.name}"', f"army = {army.count(letter)}", f"moves = {moves[letter]}"]
        lines += [f"shoots = {shot}", f"attacks_dragons = {str(letter in slayers).lower()}"]
    return "\n".join(lines), {"MOVES": moves, "SHOOTS": shoots, "DRAGON_SLAYERS": slayers}


@pytest.mark.parametrize("seed", range(16))
def test_random_games_agree_with_the_model(save, seed):
    rng, start = Random(seed), load("sitrang")
    text, tables = odd_army(rng)
    vars(sys.modules["slow_engine.sitrang"]).update(tables)
    game = find_game("sitrang", save(text))
    setups = [game.default_setups[0], game.random_setup(rng), next(game.sensible_setups(rng))]
    setups.append(game.vary_setup(setups[-1], rng))
    assert setups == list(map(game.check_setup, setups))

    board = Board.from_setups(game, *rng.sample(setups, 2))
    model = start(board.fen())
    while board.result() == "*" and board.ply < 60:
        assert sorted(board.legal_moves) == sorted(model.moves())
        if board.ply % 15 == 14:
            assert [move.text for move in view_of(board).moves] == board.legal_moves
            replies = {move: model.position.after(move) for move in model.moves()}
            assert board.perft(2) == sum(len(each.moves()) for each in replies.values())
            wins = [move for move, each in replies.items() if each.winner()]
            for algorithm in ("alphabeta", "mcts"):
                assert search(board, algorithm=algorithm, nodes=300).best_move in (wins or replies)
        move = rng.choice(board.legal_moves)
        board.push(move)
        model.play(move)
        assert board.result() == RESULTS[model.result()]


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_the_built_in_roster_written_out_counts_and_searches_alike(algorithm):
    def told(*options):
        commands = ["setoption name Game value sitrang", f"setoption name Search value {algorithm}", *options]
        lines = converse("\n".join([*commands, "go perft 3", "go nodes 3000", "go setup", ""]))
        return [re.sub(r"(time|nps) \d+", "", line) for line in lines]

    assert find_game("sitrang", WRITTEN_OUT).fingerprint == "sitrang"
    assert told(f"setoption name Roster value {WRITTEN_OUT}") == told() != []


def test_the_most_moves_that_an_army_can_have_fit_the_list(save):
    text = 'game = "sitrang"\n[[unit]]\nname = "Rabble"\nmoves = [7, 7]\n'
    units = "K2RRRRR/R6R/R6R/R6R/R6R/R6R/R6R/RRRRRRRk"
    board = Board("sitrang", f"8/8/8/8/8/8/8/8 {units} w -", roster=save(text))
    assert 256 < len(set(board.legal_moves)) == board.perft(1) < 400


def test_a_setup_is_held_to_the_roster(save):
    usual = find_game("sitrang").default_setups[0]
    with pytest.raises(SetupError, match="a homeland has 3 of the water tiles, not 5"):
        Board.from_setups("sitrang", usual, usual, roster=save())
    assert "".join(Board("sitrang", roster=save()).pieces().values()).count("R") == 6


def test_a_pickled_board_needs_no_file(save):
    board = Board("sitrang", roster=save())
    save().unlink()
    copy = pickle.loads(pickle.dumps(board))
    assert (copy.perft(2), copy.game.fingerprint) == (board.perft(2), board.game.fingerprint)
    assert board.perft(2) != Board("sitrang", board.fen()).perft(2)


def test_a_new_value_is_what_the_evaluation_counts(save):
    fen = "8/8/8/8/8/8/8/8 7k/8/8/8/8/8/8/KS6 w -"
    cheap, dear = (Board("sitrang", fen, roster=save(HORDE.replace("180", value))) for value in ("180", "480"))
    assert dear.evaluate() - cheap.evaluate() == 300
    assert cheap.game.fingerprint != dear.game.fingerprint


def test_people_are_told_of_the_roster_s_units(save):
    board = Board("sitrang", roster=save())
    assert "Spearman, Crossbowman" in drawing_of(board.game).primer[-1]
    assert "Shoots up to 2 straight" in next(piece.help for piece in view_of(board).pieces if piece.letter == "S")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(save, encoding):
    expected = find_game("sitrang", save()).fingerprint
    text = HORDE.replace("\n", "\r\n").replace("Rabble", " RABBLE").replace("sitrang", "Sitrang")
    assert find_game("sitrang", save(text, encoding)).fingerprint == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[2, 0]", "[9, 0]", re.escape(re.search("horde.toml: (unit.*)", MANUAL)[1])),
        ("[2, 0]", "2", "'Spearman': shoots must list two ranges"),
        ("[2, 0]", "[2, true]", "'Spearman': each range of shoots must be a whole number"),
        ('"Spearman"', '"Spearmen"', "'Spearmen': name must be one of .*did you mean 'Spearman'"),
        ('"Spearman"', '"rabble"', "'rabble': it is listed twice"),
        ('"Spearman"', '"King"', "'King': an army has one King"),
        ('name = "Spearman"', "", "unit 2: the key 'name' is missing"),
        ("shoots", "shots", "'Spearman': unknown key 'shots'.*did you mean 'shoots'"),
        ("= true", '= "yes"', "'Spearman': attacks_dragons must be true or false, not 'yes'"),
        ("180", "0", "'Spearman': value must be a whole number from 1 to 1500"),
        ("army = 6", "army = -1", "'Rabble': army must be a whole number"),
        ("army = 6", "army = 14", "the army has 27 units, but a homeland has only 26 tiles that are not mountains"),
        ("water = 3", "mountain = 13", "homeland: mountain must be a whole number from 0 to 12"),
        ("water = 3", "water = 19", "homeland: it has 32 tiles, but these come to 33"),
        ("water = 3", "ruin = 1", "homeland: unknown key 'ruin'"),
        ("[homeland]", "[[homeland]]", r"headed \[homeland\]"),
        ('game = "sitrang"', "", 'must say so .* game = "sitrang"'),
        ('"sitrang"', '"iro"', "game must be one of gryphon, sitrang, not 'iro'"),
        ('"sitrang"', '"gryphon"', "this is a roster for gryphon, not for sitrang"),
        ("version = 1", "version = 2", "version 2 roster"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_names_the_file_the_unit_and_the_cause(save, old, new, message):
    with pytest.raises(InputError, match=f"horde.toml: .*{message}"):
        Board("sitrang", roster=save(HORDE.replace(old, new)))


def test_the_engine_gives_a_roster_to_its_own_game_alone(save):
    asked = "".join(f"setoption name Game value {name}\nquery fen\n" for name in ("sitrang", "gryphon"))
    expected = [Board("sitrang", roster=save()).fen(), Board("gryphon").fen()]
    assert converse(f"setoption name Roster value {save()}\n{asked}") == [f"response {fen}" for fen in expected]


def test_the_commands_take_it(save, tmp_path):
    roster, run = ["--roster", save()], tmp_path / "run"
    assert tilefish("perft", "sitrang", 2, roster, "--json").json["nodes"] == Board("sitrang", roster=save()).perft(2)
    sides = ["--side=chosen", "--side=random", "--games=2", "--nodes=30"]
    assert tilefish("balance", "sitrang", roster, sides, "--out", run, "--json").json["games"] == 2
    assert [(game["termination"], game["fen"].split()[1].count("R")) for game in journal(run)] == [("rules", 6)] * 2
    assert "roster, whose file must be given" in tilefish("stats", run, "--out", tmp_path / "page").err
    assert tilefish("stats", run, roster, "--out", tmp_path / "page").status == 0
    checked = tilefish("verify", "sitrang", roster, "--engine=name=own", "--games=2", "--depth=2", "--json").json
    assert (checked["ok"], checked["games"]) == (True, 2)
    assert "a roster for sitrang, not for gryphon" in tilefish("perft", "gryphon", 1, roster).err


def test_a_batch_takes_it(save):
    batch = Batch("sitrang", 2, roster=save())
    assert batch.masks.sum(1).tolist() == [len(batch.board(row).legal_moves) for row in range(2)]
    assert batch.observations[:, 0].sum() == 2 * 6
