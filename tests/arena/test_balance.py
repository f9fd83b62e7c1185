import pytest
from arena_support import journal, tilefish

from tilefish.engine import Board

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


def test_a_game_without_setups_gets_the_first_players_edge():
    result = tilefish("balance", "linkit", "--games", 4, "--nodes", 30)
    labels = [line.split("  ")[0] for line in result.out.splitlines()]
    assert labels == ["Game", "Limits", "Games", "First player", "Draws", "Plies"]
    assert "has no setups" in tilefish("balance", "linkit", "--side", "x").err


def test_a_bad_side_is_refused_by_name():
    result = tilefish("balance", "gryphon", "--side", "Wodland")
    assert result.status == 2
    assert "did you mean 'Woodland'?" in result.err
