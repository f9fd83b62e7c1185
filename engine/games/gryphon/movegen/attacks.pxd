# Who attacks what, and the checks and pins that follow.

from tilefish.engine.core.bits cimport Bitboard, bit, has, pop_lowest
from tilefish.engine.core.sliders cimport bishop_attacks, queen_attacks, rook_attacks, sliders
from tilefish.engine.games.gryphon.movegen.geometry cimport (
    EVERYWHERE, flight_attacks, flight_origins, geometry, pawn_attacks, several,
)
from tilefish.engine.games.gryphon.movegen.state cimport (
    State, diagonal_sliders, fairies, occupancy, piece_on, straight_sliders,
)
from tilefish.engine.games.gryphon.movegen.tables cimport ELUSIVE, KING, KNIGHT, PAWN, Approach, Piece, Reach, Rules

# The pieces that would attack a square on an empty board.
cdef struct Aim:
    Bitboard leapers
    Bitboard snipers  # these need a clear path


cdef inline Bitboard open_lines(const Piece* piece, int square, Bitboard occupied) noexcept nogil:
    """The squares with a clear path from this one, for a `Reach` to choose from."""
    if piece.flies:
        return queen_attacks(square, occupied) | flight_attacks(square, occupied)
    return queen_attacks(square, occupied)


cdef inline Bitboard attacks_of(const Piece* piece, int square, Bitboard occupied) noexcept nogil:
    return open_lines(piece, square, occupied) & piece.reach[square].slides | piece.reach[square].leaps


cdef inline Bitboard moves_of(const Piece* piece, int square, Bitboard occupied, Bitboard prey) noexcept nogil:
    cdef const Reach* reach = &piece.reach[square]
    cdef Bitboard lines = open_lines(piece, square, occupied)
    return (lines & reach.slides | reach.leaps) & prey | (lines & reach.quiet_slides | reach.quiet_leaps) & ~occupied


cdef inline Bitboard out_of_reach(const State* state, int square, bint fairy) noexcept nogil:
    """The elusive pieces that nothing on this square can capture."""
    return state.groups[ELUSIVE] & ~geometry.near[square] if fairy else 0


cdef inline Bitboard origins_of(const Piece* piece, int square, Bitboard occupied) noexcept nogil:
    """Where a piece would attack this square from."""
    cdef Bitboard lines = queen_attacks(square, occupied)
    if piece.flies:
        lines |= flight_origins(square, occupied)
    return lines & piece.approach[square].slides | piece.approach[square].leaps


cdef inline Aim take_aim(const Rules* rules, const State* state, int square, Bitboard among, bint fairy) noexcept nogil:
    cdef Bitboard leapers = (
        (geometry.pawn[0][square] & state.sides[1] | geometry.pawn[1][square] & state.sides[0]) & state.groups[PAWN]
        | geometry.knight[square] & state.groups[KNIGHT]
        | sliders.ring[square] & state.groups[KING]
    )
    cdef Bitboard snipers = (
        geometry.straight[square] & straight_sliders(state) | geometry.diagonal[square] & diagonal_sliders(state))
    cdef Bitboard others = among & fairies(state) & rules.fairy_approaches[square] if fairy else 0
    cdef const Approach* approach
    cdef int origin
    while others:
        origin = pop_lowest(&others)
        approach = &piece_on(rules, state, origin).approach[square]
        leapers |= approach.leaps & bit(origin)
        snipers |= approach.slides & ~approach.leaps & bit(origin)
    return Aim(leapers & among, snipers & among)


cdef inline Bitboard hitting(Aim aim, int square, Bitboard among, Bitboard occupied) noexcept nogil:
    cdef Bitboard found = aim.leapers & among, snipers = aim.snipers & among
    cdef int origin
    while snipers:
        origin = pop_lowest(&snipers)
        found |= <Bitboard>(geometry.path[square][origin] & occupied == 0) << origin
    return found


cdef inline Bitboard standard_snipers_hitting(const State* state, int square, Bitboard occupied) noexcept nogil:
    """Of both sides. Quicker than `hitting` where many are likely to aim at the square."""
    return (rook_attacks(square, occupied) & straight_sliders(state)
            | bishop_attacks(square, occupied) & diagonal_sliders(state))


cdef inline bint is_attacked(
    const Rules* rules, const State* state, int square, Bitboard among, Bitboard occupied
) noexcept nogil:
    return hitting(take_aim(rules, state, square, among, True), square, among, occupied) != 0


cdef inline Bitboard guarded(
    const Rules* rules, const State* state, int side, Bitboard zone, Bitboard occupied, bint fairy
) noexcept nogil:
    """The part of the zone that this side attacks."""
    cdef Bitboard army = state.sides[side]
    cdef Bitboard found = pawn_attacks(side, army & state.groups[PAWN]) | sliders.ring[state.king[side]]
    cdef Bitboard pieces = army & state.groups[KNIGHT]
    cdef const Piece* piece
    cdef int square
    while pieces:
        found |= geometry.knight[pop_lowest(&pieces)]
    pieces = army & diagonal_sliders(state)
    while pieces:
        found |= bishop_attacks(pop_lowest(&pieces), occupied)
    pieces = army & straight_sliders(state)
    while pieces:
        found |= rook_attacks(pop_lowest(&pieces), occupied)
    pieces = army & fairies(state) if fairy else 0
    while pieces:
        square = pop_lowest(&pieces)
        piece = piece_on(rules, state, square)
        found |= piece.reach[square].leaps
        if piece.reach[square].slides & zone:
            found |= attacks_of(piece, square, occupied)
    return found & zone


cdef inline void find_restraints(const Rules* rules, State* state, int side, bint fairy) noexcept nogil:
    """A bent line may share squares with a straight one, so one move can block two checks."""
    cdef Aim aim = take_aim(rules, state, state.king[side], state.sides[side ^ 1], fairy)
    cdef Bitboard path, blockers, checkers = aim.leapers, snipers = aim.snipers, pinned = 0, pinners = 0
    cdef Bitboard evasions = EVERYWHERE if not checkers else 0 if several(checkers) else checkers
    cdef int square
    while snipers:
        square = pop_lowest(&snipers)
        path = geometry.path[state.king[side]][square]
        blockers = path & occupancy(state)
        if not blockers:
            checkers |= bit(square)
            evasions &= path | bit(square)
        elif not several(blockers) and blockers & state.sides[side]:
            pinned |= blockers
            pinners |= bit(square)
    state.checkers = checkers
    state.restrained = True
    state.restraints.evasions = evasions
    state.restraints.pinned = pinned
    state.restraints.pinners = pinners


cdef inline Bitboard checks_after(
    const Rules* rules, const State* state, size_t side, size_t origin, size_t target, bint fairy
) noexcept nogil:
    """After an ordinary move only the piece that moved can give check, or one that stood behind it."""
    cdef size_t king = state.king[side ^ 1], square
    cdef const Approach* approach = &piece_on(rules, state, target).approach[king]
    cdef Bitboard suspects = geometry.behind[king][origin] & state.sides[side], checkers = approach.leaps & bit(target)
    suspects &= (
        geometry.straight[king] & straight_sliders(state) | geometry.diagonal[king] & diagonal_sliders(state)
        | (fairies(state) if fairy else 0))
    suspects |= approach.slides & bit(target)
    while suspects:
        square = pop_lowest(&suspects)
        if not geometry.path[king][square] & occupancy(state):
            checkers |= piece_on(rules, state, square).approach[king].slides & bit(square)
    return checkers


cdef inline Bitboard leash(const State* state, int side, int square) noexcept nogil:
    """Where checks and pins let the piece on this square go. It may be pinned by two lines at once."""
    cdef Bitboard path, allowed = state.restraints.evasions, pinners = state.restraints.pinners
    cdef int pinner
    if not has(state.restraints.pinned, square):
        return allowed
    while pinners:
        pinner = pop_lowest(&pinners)
        path = geometry.path[state.king[side]][pinner]
        if has(path, square):
            allowed &= path | bit(pinner)
    return allowed


cdef inline Bitboard en_passant_takers(const Rules* rules, const State* state, int side, int target) noexcept nogil:
    """Two pawns leave their squares at once, which no pin describes, so each capture is looked at afresh."""
    cdef Bitboard victim = bit(target ^ 8), takers = 0, taker
    cdef Bitboard pawns = geometry.pawn[side ^ 1][target] & state.sides[side] & state.groups[PAWN]
    while pawns:
        taker = bit(pop_lowest(&pawns))
        if not is_attacked(rules, state, state.king[side], state.sides[side ^ 1] ^ victim,
                           occupancy(state) ^ taker ^ victim ^ bit(target)):
            takers |= taker
    return takers
