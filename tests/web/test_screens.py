"""Every screen fits a phone, a phone on its side and a small laptop, and axe-core finds nothing serious in it."""

import subprocess

from board_server import MEEK, PERSON, TILEFISH, scripted_engine
from playwright.sync_api import expect
from screens import MISFITS, PHONE, SERIOUS_FAULTS, SIZES, assert_fits

from tilefish.engine import GAMES

AT_THE_TABLE = [".cell", ".status h2", ".toolbar button"]


def test_every_table_and_editor_is_in_view_whole(tab):
    for game in GAMES:
        tab.start(game, clock={"seconds": 3600})
        assert_fits(tab.page, AT_THE_TABLE + [".clock"] + [".slot"] * (game == "iro"))
        tab.press("Rules")
        expect(tab.dialog).to_be_visible()
        assert_fits(tab.page, ["dialog h2:first-child"])
    assert tab.page.locator(".moves").bounding_box()["height"] > 10 * 26
    for game, draft in [("iro", "own"), ("sitrang", "own"), ("gryphon", "collection"), ("gryphon", "position")]:
        tab.start(game, [PERSON, MEEK], draft=draft)
        expect(tab.verdict).to_contain_text("legal")
        assert_fits(tab.page, [".cell", ".finish .files button"])


def test_on_a_phone_the_board_holds_still_and_all_that_is_said_is_in_view(visit, server):
    tab = visit(server, **PHONE)
    colours = "gbrgyg/rybyrb/yggrbg/brbyry/yrybrb/gbrggy/brybyr/gygrbg"
    tab.start("iro", [PERSON, MEEK], fen=f"{colours} k5/1B4/6/6/6/6/6/6 w 0 1")
    before = tab.page.locator(".board").bounding_box()
    tab.target("b7").tap()
    assert tab.page.evaluate(MISFITS, [".inspector p", ".slot"]) == []
    tab.press("Best lines")
    tab.page.get_by_role("switch").check()
    expect(tab.page.locator(".best")).to_have_count(3)
    assert tab.page.evaluate(MISFITS, [".best b", ".legend"]) == []
    assert tab.page.locator(".analysis").evaluate("card => card.scrollHeight <= card.clientHeight")
    tab.target("b7").tap()
    tab.target("b8").tap()
    expect(tab.status).to_contain_text("You win!")
    assert tab.page.locator(".board").bounding_box() == before
    assert_fits(tab.page, [*AT_THE_TABLE, ".status button"])


def test_linkit_s_choices_never_cover_their_cell_or_leave_the_screen(visit, server):
    tab = visit(server, **PHONE)
    tab.start("linkit", fen="NnNnNnN 47,50 w - -")
    for cell in ("46,50", "54,50", "50,51"):
        box = tab.target(cell).bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        tab.page.touchscreen.tap(*middle)
        expect(tab.page.locator(".choice")).to_have_count(4)
        assert tab.page.evaluate(MISFITS, [".choice"]) == []
        assert tab.page.evaluate("([x, y]) => document.elementFromPoint(x, y).dataset.target", middle) == cell
        tab.target(cell).press("Escape")


def test_a_run_s_report_does_not_scroll_sideways(browser, tmp_path):
    engines = [word for name in ("first", "second", "third") for word in scripted_engine(f"the {name} engine", "meek")]
    command = ["tournament", "linkit", *engines, "--games=2", "--depth=1", f"--out={tmp_path}"]
    subprocess.run([*TILEFISH, *command], check=True, capture_output=True)
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content((tmp_path / "report.html").read_text("utf-8"))
        assert_fits(page, ["h1"])


def test_axe_finds_nothing_serious(tab, axe):
    faults = {}

    def check(screen):
        if found := tab.page.evaluate(SERIOUS_FAULTS):
            faults[screen] = found

    tab.start("gryphon", [PERSON, MEEK], moves="e2e4 e7e5", clock={"seconds": 3600})
    tab.page.evaluate(axe)
    tab.look_at("e2e4")
    tab.move("c7", "c5")
    tab.page.get_by_role("switch").check()
    expect(tab.page.locator(".best")).to_have_count(3)
    tab.page.get_by_role("switch").hover()
    tab.click("d1")
    check("table")
    tab.page.get_by_role("switch").uncheck()
    for name in ("New game", "FEN", "Load", "Collection", "Rules", "Comment"):
        tab.press(name)
        if name == "Load":
            tab.load(b"1. e4 *\n\n1. Ke3 *")
            expect(tab.page.locator(".entry")).to_have_count(2)
        expect(tab.dialog).to_be_visible()
        check(name)
        tab.page.keyboard.press("Escape")
    tab.follow("Edit board")
    check("position editor")
    tab.page.set_viewport_size(SIZES[0])
    tab.start("iro", moves="b2d4")
    check("table on a phone")
    for game in ("iro", "sitrang", "gryphon"):
        tab.start(game, [PERSON, MEEK], draft="own")
        expect(tab.verdict).to_contain_text("legal")
        check(f"{game}'s editor")
    tab.press("Saved")
    expect(tab.dialog).to_be_visible()
    check("saved setups")
    tab.start("iro", draft="own")
    check("curtain")
    tab.page.goto(f"{tab.url}#iro/nothing")
    expect(tab.page.locator(".curtain")).to_contain_text("has no game 'nothing'")
    check("trouble")
    tab.page.goto(f"{tab.url}#")
    expect(tab.page.locator(".game-list a").first).to_be_visible()
    check("home")
    assert faults == {}
