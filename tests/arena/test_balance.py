import pytest
from arena_support import journal, tilefish

from tilefish.arena.balance.causes import Causes
from tilefish.arena.game_record import GameRecord
from tilefish.engine import Board
from tilefish.engine.core.threads import usable_cores

FAST = ["--nodes", "30", "--json"]


def test_gryphon_gets_its_table_of_factions():
    found = tilefish("balance", "gryphon", "--games", 2, FAST).json
    assert {side["name"]: side["setup"] for side in found["sides"]} == Board("gryphon").game.balance_sides()
    assert found["games"] == 12
    for place, row in enumerate(found["table"]):
        assert found["sides"][place]["score"] == pytest.approx(sum(filter(None, row)) / 3)
        assert all(score + found["table"][other][place] == 1 for other, score in enumerate(row) if other != place)


def test_each_side_plays_its_setup_with_both_colours(tmp_path):
    flags = ["--side", "woodland", "--side", "TLBGKINR:G3L2T2", "--games", "6", "--out", tmp_path]
    found = tilefish("balance", "gryphon", flags, FAST).json
    games = journal(tmp_path)
    assert [game["setups"] for game in games] == [["EFOUKOFE", "TLBGKINR:G3L2T2"], ["TLBGKINR:G3L2T2", "EFOUKOFE"]] * 3
    assert all(game["fen"] == Board.from_setups("gryphon", *game["setups"]).fen() for game in games)
    assert len({tuple(game["moves"][:4]) for game in games[::2]}) == 3
    points = [{"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[game["result"]] for game in games]
    assert found["first_player"] == pytest.approx(sum(points) / 6)
    assert found["draws"] == pytest.approx(points.count(0.5) / 6)
    assert found["plies"] == pytest.approx(sum(len(game["moves"]) for game in games) / 6)
    assert found["sides"][0]["score"] == pytest.approx((sum(points[::2]) + 3 - sum(points[1::2])) / 6)


@pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")
@pytest.mark.parametrize(("limit", "is_parallel"), [("--nodes=10000", True), ("--movetime=2", False)])
def test_all_cores_play_unless_the_limit_is_a_time(limit, is_parallel, tmp_path):
    flags = ["--games=6", limit, "--time-margin=10000", "--log", tmp_path / "log"]
    assert tilefish("balance", "linkit", flags).status == 0
    engines_started = (tmp_path / "log").read_text().count("> ugi\n")
    assert (engines_started > 2) == is_parallel


def test_a_game_without_setups_gets_the_first_players_edge():
    result = tilefish("balance", "linkit", "--games", 4, "--nodes", 30)
    labels = [line.split("  ")[0] for line in result.out.splitlines()]
    assert labels == ["Game", "Limits", "Games", "First player", "Draws", "Plies", "Endings"]
    assert "has no setups" in tilefish("balance", "linkit", "--side", "x").err


def test_a_bad_side_is_refused_by_name():
    result = tilefish("balance", "gryphon", "--side", "Wodland")
    assert result.status == 2
    assert "did you mean 'Woodland'?" in result.err


def test_it_says_by_which_ending_and_with_which_pieces_a_side_wins():
    board = Board("chess")
    causes = Causes(board.game)
    moves = [
        "e2e4",
        "d7d5",
        "e4d5",
        "d8d5",
        "f1c4",
        "d5e5",
        "d1e2",
        "e5a5",
        "e2f3",
        "a7a6",
        "f3f7",
        "e8d8",
        "f7f8",
        "d8d7",
    ]
    causes.add(GameRecord(1, "a", "b", board.fen(), moves, "1-0", "time"))
    causes.add(GameRecord(2, "b", "a", board.fen(), ["f2f3", "e7e5", "g2g4", "d8h4"], "0-1", "rules"))
    assert causes.of_side("a") == {
        "wins": {"time": 1, "checkmate": 1},
        "losses": {},
        "pieces": [
            {"letter": "Q", "name": "Queen", "winning_moves": 1, "captures": 2, "lost": 0},
            {"letter": "P", "name": "Pawn", "winning_moves": 0, "captures": 1, "lost": 1},
        ],
    }
    assert {piece["letter"]: piece["lost"] for piece in causes.of_side("b")["pieces"]} == {"Q": 0, "P": 2, "B": 1}


def test_a_resumed_run_tells_of_all_its_games(tmp_path):
    flags = ["balance", "gryphon", "--side=Empire", "--side=Saurians", "--nodes=30", "--out", tmp_path]
    assert "Empire\n  wins by" in tilefish(*flags, "--games=2").out
    found = tilefish(*flags, "--games=6", "--json").json
    assert sum(found["endings"].values()) == 6
    assert found["sides"][0]["wins"] == found["sides"][1]["losses"]
    assert sum(found["sides"][0]["wins"].values()) == pytest.approx(6 * found["sides"][0]["score"] - 3 * found["draws"])


def test_the_best_set_goes_by_games_and_not_by_the_values_that_a_roster_claims(tmp_path):
    piece = '[[faction.piece]]\nname = "{0}"\nletter = "{0}"\nstands_in_for = "{1}"\nmoves = {2}\nvalues = {3}\n'
    text = "budget = 1\n[[faction]]\nname = 'Mixed'\n" + piece.format("A", "knight", ["N", "QN"], [320, 900])
    text += piece.format("W", "queen", ["mW"], [960]) + "[[faction]]\nname = 'Plain'\n"
    (roster := tmp_path / "mixed.toml").write_text(text + piece.format("C", "queen", ["Q"], [950]))
    assert Board("gryphon", roster=roster).game.faction_setups() == {
        "Mixed": ["RABQKBAR", "RABQKBNR:A2", "RABWKBAR", "RABWKBNR:A2", "RNBWKBNR"],
        "Plain": ["RNBCKBNR"],
    }
    found = tilefish("balance", "gryphon", "--best", "--search-games=40", "--roster", roster, "--games=2", FAST).json
    assert {side["name"]: side["setup"] for side in found["sides"]} == {"Mixed": "RABQKBNR:A2", "Plain": "RNBCKBNR"}
    assert "iro has none" in tilefish("balance", "iro", "--best").err
    assert "--search-games goes with --best" in tilefish("balance", "gryphon", "--search-games=9").err
