"""The numbers by which a game fits the searches to itself."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """Scores are in the evaluation's units."""

    win_scale: int = 250  # a lead of this much wins about 73% of the points
    aspiration: int = 25  # half the first window around the last iteration's score
    futility: int = 80  # what one ply of quiet play may change
    late_moves: int = 4  # quiet moves tried at the last ply; deeper nodes try more
    reduction: int = 45  # hundredths of a ply, times log(depth) * log(move number)
    rating_weight: int = 16  # history points for each point of `rate_moves`
    quiescence_plies: int = 16  # how far noisy moves are followed
    quiescence_moves: int = 2  # and how many of them at each ply
    exploration: int = 100  # MCTS: hundredths
    prior_scale: int = 100  # MCTS: a move rated this much higher is e times as likely
    leaf_window: int = 200  # MCTS: how far from its parent's score a leaf's is worked out exactly
