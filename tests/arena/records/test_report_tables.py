"""What a report says of an event, as text."""

import html
import re
from pathlib import Path

import pytest
from arena_support import tilefish, unruly

from tilefish.arena.engines.players import Player
from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import Outcome
from tilefish.arena.pairing import new_event
from tilefish.arena.records.played_games import from_record
from tilefish.arena.records.report import RunReport, conditions, page, write_report
from tilefish.arena.records.report.page import heading_of, render_standings
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.engine import Board


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def played(form, players, games, rounds=None):
    """An event's first so many games, each won by the player who was named earlier."""
    event = new_event(form, players, 1, rounds)
    standings = Standings([f"p{place + 1}" for place in range(players)], event=event)
    for number in range(1, games + 1):
        white, black = event.fixture(number).players
        result = "1-0" if white < black else "0-1"
        standings.add(Outcome(number, standings.names[white], standings.names[black], result, "rules", 1, number))
    return standings


def chain(players):
    standings = Standings([f"p{place + 1}" for place in range(players)])
    for number in range(1, players):
        standings.add(Outcome(2 * number, f"p{number}", f"p{number + 1}", "1-0", "rules", 1, number))
    return standings


def test_a_knockout_has_its_bracket_and_in_the_end_its_winner():
    begun, ended = played("knockout", 3, 2), played("knockout", 3, 4)
    assert "Semi-finals 1 p1 has a bye 2 p2 2 3 p3 0 Final 1 p1 2 p2 Seeds" in words(render_standings(begun))
    assert "wins." not in render_standings(begun)
    assert "p1 wins. Semi-finals" in words(render_standings(ended))
    assert "Ranked by the round reached, then points, then Sonneborn-Berger." in words(render_standings(ended))
    heading = heading_of(begun.names, "Iro", "knockout")
    assert [heading.progress(begun), heading.progress(ended)] == ["Iro, round 2 of 2, 2 of 4 games", "Iro, 4 games"]


def test_a_swiss_has_points_tie_breaks_rounds_and_byes(monkeypatch):
    standings = played("swiss", 3, 4, rounds=2)
    text = words(render_standings(standings))
    assert "# Engine Points Buchholz Elo" in text
    for row in standings.table():
        assert f" {row.rank} p{row.place + 1} {row.points:g} {row.tiebreak:g} " in text
    assert "Round 1 of 2 · bye for p3 p1 2 p2 0 p3 2 has a bye Round 2 of 2 · bye for p2" in text
    monkeypatch.setattr(page, "MOST_MEETINGS", 2)
    assert "There is room for the last 1. Round 2 of 2" in words(render_standings(standings))


def test_a_rating_list_has_no_points_and_names_its_anchor():
    standings = chain(3)
    standings.by_points, standings.anchor = False, (1, 2800)
    text = words(render_standings(standings))
    assert "Points" not in text
    assert " 2 p2 2800.0 2 1 0 1 50.0% " in text
    assert "p2 is fixed at 2800." in text


@pytest.mark.parametrize(("players", "has_one"), [(page.WIDEST_CROSSTABLE, True), (page.WIDEST_CROSSTABLE + 1, False)])
def test_a_large_field_has_no_crosstable(players, has_one):
    tables = render_standings(chain(players))
    assert ('id="crosstable"' in tables, "left out for more than 64" in tables) == (has_one, not has_one)


def test_engines_that_left_or_never_came_are_named(tmp_path):
    board = Board("linkit")
    settings = Settings(board.game, (Player("a"), Player("b")), games=2, keep_going=True).checked(pytest.fail)
    games = [
        GameRecord(1, "a", "gone", board.fen(), [], "1-0", "crash", absent=["gone"]),
        GameRecord(3, "a", "b", board.fen(), [], "1-0", "crash", absent=["b"]),
        GameRecord(4, "b", "a", board.fen(), [], "0-1", "crash", absent=["b"]),
    ]
    report = RunReport(str(tmp_path / "report.html"), settings, games[:2])
    report.add(games[2])
    report.write(Standings("ab"))
    report.close()
    text = words((tmp_path / "report.html").read_text("utf-8"))
    assert "gone was withdrawn, which leaves out 1 game. b could not be started, and forfeited 2 games. Games" in text
    assert "Keep going yes" in text


def test_the_conditions_have_the_settings_and_none_of_the_machine_s_folders(tmp_path):
    flags = ["--games", 2, "--max-plies", 2, "--seed", 7, "--tc", "100+1", "--out", tmp_path]
    assert tilefish("match", "linkit", unruly("a"), unruly("b"), flags).status == 0
    report = (tmp_path / "report.html").read_text("utf-8")
    for setting in ("Max plies 2", "Seed 7", "Random plies 4", "tc=100+1", "…/unruly_engine.py"):
        assert setting in words(report)
    assert str(Path(__file__).parents[2]) not in report
    assert conditions.without_folders("cannot open /home/me/nets/a.nnue") == "cannot open …/a.nnue"
    for path in (r"C:\Users\me\a.nnue", "c:/Users/me/a.nnue", r"\\server\me\a.nnue", r"~\nets\a.nnue"):
        assert conditions.without_folders(f"cannot open {path}") == "cannot open …/a.nnue"


def test_a_run_s_games_keep_their_rounds_in_the_report_of_stats(tmp_path):
    record = GameRecord(7, "a", "b", Board("iro").fen(), [], "1-0", "rules", round=2)
    write_report(tmp_path / "report.html", Standings("ab"), [from_record(Board("iro").game, record)], {})
    assert '"rows": [[1,0,1,"1-0","rules",0,2]]' in (tmp_path / "report.html").read_text("utf-8")
