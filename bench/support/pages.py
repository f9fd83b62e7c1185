"""Writes a run's figures between the markers of the manual's pages and the README."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from peers import Outsider

from tilefish.engine import GAMES

ROOT = Path(__file__).parents[2]
DRAFTS = ROOT / "build" / "bench"
OWN_GAMES = ("iro", "linkit", "sitrang", "gryphon")
ABSENT = "not measured"
FAILED = "**failed**"  # it was tried, and its benchmark broke off

# Each column, with the games that it has a figure for.
PERFT = dict.fromkeys(
    [
        "bulk perft, start",
        "bulk perft, middle games",
        "tuned perft, start",
        "tuned perft, middle games",
        "plain perft, start",
        "perft, two threads",
    ],
    GAMES,
)
SEARCH = {
    "alpha-beta": GAMES,
    "against an outside engine": ("gryphon", "chess"),
    "alpha-beta, two threads": GAMES,
    "MCTS, two threads": GAMES,
}
MATCHES = {"the release": GAMES, "Ethereal": ("chess",), "Stockfish": ("chess",), "Fairy-Stockfish": ("gryphon",)}
LONG_MATCHES = {f"{rival}, 200 ms": games for rival, games in MATCHES.items()} | {"the release, 2 ms to 20": GAMES}
MCTS_MATCHES = {"the release's MCTS": GAMES, "the release's alpha-beta": OWN_GAMES, "today's alpha-beta": GAMES}
MANAGER = {"manager": GAMES}
RELEASE = dict.fromkeys(["plain, start", "plain, middle games", "tuned", "start-up", "a call"], GAMES)
DEEP = dict.fromkeys(["count", "CPU time", "speed over the release's", "memory beyond the table"], GAMES)
PYTHON = {
    "`Board`": ("iro", "linkit", "chess"),
    "`Batch`": GAMES,
    "`Batch`, two threads": GAMES,
    "memory of a board": GAMES,
}
HEADLINE = ["bulk perft, start", "bulk perft, middle games", "tuned perft, start"]
OUTSIDE_PERFT = ["its perft", "our plain perft", "our bulk perft", "our tuned perft"]
OUTSIDE_SEARCH = ["its search", "our alpha-beta"]
MANAGERS = ["one game at once", "two games at once"]
WATCHERS = ["the page's requests, with a game on every core", "Chromium on the same machine, with one core free"]
COSTS = [
    "start to `readyok`, slowest game",
    "`movetime 5`, alphabeta",
    "`movetime 20`, mcts",
    "memory beyond `Hash`, alphabeta",
    "memory beyond `Hash`, mcts",
]


class Given(NamedTuple):
    """The optional peers, and whether the long benchmarks ran."""

    release: Path | None = None
    fastchess: Path | None = None
    engines: Sequence[Outsider] = ()
    perft_programs: Sequence[Outsider] = ()
    long: bool = False


class Cell(NamedTuple):
    text: str
    target: str = ""
    met: bool = True

    def __str__(self):
        return self.text if self.met else f"{self.text} **missed**"


def table(heading, *rows):
    return "\n".join(f"| {' | '.join(row)} |".replace("  ", " ") for row in [heading, ["---"] * len(heading), *rows])


def table_of_games(cells, columns, gap, with_targets=True):
    def shown(game, column):
        return str(cells.get((game, column), gap)) if game in columns[column] else ""

    def targets(column):
        found = {game: cells[game, column].target for game in GAMES if (game, column) in cells}
        if len(set(found.values())) > 1:
            return ", ".join(found.get(game, "?") for game in columns[column])
        return next(iter(found.values()), "")

    rows = [[game, *(shown(game, column) for column in columns)] for game in GAMES]
    return table(["game", *columns], *rows, *[["target", *map(targets, columns)]] * with_targets)


def table_of_results(cells, works, gap):
    found = {work: cells.get((work, "result"), Cell(gap)) for work in works}
    return table(["work", "result", "target"], *([work, str(cell), cell.target] for work, cell in found.items()))


def table_of_outsiders(cells, outsiders, columns, gap):
    rows = (
        [f"`{each.name}`".replace("|", r"\|"), each.game, *(str(cells.get((each, column), gap)) for column in columns)]
        for each in outsiders
    )
    return table(["program", "game", *columns], *rows) if outsiders else ""


def performance_blocks(cells, machine, versions, given, gap=ABSENT):
    """For each file, the text of each of its markers. `cells` are keyed by row and column, and `gap` fills the rest."""
    outside_perft = table_of_outsiders(cells, [*given.perft_programs, *given.engines], OUTSIDE_PERFT, gap)
    outside_search = table_of_outsiders(cells, given.engines, OUTSIDE_SEARCH, gap)
    page = {
        "machine": f"{machine}\n{versions}",
        "perft": table_of_games(cells, PERFT, gap),
        "outside": _paragraphs(outside_perft, outside_search) or _without("`--perft-program` or `--engine`"),
        "manager": table_of_games(cells, MANAGER, gap),
        "fastchess": table_of_results(cells, MANAGERS, gap) if given.fastchess else _without("`--fastchess`"),
        "watching": table_of_results(cells, WATCHERS, gap),
        "costs": table_of_results(cells, COSTS, gap),
        "release": table_of_games(cells, RELEASE, gap) if given.release else _without("`--release`"),
        "deep": table_of_games(cells, DEEP, gap) if given.release else _without("`--release`"),
    }
    headline = {column: PERFT[column] for column in HEADLINE}
    readme = {"figures": _paragraphs(table_of_games(cells, headline, gap, with_targets=False), outside_perft, machine)}
    return {"docs/performance.md": page, "README.md": readme}


def strength_blocks(cells, machine, versions, given, gap=ABSENT):
    """Likewise."""
    matches, long_matches = _playable(MATCHES, given), _playable(LONG_MATCHES, given)
    page = {
        "machine": f"{machine}\n{versions}",
        "matches": table_of_games(cells, matches, gap),
        "long matches": table_of_games(cells, long_matches, gap) if given.long else _without("`--long`"),
        "search": table_of_games(cells, SEARCH, gap),
    }
    return {
        "docs/strength.md": page,
        "README.md": {"strength": table_of_games(cells, matches, gap, with_targets=False)},
    }


def mcts_blocks(cells, machine, versions, given, gap=ABSENT):
    """Likewise."""
    return {"docs/mcts.md": {"machine": machine, "matches": table_of_games(cells, _playable(MCTS_MATCHES, given), gap)}}


def python_blocks(cells, machine, versions, given, gap=ABSENT):
    """Likewise."""
    columns = PYTHON if given.release else PYTHON | {"`Board`": ("chess",)}
    return {"docs/learning.md": {"machine": machine, "python": table_of_games(cells, columns, gap)}}


def _playable(columns, given):
    return {rival: games for rival, games in columns.items() if given.release or "release" not in rival}


def _paragraphs(*texts):
    return "\n\n".join(filter(None, texts))


def _without(flags):
    return f"This run was made without {flags}."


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
