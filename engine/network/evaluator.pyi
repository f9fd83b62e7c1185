from tilefish.engine.core.position import Position

class Evaluator:
    def score(self, position: Position) -> int: ...
