"""A game in the terminal: the board, a prompt, and the few words that it knows besides moves."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Collection
from io import TextIOWrapper

import click

from tilefish.arena.pgn.writer import numbered_moves
from tilefish.engine.board import Board
from tilefish.engine.core.threads import interruptibly
from tilefish.engine.errors import InputError, quoted, suggestion
from tilefish.engine.notation import PLAYERS
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.engine.view import draw_text, drawing_of, view_of
from tilefish.engine.view.text import render
from tilefish.web.levels import HINT_MS, thinking_ms

HELP = """\
moves    list the legal moves
{cell:8} a cell's name: how its piece moves, and where it can go
hint     a good move
undo     take back your last move
board    show the board again; flip turns it round
history  the moves so far; fen gives the position as text
rules    how to play
resign   give up; quit leaves the game unfinished"""


class TerminalGame:
    """Plays on `board` itself. `people` are the sides that type their moves; the engine plays the others."""

    def __init__(
        self, board: Board, searcher: SearchManager, people: Collection[int], level: int, colour: bool
    ) -> None:
        self.board = board
        engine = f"Tilefish (level {level})"
        self.names = [engine if side not in people else PLAYERS[side] if len(people) > 1 else "You" for side in (0, 1)]
        self._searcher, self._people, self._level, self._colour = searcher, people, level, colour
        self._flipped = 0 not in people
        self._resigned: int | None = None
        self._left = False
        self._shown = False
        self._words: dict[str, Callable[[], None]] = {
            "moves": lambda: self._say(" ".join(sorted(map(self._written, board.legal_moves)))),
            "hint": lambda: self._say(f"Try {self._written(self._think(FULL_SKILL, HINT_MS))}"),
            "undo": self._undo,
            "board": self._show,
            "flip": self._flip,
            "history": self._history,
            "fen": lambda: click.echo(board.fen()),
            "rules": self._rules,
            "resign": self._resign,
            "quit": self._quit,
            "exit": self._quit,
            "help": self._help,
            "?": self._help,
        }

    @property
    def result(self) -> str:
        """As PGN writes it, a resignation included; `*` for an unfinished game."""
        return self.board.result() if self._resigned is None else ("0-1", "1-0")[self._resigned]

    def run(self) -> None:
        """Returns when the game is over, the user quits, or standard input ends."""
        board = self.board
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._say(f"{board.game.title}: {self.names[0]} against {self.names[1]}. Type a move, or 'help'.")
        self._rules()
        while self.result == "*" and not self._left:
            if board.position.side in self._people:
                self._ask()
            else:
                self._engine_moves()
        if self.result != "*":
            self._show()
            why = board.game.ending(board) if self._resigned is None else f"{PLAYERS[self._resigned]} resigned"
            verdict = {"1-0": "White wins", "0-1": "Black wins"}.get(self.result, "A draw")
            self._say(f"{verdict}, {self.result}: {why}.")

    def _engine_moves(self) -> None:
        move = self._think(self._level, thinking_ms(self._level))
        text = self._written(move)
        self._play(move)
        self._say(" ".join([f"Tilefish plays {text}", *self._events()]))

    def _ask(self) -> None:
        if not self._shown:
            self._show()
            example = self._written(self.board.legal_moves[0])
            self._say(f"{view_of(self.board).prompt or 'Your move.'} For example: {example}")
        try:
            line = input(f"{PLAYERS[self.board.position.side]}> ").strip("\ufeff \t\r")
        except EOFError:
            click.echo()
            line = "quit"
        try:
            if line:
                self._obey(line)
        except InputError as error:
            self._say(f"{error}{suggestion(line, self._words) or '; type moves or help'}")

    def _obey(self, line: str) -> None:
        board, word = self.board, line.lower()
        if word in self._words:
            return self._words[word]()
        if word.startswith("moves "):
            return self._explain(word.split(None, 1)[1])
        try:
            self._play(board.game.read_record_move(board, line))
        except InputError:
            if word not in self._cells():
                raise InputError(f"{quoted(line)} is not a legal move") from None
            return self._explain(word)
        if board.position.side not in self._people and (events := self._events()):
            self._say(" ".join(events))

    def _play(self, move: str) -> None:
        self.board.push(move)
        self._shown = False

    def _think(self, level: int, milliseconds: int) -> str:
        self._searcher.skill = level
        request = SearchRequest(Limits(movetime=milliseconds))
        move = interruptibly(lambda: self._searcher.run(self.board, request), request.stop).best_move
        assert move
        return move

    def _explain(self, cell: str) -> None:
        if cell not in self._cells():
            raise InputError(f"{quoted(cell)} is not on the board")
        view = view_of(self.board)
        moves = [move for move in view.moves + view.threats if move.clicks[0] == cell]
        reach = {move.clicks[1] for move in moves if len(move.clicks) > 1}
        click.echo(f"\n{render(view, self._colour, self._flipped, {cell, *reach})}\n", color=self._colour)
        for piece in view.pieces:
            if piece.place == cell:
                self._say(f"{PLAYERS[piece.side]} {piece.name}. {piece.help}")
        ground = view.grounds[next(each.ground for each in view.cells if each.name == cell)]
        if ground.help:
            self._say(f"{ground.name}. {ground.help}")
        legal = dict.fromkeys(self._written(move.text) for move in moves if move in view.moves)
        self._say(" ".join(legal) or f"You have no move from {cell}.")

    def _undo(self) -> None:
        sides = [side for _, side, _ in numbered_moves(self.board)]
        own_plies = [ply for ply, side in enumerate(sides) if side in self._people]
        if not own_plies:
            return self._say("You have no move to take back.")
        while self.board.ply > own_plies[-1]:
            self.board.pop()
        self._shown = False

    def _show(self) -> None:
        click.echo(f"\n{draw_text(self.board, self._colour, self._flipped)}\n", color=self._colour)
        self._shown = True

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._show()

    def _history(self) -> None:
        plies = [f"{number}{'...' if side else '.'}{text}" for number, side, text in numbered_moves(self.board)]
        self._say(" ".join(plies) or "No moves yet.")

    def _rules(self) -> None:
        for line in drawing_of(self.board.game).primer:
            self._say(f"- {line}", indent="  ")
        names = {piece.letter: piece.name for piece in view_of(self.board).pieces if "," not in piece.name}
        letters = ", ".join(f"{letter} {name}" for letter, name in sorted(names.items()))
        self._say(f"White's pieces are capitals{': ' if letters else ''}{letters}.")
        self._say(f"The full rules: tilefish games {self.board.game.name}")

    def _help(self) -> None:
        click.echo(HELP.format(cell=next(iter(self._cells()), "CELL")))

    def _resign(self) -> None:
        self._resigned = self.board.position.side

    def _quit(self) -> None:
        self._left = True

    def _cells(self) -> list[str]:
        return [cell.name for cell in view_of(self.board).cells]

    def _events(self) -> list[str]:
        return list(dict.fromkeys(effect.label for effect in view_of(self.board).effects if effect.label))

    def _written(self, move: str) -> str:
        return self.board.game.write_record_move(self.board, move)

    def _say(self, text: str, indent: str = "") -> None:
        width = min(shutil.get_terminal_size().columns, 100)
        click.echo(textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False))
