"""A setup is built and a game played to its end, with the mouse, in each game. Chess is played in test_firefox.py."""

import re

from playwright.sync_api import expect

from tilefish.engine import Board
from tilefish.engine.games import find_game

LEGAL = "This setup is legal."


def begin_setups(tab, game):
    tab.start(game, draft="own")
    tab.press("I am White")
    expect(tab.verdict).to_have_text(LEGAL)
    return tab.verdict


def finish(tab, game, white, black, roster=None):
    board = Board.from_setups(game, white, black, roster=roster)
    assert tab.fen() == board.fen()
    tab.play_out(board)


def test_iro(tab):
    verdict = begin_setups(tab, "iro")
    expect(tab.target("a8")).to_have_count(0)
    tab.click("e1", "e1")
    expect(verdict).to_contain_text(re.compile("Rank 1 must show all four colours, but lacks (blue|green|red|yellow)"))
    expect(tab.page.get_by_role("button", name="Done")).to_be_disabled()
    for _ in range(3):
        tab.press("Turn")
    tab.press("Put down")
    tab.target("a3").drag_to(tab.target("e4"))
    tab.press("Done")
    tab.press("I am Black")
    tab.press("Done")
    tab.press("I am White")
    expect(tab.status).to_contain_text("White: place your pieces")
    expect(tab.target("a8")).to_be_visible()
    tab.click("spare-0", "a1")
    tab.press("Done")
    tab.press("I am Black")
    expect(tab.status).to_contain_text("Black: place your pieces")
    tab.press("Done")
    finish(tab, "iro", "rbybyr/gyrggb/brybyr/gygrbg:CBLHME/DIAFGK", find_game("iro").default_setups[1])


def test_sitrang(tab):
    verdict = begin_setups(tab, "sitrang")
    tab.click("a3", "a4")
    expect(verdict).to_contain_text("The Rabble on a4 is on a mountain")
    tab.target("a4").drag_to(tab.target("b4"))
    tab.press("Mountain 6/6")
    tab.click("d4")
    expect(verdict).to_contain_text("6 of the mountain tiles, not 7")
    tab.click("a4")
    expect(verdict).to_contain_text("hang together")
    tab.press("Swap tiles")
    tab.click("d4", "g4")
    tab.press("Done")
    tab.press("I am Black")
    tab.press("Done")
    white = "2w2wmm/1f1mm1f1/w1f2f1w/mf1cw1fm:1R6/1XS2SXR/1HLCRLH1/2TK1ED1"
    finish(tab, "sitrang", white, find_game("sitrang").default_setups[1])


def test_gryphon(tab):
    verdict = begin_setups(tab, "gryphon")
    tab.press("Saurians")
    for name in ("Wyvern at level 3", "Hornback at level 3", "Ankylosaur at level 2"):
        tab.press(name)
    expect(verdict).to_contain_text("cost 8, but the budget is 6")
    tab.click("g1")
    tab.press("Salamander off")
    tab.press("Done")
    tab.press("I am Black")
    tab.press("Done")
    finish(tab, "gryphon", "AHBWKBNA:A2H3W3", "EFOUKOFE", roster="even")


def test_linkit(tab):
    tab.start("linkit")
    tab.play_out(Board("linkit"))
    expect(tab.page.locator(".cell .piece")).to_have_count(49)
