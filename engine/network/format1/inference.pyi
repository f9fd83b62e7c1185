from tilefish.engine.network.evaluator import Evaluator

HIDDEN_STEP: int
MOST_HIDDEN: int

class CorrectingNetwork:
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
    def evaluator(self) -> Evaluator: ...
