"""A setup that is being made outlasts a reload."""

from playwright.sync_api import expect

from tilefish.engine import Board


def test_an_unfinished_setup_is_kept_until_it_is_cancelled(tab):
    tab.open("sitrang")
    tab.new_game("Play White", "Own setups", engine="meek")
    tab.press("Clear")
    tab.press("Dragon")
    tab.click("c3")
    tab.page.reload()
    expect(tab.page.locator(".cell .piece")).to_have_count(1)
    expect(tab.target("c3")).to_have_accessible_name("c3, Grass, White Dragon", ignore_case=True)
    tab.press("Cancel")
    tab.settle()
    tab.page.reload()
    assert tab.fen() == Board("sitrang").fen()


def test_two_people_go_on_at_the_same_turn_and_behind_the_curtain(tab):
    tab.open("gryphon")
    tab.new_game("Two people", "Own setups")
    for name in ("I am White", "Saurians", "Done", "I am Black", "Saurians", "Wyvern at level 2"):
        tab.press(name)
    tab.page.reload()
    tab.press("I am Black")
    tab.press("Done")
    fen = tab.fen()
    assert fen == Board.from_setups("gryphon", "AHSWKSHA", "AHSWKSHA:W2").fen()
    tab.page.reload()
    assert tab.fen() == fen


def test_the_engines_tiles_stay_as_they_were_shown(tab):
    def colours():
        expect(tab.status).to_contain_text("place your pieces")
        return tab.page.locator(".cell").evaluate_all("all => all.map(cell => cell.className)")

    tab.open("iro")
    tab.new_game("Play White", "Own setups", engine="Tilefish")
    tab.press("Done")
    before = colours()
    tab.page.reload()
    assert colours() == before


def test_a_draft_from_another_roster_gives_way_to_the_last_game(tab):
    tab.open("gryphon")
    tab.new_game("Play White", "Own setups", engine="meek")
    tab.press("Saurians")
    # Between the two pages, since the old one saves its draft again whenever the engine's setup arrives.
    tab.page.add_init_script(
        "Object.entries(sessionStorage).forEach(([key, text]) => sessionStorage[key] = text.replace('AHSW', '????'))"
    )
    tab.page.reload()
    expect(tab.page.locator("#toast")).to_contain_text("pieces have changed")
    assert tab.fen() == Board("gryphon").fen()
