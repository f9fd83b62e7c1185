# Both sides' bitboards in one register, each as its owner sees the board. A term is then worked out once for the two.

from tilefish.engine.core.bits cimport Bitboard, flip_ranks, popcount
from tilefish.engine.games.gryphon.movegen.geometry cimport FILE_A, FILE_H

cdef extern from "intrinsics.h" nogil:
    # Declared as an integer so that Cython passes its operators through to C.
    ctypedef Bitboard Both "tf_both"
    Both both_of "tf_both_of"(Bitboard white, Bitboard black)
    Bitboard half "tf_lane"(Both both, int side)
    Both their "tf_reversed"(Both both)  # for each side the enemy's squares, from its own end of the board
    Both filled "tf_filled"(Both both)   # the whole board for a side that has any square


cdef inline Both from_each_end(Bitboard white, Bitboard black) noexcept nogil:
    return both_of(white, flip_ranks(black))


cdef inline int lead(Both squares) noexcept nogil:
    """How many more White has than Black."""
    return popcount(half(squares, 0)) - popcount(half(squares, 1))


cdef inline Both forward(Both squares) noexcept nogil:
    return squares << 8


cdef inline Both backward(Both squares) noexcept nogil:
    return squares >> 8


cdef inline Both sideways(Both squares) noexcept nogil:
    return (squares & ~FILE_A) >> 1 | (squares & ~FILE_H) << 1


cdef inline Both widened(Both squares) noexcept nogil:
    """These squares and their neighbours."""
    squares |= sideways(squares)
    return squares | forward(squares) | backward(squares)


cdef inline Both and_ahead(Both squares) noexcept nogil:
    squares |= squares << 8
    squares |= squares << 16
    return squares | squares << 32


cdef inline Both and_behind(Both squares) noexcept nogil:
    squares |= squares >> 8
    squares |= squares >> 16
    return squares | squares >> 32
