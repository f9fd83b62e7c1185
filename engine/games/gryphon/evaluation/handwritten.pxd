from tilefish.engine.games.gryphon.evaluation.armies cimport Armies
from tilefish.engine.games.gryphon.movegen.state cimport State
from tilefish.engine.games.gryphon.movegen.tables cimport Rules


cdef int evaluate_state(const Rules* rules, const State* state, Armies* armies) noexcept nogil  # fills the armies
