"""A report in a real browser, opened from a disk."""

from itertools import cycle, islice, permutations
from random import Random

import pytest
from board_page import expect
from screens import SERIOUS_FAULTS, assert_fits, shown_pieces, true_pieces

from tilefish.arena.outcomes import Outcome
from tilefish.arena.pairing import new_event
from tilefish.arena.records.played_games import PlayedGame
from tilefish.arena.records.report import game_list, write_report
from tilefish.arena.statistics.standings import Standings
from tilefish.engine import GAMES, Board
from tilefish.engine.search.results import Score

HOSTILE = [
    "</script><script>document.title='taken'</script>",
    "<img src=x onerror=\"document.title='taken'\">",
    "<!--<script> {{ 7 * 7 }} &amp; ${x} \\ '",
    "__proto__",
    "W" * 100,
]


@pytest.fixture
def publish(browser, tmp_path):
    """Opens the report of some games. The test fails if the page logs an error, or wants any other file."""
    path, problems = tmp_path / "report.html", []

    def open_report(games, standings=None, conditions=None, address=""):
        standings = standings or Standings(sorted({name for game in games for name in (game.white, game.black)}))
        for number, game in enumerate(games, 1):
            standings.add(Outcome(number, game.white, game.black, game.result, game.termination, 1, number))
        write_report(path, standings, games, conditions or {})
        page.goto(path.as_uri() + address)
        return page

    with browser.new_context(viewport={"width": 1100, "height": 700}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(("data:", path.as_uri())) or problems.append(sent.url))
        yield open_report
    assert not problems


def short_game(white, black, result="1-0", termination="rules", **more):
    return PlayedGame("chess", "startpos", ["e2e4"], result, white, black, termination, **more)


def listed(page):
    return [int(text) for text in page.locator(".results a").all_inner_texts()]


def choose(page, **labels):
    for name, label in labels.items():
        page.locator(f'select[name="{name}"]').select_option(label=label)


def test_each_game_is_replayed_on_its_own_board(publish):
    games, rng = [], Random(1)
    for name in GAMES:
        board = Board(name)
        while board.result() == "*" and board.ply < 120:
            board.push(rng.choice(sorted(board.legal_moves)))
        games.append(PlayedGame(name, board.root_fen, board.moves, "1-0", "a", "b"))
    page = publish(games, address="#game-1")
    for game in games:
        expect(page.locator(f".viewer .game-{game.game}")).to_be_visible()
        assert shown_pieces(page) == true_pieces(game.board(0))
        page.keyboard.press("End")
        assert shown_pieces(page) == true_pieces(game.board())
        page.locator('.moves [data-ply="10"]').click()
        page.keyboard.press("ArrowLeft")
        assert shown_pieces(page) == true_pieces(game.board(9))
        page.get_by_role("button", name="Next game").click(force=True)


def test_the_graph_has_both_engines_scores_for_white_and_leads_to_a_move(publish, axe):
    scores = [Score(cp=0), Score(cp=300), Score(cp=-500), Score(mate=1)]
    game = PlayedGame("chess", "startpos", ["f2f3", "e7e5", "g2g4", "d8h4"], "0-1", "a", "b", "rules", scores)
    page = publish([game])
    page.locator(".results a").click()
    expect(page.locator(".graph")).to_be_visible()
    lines = (page.locator(f"polyline.of-{side}").get_attribute("points").split() for side in ("white", "black"))
    level, white_s, black_s, mate = (float(point.split(",")[1]) for line in lines for point in line[-2:])
    assert 50 == level < black_s < white_s < mate
    box = page.locator(".graph").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 10)
    expect(page.locator(".remark")).to_contain_text("1… e5 \N{MINUS SIGN}3.00")
    page.evaluate(axe)
    assert page.evaluate(SERIOUS_FAULTS) == []
    assert_fits(page, [".viewer .cell", ".graph", ".steps button", ".viewer header button"])


@pytest.mark.parametrize("form", ["swiss", "knockout"])
def test_hostile_names_stay_text(publish, axe, form):
    rehearsal, games = new_event(form, len(HOSTILE), 1, 2), []
    while (number := len(games) + 1) in rehearsal.numbers:
        white, black = rehearsal.fixture(number).players
        rehearsal.add(number, white, black, white < black)
        games.append(short_game(HOSTILE[white], HOSTILE[black], "1-0" if white < black else "0-1", comments=HOSTILE))
    standings = Standings(HOSTILE, event=new_event(form, len(HOSTILE), 1, 2))
    standings.anchor = 0, 100
    page = publish(games, standings, dict(zip(HOSTILE, HOSTILE, strict=True)))
    expect(page.locator(".results a")).to_have_count(len(games))
    for where in ("#ratings tbody .name", ".meeting [title]", "#conditions dd", '[name="player"] [value^="="]'):
        assert set(page.locator(where).all_text_contents()) == set(HOSTILE)
    page.evaluate(axe)
    assert page.evaluate(SERIOUS_FAULTS) == []
    assert_fits(page, ["h1"])
    choose(page, player=HOSTILE[0])
    page.locator(".results a").first.click()
    expect(page.locator(".viewer .who b").last).to_have_text(HOSTILE[0])
    page.keyboard.press("End")
    expect(page.locator(".remark")).to_contain_text(HOSTILE[0])
    assert (page.title(), page.locator("img").count()) == ("Chess: Ratings of 5 players", 0)


def test_ten_thousand_games_are_listed_filtered_and_replayed(publish):
    meetings = islice(cycle(permutations("abcde", 2)), 10_000)
    ends = cycle([("1-0", "rules"), ("0-1", "rules"), ("1/2-1/2", "adjudication")] * 2 + [("0-1", "time")])
    games = [
        short_game(*names, *next(ends), tags={"Round": f"{index // 1000 + 1}.1"})
        for index, names in enumerate(meetings)
    ]
    games[-1] = PlayedGame("chess", "startpos", ["h2h4"], "1-0", "e", "d")
    page = publish(games)
    expect(page.locator(".pager")).to_contain_text("of 10,000 games")

    def expect_only(is_wanted):
        numbers = [number for number, game in enumerate(games, 1) if is_wanted(game)]
        expect(page.locator(".pager")).to_contain_text(f"of {len(numbers):,} games")
        assert listed(page) == numbers[:20]
        return numbers

    choose(page, player="c")
    expect_only(lambda game: "c" in (game.white, game.black))
    choose(page, ending="On time")
    expect_only(lambda game: "c" in (game.white, game.black) and game.termination == "time")
    choose(page, result="Lost", round="7")
    numbers = expect_only(lambda game: (game.white, game.termination, game.tags) == ("c", "time", {"Round": "7.1"}))
    page.get_by_role("button", name="Later").click()
    assert listed(page) == numbers[20:]
    page.evaluate("location.hash = '#game-10000'")
    expect(page.locator(".moves button")).to_have_text(["1.h4"])


def test_a_game_that_cannot_be_replayed_and_a_full_list_are_owned_up_to(publish, monkeypatch):
    monkeypatch.setattr(game_list, "MAX_GAMES", 2)
    illegal = PlayedGame("chess", "startpos", ["e2e5"], "1-0", "a", "b")
    page = publish([illegal, short_game("b", "a"), short_game("a", "b")], address="#game-1")
    expect(page.locator(".viewer .warning")).to_contain_text("cannot be replayed: illegal move")
    assert listed(page) == [1, 2]
    expect(page.locator("main .warning")).to_contain_text("room for the first 2")
