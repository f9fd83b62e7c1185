from tilefish.engine.core.position import Position
from tilefish.engine.games.sitrang.notation import Layout
from tilefish.engine.games.sitrang.units import Unit
from tilefish.engine.games.sitrang.weights import Weights

MOVE_FEATURES: tuple[int, ...]

class SitrangPosition(Position):
    def __init__(self, layout: Layout, army: tuple[Unit, ...], weights: Weights) -> None: ...
    def layout(self) -> Layout: ...
