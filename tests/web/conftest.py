import shutil
from contextlib import ExitStack

import pytest
from board_page import BoardPage
from board_server import Server, scripted_engine
from playwright.sync_api import sync_playwright

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    engines = [word for name in ("illegal", "crashing", "silent", "meek") for word in scripted_engine(name, name)]
    with Server(tmp_path_factory.mktemp("board") / "data", *engines) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """With nothing in its data folder."""
    shutil.rmtree(shared_server.data, ignore_errors=True)
    return shared_server


@pytest.fixture(scope="module")
def browser(system_program):
    path = system_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a tab on a server. The test fails if the page logs an error, or asks any other server for anything."""
    problems = []

    def open_tab(server, **settings):
        context = browser.new_context(
            **{"viewport": {"width": 900, "height": 690}, "reduced_motion": "reduce", **settings}
        )
        stack.callback(context.close)
        page = context.new_page()

        def note(message):
            # A test's own server ends before its tab, which may still have been asking it for something.
            outlived = server.process.poll() is not None and (
                "net::ERR_" in message.text or "WebSocket" in message.text
            )
            if message.type in ("error", "warning") and not outlived:
                problems.append(message.text)

        page.on("console", note)
        page.on("pageerror", problems.append)
        page.on("request", lambda request: server.url not in request.url and problems.append(request.url))
        return BoardPage(page, server.url)

    with ExitStack() as stack:
        yield open_tab
    assert not problems


@pytest.fixture
def tab(visit, server):
    return visit(server)
