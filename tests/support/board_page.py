"""The browser board, worked as a person works it."""

import math
from contextlib import contextmanager

from board_server import PEOPLE
from playwright.sync_api import expect

from tilefish.engine import search
from tilefish.engine.view import view_of

expect.set_options(timeout=30_000)

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Quicker than `expect`, which describes the whole page each time that it has to wait, and then sleeps.
SETTLED = """() => document.querySelector('.table[aria-busy="false"]:not([data-left])') !== null"""


def worst_move(board):
    def prospects(move):
        after = board.copy()
        after.push(move)
        if after.result() != "*":
            return math.inf
        score = search(after, depth=2, hash_mb=1).score
        value = score.cp if score.mate is None else math.copysign(10**6, score.mate)
        return value if after.turn == board.turn else -value

    return min(board.legal_moves[::3], key=prospects)


class BoardPage:
    def __init__(self, page, server):
        self.page, self.server, self.url = page, server, server.url
        self.status = page.locator(".status")
        self.moves = page.locator(".moves button")
        self.main_line = page.locator(".moves .main")
        self.toast = page.locator("#toast")
        self.dialog = page.locator("dialog")
        self.verdict = page.locator(".finish .verdict")

    @property
    def id(self):
        return self.page.evaluate("location.hash").partition("/")[2]

    @property
    def saved(self):
        return self.server.show(self.id)["saved"]

    @contextmanager
    def leaving(self):
        """Waits for the table or the editor that takes this screen's place."""
        self.page.evaluate("document.querySelector('main > *')?.setAttribute('data-left', '')")
        yield
        self.settle()

    def open(self, address):
        with self.leaving():
            self.page.goto(f"{self.url}#{address}")

    def start(self, game, players=PEOPLE, moves="", **details):
        """Opens a game that was made behind the page's back, which is quicker than clicking."""
        self.open(f"{game}/{self.server.create(game, players, moves, **details)}")

    def reload(self):
        self.page.reload()
        self.settle()

    def settle(self):
        self.page.wait_for_function(SETTLED)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def follow(self, name):
        with self.leaving():
            self.press(name)

    def target(self, name):
        return self.page.locator(f'[data-target="{name}"]')

    def click(self, *targets):
        for name in targets:
            self.target(name).click()

    def move(self, *targets):
        self.click(*targets)
        self.settle()

    def look_at(self, text):
        self.moves.filter(has_text=text).first.click()
        expect(self.page.locator('.moves [aria-current="true"]')).to_contain_text(text)
        self.settle()

    def marked(self, word):
        return set(self.page.locator(f'[data-mark~="{word}"]').evaluate_all("all => all.map(e => e.dataset.target)"))

    def choose(self, players, start="Standard", engine=None):
        self.press("New game")
        self.page.get_by_role("radio", name=players).check()
        self.page.get_by_role("radio", name=start).check()
        for chooser in self.page.get_by_role("combobox").all() if engine else ():
            chooser.select_option(engine)

    def new_game(self, players, start="Standard", engine=None):
        self.choose(players, start, engine)
        self.follow("Start")

    def paste(self, fen):
        self.press("FEN")
        self.page.get_by_role("textbox", name="FEN").fill(fen)
        self.press("Study it")

    def load(self, text, name="games.pgn"):
        if not self.dialog.count():
            self.press("Load")
        self.page.get_by_label("PGN file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text})

    def export(self):
        with self.page.expect_download() as download:
            self.press("Export")
        return download.value.path().read_text()

    def fen(self):
        expect(self.page.locator(".play")).to_be_visible()
        self.settle()
        self.press("FEN")
        fen = self.page.get_by_role("textbox", name="FEN").input_value()
        self.press("Close")
        return fen

    def await_plies(self, count):
        expect(self.main_line).to_have_count(count)
        self.settle()

    def play(self, board, move):
        for name in next(each.clicks for each in view_of(board).moves if each.text == move):
            self.target(name).click(force=True)  # without waiting for frames, to see that nothing moves
        board.push(move)
        self.await_plies(board.ply)

    def play_out(self, board):
        """White tries to win and Black to lose, so that the game is short."""
        while board.result() == "*":
            self.play(board, search(board, depth=3).best_move if board.turn == "w" else worst_move(board))
        expect(self.status).to_contain_text({"1-0": "White wins", "0-1": "Black wins"}.get(board.result(), "Draw"))
        assert self.fen() == board.fen()
