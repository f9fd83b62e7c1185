"""Which players can be compared: those whom a chain of games connects."""

from collections import defaultdict
from collections.abc import Iterable


def connected_groups(pairings: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The players of each group in order, and the groups in the order of their first players."""
    opponents = defaultdict(list)
    for first, second in pairings:
        opponents[first].append(second)
        opponents[second].append(first)
    groups, seen = [], set()
    for player in sorted(opponents):
        if player in seen:
            continue
        group = [player]
        seen.add(player)
        for member in group:
            newcomers = set(opponents[member]) - seen
            seen |= newcomers
            group += newcomers
        groups.append(sorted(group))
    return groups
