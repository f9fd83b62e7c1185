import os
import shutil
import subprocess
from pathlib import Path

import pytest
from board_page import QUIET_CHROMIUM, BoardPage
from board_server import Server, scripted_engine
from playwright.sync_api import sync_playwright

BEHAVIOURS = ("illegal", "crashing", "silent", "meek", "inventive")
LAPTOP = {"width": 1100, "height": 600}


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    engines = [word for name in BEHAVIOURS for word in scripted_engine(name, name)]
    with Server(tmp_path_factory.mktemp("board") / "data", *engines, "--engine", "name=shallow depth=1") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """With nothing in its data folder."""
    shutil.rmtree(shared_server.data, ignore_errors=True)
    return shared_server


# Playwright runs once in a thread, and the released tests start their own.
@pytest.fixture(scope="module")
def browser(system_program):
    path = system_program("chromium-headless-shell", "chromium")  # the first opens a tab in half the time
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture(scope="session")
def axe(system_program):
    """From npm, wherever Node finds it."""
    found = subprocess.run(
        [system_program("node"), "-p", "require.resolve('axe-core')"], capture_output=True, text=True
    )
    if found.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is not installed")
    return Path(found.stdout.strip()).with_name("axe.min.js").read_text()


@pytest.fixture
def visit(browser):
    """Opens a tab on a server, in a new profile or `beside` another tab.

    The test fails if the page logs an error, or asks any other server for anything.
    """
    problems, contexts = [], []

    def open_tab(server, beside=None, **settings):
        if not beside:
            contexts.append(browser.new_context(**{"viewport": LAPTOP, "reduced_motion": "reduce", **settings}))
        page = (beside.page.context if beside else contexts[-1]).new_page()

        def note(message):
            # Tests stop servers under their tabs.
            is_connection = "net::ERR_" in message.text or "WebSocket" in message.text
            if message.type in ("error", "warning") and not is_connection:
                problems.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda request: server.url not in request.url and problems.append(request.url))
        return BoardPage(page, server)

    yield open_tab
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def tab(visit, server):
    return visit(server)
