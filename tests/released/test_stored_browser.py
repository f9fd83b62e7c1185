"""What the release's page kept in the browser. Only words that a person reads are looked for."""

import re

import pytest
from released_support import serving, stored_json

MOVES = stored_json("answers/browser.json")
QUIET = ["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def playwright(python_package):
    python_package("playwright")
    return python_package("playwright.sync_api")


@pytest.fixture(scope="module")
def browser(playwright, system_program):
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=system_program("chromium"), args=QUIET)


@pytest.fixture
def expect(playwright):
    playwright.expect.set_options(timeout=30_000)
    return playwright.expect


@pytest.fixture
def come_back(browser, tmp_path):
    """A new tab in a browser with that storage, and the address of a server that has never seen it."""

    def open_tab(name):
        items = [{"name": key, "value": text} for key, text in stored_json(f"browser/{name}.json").items()]
        storage = {"origins": [{"origin": site.url.rstrip("/"), "localStorage": items}]}
        size = {"width": 1400, "height": 900}
        contexts.append(browser.new_context(storage_state=storage, viewport=size, reduced_motion="reduce"))
        return contexts[-1].new_page(), site.url

    contexts = []
    with serving("--port=0", "--no-browser", "--data-dir", tmp_path / "data") as site:
        yield open_tab
        for context in contexts:
            context.close()


def test_the_game_of_each_kind_comes_back(come_back, expect):
    page, url = come_back("games")
    for game, moves in MOVES.items():
        page.goto(f"{url}#{game}")
        in_order = re.compile(".*".join(map(re.escape, moves)), re.DOTALL)
        expect(page.locator("body")).to_contain_text(in_order)
    page.reload()
    expect(page.locator("body")).to_contain_text(in_order)


def test_drafts_and_preferences_come_back(come_back, expect):
    page, url = come_back("drafts")
    page.goto(f"{url}#sitrang")
    expect(page.get_by_label(re.compile(r"c3\b.*Dragon", re.IGNORECASE)).first).to_be_visible()
    page.goto(f"{url}#gryphon")
    expect(page.get_by_label(re.compile(r"d1\b.*Wyvern", re.IGNORECASE)).first).to_be_visible()
    page.goto(f"{url}#chess")
    expect(page.get_by_label(re.compile("best lines", re.IGNORECASE)).and_(page.locator("input")).first).to_be_checked()
    page.get_by_role("button", name="New game").first.click()
    expect(page.get_by_role("radio", name=re.compile("black", re.IGNORECASE)).first).to_be_checked()
    expect(
        page.get_by_label(re.compile("level", re.IGNORECASE)).and_(page.locator("input, select")).first
    ).to_have_value("7")
