"""All that the library keeps of a game. The fields' names are the stored JSON's keys, so they must stay."""

import time
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from tilefish.arena.pgn.tree import ROOT, MoveTree
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.notation import PLAYERS
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.engine.view import drawing_of

MAX_PLIES = 20_000
MAX_NODES = 50_000
MAX_REVIEWED_PLIES = 2000
MAX_CLOCK_SECONDS = 86_400
WINS = ("1-0", "0-1")


@dataclass
class Participant:
    """A person, who may have a name, or one of the server's engines."""

    engine: Annotated[str, Meta(max_length=200)] | None = None
    level: Annotated[int, Meta(ge=0, le=FULL_SKILL)] | None = None  # None for an engine with limits of its own
    name: Annotated[str, Meta(max_length=4096)] = ""


@dataclass
class Outcome:
    """How a game ended."""

    result: str
    ending: str  # in words, and empty if nobody knows
    termination: str = "normal"  # PGN's word


@dataclass
class ClockSetting:
    """The seconds that each player starts with, and gains by each ply."""

    seconds: Annotated[float, Meta(ge=1, le=MAX_CLOCK_SECONDS)]
    increment: Annotated[float, Meta(ge=0, le=MAX_CLOCK_SECONDS)] = 0


@dataclass
class Stake:
    """What makes a game count for the collection."""

    origin: str  # the game that was set up; it counts once, however many games go on from it
    setups: list[str]
    side: int  # the person's
    beaten: int | None = None  # the engine's level in the first win, which no Undo takes away
    counted: bool = False  # the collection has that win


@dataclass
class History:
    """What an editor's Undo and Redo lead to."""

    past: list[str] = field(default_factory=list)
    future: list[str] = field(default_factory=list)


@dataclass
class Draft:
    """The setups or the position of a game that has not begun."""

    kind: Literal["own", "collection", "position"]
    tokens: list[str | None]  # by side; a position is the first
    turn: int = 0  # how many turns at the editor are over
    histories: dict[int, History] = field(default_factory=dict)  # by turn
    secrets: dict[str, int] = field(default_factory=dict)  # the side that has saved each setup meanwhile, by its name


@dataclass
class Mark:
    """Where a game stood before an Undo."""

    head: int
    verdict: Outcome | None


@dataclass
class Removal:
    """A deleted line. Its nodes stay in the tree's list, so that it can be put back."""

    node: int
    place: int  # among its siblings
    head: int


Share = Annotated[float, Meta(ge=0, le=1)]
MistakeKind = Literal["inaccuracy", "mistake", "blunder"]


@dataclass
class MarkedMistake:
    """What a review has against a move."""

    kind: MistakeKind
    loss: Share
    better: int  # the node of the better move


@dataclass
class Reviewed:
    """It is kept apart from a node's comment and glyphs, which are the user's."""

    share: Share  # White's expected score
    mistake: MarkedMistake | None = None


@dataclass
class SavedGame:
    """The head is where the game stands. It is on the main line, and any moves beyond it were taken back or tried."""

    id: str
    game: str
    rules: str  # the digest of the rules file that it is played under; empty for none
    fen: str
    players: list[Participant]
    tree: MoveTree
    head: int = ROOT
    tags: dict[str, str] = field(default_factory=dict)
    study: bool = False  # nobody plays it: a person moves for both sides
    paused: bool = False
    provisional: bool = False  # it may be no more than a look, so it is listed only once there is work in it
    clock: ClockSetting | None = None
    stake: Stake | None = None
    draft: Draft | None = None
    levels: dict[int, int] = field(default_factory=dict)  # by node, for the moves that engines made
    verdicts: dict[int, Outcome] = field(default_factory=dict)  # by node: ends that the rules do not know of
    reviewed: dict[int, Reviewed] = field(default_factory=dict)  # by node
    undone: list[Mark] = field(default_factory=list)
    removed: list[Removal] = field(default_factory=list)
    created: float = field(default_factory=time.time)
    deleted: bool = False
    revision: int = 0
    spent: int = 0  # the milliseconds that the player to move has used
    # These follow from the rest, and `take_stock` keeps them so.
    turn: int = 0
    outcome: Outcome | None = None

    def board_at(self, game: Game, node: int) -> Board:
        """With the moves that lead there."""
        board = Board(game, self.fen)
        board.extend(self.tree.moves(node))
        return board

    def outcome_at(self, board: Board, node: int) -> Outcome | None:
        """The board must stand at the node."""
        if board.result() == "*" or node in self.verdicts:
            return self.verdicts.get(node)
        return Outcome(board.result(), drawing_of(board.game).reword(board.game.ending(board)))

    def take_stock(self, game: Game) -> None:
        """Follows every change."""
        board = self.board_at(game, self.head)
        self.turn, self.outcome = board.position.side, self.outcome_at(board, self.head)
        if self.stake and self.stake.beaten is None and self.wins_a_prize:
            self.stake.beaten = self.level_at_stake

    def holds(self, node: int) -> bool:
        """Whether the node is in the tree, and not deleted."""
        tree = self.tree
        return node < len(tree.nodes) and all(step in tree[tree[step].parent].children for step in tree.path(node))

    @property
    def is_listed(self) -> bool:
        """Whether the home page has it."""
        return not self.provisional or len(self.tree.nodes) > 1 or bool(self.tree[ROOT].comment)

    @property
    def names(self) -> list[str]:
        """The only person is "You", unless they have a name."""
        is_alone = sum(player.engine is None for player in self.players) == 1
        return [
            player.engine or player.name or ("You" if is_alone else colour)
            for player, colour in zip(self.players, PLAYERS, strict=True)
        ]

    @property
    def clocks(self) -> list[int] | None:
        """Each side's milliseconds, as the turn at the head began."""
        if not self.clock:
            return None
        left = [round(1000 * self.clock.seconds)] * 2
        for node in map(self.tree.__getitem__, self.tree.path(self.head)):
            left[node.side] = left[node.side] if node.clock is None else node.clock
        return left

    @property
    def level_at_stake(self) -> int | None:
        """The lowest level that the engine has played at; None if a person has moved for it, or nothing is at stake."""
        if not self.stake:
            return None
        replies = [node for node in self.tree.path(self.head) if self.tree[node].side != self.stake.side]
        if not self.levels.keys() >= set(replies):
            return None
        return min([self.players[1 - self.stake.side].level or 0, *(self.levels[node] for node in replies)])

    @property
    def wins_a_prize(self) -> bool:
        """Only a win on the board does, and no loss on time."""
        is_won = self.stake and self.outcome and self.outcome.result == WINS[self.stake.side]
        return bool(is_won) and self.head not in self.verdicts and self.level_at_stake is not None


def new_game(identity: str, board: Board, rules: str, players: list[Participant]) -> SavedGame:
    """The board's moves are its main line."""
    saved = SavedGame(identity, board.game.name, rules, board.root_fen, players, MoveTree.starting_at(board.root_fen))
    replay = Board(board.game, board.root_fen)
    for move in board.moves:
        saved.head = saved.tree.play(replay, saved.head, move)
    saved.take_stock(board.game)
    return saved
