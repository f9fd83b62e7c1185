"""Perft's last two plies. Most moves are never made: a piece is lifted, and the replies to all its moves are summed
from what each of its target squares would change. Only the delicate moves are made and counted afresh.

`side` is the mover here.
"""

from tilefish.engine.core.bits cimport Bitboard, bit, has, pop_lowest, popcount
from tilefish.engine.core.position cimport BLACK, MAX_MOVES, UNDECIDED, WHITE, Move
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.gryphon.movegen.attacks cimport en_passant_takers, leash, origins_of, out_of_reach
from tilefish.engine.games.gryphon.movegen.geometry cimport (
    END_RANKS, HILL, ahead, beside, geometry, pawn_attacks, rank_of, several,
)
from tilefish.engine.games.gryphon.movegen.listing cimport QUIET, add_moves, standard_attacks
from tilefish.engine.games.gryphon.movegen.making cimport make_move
from tilefish.engine.games.gryphon.movegen.moves cimport (
    KingTargets, PawnTargets, castlings, count_legal, king_targets, pawn_targets, piece_targets,
)
from tilefish.engine.games.gryphon.movegen.state cimport fairies, new_move, occupancy, piece_on
from tilefish.engine.games.gryphon.movegen.tables cimport (
    ARMOUR, BISHOP, ELUSIVE, FAIRY, KING, KNIGHT, PAWN, QUEEN, ROOK, Piece,
)
from tilefish.engine.games.gryphon.perft.replies cimport (
    Blockade, Replies, Watcher, blockade_of, count_bites, count_pushes, look, study_replies,
)

cdef struct Tally:
    const Rules* rules
    const State* state
    const Replies* replies
    int total
    Move* delicate  # the end of the list of moves that must be made


cdef inline int change_to_pieces(
    const Tally* tally, int side, Bitboard lifted, Bitboard targets, bint elusive, bint fairy
) noexcept nogil:
    """What these moves change, in sum, for the waiter's pieces."""
    cdef Bitboard occupied = occupancy(tally.state) ^ lifted, attacks, blockers
    cdef const Watcher* watcher
    cdef Watcher unblocked
    cdef int i, change = 0
    for i in range(tally.replies.watcher_count):
        watcher = &tally.replies.watchers[i]
        if not watcher.sight & (lifted | targets):
            continue
        if lifted & (watcher.sight if fairy else watcher.rays):
            look(tally.rules, tally.state, side ^ 1, FAIRY, watcher.square, occupied, &unblocked, fairy)
            change += popcount(targets) * (unblocked.count - watcher.count)
            watcher = &unblocked
        attacks = watcher.attacks & geometry.near[watcher.square] if elusive else watcher.attacks
        change += popcount(targets & occupied & attacks) - has(targets, watcher.square) * watcher.count
        if fairy:
            change -= popcount(targets & watcher.moves & ~attacks)
        blockers = targets & watcher.rays & ~occupied
        while blockers:
            change -= popcount(watcher.slides & geometry.shadow[watcher.square][pop_lowest(&blockers)])
    return change


cdef inline int change_to_pawns(
    const Tally* tally, int side, Bitboard lifted, Bitboard targets, bint armoured, bint fairy
) noexcept nogil:
    cdef int waiter = side ^ 1
    cdef Bitboard empty = ~occupancy(tally.state) | lifted, pawns = tally.replies.pawns, taken = pawns & targets
    cdef Bitboard steps = ahead(waiter, pawns) & empty
    cdef Bitboard double_steps = ahead(waiter, steps & rank_of(waiter, 2)) & empty
    cdef Bitboard prey = tally.state.sides[side] & ~(tally.state.groups[ARMOUR] if fairy else 0)
    cdef int change = popcount(targets) * (
        popcount(steps | double_steps) - tally.replies.pushes - count_bites(waiter, pawns, lifted & prey))
    change -= popcount(targets & (steps | double_steps)) + popcount(targets & ahead(side, double_steps))
    if taken:
        change -= count_pushes(waiter, taken, empty) + count_bites(waiter, taken, prey & ~lifted)
    return change if armoured else change + count_bites(waiter, pawns, targets)


cdef inline Bitboard origins(const Piece* piece, int group, int square, Bitboard occupied) noexcept nogil:
    if group == PAWN or group == KING:
        return piece.approach[square].leaps
    return origins_of(piece, square, occupied) if group == FAIRY else standard_attacks(group, square, occupied)


cdef inline int king_replies(
    const Tally* tally, int side, const Piece* piece, int group, Bitboard occupied, Bitboard targets, Bitboard safe
) noexcept nogil:
    """Each safe square is a reply to every move but those that attack it."""
    cdef int square, count = 0, king = tally.state.king[side ^ 1]
    cdef Bitboard squares = safe & sliders.ring[king]
    while squares:
        count += popcount(targets & ~origins(piece, group, pop_lowest(&squares), occupied))
    squares = castlings(side ^ 1, safe & tally.replies.walks)
    while squares:
        square = pop_lowest(&squares)
        count += popcount(
            targets & ~origins(piece, group, square, occupied) & ~origins(piece, group, square + king >> 1, occupied))
    return count


cdef inline Bitboard checks_and_pins(
    const State* state, int side, const Piece* piece, Bitboard occupied, Bitboard targets
) noexcept nogil:
    cdef int square, king = state.king[side ^ 1]
    cdef Bitboard blockers, found = piece.approach[king].leaps
    targets &= piece.approach[king].slides
    while targets:
        square = pop_lowest(&targets)
        blockers = geometry.path[king][square] & occupied
        found |= <Bitboard>(not several(blockers) and not blockers & state.sides[side]) << square
    return found


cdef inline void sum_replies(
    Tally* tally, int side, const Piece* piece, int group, Bitboard lifted, Bitboard targets, Bitboard safe, bint fairy
) noexcept nogil:
    tally.total += (
        popcount(targets) * tally.replies.count
        + change_to_pieces(tally, side, lifted, targets, group == FAIRY and piece.group == ELUSIVE, fairy)
        + change_to_pawns(tally, side, lifted, targets, group == FAIRY and piece.group == ARMOUR, fairy)
        + king_replies(tally, side, piece, group, occupancy(tally.state) ^ lifted, targets, safe)
    )


cdef inline void tally_piece(
    Tally* tally, int side, int group, int square, Bitboard targets, Bitboard delicate, bint fairy
) noexcept nogil:
    cdef const Replies* replies = tally.replies
    cdef const Piece* piece = piece_on(tally.rules, tally.state, square)
    cdef Bitboard occupied = occupancy(tally.state) ^ bit(square)
    cdef Blockade blockade = replies.blockade
    if not targets:
        return
    if has(replies.delicate_origins, square):
        tally.delicate = add_moves(tally.delicate, square, targets, QUIET)
        return
    if has(blockade.keepers, square):
        blockade = blockade_of(tally.rules, tally.state, side ^ 1, replies.zone, occupied)
    delicate |= replies.delicate_targets | blockade.shields
    delicate |= checks_and_pins(tally.state, side, piece, occupied, targets)
    tally.delicate = add_moves(tally.delicate, square, targets & delicate, QUIET)
    sum_replies(tally, side, piece, group, bit(square), targets & ~delicate, blockade.safe, fairy)


cdef inline void tally_group(Tally* tally, int side, int group, Bitboard pieces, bint fairy) noexcept nogil:
    cdef const State* state = tally.state
    cdef Bitboard targets
    cdef int square
    pieces &= state.sides[side]
    while pieces:
        square = pop_lowest(&pieces)
        if group == FAIRY:
            targets = piece_targets(tally.rules, state, side, square, fairy)
        else:
            targets = standard_attacks(group, square, occupancy(state)) & ~state.sides[side]
            targets &= ~out_of_reach(state, square, fairy)
        tally_piece(tally, side, group, square, targets & leash(state, side, square), 0, fairy)


cdef inline void tally_pawns(Tally* tally, int side, bint fairy) noexcept nogil:
    """Pawns that only push, and that nothing would miss, are summed all at once without being lifted."""
    cdef const State* state = tally.state
    cdef const Replies* replies = tally.replies
    cdef const Piece* piece = tally.rules.pieces[2 * PAWN + side]
    cdef Bitboard pawns = state.sides[side] & state.groups[PAWN], targets
    cdef Bitboard passing = beside(state.groups[PAWN] ^ pawns) & rank_of(side, 3)
    cdef Bitboard delicate = (replies.delicate_targets | replies.blockade.shields | END_RANKS
                              | piece.approach[state.king[side ^ 1]].leaps)
    cdef Bitboard lifted = pawns & (
        state.restraints.pinned | replies.noticed | replies.delicate_origins | replies.blockade.keepers
        | pawn_attacks(side ^ 1, state.sides[side ^ 1]) | ahead(side ^ 1, delicate)
        | ahead(side ^ 1, ahead(side ^ 1, (delicate | passing) & rank_of(side, 3))))
    cdef PawnTargets found = pawn_targets(state, side, pawns ^ lifted, state.restraints.evasions, fairy)
    cdef int square, target, kind
    sum_replies(tally, side, piece, PAWN, 0, found.steps | found.double_steps, replies.blockade.safe, fairy)
    while lifted:
        square = pop_lowest(&lifted)
        found = pawn_targets(state, side, bit(square), leash(state, side, square), fairy)
        targets = found.steps | found.double_steps | found.westward | found.eastward
        while targets & END_RANKS:
            target = pop_lowest(&targets)
            for kind in range(KNIGHT, KING):
                tally.delicate[0] = new_move(square, target) | kind << 12
                tally.delicate += 1
        tally_piece(tally, side, PAWN, square, targets, found.double_steps & passing, fairy)
    lifted = en_passant_takers(tally.rules, state, side, state.en_passant) if state.en_passant else 0
    while lifted:
        tally.delicate = add_moves(tally.delicate, pop_lowest(&lifted), bit(state.en_passant), QUIET)


cdef inline void tally_king(Tally* tally, int side, bint fairy) noexcept nogil:
    cdef int king = tally.state.king[side]
    cdef Bitboard playing_on = ~HILL if tally.rules.extra_wins else ~(<Bitboard>0)
    cdef KingTargets targets = king_targets(tally.rules, tally.state, side, playing_on, fairy)
    tally_piece(tally, side, KING, king, targets.steps & playing_on, ~sliders.ring[king], fairy)
    while targets.escorts:
        tally.delicate = add_moves(tally.delicate, pop_lowest(&targets.escorts), bit(king), QUIET)


cdef inline int count_for(const Rules* rules, const State* state, int side, bint fairy) noexcept nogil:
    cdef Move delicate[MAX_MOVES]
    cdef Replies replies
    cdef State after
    cdef Tally tally = Tally(rules, state, &replies, 0, &delicate[0])
    study_replies(rules, state, side ^ 1, &replies, fairy)
    tally_pawns(&tally, side, fairy)
    tally_group(&tally, side, KNIGHT, state.groups[KNIGHT], fairy)
    tally_group(&tally, side, BISHOP, state.groups[BISHOP], fairy)
    tally_group(&tally, side, ROOK, state.groups[ROOK], fairy)
    tally_group(&tally, side, QUEEN, state.groups[QUEEN], fairy)
    if fairy:
        tally_group(&tally, side, FAIRY, fairies(state), fairy)
    tally_king(&tally, side, fairy)
    while tally.delicate != delicate:
        tally.delicate -= 1
        make_move(rules, state, &after, side, tally.delicate[0], fairy, False)
        if after.head.winner == UNDECIDED:
            tally.total += count_legal(rules, &after, side ^ 1, fairy)
    return tally.total


cdef uint64_t count_last_two_plies(const Rules* rules, const State* state) noexcept nogil:
    if fairies(state):
        return count_for(rules, state, state.head.side, True)
    return count_for(rules, state, BLACK, False) if state.head.side else count_for(rules, state, WHITE, False)
