"""A whole game in Firefox, which Playwright cannot drive as Debian builds it."""

import pytest
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PROMOTION = "e2e4 d7d5 e4d5 c7c6 d5c6 g8f6 c6b7 h7h6 b7a8n g7g5 g1e2 g5g4 f2f3 e7e5"
CASTLING_INTO_MATE = "f3g4 f6e4 a2a3 d8h4 e2g3 h6h5 f1c4 h5g4 e1g1 h4h2"


@pytest.fixture
def firefox(system_program, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    options = FirefoxOptions()
    options.binary_location = system_program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    options.set_preference("network.dns.forceResolve", "127.0.0.1")  # it calls nobody else
    options.set_preference("network.proxy.type", 0)
    with Firefox(options, FirefoxService(system_program("geckodriver"))) as driver:
        yield driver


def test_a_game_of_chess_is_begun_played_to_mate_and_listed(firefox, server):
    def wait(condition):
        return WebDriverWait(firefox, 60, 0.05).until(lambda _: condition())

    def click(path, by=By.CSS_SELECTOR):
        wait(lambda: firefox.find_element(by, path)).click()

    def texts(selector):
        return firefox.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    firefox.get(server.url)
    click('.game-card[href="#chess"]')
    for words in ("New game", "Two people", "Start"):
        click(f"//*[self::button or self::label][.='{words}']", By.XPATH)
    wait(lambda: texts(".who b") == ["Black", "White"])
    for ply, move in enumerate(f"{PROMOTION} {CASTLING_INTO_MATE}".split(), 1):
        for target in (move[:2], move[2:4], *(f"={piece}" for piece in move[4:])):
            click(f'[data-target="{target}"]')
        wait(lambda: len(texts(".moves button")) == ply)  # noqa: B023
    firefox.refresh()
    assert "Black winsCheckmate." in wait(lambda: texts(".status"))[0]
    assert texts(".moves button")[8] == "bxa8=N"
    box = firefox.find_element(By.CSS_SELECTOR, ".board").rect
    assert 300 < box["width"] == box["height"] < firefox.execute_script("return innerHeight")
    click(".brand")
    assert "Chess · 24 plies" in wait(lambda: texts(".game-list a"))[0]
