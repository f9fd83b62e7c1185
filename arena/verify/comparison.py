"""Compares one position, or one tree, and narrows a difference down to a single position."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tilefish.arena.verify.subject import RESULT_WORDS, Subject
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable
from tilefish.engine.notation import PLAYERS
from tilefish.engine.perft.counting import Perft


class Difference(NamedTuple):
    """What the engine has wrong, and the board at which that showed."""

    kind: str  # moves, fen, result, turn, count, crash or hang
    board: Board
    message: str
    missing: Sequence[str] = ()
    extra: Sequence[str] = ()
    duplicates: Sequence[str] = ()
    hint: str = ""
    rule: str = ""  # the words of the rule whose case showed it

    def as_json(self) -> dict[str, Any]:
        """The fields, with `root_fen`, `moves` and `fen` in the place of the board."""
        fields = self._asdict()
        del fields["board"]
        return {"root_fen": self.board.root_fen, "moves": self.board.moves, "fen": self.board.fen()} | fields


def compare_position(subject: Subject, board: Board) -> Difference | None:
    answers = subject.show(board, subject.queries)
    found = _compare_moves(subject, board, answers)
    fen = board.fen()
    if (theirs := answers.get("fen", fen)) != fen and _canonical_fen(board, theirs) != fen:
        message = f"its FEN is {printable(theirs[:500])}"
        cause = f"look at how it plays {board.moves[-1]}" if board.ply else "look at how it reads and writes FENs"
        return (found or Difference("fen", board, ""))._replace(kind="fen", message=message, hint=cause)
    turn = _compare_turn(board, answers)
    if found and turn:
        return found._replace(message=f"{found.message}, and {turn.message}")
    return found or _compare_result(board, answers) or turn


def compare_tree(subject: Subject, board: Board, depth: int) -> Difference | None:
    """Follows a count that differs down the tree. The board is left at the position where that ends."""
    found = None
    for left in range(depth, 1, -1):
        subject.show(board)
        branches, total = subject.divide(left)
        ours = board.game.by_move_text(Perft().divide(board.position, left))
        if not subject.divides:
            if total == sum(ours.values()):
                return found
            branches = [(move, _count_below(subject, board, move, left - 1)) for move in ours]
        theirs = dict(branches)
        # Some engines leave out the moves that have nothing below them.
        wrong = [move for move in ours | theirs if theirs.get(move, 0) != ours.get(move, 0)]
        if not wrong and len(theirs) == len(branches) and total == sum(ours.values()):
            return found
        if here := compare_position(subject, board):
            return here
        counts = f"{theirs.get(wrong[0], 0)} below {wrong[0]}, not {ours.get(wrong[0], 0)}" if wrong else ""
        message = f"'go perft {left}' counts {counts or f'{total} in {len(branches)} lines, not {sum(ours.values())}'}"
        hint = "smaller counts from here agree, so look at its unmake, its hash table or its bulk counting"
        found = Difference("count", board.copy(), message, hint=hint)
        if not wrong or wrong[0] not in ours:
            return found
        board.push(wrong[0])
    return compare_position(subject, board) or found


def with_cause(subject: Subject, difference: Difference) -> Difference:
    """If the moves are right when the position is sent as a FEN, finds the last move that the engine plays wrongly."""
    if difference.kind != "moves":
        return difference
    moves, earlier = difference.board.moves, difference.board.copy()
    for ply in range(len(moves), -1, -1):
        board = Board(earlier.game, earlier.fen())
        board.extend(moves[ply:])
        if _compare_moves(subject, board, subject.show(board, subject.queries)):
            if ply == len(moves):
                break
            hint = f"from a FEN after ply {ply + 1} its moves are right, so look at how it plays {moves[ply]}"
            return difference._replace(hint=hint)
        if ply:
            earlier.pop()
    return difference


def _count_below(subject: Subject, board: Board, move: str, depth: int) -> int:
    board.push(move)
    subject.show(board)
    board.pop()
    return subject.divide(depth)[1]


def _compare_turn(board: Board, answers: dict[str, str]) -> Difference | None:
    if "p1turn" not in answers or (theirs := answers["p1turn"]).lower() == str(board.turn == "w").lower():
        return None
    player = PLAYERS[board.position.side]
    return Difference("turn", board, f"'query p1turn' gives {printable(theirs[:60])!r}, but {player} is to move")


def _compare_result(board: Board, answers: dict[str, str]) -> Difference | None:
    result = board.result()
    for question, ours in (("result", RESULT_WORDS[result]), ("gameover", str(result != "*").lower())):
        if question in answers and (theirs := answers[question]).lower() != ours:
            answer = "its result is" if question == "result" else "'query gameover' gives"
            reason = "" if result == "*" else f" ({board.game.ending(board)})"
            return Difference("result", board, f"{answer} {printable(theirs[:60])!r}, not {ours!r}{reason}")
    return None


def _compare_moves(subject: Subject, board: Board, answers: dict[str, str]) -> Difference | None:
    named = Counter(subject.read_moves(answers.get("moves", "")))
    if "moves" in answers and (found := _compare_lists(board, named, "query moves")):
        return found._replace(hint=subject.complaint)
    if not subject.has_perft:
        return None
    branches, total = subject.divide(1)
    if not subject.divides:
        legal = len(board.legal_moves)
        return None if total == legal else Difference("count", board, f"'go perft 1' counts {total}, not {legal}")
    listed: Counter[str] = Counter()
    for move, count in branches:
        listed[move] += count
    if found := _compare_lists(board, +listed, "go perft 1"):
        return found._replace(hint=subject.complaint)
    return (
        Difference("count", board, f"'go perft 1' lists {len(listed)} moves but counts {total}")
        if total != len(listed)
        else None
    )


def _compare_lists(board: Board, theirs: Counter[str], source: str) -> Difference | None:
    ours = set(board.legal_moves)
    missing, extra = sorted(ours - theirs.keys()), sorted(theirs.keys() - ours)
    duplicates = sorted(move for move, count in theirs.items() if count > 1)
    if not (missing or extra or duplicates):
        return None
    message = f"'{source}' does not list exactly the {len(ours)} legal moves"
    return Difference("moves", board, message, missing, extra, duplicates)


def _canonical_fen(board: Board, fen: str) -> str | None:
    """None too if reading had to correct it: a castling right that should have gone is a fault."""
    warnings: list[str] = []
    try:
        canonical = Board(board.game, fen, warn=warnings.append).fen()
    except InputError:
        return None
    return None if warnings else canonical
