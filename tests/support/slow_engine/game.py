"""A game's history, and the draw rules of docs/rules.md."""


class Game:
    def __init__(self, root):
        self.position = root
        self.history = [root]

    def play(self, move):
        self.position = self.position.after(move)
        self.history.append(self.position)

    def moves(self):
        return self.position.moves()

    def result(self):
        if winner := self.position.winner():
            return "p1win" if winner == "w" else "p2win"
        return "draw" if self.position.has_draws and self.is_drawn() else "none"

    def is_drawn(self):
        key = self.position.key()
        times = sum(earlier.key() == key for earlier in self.history)
        return times >= 3 or self.position.clock >= 100 or self.position.is_dead()
