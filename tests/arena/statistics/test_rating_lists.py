"""`stats` over several runs and files."""

import csv
import os
from pathlib import Path

import chess.pgn
import pytest
from arena_support import tilefish

FOREIGN = """\
[White "b"] [Black "Zoë"] [Result "1-0"] [GameNumber "1"]
1. e4 {kept} e5 (1... c5 $1) 1-0

[White "Zoë"]\r\n[Black "b"]\r\n[Result "1/2-1/2"]\r\n[GameNumber "2"]\r\n[Variant "Atomic"]\r\n\r\n1. d4 1/2-1/2

[White "a"]\n[Black "Zoë"]\n\n1. c4 *
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    (folder / "old.pgn").write_text(FOREIGN)
    for name, players, games in (("spring", "ab", 6), ("autumn", "abc", 2)):
        engines = [f"--engine=name={player} nodes={30 * 4**place}" for place, player in enumerate(players)]
        tilefish("tournament", "chess", engines, "--games", games, "--seed", games, "--out", folder / name)
    return folder


@pytest.fixture(autouse=True)
def _beside_the_runs(runs, monkeypatch):
    monkeypatch.chdir(runs)


def players(*arguments):
    return {player["name"]: player for player in tilefish("stats", *arguments, "--json").json["players"]}


def test_players_are_matched_by_name():
    parts, whole = [players(path) for path in ("spring", "autumn", "old.pgn")], players("spring", "autumn", "old.pgn")
    assert list(whole) == ["a", "b", "c", "Zoë"]
    for name, player in whole.items():
        for key in ("wins", "draws", "losses"):
            assert player[key] == sum(part[name][key] for part in parts if name in part)
    by_rank = sorted(whole.values(), key=lambda player: player["rank"])
    assert by_rank == sorted(whole.values(), key=lambda player: -player["rating"])


def test_pairs_stay_within_their_sources():
    spring, autumn, both = (
        tilefish("stats", *arguments.split(), "--json").json["pentanomial"]
        for arguments in ("spring", "autumn --exclude c", "spring autumn --exclude c")
    )
    assert both == [one + other for one, other in zip(spring, autumn, strict=True)]
    assert sum(both) == 4


def test_single_games_are_not_lost_beside_pairs(tmp_path):
    (tmp_path / "single.pgn").write_text('[White "a"]\n[Black "b"]\n1-0\n' * 4)
    found = tilefish("stats", "spring", tmp_path / "single.pgn", "--json").json
    assert found["pentanomial"] is None
    assert found["score"] == found["players"][0]["points"] / 10


def test_an_anchor_moves_all_ratings_alike():
    free, fixed = players("spring", "autumn"), players("spring", "autumn", "--anchor=b=2800")
    assert (fixed["b"]["rating"], fixed["b"]["rating_error"]) == (2800, 0)
    assert fixed["a"]["rating"] - fixed["c"]["rating"] == pytest.approx(free["a"]["rating"] - free["c"]["rating"])
    assert "b 2800.0" in tilefish("stats", "spring", "--anchor=b=2800").out


def test_the_written_list_gives_the_same_figures_and_keeps_others_games_whole(tmp_path):
    arguments = "spring", "old.pgn", "autumn", "--anchor=a=1000", "--exclude=c"
    for _ in range(2):
        whole = players(*arguments, "--out", tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["games.pgn", "report.html", "standings.csv"]
    assert players(tmp_path / "games.pgn", "--anchor=a=1000") == whole
    with open(tmp_path / "standings.csv", encoding="utf-8") as file:
        assert {row["name"]: int(row["rank"]) for row in csv.DictReader(file)} == {
            name: player["rank"] for name, player in whole.items()
        }
    with open(tmp_path / "games.pgn", encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert len({game.headers["GameNumber"] for game in games}) == len(games) == 10
    assert "1. e4 { kept } 1... e5 ( 1... c5 $1 ) 1-0" in str(games[6])
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "old.pgn" in report
    assert str(Path.cwd()) not in report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("spring ./spring", "would count twice"),
        ("spring spring/games.pgn", "would count twice"),
        ("spring --exclude=A", "did you mean 'a'?"),
        ("spring --exclude=a", "fewer than two players"),
        ("spring --anchor=z=1", "no player is called 'z'"),
        ("autumn --anchor=c=1 --exclude=c", "whom --exclude leaves out"),
        ("spring --anchor=2800", "is not NAME=ELO"),
        ("spring --anchor=a=nan", "is not a number"),
        ("spring --anchor=a=1e9", "within ±100,000"),
        ("spring --out=autumn", "holds a run"),
        ("spring autumn --sprt=0,5", "the whole has 3"),
        ("--wdl=1,2,3 --anchor=a=1", "goes with FILE"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    refused = tilefish("stats", *arguments.split())
    assert (refused.status, cause in refused.err) == (2, True), refused.err


@pytest.mark.parametrize("is_read", [False, True])
def test_it_does_not_write_over_someone_s_games(tmp_path, is_read):
    (tmp_path / "games.pgn").write_bytes(FOREIGN.encode())
    assert tilefish("stats", "spring", [tmp_path / "games.pgn"] * is_read, "--out", tmp_path).status == 2
    assert (tmp_path / "games.pgn").read_bytes() == FOREIGN.encode()
