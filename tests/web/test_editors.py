"""Setups: they can be undone, outlast anything, and stay secret."""

from random import Random

from board_server import MEEK, PEOPLE, PERSON, Server
from playwright.sync_api import expect

from tilefish.engine import Board
from tilefish.engine.games import find_game

LEGAL = "This setup is legal."


def colours(tab):
    return tab.page.locator(".cell").evaluate_all("all => all.map(cell => cell.className)")


def test_unfinished_work_outlasts_clear_suggest_leaving_and_a_reload_and_can_be_saved(tab, server):
    pieces = tab.page.locator(".cell .piece")
    tab.open("sitrang")
    tab.choose("Play White", "Own setups", engine="meek")
    with tab.leaving():
        tab.button("Start").dblclick(delay=300)
    tab.press("Clear", "Dragon 0/1")
    tab.target("c3").dblclick()
    tab.press("Saved")
    tab.page.get_by_label("Name").fill("Only a dragon")
    tab.press("Save")
    expect(tab.dialog).to_contain_text("Saved as “Only a dragon”.")
    tab.press("Close", "Suggest")
    expect(pieces).to_have_count(16)
    tab.page.get_by_role("link", name="Finish later").click()
    with tab.leaving():
        tab.page.locator(".game-list a", has_text="Setting up").click()
    tab.reload()
    tab.press("Undo")
    expect(pieces).to_have_count(1)
    expect(tab.target("c3")).to_have_accessible_name("c3, Grass, White Dragon")
    tab.page.keyboard.press("Control+z")
    expect(pieces).to_have_count(0)
    tab.press("Redo")
    expect(pieces).to_have_count(1)
    tab.press("Redo")
    expect(pieces).to_have_count(16)
    tab.press("Saved")
    tab.page.locator(".saved").click()
    expect(pieces).to_have_count(1)
    expect(tab.button("Done")).to_be_disabled()


def test_a_saved_setup_is_deleted_once_and_restored_and_a_taken_name_is_told_beside_it(tab, server):
    for name in "abcdefg":
        server.ask("setup/save", game="gryphon", name=name, token="RNBQKBNR")
    tab.start("gryphon", [PERSON, MEEK], draft="own")
    tab.press("Saved")
    tab.page.get_by_label("Name").fill("a")
    tab.press("Save")
    expect(tab.dialog.get_by_text("Another setup has that name")).to_be_in_viewport(ratio=1)
    tab.button("Delete a").dblclick(delay=300)
    expect(tab.page.locator(".saved b")).to_have_text(list("bcdefg"))
    tab.reload()
    tab.press("Saved", "Restore a")
    expect(tab.page.locator(".saved b")).to_have_text(list("abcdefg"))


def test_two_people_have_a_curtain_at_each_change_and_see_none_of_the_other_s_saves(tab, server):
    server.ask("setup/save", game="iro", name="old", token=find_game("iro").default_setups[0])
    tab.start("iro", PEOPLE, draft="own")
    tab.press("I am White", "Saved")
    tab.page.get_by_label("Name").fill("White's secret")
    tab.press("Save")
    expect(tab.page.locator(".saved b")).to_have_text(["White's secret", "old"])
    tab.press("Close", "Done", "I am Black")
    tab.reload()
    tab.press("I am Black", "Saved")
    expect(tab.page.locator(".saved b")).to_have_text(["old"])
    tab.press("Close")
    for player in ("White", "Black"):
        tab.button("Done").dblclick(delay=300)
        expect(tab.page.locator(".curtain")).to_contain_text(f"{player}'s turn to set up")
        expect(tab.page.locator(".cell")).to_have_count(0)
        tab.press(f"I am {player}")
        expect(tab.status).to_contain_text(f"{player}: place your pieces")
    tab.follow("Done")
    tab.new_game("Play Black", "Own setups", engine="meek")
    tab.press("Saved")
    expect(tab.page.locator(".saved b")).to_have_count(2)


def test_iro_s_pieces_step_says_what_it_takes_and_leads_back_to_the_tiles(tab, server):
    other = find_game("iro").random_setup(Random(1))
    server.ask("setup/save", game="iro", name="other", token=other)
    tab.start("iro", [PERSON, {"engine": "Tilefish", "level": 0}], draft="own")
    tab.click("e1")
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator(".tile-edge.chosen")).to_have_count(0)
    tab.button("Done").dblclick(delay=300)
    expect(tab.status).to_contain_text("place your pieces")
    before = colours(tab)
    tab.reload()
    tab.press("Saved")
    tab.page.locator(".saved").click()
    expect(tab.toast).to_contain_text("Only its pieces were taken")
    assert colours(tab) == before
    tab.press("Back")
    expect(tab.status).to_contain_text("lay your tiles")
    tab.press("Saved")
    tab.page.locator(".saved").click()
    tab.press("Done")
    expect(tab.status).to_contain_text("place your pieces")
    tab.follow("Done")
    assert tab.fen().split()[0].endswith(other.split(":")[0])


def test_an_outside_engine_chooses_its_setup_and_plays_on_the_clock(tab):
    sitrang = find_game("sitrang")
    tab.start("sitrang", [{"engine": "inventive", "level": 3}, PERSON], draft="own", clock={"seconds": 600})
    tab.follow("Done")
    board = Board.from_setups(sitrang, sitrang.random_setup(Random(5)), sitrang.default_setups[1])
    for _ in range(2):
        board.push(min(board.legal_moves))
        tab.await_plies(board.ply)
        assert tab.fen() == board.fen()
        move = board.legal_moves[0]
        tab.click(move[:2], move[2:])
        board.push(move)


def test_a_draft_from_another_roster_starts_afresh(tab, server):
    identity = server.create("gryphon", [PERSON, MEEK], draft="own")
    server.change(identity, "offer", side=0, token="????KSHA")
    tab.open(f"gryphon/{identity}")
    expect(tab.toast).to_contain_text("does not fit this game's pieces")
    expect(tab.verdict).to_have_text(LEGAL)
    tab.settle()
    assert tab.saved["draft"]["histories"]["0"]["past"] == ["????KSHA"]


def test_sitrang_s_editor_lays_the_army_of_a_roster(visit, tmp_path):
    roster = tmp_path / "horde.toml"
    roster.write_text('game = "sitrang"\n[homeland]\nwater = 0\n[[unit]]\nname = "Rabble"\narmy = 6\nmoves = [0, 1]')
    rosters = ["--roster", str(roster), "--roster", find_game("gryphon").data_file("roster.toml")]
    with Server(tmp_path / "data", *rosters) as server:
        tab = visit(server)
        tab.start("sitrang", [PERSON, {"engine": "Tilefish", "level": 0}], draft="own")
        expect(tab.verdict).to_have_text(LEGAL)
        expect(tab.button("Water 0/0")).to_be_visible()
        tab.press("Rabble 6/6")
        tab.click("b4")
        expect(tab.verdict).to_contain_text("n army has 6 of the Rabble units, not 7")
        tab.click("b4")
        expect(tab.verdict).to_have_text(LEGAL)
        tab.follow("Done")
        expect(tab.page.get_by_label("Black Rabble")).to_have_count(6)
