from tilefish.engine.core.position import Position
from tilefish.engine.games.sitrang.notation import Layout
from tilefish.engine.games.sitrang.weights import Weights

MOVE_FEATURES: tuple[int, ...]

class SitrangPosition(Position):
    def __init__(self, layout: Layout, weights: Weights) -> None: ...
    def layout(self) -> Layout: ...
