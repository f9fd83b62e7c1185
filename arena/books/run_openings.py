"""A run's openings, by their place in its order."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from tilefish.arena.books.book import Book, Opening
from tilefish.arena.books.generator import UNCHECKED, OpeningGenerator, standard_for
from tilefish.arena.settings import Settings
from tilefish.engine.game import Warn


class BookOpenings:
    """They must be asked for in order. Making it checks the first `wanted`, or those that are quick to check."""

    def __init__(self, settings: Settings, wanted: int | None, warn: Warn) -> None:
        assert settings.book is not None
        book = Book(settings.book, settings.game, settings.book_plies, warn)
        self._openings: Iterator[Opening] = book.openings(settings.seed, wanted)
        self._index = -1

    def __call__(self, index: int) -> Opening:
        """The book starts again when it runs out."""
        if index != self._index:
            self._opening = next(islice(self._openings, index - self._index - 1, None))
            self._index = index
        return self._opening


class GeneratedOpenings:
    """`known` has the FENs that earlier invocations made, and `store` hears of each new one before it is played."""

    def __init__(
        self, settings: Settings, known: Sequence[str], store: Callable[[str], None], with_moves: bool
    ) -> None:
        random_setups = settings.setup_mode == "random"
        standard = standard_for(settings.players, random_setups) if settings.level_openings else UNCHECKED
        start = Opening(settings.fen, settings.moves) if settings.fen else None
        self._generator = OpeningGenerator(
            settings.game, settings.seed, random_setups, settings.random_plies, standard, known, start
        )
        self._store, self._with_moves = store, with_moves
        self._index = -1

    def __call__(self, index: int) -> Opening:
        """Any that are missing before it are made too."""
        if index != self._index:
            fens, board = self._generator.fens, None
            while len(fens) <= index:
                board = next(self._generator)
                self._store(fens[-1])
            board = (board or self._generator.retrace(index)) if self._with_moves else None
            self._opening = Opening(board.root_fen, tuple(board.moves)) if board else Opening(fens[index])
            self._index = index
        return self._opening
