"""An engine is offered only in the games that it plays."""

from board_server import Server, scripted_engine
from playwright.sync_api import expect


def test_a_chess_engine_is_offered_only_in_chess(system_program, visit, tmp_path):
    stockfish = system_program("stockfish")
    engines = ["--engine", f"name=uci cmd={stockfish} proto=uci", "--engine", f"name=plain cmd={stockfish}"]
    with Server(tmp_path, *engines, *scripted_engine("meek", "meek")) as server:
        tab = visit(server)
        for game, offered in (("iro", ["Tilefish", "meek"]), ("chess", ["Tilefish", "uci", "plain", "meek"])):
            tab.open(game)
            tab.press("New game")
            expect(tab.page.get_by_label("Black's engine").locator("option")).to_have_text(offered)
            tab.page.keyboard.press("Escape")
