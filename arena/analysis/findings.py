"""A review's results: as data, as annotated PGN, and as a book of the worst moments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

from tilefish.arena.analysis.mistakes import KINDS, PHASES, Mistake
from tilefish.arena.pgn.tree import ROOT, Node
from tilefish.arena.records.played_games import PlayedGame, as_pgn, tree_of

GLYPHS = {"blunder": 4, "mistake": 2, "inaccuracy": 6}
WORST_POSITIONS = 100


@dataclass(frozen=True)
class ReviewedGame:
    """`number` is the one that the game has in its run, or else its place in the file.

    >>> ReviewedGame(1, "new", "old", "1-0", []).mistakes
    []
    """

    number: int
    white: str
    black: str
    result: str
    mistakes: list[Mistake]


@dataclass(frozen=True)
class ReviewedPlayer:
    """How many of a player's moves were at fault, by kind and by phase, and all that they lost.

    >>> ReviewedPlayer("new", 10, {"blunder": 2}, {"end": 2}, 0.9).kinds["blunder"]
    2
    """

    name: str
    games: int
    kinds: dict[str, int]
    phases: dict[str, int]
    loss: float


@dataclass(frozen=True)
class Review:
    """The keys of `tilefish review --json`.

    >>> Review(games=[], players=[]).games
    []
    """

    games: list[ReviewedGame]
    players: list[ReviewedPlayer]

    def worst(self) -> list[Mistake]:
        """Those that lost most, the worst first."""
        mistakes = (mistake for game in self.games for mistake in game.mistakes)
        return nlargest(WORST_POSITIONS, mistakes, key=lambda mistake: mistake.loss)


def sum_up(games: Sequence[ReviewedGame], player: str | None) -> Review:
    played = Counter(name for game in games for name in {game.white: 1, game.black: 1} if player in (None, name))
    faults: dict[str, list[Mistake]] = {name: [] for name in played}
    for mistake in (mistake for game in games for mistake in game.mistakes):
        faults[mistake.player].append(mistake)
    players = [
        ReviewedPlayer(
            name,
            played[name],
            {kind: sum(mistake.kind == kind for mistake in own) for kind in KINDS},
            {phase: sum(mistake.phase == phase for mistake in own) for phase in PHASES},
            round(sum(mistake.loss for mistake in own), 3),
        )
        for name, own in faults.items()
    ]
    return Review(list(games), players)


def annotated(game: PlayedGame, mistakes: Sequence[Mistake]) -> str:
    """Each mistake gets its glyph and a comment, and the better line as a variation."""
    tree, last = tree_of(game)
    nodes = [ROOT, *tree.path(last)]
    for mistake in mistakes:
        board, played, node = game.board(mistake.ply - 1), tree[nodes[mistake.ply]], nodes[mistake.ply - 1]
        mark(played, mistake.kind, mistake.loss, board.san(mistake.better))
        for move in mistake.line:
            node = tree.play(board, node, move)
    return as_pgn(game, tree, last)


def mark(played: Node, kind: str, loss: float, better: str) -> None:
    """Its glyph takes the place of any other that judges the move."""
    played.comment = f"{played.comment} {kind.capitalize()}: it loses {loss:.0%}; {better} was better.".strip()
    played.glyphs[:] = [GLYPHS[kind], *(glyph for glyph in played.glyphs if glyph > max(GLYPHS.values()))]


def as_book(review: Review) -> Iterator[str]:
    return (f"{fen}\n" for fen in dict.fromkeys(mistake.fen for mistake in review.worst()))
