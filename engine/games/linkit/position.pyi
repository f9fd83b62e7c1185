from tilefish.engine.core.position import Position
from tilefish.engine.games.linkit.notation import Layout
from tilefish.engine.games.linkit.weights import Weights

MOVE_FEATURES: tuple[int, ...]

class LinkItPosition(Position):
    def __init__(self, layout: Layout, weights: Weights) -> None: ...
    def layout(self) -> Layout: ...
