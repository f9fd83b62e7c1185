"""A game that has no view, artwork or editor of its own can still be set up and played."""

import sys

from board_server import Server
from playwright.sync_api import expect

# Hides every game's drawing, collection and artwork, as if each were new.
BARE_TILEFISH = """
from tilefish.cli.main import main
from tilefish.engine.games import GAMES, find_game
from tilefish.web import assets

for kind in (type(find_game(name)) for name in GAMES):
    kind.drawing = kind.collection = kind.module_beside = lambda *_: None
assets.artwork_folder = lambda game: None
main()
"""


def test_a_plain_board_with_and_without_a_grid(visit, tmp_path):
    with Server(tmp_path, program=[sys.executable, "-c", BARE_TILEFISH]) as server:
        tab = visit(server)
        tab.open("gryphon")
        tab.new_game("Play White", "Own setups")
        tab.page.get_by_role("textbox", name="Setup").fill("RNBGKBNR")
        expect(tab.target("d1")).to_have_text("G")
        tab.follow("Done")
        tab.click("e2", "e4")
        tab.await_plies(2)
        tab.follow("Edit board")
        tab.page.get_by_role("textbox", name="FEN").fill("4k3/p7/8/8/8/8/Q7/4K3 w - -")
        tab.follow("Done")
        expect(tab.target("a2")).to_have_text("Q")
        tab.page.set_viewport_size({"width": 360, "height": 700})
        tab.open("linkit")
        assert tab.page.locator(".arena").bounding_box()["height"] > 300
        tab.press("E@50,50")
        expect(tab.moves.first).to_have_text("E@50,50")
