from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.network.policy import Policy
from tilefish.engine.network.tfnet import Shape

HIDDEN_UNIT_ONE: int
OUTPUT_WEIGHT_ONE: int
OUTPUT_BIAS_ONE: int
HIDDEN_STEP: int
MOST_HIDDEN: int

class Network:
    shape: Shape
    fingerprint: str
    policy: Policy | None
    def __init__(self, shape: Shape, arrays: memoryview, policy: Policy | None) -> None: ...
    def arrays(self) -> bytes: ...
    def evaluator(self) -> Evaluator: ...
