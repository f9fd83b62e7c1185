from collections.abc import Callable

from tilefish.engine.search.alphabeta.pvs import AlphaBeta

PROVEN: int

def plies_to_end(score: int) -> int: ...

class Root:
    on_move: Callable[[int, int, int], None] | None
    on_bound: Callable[[int, int, list[int], bool], None] | None
    failed_high: bool
    best_move_effort: float
    def __init__(self, search: AlphaBeta, codes: set[int] | None, seed: int) -> None: ...
    def __len__(self) -> int: ...
    def first_move(self) -> int: ...
    def find_line(self, depth: int, skipped: int, guess: int) -> tuple[int, list[int]] | None: ...
