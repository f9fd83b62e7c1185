"""A tree of moves to and from PGN's movetext, with its comments, glyphs and clocks."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tilefish.arena.pgn.reader import NULL_MOVES, move_of, tag_of, tokens
from tilefish.arena.pgn.tree import ROOT, MoveTree, Node
from tilefish.arena.pgn.writer import lay_out
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game, Warn

GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "=": 10, "∞": 13, "⩲": 14, "+=": 14, "⩱": 15, "=+": 15}
GLYPHS |= {"±": 16, "+/-": 16, "∓": 17, "-/+": 17, "+-": 18, "-+": 19}
_CLOCK = re.compile(r"\[%clk\s+(\d{1,4}):(\d\d?):(\d\d?(?:\.\d{1,3})?)\s*\]")
_NUMBERED_GLYPH = re.compile(r"\$(\d{1,3})")


class AnnotatedGame(NamedTuple):
    """All that a PGN game says."""

    tags: dict[str, str]  # by name as it is written
    tree: MoveTree
    last: int  # the node at which the main line ends


def one_line(text: str) -> str:
    """A comment as PGN can keep it."""
    return printable(" ".join(text.split()))


def read_tree(board: Board, first_line: int, text: str, warn: Warn) -> AnnotatedGame:
    """Plays a game that `parse_game` has accepted on a board at its start, and leaves that at the main line's end.

    A variation that cannot be played is kept as a comment from there on. An error names its line.
    """
    reader, tags = _TreeReader(board), {}
    line, counted = first_line, 0
    for token in tokens(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        if token["tag"]:
            name, value = tag_of(token)
            tags[name] = value
            continue
        try:
            reader.take(token)
        except InputError as error:
            cause = f"line {line}: {str(error).replace(f' in {board.fen()}', '')}"
            if not reader.branches:
                raise InputError(cause) from None
            warn(f"{cause}; the rest of that variation is kept as a comment")
            reader.unplayed = [token[0]]
    reader.tree.make_main_line(reader.node)
    return AnnotatedGame(tags, reader.tree, reader.node)


class _TreeReader:
    def __init__(self, board: Board) -> None:
        self.board, self.tree, self.node = board, MoveTree.starting_at(board.root_fen), ROOT
        self.branches: list[tuple[int, int]] = []  # the node and the ply that each open variation returns to
        self.unplayed: list[str] = []  # the rest of a variation that broke off
        self._introduction: list[str] | None = None  # comments that wait for a variation's first move

    def take(self, token: re.Match[str]) -> None:
        word = token[0]
        if self.unplayed and not (token["close"] and self.unplayed.count("(") == self.unplayed.count(")")):
            self.unplayed.append(word.strip("{}"))
        elif token["open"]:
            self.branches.append((self.node, self.board.ply))
            self._introduction = []
            if self.node != ROOT:
                self.node = self.tree[self.node].parent
                self.board.pop()
        elif token["close"]:
            self._close()
        elif token["skip"]:
            self._annotate(word)
        elif token["move"] and (move := move_of(token)):
            if move.lower() in NULL_MOVES:
                raise InputError(f"{quoted(move)} is a null move, which the rules do not allow")
            self.node = self.tree.play(self.board, self.node, self.board.game.read_record_move(self.board, move))
            introduction, self._introduction = self._introduction, None
            self._comment(" ".join(introduction or ()))

    def _close(self) -> None:
        rest = " ".join([*(self._introduction or ()), *self.unplayed])
        self._introduction, self.unplayed = None, []
        self._comment(rest and f"({rest})")
        self.node, ply = self.branches.pop()
        while self.board.ply > max(ply - 1, 0):
            self.board.pop()
        if ply:
            self.board.push(self.tree[self.node].move)

    def _annotate(self, word: str) -> None:
        node, numbered = self.tree[self.node], _NUMBERED_GLYPH.fullmatch(word)
        if word[0] in "{;":
            self._comment(word[1:-1] if word[0] == "{" else word[1:])
        elif (glyph := int(numbered[1]) if numbered else GLYPHS.get(word)) and glyph not in node.glyphs:
            node.glyphs.append(glyph)

    def _comment(self, text: str) -> None:
        node = self.tree[self.node]
        if self._introduction is not None:
            self._introduction.append(text)
            return
        if node.clock is None and self.node != ROOT and (clock := _CLOCK.search(text)):
            node.clock = round(1000 * (3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3])))
            text = text.replace(clock[0], "", 1)
        if text:
            node.comment = one_line(f"{node.comment} {text}")


def write_tree(game: Game, fen: str, tags: Mapping[str, str], tree: MoveTree, last: int) -> str:
    """The main line ends at `last`. Moves beyond that go into a variation that repeats its move."""
    words: list[str] = []
    for word in _movetext(tree, last):
        if words and (words[-1] == "(" or (word == ")" and words[-1][-1] != "\n")):
            words[-1] += word
        else:
            words.append(word)
    return lay_out(game, fen, tags, words)


def _movetext(tree: MoveTree, last: int) -> Iterator[str]:
    yield from _remarks(tree[ROOT])
    waiting: list[str | tuple[str, int]] = [("after", ROOT)]
    is_interrupted = True
    while waiting:
        match waiting.pop():
            case str(bracket):
                is_interrupted = True
                yield bracket
            case ("after", index) if tree[index].children:
                first, *others = tree[index].children
                parts: list[str | tuple[str, int]] = [("move", first)]
                for other in others:
                    parts += ["(", ("move", other), ("after", other), ")"]
                if first != last:
                    parts.append(("after", first))
                elif tree[first].children:
                    parts += ["(", ("repeat", first), ("after", first), ")"]
                waiting += reversed(parts)
            case ("move" | "repeat" as kind, index):
                node = tree[index]
                is_numbered = is_interrupted or node.number != tree[node.parent].number
                yield f"{node.number}{'...' if node.side else '.'} {node.text}" if is_numbered else node.text
                remarks = _remarks(node) if kind == "move" else []
                is_interrupted = bool(remarks)
                yield from remarks


def _remarks(node: Node) -> list[str]:
    words = [f"${glyph}" for glyph in node.glyphs]
    if node.clock is not None:
        minutes, milliseconds = divmod(node.clock, 60_000)
        seconds = f"{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
        words.append(f"{{[%clk {minutes // 60}:{minutes % 60:02}:{seconds}]}}")
    if "}" in node.comment:  # only a comment that runs to the end of its line can hold one
        return [*words, f"; {node.comment}\n"]
    return words + (f"{{{node.comment}}}".split() if node.comment else [])
