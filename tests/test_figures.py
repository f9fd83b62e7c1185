"""The README quotes the performance page, and only a whole run of the benchmarks may replace either's figures."""

import re
from pathlib import Path

import pages

ROOT = Path(__file__).parents[1]


def read(folder):
    return [(folder / name).read_text(encoding="utf-8") for name in ("README.md", "docs/performance.md")]


def figures(page):
    """The cells of the tables of games, by game and column."""
    found = {}
    for table in re.findall(r"^\| game \|.*\n(?:\|.*\n)+", page, re.MULTILINE):
        (_, *columns), _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        found |= {(row[0], column): cell for row in rows for column, cell in zip(columns, row[1:], strict=True)}
    return found


def whole_run():
    columns = pages.PERFT | pages.SEARCH | pages.MATCHES
    keys = [(game, column) for column, games in columns.items() for game in games]
    keys += [(work, "result") for work in pages.COSTS]
    return {key: pages.Cell(f"{number}x", "2x") for number, key in enumerate(keys)}


def test_the_readme_s_figures_and_machine_are_the_page_s():
    readme, page = read(ROOT)
    assert {column for _, column in figures(readme)} == set(pages.HEADLINE)
    assert figures(readme).items() <= figures(page).items()
    assert re.search(r"^Measured .*", readme, re.MULTILINE)[0] in page.splitlines()


def test_a_run_replaces_the_figures_and_marks_a_missed_target(tmp_path):
    cells = whole_run() | {("iro", "perft from the start"): pages.Cell("1x", "2x", met=False)}
    pages.write(pages.blocks(cells, "Measured on an abacus.", "Beads.", with_release=False), tmp_path)
    for old, new in zip(read(ROOT), read(tmp_path), strict=True):
        assert figures(new)["iro", "perft from the start"] == "1x **missed**"
        assert re.findall(r"^Measured .*", new, re.MULTILINE) == ["Measured on an abacus."]
        assert "M/s" not in "".join(figures(new).values())
        assert re.findall(r"^#.*", new, re.MULTILINE) == re.findall(r"^#.*", old, re.MULTILINE)


def test_a_run_that_lacks_any_figure_is_not_whole():
    cells = whole_run()
    assert pages.is_whole(pages.blocks(cells, "", "", with_release=False))
    assert not pages.is_whole(pages.blocks(cells, "", "", with_release=True))
    for lacking in cells:
        rest = {key: cell for key, cell in cells.items() if key != lacking}
        assert not pages.is_whole(pages.blocks(rest, "", "", with_release=False))
