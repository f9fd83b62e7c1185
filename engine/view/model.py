"""A position as plain data: all that a board for people shows, so that no such board needs the rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.view.sketch import PositionEditor


@dataclass(frozen=True)
class Ground:
    """A kind of cell."""

    name: str
    mark: str = "."  # on a text board
    shade: int = 180  # on a text board in colour, from xterm's 256
    help: str = ""


@dataclass(frozen=True)
class Cell:
    """A square, or any other place on the table where a piece can stand."""

    name: str
    x: int  # an index into the view's columns, from White's left
    y: int  # an index into its rows, from White's side
    ground: str  # a key of the view's grounds


@dataclass(frozen=True)
class Piece:
    """A piece on the board or in a reserve, with what a person may want to know of it."""

    place: str  # a cell's name; any other name puts the piece in its owner's reserve
    side: int
    letter: str
    name: str
    help: str = ""
    badge: str = ""  # follows the letter on a text board
    look: dict[str, str | int] = field(default_factory=dict)  # whatever the game's artwork needs
    diagram: list[tuple[int, int, str]] = field(
        default_factory=list
    )  # on an empty board: right, forward, a move's kind
    sights: list[list[str]] = field(default_factory=list)  # lines of fire, each the cells that it covers


@dataclass(frozen=True)
class Choice:
    """Something to click that is not on the board, such as the piece that a pawn becomes."""

    label: str
    piece: Piece | None = None
    offset: tuple[int, int] | None = None  # where to offer it, from the cell that was clicked before


@dataclass(frozen=True)
class Move:
    """One way to make a move. No move's clicks are the beginning of another's."""

    text: str
    clicks: tuple[str, ...]  # cells, places in a reserve and keys of the view's choices
    kind: str = "move"  # move, capture, shot, swap or place
    route: tuple[str, ...] = ()  # the cells that it crosses, both ends included, where that is no straight line


@dataclass(frozen=True)
class Effect:
    """Something to point out: a part of the last move (of that move's kind), a check, a construct."""

    kind: str
    cells: tuple[str, ...]
    label: str = ""


@dataclass(frozen=True)
class Fact:
    """A line beside the board, about one side or about the game."""

    label: str
    value: str
    side: int | None = None


@dataclass(frozen=True)
class View:
    """One position, and every way to click a move in it."""

    columns: list[str]
    rows: list[str]
    cells: list[Cell]
    grounds: dict[str, Ground]
    pieces: list[Piece]
    moves: list[Move]
    threats: list[Move] = field(default_factory=list)  # what the waiting player could do if it were their turn
    choices: dict[str, Choice] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    prompt: str = ""  # what the mover must do, where "move" does not say it
    inks: dict[str, int] = field(default_factory=dict)  # xterm colours for the characters of badges
    flips: bool = True  # whether each player has a side of the table


class Scene(NamedTuple):
    """As much of a view as a spectator sees. What has not changed since the last ply should be the same object."""

    columns: list[str]
    rows: list[str]
    cells: Mapping[str, Cell]
    pieces: Mapping[str, Piece]  # by place, whatever they say of theirs
    effects: Sequence[Effect] = ()
    facts: Sequence[Fact] = ()


Plies = Iterator[tuple[Board, str]]  # one board as a game goes on, and the move just made: at first, ""


@dataclass(frozen=True)
class Prize:
    """Something that a game's collection lets a player win, and how much of it they have."""

    item: str
    group: str
    piece: Piece
    held: int
    offer: str  # what the next win can do for it; empty when it is complete
    needs: int  # the least level of the engine that must be beaten for that
    next: Piece | None = None  # what it would then be


@dataclass(frozen=True)
class Drawing:
    """How a game is shown to people."""

    describe: Callable[[Board], View]
    primer: Sequence[str]  # a few sentences that get a newcomer playing
    # What a move did, given the boards before and after it. Without this, its clicks are pointed out.
    effects: Callable[[Board, str, Board], list[Effect]] | None = None
    setup_kit: Callable[[Game], dict[str, Any]] | None = None  # what the setup editor offers, as JSON
    editor: PositionEditor | None = None  # without one, a position is edited as its FEN
    reword: Callable[[str], str] = str  # an ending or a broken rule, in a newcomer's words
    scenes: Callable[[Plies], Iterator[Scene]] | None = None  # for reports; without it, they take a view of each ply


@dataclass(frozen=True)
class Collection:
    """What wins against the engine can buy. The functions get how much the player holds of each item."""

    first_setup: str  # needs no prize
    prizes: Callable[[Game, Mapping[str, int]], list[Prize]]
    check_owned: Callable[[Game, Mapping[str, int], str], None]  # raises SetupError if a setup needs more
    suggest: Callable[[Game, Mapping[str, int], Random], str]  # a good setup from what is held
