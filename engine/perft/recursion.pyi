from tilefish.engine.core.control import Control
from tilefish.engine.core.memory import Block
from tilefish.engine.core.position import Position

class Counter:
    def __init__(self, position: Position, control: Control, table: Block | None, counted_plies: int) -> None: ...
    def count(self, depth: int, part: int, parts: int) -> int: ...
