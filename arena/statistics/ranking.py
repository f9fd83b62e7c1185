"""Points, tie-breaks and ranks."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tilefish.arena.pairing.event import Event

if TYPE_CHECKING:
    from tilefish.arena.statistics.ratings import Rating

USUAL_TIEBREAK = "Sonneborn-Berger"


class Row(NamedTuple):
    """A player's line in the standings."""

    place: int  # in the order given
    rank: int  # from 1
    points: float
    tiebreak: float
    rating: "Rating"


class Merit(NamedTuple):
    """What an event ranks by, in order."""

    progress: int
    points: float
    tiebreak: float
    sonneborn_berger: float


def merits(players: int, won: Mapping[tuple[int, int], float], event: Event | None) -> list[Merit]:
    """By place. `won` has the points that each player took from each opponent."""
    points = [event.bye_points(place) if event else 0.0 for place in range(players)]
    for (place, _), taken in won.items():
        points[place] += taken
    berger = [0.0] * players
    for (place, opponent), taken in won.items():
        berger[place] += taken * points[opponent]
    tiebreaks = _buchholz(event, points) if event and event.tiebreak_name != USUAL_TIEBREAK else berger
    progress = [event.progress(place) if event else 0 for place in range(players)]
    return list(map(Merit, progress, points, tiebreaks, berger))


def _buchholz(event: Event, points: Sequence[float]) -> list[float]:
    """The sum of the opponents' points. For a bye the player's own stand in."""
    sums = [0.0] * len(points)
    for meetings in event.rounds:
        for meeting in meetings:
            if meeting.second is None:
                sums[meeting.first] += points[meeting.first]
            elif meeting.games:
                sums[meeting.first] += points[meeting.second]
                sums[meeting.second] += points[meeting.first]
    return sums
