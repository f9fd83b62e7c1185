"""The text of each move that has been written, so that a list of moves makes no new strings."""

from tilefish.engine.core.position cimport CODE_MASK, MAX_MOVES, Move, Position

cdef enum:
    PAGE = 1 << 10


cdef class MoveTexts:
    """One game's. `codes` is the way back, for the texts that have been written."""

    cdef object write_move
    cdef list pages
    cdef readonly dict codes

    def __cinit__(self, write_move):
        self.write_move = write_move
        self.pages = [None] * ((CODE_MASK + 1) // PAGE)
        self.codes = {}

    cpdef object text(self, Move code):
        """The canonical text of a legal move."""
        code &= CODE_MASK
        page = self.pages[code // PAGE]
        if page is None:
            page = self.pages[code // PAGE] = [None] * PAGE
        text = (<list>page)[code % PAGE]
        if text is None:
            text = (<list>page)[code % PAGE] = self.write_move(code)
            self.codes[text] = code
        return text

    def legal(self, Position position not None):
        """The texts of the legal moves."""
        cdef Move moves[MAX_MOVES]
        cdef int i
        return [self.text(moves[i]) for i in range(position.list_moves(moves))]
