"""Writes a run's figures between the markers of docs/performance.md and the README."""

import re
from pathlib import Path
from typing import NamedTuple

from tilefish.engine import GAMES

ROOT = Path(__file__).parents[2]
DRAFTS = ROOT / "build" / "bench"
OWN_GAMES = ("iro", "linkit", "sitrang", "gryphon")
ABSENT = "not measured"

# Each column, with the games that it has a figure for.
PERFT = dict.fromkeys(["perft from the start", "middle games", "plain perft", "perft, two threads"], GAMES)
SEARCH = {
    "alpha-beta": GAMES,
    "against an outside engine": ("gryphon", "chess"),
    "alpha-beta, two threads": GAMES,
    "MCTS, two threads": GAMES,
}
MATCHES = {"score against the baseline": OWN_GAMES, "score against Fairy-Stockfish": ("gryphon",), "manager": GAMES}
RELEASE = dict.fromkeys(["tuned", "plain", "search", "start-up"], GAMES)
HEADLINE = ["perft from the start", "plain perft", "alpha-beta", "score against the baseline"]
COSTS = [
    "start to `readyok`, slowest game",
    "`movetime 5`, alphabeta",
    "`movetime 20`, mcts",
    "memory beyond `Hash`, alphabeta",
    "memory beyond `Hash`, mcts",
]


class Cell(NamedTuple):
    text: str
    target: str = ""
    met: bool = True

    def __str__(self):
        return self.text if self.met else f"{self.text} **missed**"


def table(heading, *rows):
    return "\n".join(f"| {' | '.join(row)} |".replace("  ", " ") for row in [heading, ["---"] * len(heading), *rows])


def table_of_games(cells, columns, with_targets=True):
    def shown(game, column):
        return str(cells.get((game, column), ABSENT)) if game in columns[column] else ""

    def targets(column):
        found = [cells[game, column].target for game in GAMES if (game, column) in cells]
        return ", ".join(found if len(set(found)) > 1 else found[:1])

    rows = [[game, *(shown(game, column) for column in columns)] for game in GAMES]
    return table(["game", *columns], *rows, *[["target", *map(targets, columns)]] * with_targets)


def table_of_costs(cells):
    found = {work: cells.get((work, "result"), Cell(ABSENT)) for work in COSTS}
    return table(["work", "result", "target"], *([work, str(cell), cell.target] for work, cell in found.items()))


def blocks(cells, machine, versions, with_release):
    """For each file, the text of each of its markers. `cells` are keyed by row and column."""
    page = {
        "machine": f"{machine}\n{versions}",
        "perft": table_of_games(cells, PERFT),
        "search": table_of_games(cells, SEARCH),
        "matches": table_of_games(cells, MATCHES),
        "costs": table_of_costs(cells),
        "release": table_of_games(cells, RELEASE) if with_release else "These figures were taken without `--release`.",
    }
    headline = {column: (PERFT | SEARCH | MATCHES)[column] for column in HEADLINE}
    readme = {"figures": f"{table_of_games(cells, headline, with_targets=False)}\n\n{machine}"}
    return {"docs/performance.md": page, "README.md": readme}


def is_whole(files):
    return not any(ABSENT in text for texts in files.values() for text in texts.values())


def write(files, folder):
    """Puts the checkout's files, with new text between their markers, in the folder."""
    for name, texts in files.items():
        page = (ROOT / name).read_text(encoding="utf-8")
        for marker, text in texts.items():
            opening = f"<!-- bench: {marker} -->"
            old = re.search(f"{opening}.*?<!-- end -->", page, re.DOTALL)
            if not old:
                raise ValueError(f"{name} lacks the marker {opening}, or its <!-- end -->")
            page = page.replace(old[0], f"{opening}\n{text}\n<!-- end -->")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(page, encoding="utf-8")
