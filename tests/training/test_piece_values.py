"""`tilefish tune gryphon values`."""

import re

import numpy as np
import pytest
from arena_support import tilefish

from tilefish.engine.games import find_game
from tilefish.training.piece_values import Material, fit_values, material_of
from tilefish.training.selfplay import SelfPlayGame

# A knight and a queen under other names, each said to be worth a rook.
IMPOSTORS = """
budget = 0
[[faction]]
name = 'The "Impostors" \\ é'
[[faction.piece]]
name = "Colt"
letter = "C"
stands_in_for = "knight"
moves = ["N"]
values = [500]
[[faction.piece]]
name = "Empress"
letter = "E"
stands_in_for = "queen"
moves = ["Q"]
values = [500]
"""


def test_self_play_finds_what_known_pieces_are_worth(tmp_path):
    given, out = tmp_path / "impostors.toml", tmp_path / "measured.toml"
    given.write_text(IMPOSTORS, encoding="utf-8")
    command = ["tune", "gryphon", "values", "--roster", given, "--games=5000", "--nodes=50", "--cores=1", "--out", out]
    result = tilefish(*command)
    assert result.out == out.read_text(encoding="utf-8")
    before, after = (find_game("gryphon", path).roster for path in (given, out))
    [colt], [empress] = (piece.values for piece in after.pieces.values())
    assert 100 < colt < 360  # one round from so wrong a start overshoots the knight's 320
    assert empress == pytest.approx(950, abs=250)
    assert re.search(rf"# Colt +1 +500 +{colt} \+/- \d+\n", result.out)
    assert [piece._replace(values=(500,)) for piece in after.pieces.values()] == list(before.pieces.values())
    assert (after.budget, after.factions[0].name) == (0, before.factions[0].name)
    assert "exists already" in tilefish(*command).err


def test_the_built_in_roster_is_written_as_it_is_read(tmp_path):
    game, path = find_game("gryphon"), tmp_path / "copy.toml"
    path.write_text(game.piece_values().write_roster(game.piece_values().of_roster))
    assert find_game("gryphon", path).roster == game.roster


def test_the_intervals_hold_the_true_values_whatever_a_head_start_brings():
    game, rng = find_game("gryphon"), np.random.default_rng(1)
    present = np.array(list(game.piece_values().of_roster.values()))
    true = present + rng.integers(-150, 150, len(present))
    games = []
    for _ in range(6000):
        head_start, change = rng.integers(-1, 2, (2, len(present))) * (rng.random((2, len(present))) < 0.2)
        lead = head_start + change
        pawns = rng.normal(-lead @ present, 300)
        row = [(pawns + lead @ present) / game.tuning.win_scale, 1, 1, *lead]
        chance = 1 / (1 + np.exp(-(pawns + lead @ true + 150 * head_start.sum()) / 250))
        games.append(Material(np.array([row] * 5), head_start, float(rng.random() < chance)))
    values, errors = np.array(list(fit_values(game, games).values())).T
    assert np.mean(abs(values - true) <= errors) > 0.85
    assert errors.max() < 60


def test_only_quiet_positions_count_and_each_side_has_its_own_levels():
    game = find_game("gryphon")
    fen = game.fen_from_setups("RLBQKBNR:L3", "RLBQKBLR")
    material = material_of(
        game,
        game.piece_values(),
        SelfPlayGame(fen, ["e2e4", "d7d5", "e4d5", "d8d5", "a2a3", "a7a6"], [0] * 6, [], "0-1"),
    )
    assert material.rows[:, 2].tolist() == [-1]
    assert dict(zip(game.piece_values().of_roster, material.rows[0, 3:], strict=True)).items() >= {
        (("L", 1), -2),
        (("L", 3), 1),
    }
    assert material.rows[0, 0] * game.tuning.win_scale == pytest.approx(500 + 320 - 2 * 310)
    assert material.head_start.tolist() == material.rows[0, 3:].tolist()
    assert material.points == 0


def test_a_game_without_factions_and_too_few_games_are_refused():
    assert "iro has no factions" in tilefish("tune", "iro", "values").err
    assert "games cannot measure 36 values" in tilefish("tune", "gryphon", "values", "--games=9", "--cores=1").err
