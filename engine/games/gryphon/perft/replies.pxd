# The waiting side's moves as they stand, and which squares each part of their number depends on. `side` is the waiter.

from tilefish.engine.core.bits cimport Bitboard, bit, pop_lowest, popcount
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.gryphon.movegen.attacks cimport open_lines, out_of_reach, take_aim
from tilefish.engine.games.gryphon.movegen.geometry cimport (
    EVERYWHERE, ahead, around, east, geometry, pawn_attacks, rank_of, several, west,
)
from tilefish.engine.games.gryphon.movegen.listing cimport standard_attacks
from tilefish.engine.games.gryphon.movegen.moves cimport castling_walks, count_pawn_targets, pawn_targets, piece_targets
from tilefish.engine.games.gryphon.movegen.state cimport State, fairies, occupancy, piece_on
from tilefish.engine.games.gryphon.movegen.tables cimport (
    BISHOP, ESCORT, FAIRY, KNIGHT, PAWN, QUEEN, ROOK, Piece, Reach, Rules,
)

# One of the waiter's pieces, neither pinned nor a pawn nor the King.
cdef struct Watcher:
    Bitboard sight  # its own square and all that its moves depend on
    Bitboard rays   # the part of its sight that it slides along
    Bitboard attacks
    Bitboard moves
    Bitboard slides  # the moves that can be blocked
    int square
    int count

# The mover's hold on the squares that the waiter's King might go to.
cdef struct Blockade:
    Bitboard safe
    Bitboard keepers  # the mover's pieces whose leaving changes `safe`
    Bitboard shields  # empty squares whose filling may change it

cdef struct Replies:
    int count  # all but the King's
    Bitboard pawns  # those that are neither pinned nor about to promote
    int pushes
    Bitboard noticed  # where a pawn's leaving changes `count`
    Bitboard zone   # the King's steps, escorts and walks
    Bitboard walks
    Blockade blockade
    # A move from or to these squares may check, pin, unpin, or touch a rare rule.
    Bitboard delicate_origins
    Bitboard delicate_targets
    int watcher_count
    Watcher watchers[15]


cdef inline void look(
    const Rules* rules, const State* state, int side, int group, int square, Bitboard occupied, Watcher* watcher,
    bint fairy,
) noexcept nogil:
    cdef const Piece* piece = piece_on(rules, state, square)
    cdef const Reach* reach = &piece.reach[square]
    cdef Bitboard lines, prey = occupied & ~state.sides[side] & ~out_of_reach(state, square, fairy)
    if group == FAIRY:
        lines = open_lines(piece, square, occupied)
        watcher.rays = lines & reach.quiet_slides
        watcher.attacks = lines & reach.slides | reach.leaps
        watcher.sight = watcher.rays | reach.quiet_leaps
        watcher.moves = watcher.attacks & prey | watcher.sight & ~occupied
        watcher.slides = watcher.moves & ~(reach.leaps | reach.quiet_leaps & ~occupied)
    else:
        watcher.sight = watcher.attacks = standard_attacks(group, square, occupied)
        watcher.rays = 0 if group == KNIGHT else watcher.attacks
        watcher.slides = watcher.moves = watcher.attacks & (prey | ~occupied)
    watcher.sight |= bit(square)
    watcher.square = square
    watcher.count = popcount(watcher.moves)


cdef inline void enlist(
    const Rules* rules, const State* state, int side, int group, Bitboard pieces, Replies* replies, bint fairy
) noexcept nogil:
    cdef Watcher* watcher
    while pieces:
        watcher = &replies.watchers[replies.watcher_count]
        replies.watcher_count += 1
        look(rules, state, side, group, pop_lowest(&pieces), occupancy(state), watcher, fairy)
        replies.count += watcher.count
        replies.noticed |= watcher.rays | watcher.sight & ~watcher.attacks


cdef inline Blockade blockade_of(
    const Rules* rules, const State* state, int side, Bitboard zone, Bitboard occupied
) noexcept nogil:
    """The mover's pieces that are not in `occupied` have been lifted."""
    cdef Bitboard pieces = state.sides[side ^ 1] & occupied, pawns = pieces & state.groups[PAWN]
    cdef Blockade blockade = Blockade(zone & ~pawn_attacks(side ^ 1, pawns), pawns & pawn_attacks(side, zone), 0)
    cdef Bitboard targets, path, blockers
    cdef const Reach* reach
    cdef int square, target
    zone = blockade.safe
    pieces = pieces ^ pawns if zone else 0
    while pieces:
        square = pop_lowest(&pieces)
        reach = &piece_on(rules, state, square).reach[square]
        blockade.safe &= ~reach.leaps
        blockade.keepers |= <Bitboard>(reach.leaps & zone != 0) << square
        targets = reach.slides & zone
        while targets:
            target = pop_lowest(&targets)
            path = geometry.path[target][square]
            blockers = path & occupied
            blockade.keepers |= bit(square) if not blockers else 0 if several(blockers) else blockers
            blockade.shields |= 0 if blockers else path
            blockade.safe &= ~(<Bitboard>(not blockers) << target)
    return blockade


cdef inline Bitboard settle_pins(
    const Rules* rules, const State* state, int side, Replies* replies, bint fairy
) noexcept nogil:
    """Counts the moves of the waiter's pinned pieces, which only a delicate move changes, and returns those pieces."""
    cdef Bitboard path, blockers, pinned = 0
    cdef Bitboard snipers = take_aim(rules, state, state.king[side], state.sides[side ^ 1], fairy).snipers
    cdef int sniper, square
    while snipers:
        sniper = pop_lowest(&snipers)
        path = geometry.path[state.king[side]][sniper]
        blockers = path & occupancy(state)
        if several(blockers) or not blockers & state.sides[side]:
            if popcount(blockers) + popcount(blockers & ~state.sides[side]) <= 3:  # one to leave, and one to pin
                replies.delicate_origins |= blockers
            continue
        path |= bit(sniper)
        replies.delicate_origins |= path
        replies.delicate_targets |= path
        square = pop_lowest(&blockers)
        if fairy and (pinned & bit(square) or piece_on(rules, state, square).flies):
            replies.delicate_origins = EVERYWHERE
        elif state.board[square] >> 1 == PAWN:
            replies.count += count_pawn_targets(pawn_targets(state, side, bit(square), path, fairy))
        else:
            replies.count += popcount(piece_targets(rules, state, side, square, fairy) & path)
        pinned |= bit(square)
    return pinned


cdef inline int count_pushes(int side, Bitboard pawns, Bitboard empty) noexcept nogil:
    cdef Bitboard steps = ahead(side, pawns) & empty
    return popcount(steps | ahead(side, steps & rank_of(side, 2)) & empty)


cdef inline int count_bites(int side, Bitboard pawns, Bitboard prey) noexcept nogil:
    return popcount(west(ahead(side, pawns)) & prey) + popcount(east(ahead(side, pawns)) & prey)


cdef inline void study_king(const Rules* rules, const State* state, int side, Replies* replies) noexcept nogil:
    cdef Bitboard army = state.sides[side], ring = sliders.ring[state.king[side]]
    cdef Bitboard wings = castling_walks(state, side, army)
    replies.walks = castling_walks(state, side, occupancy(state))
    replies.zone = ring & (~army | state.groups[ESCORT]) | replies.walks
    replies.blockade = blockade_of(rules, state, side, replies.zone, occupancy(state))
    wings = around(around(wings)) & rank_of(side, 0)  # out to the corners
    replies.delicate_origins |= wings
    replies.delicate_targets |= wings | ring & army


cdef inline void study_replies(
    const Rules* rules, const State* state, int side, Replies* replies, bint fairy
) noexcept nogil:
    replies.count = replies.watcher_count = replies.delicate_origins = replies.delicate_targets = 0
    cdef Bitboard free = state.sides[side] & ~settle_pins(rules, state, side, replies, fairy)
    cdef Bitboard pawns = free & state.groups[PAWN], promoters = pawns & rank_of(side, 6)
    replies.count += count_pawn_targets(pawn_targets(state, side, pawns, EVERYWHERE, fairy))
    replies.pawns = pawns ^ promoters
    replies.pushes = count_pushes(side, replies.pawns, ~occupancy(state))
    replies.noticed = pawn_attacks(side, pawns)
    promoters |= ahead(side, promoters) | pawn_attacks(side, promoters)
    replies.delicate_origins |= promoters
    replies.delicate_targets |= promoters
    if rules.extra_wins and popcount(state.sides[side]) == 2:
        replies.delicate_targets |= state.sides[side]

    study_king(rules, state, side, replies)
    enlist(rules, state, side, KNIGHT, free & state.groups[KNIGHT], replies, fairy)
    enlist(rules, state, side, BISHOP, free & state.groups[BISHOP], replies, fairy)
    enlist(rules, state, side, ROOK, free & state.groups[ROOK], replies, fairy)
    enlist(rules, state, side, QUEEN, free & state.groups[QUEEN], replies, fairy)
    if fairy:
        enlist(rules, state, side, FAIRY, free & fairies(state), replies, fairy)
