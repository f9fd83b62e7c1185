from tilefish.engine.core.position import Position

HIDDEN_UNIT_ONE: int
OUTPUT_WEIGHT_ONE: int
HIDDEN_STEP: int
MOST_HIDDEN: int

class Network:
    fingerprint: str
    board_planes: int
    fact_planes: int
    hidden: int
    def __init__(
        self,
        fingerprint: str,
        board_planes: int,
        fact_planes: int,
        hidden: int,
        output_bias: int,
        output_scale: int,
        weights: bytes,
    ) -> None: ...

class Evaluator:
    def __init__(self, network: Network | None) -> None: ...
    def score(self, position: Position) -> int: ...
