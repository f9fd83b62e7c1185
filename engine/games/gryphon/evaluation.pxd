from tilefish.engine.games.gryphon.state cimport State
from tilefish.engine.games.gryphon.tables cimport Rules


cdef int evaluate_state(const Rules* rules, const State* state) noexcept nogil
