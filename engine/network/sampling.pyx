"""Turns games into samples: positions, each with its features and the value that it should have had."""

from libc.math cimport NAN, exp, isnan
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from tilefish.engine.core.inputs cimport MAX_SLOTS, MOVE_SLOTS, Inputs, MoveInputs
from tilefish.engine.core.position cimport (
    CALM, CODE_MASK, MAX_MOVES, MAX_PLANES, NO_MOVE, NOISY, UNKNOWN_ENDING, WINS_NEXT, Move, Position,
)
from tilefish.engine.search.mcts.priors cimport list_candidates
from tilefish.engine.search.scores cimport MAX_ESTIMATE, WIN, is_proven

cdef double TD_LAMBDA = 0.88  # how much of a position's target comes from the next position's, not its own search

cdef struct Sample:  # training/samples.py has it for numpy
    float target
    int16_t score
    int16_t hand_score
    uint16_t ply
    uint16_t feature_count
    uint8_t bucket
    uint8_t side
    uint8_t view
    uint8_t other_view


def planes_of(Position position not None):
    """What `write_features` gives."""
    cdef uint64_t planes[MAX_PLANES]
    position.write_features(planes)
    return (<char*>planes)[: sizeof(uint64_t) * (position.board_planes + position.fact_planes)]


def inputs_of(Position position not None, int version):
    """What `write_inputs` gives for a game that is not won: the features in order, the bucket and the views."""
    cdef Inputs inputs
    position.write_inputs(version, &inputs)
    return sorted([inputs.slots[i] for i in range(inputs.count) if inputs.slots[i]]), inputs.bucket, inputs.views


def move_inputs_of(Position position not None, int version):
    """What `write_move_inputs` gives, by the code of each legal move, where there are several."""
    cdef Move moves[MAX_MOVES]
    cdef MoveInputs inputs[MAX_MOVES]
    cdef int count = position.list_moves(moves)
    if count < 2:
        return {}
    position.write_move_inputs(version, moves, count, inputs)
    return {moves[i] & CODE_MASK: inputs[i] for i in range(count)}


cdef class Sampler:
    """Gathers `samples`, which are `Sample` structs, and `features`, which are theirs one after another."""

    cdef readonly bytearray samples
    cdef readonly bytearray features
    cdef int version
    cdef double win_scale

    def __cinit__(self, int version, double win_scale):
        self.samples, self.features = bytearray(), bytearray()
        self.version, self.win_scale = version, win_scale

    def add_game(self, Position position not None, list codes, list scores, set explored, white_points):
        """Adds its positions, the last first. Targets are by TD(lambda). Raises ValueError for an illegal move."""
        cdef double future = NAN if white_points is None else white_points, known
        cdef int ply, score
        cdef list moves = []
        if len(scores) != len(codes):
            raise ValueError("each move needs a score")
        position.reserve(len(codes) + 4)
        for code in codes:
            moves.append(make_listed(position, code))
        for ply in reversed(range(len(codes))):
            position.unmake()
            score = scores[ply]
            known = (score > 0) if is_proven(score) else 1 / (1 + exp(-score / self.win_scale))
            known = 1 - known if position.top.side else known
            # What follows a random move says nothing of the position before it.
            future = known if isnan(future) or ply in explored else known + TD_LAMBDA * (future - known)
            if ply not in explored:
                self.add_position(position, moves[ply], ply, score, 1 - future if position.top.side else future)

    cdef int add_position(self, Position position, Move played, int ply, int score, double target) except -1:
        """If a search would trust an evaluation there."""
        if is_proven(score) or played & NOISY or position.threat() != CALM or position.ending_score() != UNKNOWN_ENDING:
            return 0
        cdef Inputs inputs
        cdef uint16_t features[MAX_SLOTS + 1]
        cdef int mover = position.top.side, count = 0, slot
        position.write_inputs(self.version, &inputs)
        for slot in range(inputs.count):
            features[count] = inputs.slots[slot]
            count += inputs.slots[slot] != 0
        cdef int16_t hand_score = max(min(position.evaluate(), <int>MAX_ESTIMATE), -MAX_ESTIMATE)
        cdef Sample sample = Sample(
            target, score, hand_score, ply, count, <uint8_t>inputs.bucket, mover, inputs.views[mover],
            inputs.views[mover ^ 1],
        )
        self.samples += (<char*>&sample)[: sizeof(sample)]
        self.features += (<char*>features)[: count * sizeof(uint16_t)]
        return 0


cdef class MoveSampler(Sampler):
    """For a policy: a sample's features are those of all its moves, the one that was played first."""

    cdef int add_position(self, Position position, Move played, int ply, int score, double target) except -1:
        """If there was a choice that mattered."""
        cdef Move moves[MAX_MOVES]
        cdef MoveInputs inputs[MAX_MOVES]
        if score <= -WIN or position.threat() == WINS_NEXT:
            return 0
        cdef int count = list_candidates(position, moves), i
        for i in range(count):
            if moves[i] == played:
                moves[0], moves[i] = played, moves[0]
        if count < 2 or moves[0] != played:
            return 0
        position.write_move_inputs(self.version, moves, count, inputs)
        cdef Sample sample = Sample(target, score, 0, ply, count * MOVE_SLOTS, 0, position.top.side, 0, 0)
        self.samples += (<char*>&sample)[: sizeof(sample)]
        self.features += (<char*>inputs)[: count * sizeof(MoveInputs)]
        return 0


cdef Move make_listed(Position position, Move code) except NO_MOVE:
    cdef Move moves[MAX_MOVES]
    cdef int i
    for i in range(position.list_moves(moves)):
        if moves[i] & CODE_MASK == code:
            position.make(moves[i])
            return moves[i]
    raise ValueError("illegal move")
