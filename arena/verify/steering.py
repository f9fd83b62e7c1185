"""Chooses moves that are likely to show a fault, for any game."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from random import Random

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError

CANDIDATES = 8
RARITY_CANDIDATES = 40
MOST_TURN_KEEPERS = 5
LONGEST_FOLLOW_UP = 5
DRAWING_CLOCK = 100


class Rarity:
    """Prefers the kinds of move that it has chosen least often. A move's kind is what it does to the FEN."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._chosen: Counter[Hashable] = Counter()

    def move(self, board: Board) -> str:
        """A legal move of a rare kind."""
        moves, before, by_letter = board.legal_moves, board.fen().split(), self._rng.random() < 0.5
        kinds = {}
        for move in self._rng.sample(moves, min(len(moves), RARITY_CANDIDATES)):
            board.push(move)
            changes = (_change(old, new, by_letter) for old, new in zip(before, board.fen().split(), strict=False))
            kinds[move] = (board.turn, board.result(), *changes)
            board.pop()
        rarest = min(kinds, key=lambda move: self._chosen[kinds[move]])
        self._chosen[kinds[rarest]] += 1
        return rarest


def _change(old: str, new: str, by_letter: bool) -> Hashable:
    """What happened to one field of a FEN: which letters came and went, or only how many of each player's."""
    if old == new or (old.isdigit() and new.isdigit()):
        return new == "0"
    letters = Counter(filter(str.isalpha, new))
    letters.subtract(filter(str.isalpha, old))
    if by_letter and "/" in old:
        return frozenset(entry for entry in letters.items() if entry[1])
    white = sum(count for letter, count in letters.items() if letter.isupper())
    return white, letters.total() - white


def follow_up(board: Board, rng: Random) -> Iterator[None]:
    """Plays on until each player's moves have been seen, and yields at each position.

    Where a ply can keep the turn, the list of moves hides much, so those plies are tried and taken back.
    """
    for handovers in range(2):
        for _ in range(LONGEST_FOLLOW_UP):
            if board.result() != "*":
                return
            moves, mover = board.legal_moves, board.position.side
            keepers = _turn_keepers(board)
            for move in rng.sample(keepers, min(len(keepers), MOST_TURN_KEEPERS)):
                board.push(move)
                yield
                board.pop()
            if handovers:
                return
            board.push(rng.choice([move for move in moves if move not in keepers] or moves))
            yield
            if board.position.side != mover:
                break


def _turn_keepers(board: Board) -> list[str]:
    position, mover, keepers = board.position, board.position.side, []
    for name in position.move_codes():
        position.play(name)
        if position.side == mover:
            keepers.append(board.game.write_move(name))
        position.take_back()
    return keepers


def near_the_clocks_end(board: Board, plies: int) -> Board:
    """The position as a root, so many plies before the draw by the clock, if its FEN has one."""
    fields = board.fen().split()
    counters = [index for index, field in enumerate(fields) if field.isdigit()]
    if len(counters) == 2:
        fields[counters[0]], fields[counters[1]] = str(DRAWING_CLOCK - plies), str(DRAWING_CLOCK)
    try:
        return Board(board.game, " ".join(fields))
    except InputError:
        return board


def any_move(board: Board, keys: list[int], rng: Random) -> str:
    """Plays at random."""
    return rng.choice(board.legal_moves)


def repeating_move(board: Board, keys: list[int], rng: Random) -> str:
    """Steers for a threefold repetition, which random play hardly ever reaches."""
    moves, seen = board.legal_moves, set(keys)

    def repeats() -> bool:
        return board.position.key in seen

    def allows_a_repeat() -> bool:
        return any(_after(board, reply, repeats) for reply in board.legal_moves)

    rng.shuffle(moves)
    for wanted in (repeats, allows_a_repeat) if len(keys) > 4 else ():
        for move in moves:
            if _after(board, move, wanted):
                return move
    return moves[0]


def idle_move(board: Board, keys: list[int], rng: Random) -> str:
    """Steers for the draw by the clock: of a few moves, the one that leaves the FEN's counters highest."""

    def counters() -> int:
        is_won = board.result() in ("1-0", "0-1")
        return -1 if is_won else sum(int(field) for field in board.fen().split() if field.isdigit())

    return max(rng.choices(board.legal_moves, k=CANDIDATES), key=lambda move: _after(board, move, counters))


def _after(board: Board, move: str, ask: Callable[[], int]) -> int:
    board.push(move)
    answer = ask()
    board.pop()
    return answer
