from tilefish.engine.core.position import Position
from tilefish.engine.games.iro.notation import Layout
from tilefish.engine.games.iro.weights import Weights

class IroPosition(Position):
    def __init__(self, layout: Layout, weights: Weights) -> None: ...
    def layout(self) -> Layout: ...
