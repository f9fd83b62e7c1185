"""standings.csv."""

import csv
import io

from tilefish.arena.statistics.standings import Standings

FORMULA_MARKS = ("=", "+", "-", "@")
COLUMNS = ("rank", "name", "games", "wins", "draws", "losses", "score", "rating", "rating_error")


def render_standings(standings: Standings) -> str:
    """The column `group` is there only if there are several."""
    text, groups = io.StringIO(), standings.groups()
    group_of = {place: number for number, group in enumerate(groups, 1) for place in group}
    table = csv.writer(text)
    table.writerow([*COLUMNS, *["group"] * (len(groups) > 1), "points", "tiebreak"])
    for row in standings.table():
        name, total = standings.names[row.place], standings.total(row.place)
        as_text = "'" + name if name.startswith(FORMULA_MARKS) else name  # else a spreadsheet would run it
        numbers = [
            "" if value is None else round(value, digits) + 0.0
            for value, digits in ((total.score, 4), (row.rating.elo, 1), (row.rating.error, 1))
        ]
        group = [group_of.get(row.place, len(groups))] * (len(groups) > 1)
        table.writerow([row.rank, as_text, total.games, *total[::-1], *numbers, *group, row.points, row.tiebreak])
    return text.getvalue()
