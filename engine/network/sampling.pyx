"""What training needs to know of a position."""

from libc.stdint cimport uint64_t

from tilefish.engine.core.position cimport CALM, CODE_MASK, MAX_MOVES, MAX_PLANES, Move, Position


def features_of(Position position not None):
    cdef uint64_t planes[MAX_PLANES]
    position.write_features(planes)
    return (<char*>planes)[: sizeof(uint64_t) * (position.board_planes + position.fact_planes)]


def is_quiet(Position position not None, Move best_code):
    """Whether the search would trust an evaluation here: nothing is threatened, and the best move is not noisy."""
    cdef Move moves[MAX_MOVES]
    cdef int i
    for i in range(position.list_noisy(moves)):
        if moves[i] & CODE_MASK == best_code:
            return False
    return position.threat() == CALM
