"""The Swiss system, as a matching of least cost. Colours need no rules, since games come in pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from tilefish.arena.pairing.event import Event, Meeting, Stage

MAX_ROUNDS = 1000
# The parts of a pairing's cost are its digits in these bases, so each outranks any sum of those after it.
BYE_BASE = 1 << 10
POINTS_BASE = 1 << 41
SEEDING_BASE = 1 << 20
LOT_BASE = 1 << 40
FINEST_POINTS = 1 << 15  # steps into which the field's spread of points is divided, at most


class Swiss(Event):
    """A bye counts as a meeting in which every game was won."""

    tiebreak_name = "Buchholz"

    @property
    def total_games(self) -> int:
        """A bye has none."""
        return 2 * self.pairs * (self.players // 2) * self.total_rounds

    def _draw_up(self) -> Iterator[Stage]:
        points = [0.0] * self.players
        met: Counter[tuple[int, int | None]] = Counter()
        for index in range(self.total_rounds):
            meetings = [Meeting(*players) for players in pair_round(points, met)]
            if meetings[-1].second is None:
                meetings[-1].points[0] = 2.0 * self.pairs
            self.rounds.append(meetings)
            yield Stage(meetings[: self.players // 2], range(index * self.pairs, (index + 1) * self.pairs))
            for meeting in meetings:
                meeting.winner = meeting.leader
                points[meeting.first] += meeting.points[0]
                met[meeting.first, meeting.second] += 1
                if meeting.second is not None:
                    points[meeting.second] += meeting.points[1]
                    met[meeting.second, meeting.first] += 1


def pair_round(points: Sequence[float], met: Counter[tuple[int, int | None]]) -> list[tuple[int, int | None]]:
    """The meetings, the leaders' first and any bye last. `met` counts earlier ones both ways round, a bye as None.

    The bye goes to a player with the fewest. Then, in order of weight: the fewest meetings are repeated; the bye goes
    to the lowest; the squares of the differences in points are least; and the top half of those on like points meets
    the bottom half. Fixed lots make the best matching unique, so that it does not depend on the library's version.
    """
    import rustworkx

    players = len(points)
    order = sorted(range(players), key=lambda place: -points[place])
    spread = max(points) - min(points)
    step = max(0.5, spread / FINEST_POINTS)
    steps = [round(points[place] / step) for place in order]
    alike = Counter(steps)
    lots = Random(0)

    def cost(repeats: int, bye: int, difference: int, seeding: int) -> int:
        total = ((repeats * BYE_BASE + bye) * POINTS_BASE + difference**2) * SEEDING_BASE + seeding
        return total * LOT_BASE + int(lots.random() * LOT_BASE) // players

    edges = []
    for high, low in combinations(range(players), 2):
        difference = steps[high] - steps[low]
        seeding = abs(low - high - (1 if difference else alike[steps[high]] // 2))
        edges.append((high, low, cost(met[order[high], order[low]], 0, difference, seeding)))
    if players % 2:
        fewest = min(met[place, None] for place in order)
        due = [rank for rank, place in enumerate(order) if met[place, None] == fewest]
        edges += [(rank, players, cost(0, players - 1 - rank, 0, 0)) for rank in due]
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    ceiling = max(edge[2] for edge in edges) + 1
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda cost: ceiling - cost)
    tables = sorted((sorted(table) for table in matching), key=lambda table: (table[1] == players, table[0]))
    return [(order[high], order[low] if low < players else None) for high, low in tables]
