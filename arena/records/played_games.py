"""Games from PGN files and runs, and back to PGN."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import zip_longest

from tilefish.arena.game_record import GameRecord
from tilefish.arena.pgn import writer
from tilefish.arena.pgn.reader import RESULTS, STANDARD_VARIANTS, PgnGame
from tilefish.arena.pgn.scores import read_score
from tilefish.arena.pgn.terminations import termination_of
from tilefish.arena.pgn.tree import ROOT, MoveTree
from tilefish.arena.pgn.variations import one_line, read_tree, write_tree
from tilefish.arena.records.sources import pgn_games
from tilefish.arena.records.stored_run import JOURNAL, RUN, StoredRun, read_run
from tilefish.engine.arguments import check_path, check_type, wrong_type
from tilefish.engine.board import Board, resolve_game
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.files.lines import in_file
from tilefish.engine.files.writing import replace_file
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import canonical_name, find_game, games_under
from tilefish.engine.search.results import Score

OWN_TAGS = ("white", "black", "result", "variant", "fen", "setup")  # a game has these as fields
BLANK_TAGS = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}


@dataclass(frozen=True)
class PlayedGame:
    """A game's record. `scores` (the movers', or None) and `comments` have an entry for each move.

    >>> played = PlayedGame("chess", "startpos", ["f2f3", "e7e5", "g2g4", "d8h4"], "0-1", white="Fool")
    >>> played.board().ending()
    'checkmate'
    """

    game: str
    fen: str
    moves: list[str]
    result: str = "*"
    white: str = "?"
    black: str = "?"
    termination: str = "unknown"
    scores: list[Score | None] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)
    _rules: Game | None = field(default=None, repr=False, compare=False)
    _variations: tuple[str, MoveTree] | None = field(default=None, repr=False, compare=False)  # and their FEN

    def board(self, ply: int | None = None) -> Board:
        """A new board after so many of the moves, or all.

        >>> PlayedGame("chess", "startpos", ["e2e4", "e7e5"]).board(1).turn
        'b'
        """
        board = Board(self._rules or self.game, self.fen)
        board.extend(self.moves[:ply])
        return board


def read_games(path: StrPath, *, game: str = "chess", roster: StrPath | None = None) -> Iterator[PlayedGame]:
    """The games of a PGN file or of a run's folder, one at a time. `game` is that of PGN with no Variant tag.

    >>> write_games("fool.pgn", [PlayedGame("chess", "startpos", ["f2f3", "e7e5", "g2g4", "d8h4"], "0-1")])
    >>> [(played.result, len(played.moves)) for played in read_games("fool.pgn")]
    [('0-1', 4)]
    """
    path, usual = os.fspath(check_path("path", path)), resolve_game(game, None)
    rules_file = None if roster is None else os.fspath(check_path("roster", roster))
    return games_in(path, usual, lambda message: warnings.warn(message, stacklevel=3), rules_file)


def games_in(path: str, usual: Game, warn: Warn, rules_file: str | None = None) -> Iterator[PlayedGame]:
    """The usual game's rules file serves unless another is given."""
    rules_file = rules_file or usual.rules_file
    rules_of = rules_under(rules_file)
    if os.path.basename(path) in (RUN, JOURNAL):
        path = os.path.dirname(path) or "."
    if not os.path.isdir(path):
        return _read_pgn(path, usual.name, rules_of, lambda message: warn(str(in_file(path, InputError(message)))))
    run = read_run(path)
    rules = rules_of_run(path, run, rules_file)
    return (from_record(rules, record) for record in run.games(path))


def rules_under(rules_file: str | None) -> Callable[[str], Game]:
    """Finds a game by its name, with the file if that is for it."""
    from_file = games_under(rules_file) if rules_file else {}
    return lambda name: from_file.get(find_game(name).name) or find_game(name)


def rules_of_run(path: str, run: StoredRun, rules_file: str | None) -> Game:
    game = rules_under(rules_file)(str(run.settings.get("game")))
    if run.settings.get("roster") and game.rules_file is None:
        raise InputError(f"the run in {path} was played with a roster, whose file must be given")
    return game


def write_games(path: StrPath, games: Iterable[PlayedGame | Board]) -> None:
    """Replaces the file with the games as PGN, or leaves it as it was. Variations that were read are kept.

    >>> board = Board("iro")
    >>> board.push("b2d4")
    >>> write_games("mine.pgn", [board])
    """
    if not isinstance(games, Iterable):
        raise wrong_type("games", games, "a list of games")
    replace_file(check_path("path", path), (_written(number, game) for number, game in enumerate(games)))


def from_record(game: Game, record: GameRecord) -> PlayedGame:
    book_plies = len(record.moves) - len(record.notes)
    comments = ["book"] * book_plies + [writer.note_comment(game, note) for note in record.notes]
    comments[-1:] = [f"{last} {record.reason}".strip() for last in comments[-1:]]
    scores = [None] * book_plies + [note.score for note in record.notes]
    tags = {name: value for name, value in writer.record_tags(record).items() if name.lower() not in OWN_TAGS}
    first = game.name, record.fen, list(record.moves), record.result, record.white, record.black
    return PlayedGame(*first, record.termination, scores, comments, tags, game)


def from_pgn(record: PgnGame, text: str, usual: str, rules_of: Callable[[str], Game], warn: Warn) -> PlayedGame:
    """An error names its line."""
    try:
        name = usual if record.variant in STANDARD_VARIANTS else canonical_name(record.variant)
    except InputError as error:
        raise InputError(f"line {record.line}: {error}") from None
    board = record.replay(record.named_rules(name) or rules_of(name), 0, warn)
    tags, tree, last = read_tree(board, record.line, text, warn)
    comments = [tree[index].comment for index in tree.path(last)]
    return PlayedGame(
        *(name, board.root_fen, board.moves, record.result),
        *(record.tags.get("white", "?"), record.tags.get("black", "?")),
        termination_of(record.tags, text) if record.result != "*" else "unknown",
        [read_score(board.game, comment) for comment in comments],
        comments,
        {tag: value for tag, value in tags.items() if tag.lower() not in OWN_TAGS},
        board.game,
        (board.root_fen, tree),
    )


def _read_pgn(path: str, usual: str, rules_of: Callable[[str], Game], warn: Warn) -> Iterator[PlayedGame]:
    try:
        for record, text in pgn_games(path):
            yield from_pgn(record, text, usual, rules_of, warn)
    except InputError as error:
        raise in_file(path, error) from None


def tree_of(played: PlayedGame) -> tuple[MoveTree, int]:
    """A new tree of its moves, comments and variations, and the node of the last move."""
    board, (fen, read) = played.board(0), played._variations or ("", None)
    tree = deepcopy(read) if read and fen == board.root_fen else MoveTree.starting_at(board.root_fen)
    node = ROOT
    for move, comment in zip_longest(played.moves, played.comments[: len(played.moves)], fillvalue=""):
        node = tree.play(board, node, move)
        tree[node].comment = one_line(comment)
    tree.make_main_line(node)
    return tree, node


def as_pgn(played: PlayedGame, tree: MoveTree, last: int) -> str:
    start = played.board(0)
    return write_tree(start.game, start.root_fen, _tags(played), tree, last)


def _written(number: int, played: PlayedGame | Board) -> str:
    if isinstance(played, Board):
        played = PlayedGame(played.game.name, played.root_fen, played.moves, played.result(), _rules=played.game)
    try:
        return as_pgn(check_type(f"games[{number}]", played, PlayedGame), *tree_of(played))
    except InputError as error:
        raise type(error)(f"games[{number}]: {error}") from None


def _tags(played: PlayedGame) -> dict[str, str]:
    if played.result not in RESULTS.values():
        raise InputError(f"the result is 1-0, 0-1, 1/2-1/2 or *, not {quoted(str(played.result))}")
    for name in played.tags:
        if not name.replace("_", "").isalnum() or name.lower() in OWN_TAGS:
            raise InputError(f"a tag cannot be called {quoted(name)}")
    tags = BLANK_TAGS | played.tags | {"White": played.white, "Black": played.black, "Result": played.result}
    return {name: str(value) for name, value in tags.items()}
