"""A game's rule cases: positions just before a rule decides something, with the moves that make it decide.

They are in `NAME.cases.toml` in the game's folder; docs/verify.md has the format.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.game import Game

CLAIM_MARKS = ("+", "-", "=")
CLOSELY_WATCHED_PLIES = 16


class Case(NamedTuple):
    """One line of play. `claims` say, by ply, what holds there: `+legal`, `-illegal`, `=result` or `=side`."""

    rule: str
    fen: str
    moves: tuple[str, ...]
    claims: tuple[tuple[int, str], ...]

    def watches(self, ply: int) -> bool:
        """Whether the position after so many moves is compared. An engine replays a long case for each."""
        return ply <= CLOSELY_WATCHED_PLIES or any(ply == claimed for claimed, _ in self.claims)


def read_cases(game: Game, name: str | None = None) -> list[Case]:
    """The cases as they are written; none if the game has no such file. `name` is a game whose cases it borrows."""
    path = Path(game.data_file(f"{name or game.name}.cases.toml"))
    if not path.exists():
        return []
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    rules = [rule for rule in document["rule"] if name is None or rule.get("lend", True)]
    own = [_parse_case(rule["says"], text) for rule in rules for text in rule["cases"]]
    return own + (read_cases(game, document["borrow"]) if "borrow" in document else [])


def images(game: Game, case: Case) -> list[Case]:
    """The case itself, then under each of the game's other symmetries. Only the claims' plies carry over."""
    symmetries = game.symmetries()
    fen = Board(game, case.fen).root_fen
    found = [case._replace(fen=fen)]
    if not symmetries:
        return found
    for symmetry in symmetries.group[1:]:
        if image := symmetries.map_fen(fen, symmetry):
            board, moves = Board(game, fen), []
            for move in case.moves:
                moves.append(symmetries.map_move(board, move, symmetry))
                board.push(move)
            claims = tuple((ply, "") for ply, _ in case.claims)
            found.append(Case(case.rule, Board(game, image).root_fen, tuple(moves), claims))
    return found


def in_rounds(game: Game, cases: list[Case]) -> Iterator[tuple[Case, bool]]:
    """Every case, then an image of each, and so on, so that a short check has seen every rule once.

    With each comes whether it is the last image of its case.
    """
    waiting = []
    for case in cases:
        first, *others = images(game, case)
        yield first, not others
        waiting.append(others)
    while waiting := [others for others in waiting if others]:
        for others in waiting:
            yield others.pop(0), not others


def _parse_case(rule: str, text: str) -> Case:
    fen, _, script = text.partition(" : ")
    moves: list[str] = []
    claims = []
    for word in script.split():
        if word.startswith(CLAIM_MARKS):
            claims.append((len(moves), word))
        else:
            moves.append(word)
    return Case(rule, fen, tuple(moves), tuple(claims))
