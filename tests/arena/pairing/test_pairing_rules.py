"""Who meets whom, for results drawn at random. No engine plays."""

import hashlib
from collections import Counter
from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilefish.arena.outcomes import Outcome
from tilefish.arena.pairing.knockout import MAX_EXTRA_PAIRS, Knockout
from tilefish.arena.pairing.swiss import Swiss
from tilefish.arena.statistics.standings import Standings
from tilefish.engine import InputError

seeds = st.integers(0, 10**6)


def played(event, result, shuffle=lambda numbers: None):
    """`result` takes a fixture."""
    standings = Standings([str(place) for place in range(event.players)], event=event)
    while fixtures := list(map(event.fixture, event.numbers)):
        shuffle(fixtures)
        for game in fixtures:
            standings.add(Outcome(game.number, *map(str, game.players), result(game), "rules", 0, game.number))
    return standings


def by_lot(seed):
    return lambda game: Random(f"{seed} {game.number}").choice(["1-0", "0-1", "1/2-1/2"])


def by_seeding(game):
    return "1-0" if game.players[0] < game.players[1] else "0-1"


def tables(event):
    return [[(meeting.first, meeting.second) for meeting in meetings] for meetings in event.rounds]


def least_cost(players, cost):
    """Of any way to pair them, by trying all. A cost is a tuple, added place by place."""

    @cache
    def best(left):
        if not left:
            return 0, 0
        options = ((cost(left[0], other), best(tuple(p for p in left[1:] if p != other))) for other in left[1:])
        return min((own[0] + rest[0], own[1] + rest[1]) for own, rest in options)

    return best(tuple(players))


@given(st.integers(2, 11), st.integers(1, 12), st.integers(1, 2), seeds)
def test_a_swiss_round_is_as_good_as_any_that_could_have_been(players, rounds, pairs, seed):
    event = Swiss(players, pairs, rounds)
    standings = played(event, by_lot(seed))
    points, met, byes = [0] * players, Counter(), Counter()

    def cost(a, b):
        return met[frozenset((a, b))], (points[a] - points[b]) ** 2

    for meetings in event.rounds:
        real, resting = meetings[: players // 2], [meeting.first for meeting in meetings[players // 2 :]]
        seated = [place for meeting in real for place in (meeting.first, meeting.second)]
        assert sorted(seated + resting) == list(range(players))
        costs = tuple(map(sum, zip(*(cost(meeting.first, meeting.second) for meeting in real), strict=True)))
        assert costs == least_cost(seated, cost)
        for place in resting:
            due = [other for other in range(players) if byes[other] == min(byes[p] for p in range(players))]
            repeats = {other: least_cost(set(range(players)) - {other}, cost)[0] for other in due}
            assert place == min(due, key=lambda other: (repeats[other], points[other], -other))
            byes[place] += 1
            points[place] += 2 * pairs
        for meeting in real:
            assert meeting.games == sum(meeting.points) == 2 * pairs
            met[frozenset((meeting.first, meeting.second))] += 1
            points[meeting.first] += meeting.points[0]
            points[meeting.second] += meeting.points[1]
    table = standings.table()
    assert standings.games == event.total_games
    assert [row.points for row in sorted(table)] == points
    assert [(row.points, row.tiebreak) for row in table] == sorted(
        ((r.points, r.tiebreak) for r in table), reverse=True
    )


def test_the_top_half_meets_the_bottom_half_and_buchholz_settles_ties():
    event = Swiss(7, 1, 2)
    standings = played(event, by_seeding)
    assert tables(event) == [[(0, 3), (1, 4), (2, 5), (6, None)], [(0, 2), (1, 6), (3, 4), (5, None)]]
    rows = [(row.place, row.points, row.tiebreak) for row in standings.table()]
    assert rows == [(0, 4, 4), (1, 4, 2), (2, 2, 6), (6, 2, 6), (3, 2, 4), (5, 2, 4), (4, 0, 6)]


def test_stored_events_keep_their_pairings():
    """A run's folder holds no pairings, so these may not change while its format stays. It is a large field too."""
    events = Swiss(200, 1, 4), Swiss(33, 1, 9), Knockout(13, 1)
    for event in events:
        played(event, by_lot(1))
    assert hashlib.sha256(repr(list(map(tables, events))).encode()).hexdigest()[:16] == "25dfc4da679241b0"


@given(st.integers(2, 40), seeds)
def test_the_order_in_which_games_end_does_not_matter(players, seed):
    for make in (lambda: Swiss(players, 1, 3), lambda: Knockout(players, 1)):
        in_order, shuffled = make(), make()
        played(in_order, by_lot(seed))
        played(shuffled, by_lot(seed), Random(seed).shuffle)
        assert in_order.rounds == shuffled.rounds


@given(st.integers(2, 40), st.integers(1, 2), seeds)
def test_a_knockout_sends_on_each_meeting_s_winner(players, pairs, seed):
    event = Knockout(players, pairs)
    standings = played(event, by_lot(seed))
    left = set(range(players))
    byes = sorted(meeting.first for meeting in event.rounds[0] if meeting.second is None)
    assert byes == list(range(2**event.total_rounds - players))
    for meetings in event.rounds:
        assert {place for meeting in meetings for place in (meeting.first, meeting.second)} - {None} == left
        left = {meeting.winner for meeting in meetings}
        for meeting in filter(lambda meeting: meeting.second is not None, meetings):
            lead = meeting.points[0] - meeting.points[1]
            assert meeting.winner == (meeting.second if lead < 0 else meeting.first)
            assert 2 * pairs <= meeting.games <= 2 * (pairs + MAX_EXTRA_PAIRS)
            assert meeting.games == 2 * pairs or abs(lead) <= 2
    final = event.rounds[-1][0]
    assert [standings.table()[0].place] == list(left)
    assert {row.place for row in standings.table()[:2]} == {final.first, final.second}
    assert standings.games == event.total_games


def test_top_seeds_meet_last_and_win_endless_ties():
    event = Knockout(6, 1)
    standings = played(event, lambda game: "1-0")
    assert tables(event) == [[(0, None), (3, 4), (1, None), (2, 5)], [(0, 3), (1, 2)], [(0, 1)]]
    assert standings.games == 5 * 2 * (1 + MAX_EXTRA_PAIRS)


def test_games_that_the_results_do_not_call_for_are_refused():
    with pytest.raises(InputError, match="the results before game 1 pair other players"):
        Swiss(4, 1, 2).add(1, 0, 1, 1.0)
    event = Knockout(2, 1)
    played(event, by_seeding)
    with pytest.raises(InputError, match="game 3 comes after the end"):
        event.add(3, 0, 1, 1.0)
