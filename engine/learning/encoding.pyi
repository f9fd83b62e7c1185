import numpy as np
from numpy.typing import NDArray

from tilefish.engine.core.position import Position

def legal_actions(position: Position) -> list[int]: ...
def observation(position: Position, shape: tuple[int, int, int]) -> NDArray[np.float32]: ...
