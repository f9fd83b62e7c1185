"""The numbers by which a game fits the searches to itself."""

from typing import Annotated, NamedTuple


class Range(NamedTuple):
    """What a parameter may be. SPSA tries it `step` higher and lower; a step of 0 leaves it alone."""

    least: int
    most: int
    step: int


class MctsRange(Range):
    """That of a parameter which only MCTS has."""


class Tuning(NamedTuple):
    """Scores are in the evaluation's units, margins in hundredths of `futility`, and reductions in those of a ply."""

    win_scale: int = 250  # a lead of this much wins about 73% of the points
    aspiration: Annotated[int, Range(1, 1000, 10)] = 25  # half the first window round the last iteration's score
    futility: Annotated[int, Range(1, 2000, 30)] = 80  # what one ply of quiet play may change
    late_moves: Annotated[int, Range(1, 200, 3)] = 4  # quiet moves tried at the last ply
    reduction: Annotated[int, Range(0, 300, 15)] = 45  # times log(depth) * log(move number)
    rating_weight: Annotated[int, Range(0, 100, 8)] = 16  # history points for each point of `rate_moves`
    quiescence_plies: Annotated[int, Range(0, 32, 3)] = 16  # how far noisy moves are followed
    quiescence_moves: Annotated[int, Range(1, 32, 1)] = 2  # and how many of them at each ply

    exploration: Annotated[int, MctsRange(1, 10_000, 12)] = 72  # PUCT's constant, in hundredths
    prior_scale: Annotated[int, MctsRange(1, 10_000, 0)] = 100  # with no policy, so much rating is e times as likely
    leaf_window: Annotated[int, MctsRange(1, 10_000, 50)] = 200  # how near its parent's score a leaf's is exact

    reverse_futility_margin: Annotated[int, Range(0, 1000, 35)] = 90  # for each ply
    improving_margin: Annotated[int, Range(0, 1000, 50)] = 90  # so much less if the evaluation has risen
    razoring_margin: Annotated[int, Range(0, 5000, 120)] = 300  # for each ply
    null_move_margin: Annotated[int, Range(1, 5000, 80)] = 200  # for each further ply of its reduction
    probcut_margin: Annotated[int, Range(0, 5000, 90)] = 250
    futility_margin: Annotated[int, Range(0, 2000, 60)] = 120
    futility_ply_margin: Annotated[int, Range(0, 1000, 40)] = 100
    noisy_exchange_margin: Annotated[int, Range(0, 1000, 40)] = 110  # what a move may lose, for each ply
    quiet_exchange_margin: Annotated[int, Range(0, 1000, 25)] = 50
    delta_margin: Annotated[int, Range(0, 5000, 80)] = 200
    singular_margin: Annotated[int, Range(0, 1000, 15)] = 32  # for each 16 plies
    double_extension_margin: Annotated[int, Range(0, 5000, 15)] = 25
    deeper_margin: Annotated[int, Range(0, 5000, 35)] = 70  # a reduced move that is so much better gets a ply more

    late_move_growth: Annotated[int, Range(0, 2000, 40)] = 100  # further quiet moves: hundredths, times depth squared
    null_move_reduction: Annotated[int, Range(100, 800, 70)] = 350
    base_reduction: Annotated[int, Range(-300, 400, 40)] = 75
    cut_node_reduction: Annotated[int, Range(-300, 400, 50)] = 130
    worsening_reduction: Annotated[int, Range(-300, 400, 50)] = 70
    minor_reduction: Annotated[int, Range(-300, 600, 70)] = 100
    noisy_tt_move_reduction: Annotated[int, Range(-300, 400, 50)] = 70
    cutoffs_reduction: Annotated[int, Range(-300, 400, 50)] = 60  # when many replies have been refuted at once
    pv_relief: Annotated[int, Range(-300, 400, 50)] = 70  # these take from a reduction
    former_pv_relief: Annotated[int, Range(-300, 400, 50)] = 60
    forced_relief: Annotated[int, Range(-300, 400, 50)] = 80
    threat_relief: Annotated[int, Range(-300, 400, 50)] = 80  # for a move that forces the other player
    noisy_relief: Annotated[int, Range(-300, 400, 50)] = 100
    killer_relief: Annotated[int, Range(-300, 400, 50)] = 70
    history_relief: Annotated[int, Range(0, 600, 50)] = 130  # for one full history table

    history_bonus: Annotated[int, Range(0, 2000, 80)] = 220  # for each ply; a table is full at 8,192
    history_penalty: Annotated[int, Range(0, 2000, 80)] = 220
    history_pruning: Annotated[int, Range(0, 30_000, 900)] = 2200  # for each ply
    refutation_bonus: Annotated[int, Range(0, 2000, 60)] = 100  # for a quiet move to which no reply was good enough
    evaluation_bonus: Annotated[int, Range(0, 10_000, 500)] = 800  # for a quiet move that gains `win_scale`
    capture_history: Annotated[int, Range(0, 2000, 100)] = 200  # rating points for a full table
    correction: Annotated[int, Range(0, 500, 35)] = 80  # hundredths
    clock_damping: Annotated[int, Range(0, 100, 20)] = 40  # hundredths of the evaluation, gone when the clock is

    # MCTS's values run from -1 to 1, and most of these are in hundredths.
    root_exploration: Annotated[int, MctsRange(1, 1000, 30)] = 150  # times `exploration`
    exploration_growth: Annotated[int, MctsRange(-10, 200, 6)] = 7  # for each doubling of a node's visits
    unrest_exploration: Annotated[int, MctsRange(0, 2000, 100)] = 50  # times the gap between its mean and its minimax
    decided_exploration: Annotated[int, MctsRange(0, 95, 20)] = 42  # so much less where the value is 1 or -1
    fpu_reduction: Annotated[int, MctsRange(-100, 200, 4)] = -2  # an untried move is so much worse than its parent,
    fpu_growth: Annotated[int, MctsRange(-100, 200, 8)] = 9  # and so much more, times the priors of those before it
    untried_loss: Annotated[int, MctsRange(0, 10_000, 25)] = 38  # the same for the value that minimax gives it
    minimax_weight: Annotated[int, MctsRange(0, 100, 12)] = 54  # a mean alone hides a single refutation
    value_scale: Annotated[int, MctsRange(20, 1000, 25)] = 92  # times `win_scale`
    policy_temperature: Annotated[int, MctsRange(10, 1000, 18)] = 130
    uniform_share: Annotated[int, MctsRange(1, 90, 4)] = 6  # of the priors, so that no move is starved
    tt_move_bonus: Annotated[int, MctsRange(0, 1000, 50)] = 60  # rating for the move that a leaf's search found best
    leaf_depth: Annotated[int, MctsRange(0, 8, 0)] = 0  # of the alpha-beta search at a leaf, before quiescence
    doubt: Annotated[int, MctsRange(0, 1000, 20)] = 50  # a move of one simulation is played as if so much worse
    shares_values: Annotated[int, MctsRange(0, 1, 0)] = 1  # whether a leaf takes a transposition's value

    def compiled(self) -> dict[str, int]:
        """The fields of the struct in alphabeta/tuning.pxd, whose margins are scores."""
        numbers = self._asdict()
        margins = (name for name in numbers if name.endswith("_margin"))
        return numbers | {name: max(numbers[name] * self.futility // 100, 1) for name in margins}


RANGES: dict[str, Range] = {
    name: kind.__metadata__[0] for name, kind in Tuning.__annotations__.items() if kind is not int
}
