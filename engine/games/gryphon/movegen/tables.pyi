from collections.abc import Sequence

from tilefish.engine.games.gryphon.movegen.rulebook import Kind

class Rulebook:
    letters: str
    levels: dict[str, int]
    def __init__(
        self, kinds: Sequence[Kind], levels: dict[str, int], weights: dict[str, object], identity: int, extra_wins: bool
    ) -> None: ...
