from tilefish.engine.core.position import Position

POLICY_UNITS: int
POLICY_SLOTS: int
POLICY_UNIT_ONE: int
POLICY_OUTPUT_ONE: int

class Policy:
    version: int
    features: int
    arrays: bytes
    def __init__(self, version: int, arrays: bytes) -> None: ...
    def ratings(self, position: Position) -> dict[int, int]: ...
