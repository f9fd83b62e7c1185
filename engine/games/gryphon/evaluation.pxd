from tilefish.engine.games.gryphon.armies cimport Armies
from tilefish.engine.games.gryphon.state cimport State
from tilefish.engine.games.gryphon.tables cimport Rules


cdef int evaluate_state(const Rules* rules, const State* state, Armies* armies) noexcept nogil  # fills the armies
