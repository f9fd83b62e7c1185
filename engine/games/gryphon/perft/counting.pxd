from libc.stdint cimport uint64_t

from tilefish.engine.games.gryphon.movegen.state cimport State
from tilefish.engine.games.gryphon.movegen.tables cimport Rules


cdef uint64_t count_last_two_plies(const Rules* rules, const State* state) noexcept nogil
