"""What a page can do to a game that has begun.

A change names the node that the page saw, so one from a tab that has fallen behind adds to the tree or does nothing,
and a repeated one does no more. Each returns the node to look at next, or None to stay.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from tilefish.arena.analysis.mistakes import LINE_PLIES
from tilefish.arena.pgn.tree import ROOT
from tilefish.arena.pgn.variations import one_line
from tilefish.engine.errors import InputError, check_range
from tilefish.engine.game import Game
from tilefish.engine.notation import PLAYERS
from tilefish.web.fields import Fields
from tilefish.web.library.saved_game import (
    MAX_NODES,
    MAX_PLIES,
    MAX_REVIEWED_PLIES,
    WINS,
    Mark,
    MarkedMistake,
    MistakeKind,
    Outcome,
    Removal,
    Reviewed,
    SavedGame,
    Share,
)

MAX_COMMENT_LENGTH = 10_000
MOVE_GLYPHS = range(1, 7)  # from ! to ?!
LONGEST_TIME = 1 << 40

Change = Callable[[SavedGame, Game, int, Fields], int | None]


@dataclass
class _FoundMistake:
    kind: MistakeKind
    loss: Share
    line: Annotated[list[str], Meta(min_length=1, max_length=LINE_PLIES)]


@dataclass
class _Found:
    share: Share
    mistake: _FoundMistake | None = None


def play(saved: SavedGame, game: Game, node: int, request: Fields) -> int:
    """A person's move goes on with the game if it is theirs to make, and else starts a variation."""
    is_theirs = node == saved.head and not saved.outcome and saved.players[saved.turn].engine is None
    child = _add(saved, game, node, [request.text("move")])
    if is_theirs:
        saved.paused = False
        _advance(saved, child, request)
    return child


def reply(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    """An engine's move. Of two tabs' engines the first is heard."""
    player = saved.players[saved.turn]
    if node == saved.head and player.engine and not (saved.outcome or saved.paused or saved.deleted):
        child = _add(saved, game, node, [request.text("move")])
        saved.levels[child] = player.level or 0
        _advance(saved, child, request)


def add_line(saved: SavedGame, game: Game, node: int, request: Fields) -> int:
    end = _add(saved, game, node, request.texts("moves", 1, MAX_PLIES))
    if saved.study and node == saved.head and not saved.outcome:
        _move_head(saved, end)
    return end


def undo(saved: SavedGame, game: Game, node: int, request: Fields) -> int | None:
    """Goes back to a person's last decision before the node. The moves stay in the tree."""
    tree, is_watched = saved.tree, all(player.engine for player in saved.players)
    if request.number("head", 0, MAX_NODES) != saved.head or node not in (ROOT, *tree.path(saved.head)):
        return None
    decisions = [step for step in tree.path(node) if is_watched or saved.players[tree[step].side].engine is None]
    if node == saved.head and node in saved.verdicts and not saved.study:
        saved.undone.append(Mark(node, saved.verdicts.pop(node)))
    elif decisions:
        saved.undone.append(Mark(saved.head, None))
        saved.head = tree[decisions[-1]].parent
    saved.paused, saved.spent = is_watched, 0
    return saved.head


def redo(saved: SavedGame, game: Game, node: int, request: Fields) -> int | None:
    if request.number("head", 0, MAX_NODES) != saved.head or not saved.undone:
        return None
    mark = saved.undone.pop()
    saved.head, saved.spent = mark.head, 0
    saved.tree.make_main_line(mark.head)
    if mark.verdict:
        saved.verdicts[mark.head] = mark.verdict
    return saved.head


def resign(saved: SavedGame, game: Game, node: int, request: Fields) -> int:
    side = request.number("side", 0, 1)
    if not saved.outcome:
        _end(saved, Outcome(WINS[1 - side], f"{PLAYERS[side]} resigned"))
    return saved.head


def flag(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    if node == saved.head and (clocks := saved.clocks) and not (saved.outcome or saved.paused):
        _end(saved, Outcome(WINS[1 - saved.turn], f"{PLAYERS[saved.turn]} ran out of time", "time forfeit"))
        saved.spent = clocks[saved.turn]


def pause(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    saved.paused = True
    if node == saved.head:
        saved.spent = _spent(saved, request)


def play_on(saved: SavedGame, game: Game, node: int, request: Fields) -> int:
    """The game goes on from the node, with the same players."""
    if node != saved.head:
        _move_head(saved, node)
    saved.paused = False
    return node


def promote(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    """The variation changes places with the line that it branches from."""
    tree = saved.tree
    branches = [step for step in tree.path(node) if tree[tree[step].parent].children[0] != step]
    if len(branches) > 1:
        siblings = tree[tree[branches[-1]].parent].children
        siblings.insert(0, siblings.pop(siblings.index(branches[-1])))
    else:
        make_main_line(saved, game, node, request)


def make_main_line(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    if node not in (ROOT, *saved.tree.path(saved.head)):
        # A line that was once played out ends where it did, whatever was tried after that.
        line = saved.tree.path(saved.tree.end(node))
        _move_head(saved, next((step for step in line[line.index(node) :] if step in saved.verdicts), line[-1]))
        _wait(saved)


def remove(saved: SavedGame, game: Game, node: int, request: Fields) -> int:
    if node == ROOT:
        raise InputError("the start of a game cannot be deleted")
    parent, head = saved.tree[node].parent, saved.head
    siblings = saved.tree[parent].children
    saved.removed.append(Removal(node, siblings.index(node), head))
    if node in saved.tree.path(head):
        _move_head(saved, parent)
        _wait(saved)
    siblings.remove(node)
    saved.undone = [mark for mark in saved.undone if saved.holds(mark.head)]
    return parent


def restore(saved: SavedGame, game: Game, node: int, request: Fields) -> int | None:
    """Puts back the line that was deleted last."""
    if not saved.removed or saved.removed[-1].node != request.number("removed", 0, MAX_NODES):
        return None
    removal = saved.removed[-1]
    _put_back(saved, removal.node)
    if saved.head == saved.tree[removal.node].parent and removal.node in saved.tree.path(removal.head):
        _put_back(saved, removal.head)
        _move_head(saved, removal.head)
    return removal.node


def comment(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    """What another tab has written meanwhile is kept too."""
    text, present = one_line(request.text("text")), saved.tree[node].comment
    check_range("the length of a comment", len(text), 0, max(MAX_COMMENT_LENGTH, len(present)))
    if present != one_line(request.text("was")):
        text = present if text in present else one_line(f"{present} {text}")
    saved.tree[node].comment = text


def judge(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    """Marks the move with a glyph from ! to ?!, or with none for 0."""
    glyph, marked = request.number("glyph", 0, MOVE_GLYPHS[-1]), saved.tree[node]
    marked.glyphs = [glyph] * bool(glyph) + [other for other in marked.glyphs if other not in MOVE_GLYPHS]


def review(saved: SavedGame, game: Game, node: int, request: Fields) -> None:
    """Keeps what a review has `found`, by node. Each better line becomes a variation."""
    found = request.typed("found", dict[str, _Found], "a review's findings")
    check_range("the number of plies in a review", len(found) - 1, 0, MAX_REVIEWED_PLIES)
    for judged in [index for index in range(len(saved.tree.nodes)) if str(index) in found and saved.holds(index)]:
        share, mistake = found[str(judged)].share, found[str(judged)].mistake
        saved.reviewed[judged] = Reviewed(share)
        if mistake and judged != ROOT:
            parent = saved.tree[judged].parent
            if (better := _add(saved, game, parent, mistake.line[:1])) != parent:
                _add(saved, game, better, mistake.line[1:])
                saved.reviewed[judged].mistake = MarkedMistake(mistake.kind, mistake.loss, better)


def _add(saved: SavedGame, game: Game, node: int, moves: list[str]) -> int:
    _put_back(saved, node)
    board, tree = saved.board_at(game, node), saved.tree
    for move in moves:
        if board.result() != "*":
            break
        _revive(saved, node, board.parse_move(move))
        node = tree.play(board, node, move)
    if board.ply > MAX_PLIES or len(tree.nodes) > MAX_NODES:
        raise InputError(f"a game is limited to {MAX_PLIES:,} plies in a line, and {MAX_NODES:,} in all its variations")
    return node


def _revive(saved: SavedGame, parent: int, move: str) -> None:
    """A deleted move that is made again is the same node, so that what followed it can still be put back."""
    for index, removal in enumerate(saved.removed):
        node = saved.tree[removal.node]
        if (node.parent, node.move) == (parent, move):
            saved.tree[parent].children.append(removal.node)
            saved.removed[index : index + 1] = [Removal(child, 0, removal.head) for child in node.children]
            node.children = []
            return


def _put_back(saved: SavedGame, node: int) -> None:
    path = set(saved.tree.path(node))
    for removal in saved.removed:
        if removal.node in path:
            saved.tree[saved.tree[removal.node].parent].children.insert(removal.place, removal.node)
    saved.removed = [removal for removal in saved.removed if removal.node not in path]
    saved.tree.make_main_line(saved.head)


def _advance(saved: SavedGame, child: int, request: Fields) -> None:
    if saved.clock and (clocks := saved.clocks):
        left = max(clocks[saved.turn] - _spent(saved, request), 0)
        saved.tree[child].clock = left + round(1000 * saved.clock.increment)
    _move_head(saved, child)


def _spent(saved: SavedGame, request: Fields) -> int:
    return request.number("spent", 0, LONGEST_TIME) if "spent" in request else saved.spent


def _move_head(saved: SavedGame, node: int) -> None:
    saved.tree.make_main_line(node)
    saved.head, saved.undone, saved.spent = node, [], 0


def _end(saved: SavedGame, verdict: Outcome) -> None:
    saved.verdicts[saved.head], saved.undone = verdict, []


def _wait(saved: SavedGame) -> None:
    """Rearranging the tree sets no engine and no clock going."""
    saved.paused = bool(saved.clock) or any(player.engine for player in saved.players)


CHANGES: dict[str, Change] = {
    change.__name__: change
    for change in (
        *(play, reply, add_line, undo, redo, resign, flag, pause, play_on),
        *(promote, make_main_line, remove, restore, comment, judge, review),
    )
}
