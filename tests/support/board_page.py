"""The browser board, worked as a person works it."""

import math

from playwright.sync_api import expect

from tilefish.engine import search
from tilefish.engine.view import view_of

expect.set_options(timeout=30_000)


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
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.status = page.locator(".status")
        self.moves = page.locator(".moves button")

    def open(self, game):
        self.page.goto(f"{self.url}#{game}")
        expect(self.page.locator(f".arena .game-{game}")).to_be_attached()
        self.settle()

    def settle(self):
        expect(self.page.locator('.table[aria-busy="false"]')).to_be_visible()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def target(self, name):
        return self.page.locator(f'[data-target="{name}"]')

    def click(self, *targets):
        for name in targets:
            self.target(name).click()

    def marked(self, word):
        return set(self.page.locator(f'[data-mark~="{word}"]').evaluate_all("all => all.map(e => e.dataset.target)"))

    def new_game(self, players, start="Standard", engine=None):
        self.press("New game")
        self.page.get_by_role("radio", name=players).check()
        self.page.get_by_role("radio", name=start).check()
        for chooser in self.page.get_by_role("combobox").all() if engine else ():
            chooser.select_option(engine)
        self.press("Start")

    def two_people(self, game, fen=None):
        self.open(game)
        self.new_game("Two people")
        self.settle()
        if fen:
            self.paste(fen)
            expect(self.page.locator("dialog")).to_have_count(0)
            self.settle()

    def paste(self, fen):
        self.press("FEN")
        self.page.get_by_role("textbox", name="FEN").fill(fen)
        self.press("Play from here")

    def fen(self):
        self.settle()
        self.press("FEN")
        fen = self.page.get_by_role("textbox", name="FEN").input_value()
        self.press("Close")
        return fen

    def await_plies(self, count):
        expect(self.moves).to_have_count(count)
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
