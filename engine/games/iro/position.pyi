from tilefish.engine.core.position import Position
from tilefish.engine.games.iro.notation import Layout
from tilefish.engine.games.iro.weights import Weights

MOVE_FEATURES: tuple[int, ...]

class IroPosition(Position):
    def __init__(self, layout: Layout, weights: Weights) -> None: ...
    def layout(self) -> Layout: ...
