"""A damaged roster is used or refused by name, and the most extreme that is accepted can be played."""

import re
from pathlib import Path
from random import Random

import pytest
from gryphon_samples import random_betza, scattered_board
from mangling import mangle, rearrange
from trials import MAX_MOVES, accepted, put_to_trial

from tilefish.engine import Board, InputError
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.roster import ABILITIES, ROLES
from tilefish.engine.games.gryphon.roster.reading import MAX_BUDGET, MAX_VALUE
from tilefish.engine.view.xboard import mapping_for

CORSAIRS = re.search(
    "```toml\n(.*?)```", (Path(__file__).parents[4] / "docs/rosters.md").read_text("utf-8"), re.DOTALL
)[1]
FREE_LETTERS = "ACDEFGHIJLMOSTUVWXYZ"
VALUES = [
    *(
        "0",
        "-1",
        "1500",
        "1501",
        "1.0",
        "nan",
        "true",
        "2020-02-02",
        "0x" + "f" * 5000,
        '""',
        '" "',
        '"\\u0000"',
        '"ß"',
    ),
    *('"G"', '"rook"', '"escort"', "[]", "[[]]", "[{}]", "{}", '["QN"]', '["G", "fG", "mG"]', "[1, 1, 1]", "[" * 2000),
]


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "roster.toml"
        path.write_text(text, "utf-8")
        return find_game("gryphon", path)

    return load


def full_roster(moves_of, value, rng):
    """All twenty letters, at three levels."""
    text = f"budget = {MAX_BUDGET}\n"
    for number, letter in enumerate(FREE_LETTERS):
        text += f'[[faction]]\nname = "Faction {number}"\n' * (number % 4 == 0)
        text += f'[[faction.piece]]\nname = "{letter}"\nletter = "{letter}"\nvalues = {[value] * 3}\n'
        text += f'stands_in_for = "{[*ROLES][number % 4]}"\nability = "{rng.choice(ABILITIES)}"\n'
        text += f"moves = {[moves_of() for _ in range(3)]}\n"
    return text


def test_a_mangled_roster(load, soak):
    rng, outcomes = Random(0), set()
    for _ in range(100 * soak):
        lines = CORSAIRS.splitlines()
        place = rng.randrange(len(lines))
        key = lines[place].partition("=")[0]
        changes = [f"{key}= {rng.choice(VALUES)}", mangle(lines[place], rng, CORSAIRS), rng.choice(lines)]
        lines[place] = rng.choice(changes)
        try:
            game = load("\n".join(lines))
        except InputError as error:
            outcomes.add("refused" if re.fullmatch(r".*roster\.toml: .{10,400}", str(error)) else str(error))
            continue
        outcomes.add("used")
        if rng.random() < 0.2:
            put_to_trial(Board.from_setups(game, game.random_setup(rng), game.random_setup(rng)), rng)
    assert outcomes == {"used", "refused"}


@pytest.mark.parametrize("value", [1, MAX_VALUE])
def test_twenty_odd_pieces(load, value, soak):
    rng, played = Random(value), 0
    while played < soak:
        try:
            game = load(full_roster(lambda: random_betza(rng, "WFKDANRBG"), value, rng))
        except InputError:
            continue
        played += 1
        glyphs = mapping_for(Board(game)).glyphs()
        assert len(set(glyphs.values())) == 26
        for _ in range(4):
            put_to_trial(scattered_board(game, rng), rng)


@pytest.mark.parametrize("moves", ["QN", "mQmN", "GNDA", "GB"])
def test_the_most_mobile_and_dearest_armies(load, moves, soak):
    rng = Random(moves)
    game = load(full_roster(lambda: moves, MAX_VALUE, rng))
    best = Board(game, "KMMMMMMM/M7/M7/M7/M7/M7/M4ppp/MM3rnk w - -")
    for _ in range(100 * soak):
        board = accepted(game, rearrange(best.root_fen, rng, best.root_fen))
        if board and len(board.legal_moves) >= len(best.legal_moves):
            best = board
    assert 128 < len(best.legal_moves) <= MAX_MOVES
    # Fifteen of the dearest pieces must not overflow the packed halves of a score.
    assert best.position.static_score() > MAX_VALUE
    put_to_trial(best, rng)
