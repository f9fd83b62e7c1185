"""MCTS on a user's own model."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilefish.engine.arguments import wrong_type
from tilefish.engine.core.memory import Block
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.learning.guided_tree import GuidedTree
from tilefish.engine.search.mcts.driver import SIMULATIONS_AT_DEPTH_1, depth_of, in_order, set_limits
from tilefish.engine.search.plan import RawResult, SearchPlan

Model = Callable[[NDArray[np.float32], NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]]
ROUNDING = 1e-3  # by which a value may lie beyond 1


class GuidedMcts:
    """Each search has a new tree, since the model may have learnt meanwhile, or may itself be searching."""

    path_dependent = False

    def __init__(self, hash_mb: int, game: Game, model: Model, batch_size: int) -> None:
        self._hash_mb, self._model, self._batch_size = hash_mb, model, batch_size
        self._spaces, self._win_scale = game.spaces(), game.tuning.win_scale

    def clear(self) -> None:
        """There is nothing to forget."""

    def run(self, plan: SearchPlan) -> RawResult:
        """Searches until a limit, or until a move is found that wins at once."""
        set_limits(plan)
        control, tree = plan.control, GuidedTree(Block(self._hash_mb), plan.position.copy(), plan.root_moves)
        self._simulate(tree, 1)
        reported = 0
        while not (tree.solved or control.stopped):
            if plan.report and control.nodes >= SIMULATIONS_AT_DEPTH_1 * (reported + 1) ** 2:
                reported = depth_of(control.nodes)
                plan.report(self._result(plan, tree))
            self._simulate(tree, min(self._batch_size, control.node_limit - control.nodes))
            control.count(tree.simulations - control.nodes)
        return self._result(plan, tree)

    def _simulate(self, tree: GuidedTree, most: int) -> None:
        observations = np.empty((most, *self._spaces.planes), np.float32)
        masks = np.empty((most, self._spaces.actions), np.bool_)
        if rows := tree.gather(observations.reshape(most, -1), masks):
            tree.complete(*_checked(self._model(observations[:rows], masks[:rows].copy()), masks[:rows]))

    def _result(self, plan: SearchPlan, tree: GuidedTree) -> RawResult:
        (score, codes), *others = tree.lines(plan.multipv, self._win_scale)
        lines = in_order(score, codes, others)
        return RawResult(lines, depth_of(tree.simulations), tree.seldepth, tree.hashfull, tree.visits())


def _checked(answer: object, masks: NDArray[np.bool_]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise wrong_type("what the evaluator returns", answer, "a pair, (priors, values)")
    priors, values = (np.asarray(part).astype(np.float32, copy=False) for part in answer)
    if priors.shape != masks.shape:
        raise InputError(f"the evaluator's priors must have the masks' shape, {masks.shape}, not {priors.shape}")
    if values.shape not in ((len(masks),), (len(masks), 1)):
        raise InputError(f"the evaluator's values must have the shape {(len(masks),)}, not {values.shape}")
    legal = priors[masks]
    if len(wrong := legal[~(np.isfinite(legal) & (legal >= 0))]):
        raise InputError(
            f"the evaluator gave a legal move the prior {wrong[0]:g}; priors are probabilities, not logits"
        )
    if len(wrong := values[~(np.abs(values) <= 1 + ROUNDING)]):
        raise InputError(f"the evaluator's values must be from -1 to 1, not {wrong[0]:g}")
    return priors, values.reshape(-1)
