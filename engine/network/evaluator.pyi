from tilefish.engine.core.position import Position
from tilefish.engine.network.policy import Policy

class Evaluator:
    policy: Policy | None
    def score(self, position: Position) -> int: ...
