"""The `position` command. Managers repeat the whole game every ply, so only what differs is played."""

from tilefish.engine.board import NULL_MOVE, Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game, Warn

USAGE = "position takes 'startpos', 'fen FEN' or 'setups WHITE BLACK', and then perhaps 'moves ...'"


class Positions:
    """`board` is the last position that was accepted. A search may read it until the next one is set."""

    def __init__(self, game: Game, warn: Warn) -> None:
        self.game = game
        self.board = Board(game)
        self.refused = False
        self._warn = warn
        self._root = ["startpos"]
        self._moves: list[str] = []  # as they were written

    def set(self, words: list[str], board_in_use: bool) -> None:
        """Applies the words wholly, or raises InputError. A board that is in use is replaced, not changed."""
        self.refused = True
        split = next((place for place, word in enumerate(words) if word.lower() == "moves"), len(words))
        root, moves = words[:split], words[split + 1 :]
        root[:1] = map(str.lower, root[:1])
        # A null move starts a new board, which cannot take it back.
        if root != self._root or board_in_use or NULL_MOVE in moves or self.board.ply != len(self._moves):
            board = Board(self.game, self._fen_of(root), warn=self._warn if root != self._root else _ignore)
            self.board = _played_on(board, moves)
        else:
            self._change_moves(moves)
        self._root, self._moves = root, moves
        self.refused = False

    def _change_moves(self, moves: list[str]) -> None:
        shared = _common_prefix(self._moves, moves)
        while self.board.ply > shared:
            self.board.pop()
        try:
            self.board.extend(moves[shared:])
        except InputError:
            self.board.extend(self._moves[shared:])
            raise

    def _fen_of(self, root: list[str]) -> str | None:
        match root:
            case ["startpos"]:
                return None
            case ["fen", *fields]:
                return " ".join(fields)
            case ["setups", white, black]:
                return self.game.fen_from_setups(white, black)
        raise InputError(f"{USAGE}, not {quoted(' '.join(root))}" if root else USAGE)


def _played_on(board: Board, moves: list[str]) -> Board:
    for ply, move in enumerate(moves, 1):
        try:
            if move == NULL_MOVE:
                board = board.after_null_move()
            else:
                board.push(move)
        except InputError as error:
            raise InputError(f"ply {ply}: {error}") from None
    return board


def _common_prefix(old: list[str], new: list[str]) -> int:
    if new[: len(old)] == old:
        return len(old)
    return next((ply for ply, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(new))


def _ignore(warning: str) -> None:
    pass
