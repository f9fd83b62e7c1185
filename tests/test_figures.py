"""The README quotes the manual, and only a run of all of a page's benchmarks may replace its figures."""

import re
import sys
from argparse import ArgumentTypeError
from pathlib import Path

import pages
import peers
import pytest

ROOT = Path(__file__).parents[1]
COUNTER = peers.Outsider("chess", ("/opt/some where/counter", "--bulk", "{depth}", "{fen}"))
ENGINE = peers.Outsider("iro", ("/opt/engine",))
EVERY_PEER = pages.Given(Path("release"), Path("fastchess"), [ENGINE], [COUNTER])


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
    """With the standing peers alone."""
    keys = keys_of(pages.PERFT | pages.MANAGER)
    return numbered(keys + [(work, "result") for work in pages.COSTS + pages.WATCHERS])


def optional_figures():
    keys = keys_of(pages.RELEASE | pages.DEEP)
    keys += [(each, column) for each in (COUNTER, ENGINE) for column in pages.OUTSIDE_PERFT]
    keys += [(ENGINE, column) for column in pages.OUTSIDE_SEARCH]
    return numbered(keys + [(work, "result") for work in pages.MANAGERS])


def keys_of(columns):
    return [(game, column) for column, games in columns.items() for game in games]


def numbered(keys):
    return {key: pages.Cell(f"{number}x", "2x") for number, key in enumerate(keys)}


def check_that_the_readme_quotes_the_page(folder):
    readme, page = read(folder)
    assert figures(readme)
    assert figures(readme).items() <= figures(page + (ROOT / "docs/strength.md").read_text("utf-8")).items()
    assert re.search(r"^Measured .*", readme, re.MULTILINE)[0] in page.splitlines()
    assert set(re.findall(r"^\| `.*M/s.*", readme, re.MULTILINE)) <= set(page.splitlines())


def test_the_readme_s_figures_and_machine_are_the_page_s():
    check_that_the_readme_quotes_the_page(ROOT)


def test_a_run_replaces_the_figures_and_marks_a_missed_target(tmp_path):
    cells = whole_run() | optional_figures() | {("iro", "tuned perft, start"): pages.Cell("1x", "2x", met=False)}
    pages.write(pages.performance_blocks(cells, "Measured on an abacus.", "Beads.", EVERY_PEER), tmp_path)
    check_that_the_readme_quotes_the_page(tmp_path)
    assert {column for _, column in figures(read(tmp_path)[0])} == {*pages.HEADLINE, *pages.MATCHES}
    for old, new in zip(read(ROOT), read(tmp_path), strict=True):
        assert figures(new)["iro", "tuned perft, start"] == "1x **missed**"
        assert re.findall(r"^Measured .*", new, re.MULTILINE) == ["Measured on an abacus."]
        assert "| `counter --bulk {depth} {fen}` | chess |" in new
        assert "M/s" not in new
        assert re.findall(r"^#.*", new, re.MULTILINE) == re.findall(r"^#.*", old, re.MULTILINE)


def test_a_run_is_whole_with_every_figure_of_the_peers_that_it_was_given():
    assert pages.is_whole(pages.performance_blocks(whole_run(), "", "", pages.Given()))
    cells = whole_run() | optional_figures()
    assert pages.is_whole(pages.performance_blocks(cells, "", "", EVERY_PEER))
    for lacking in cells:
        rest = {key: cell for key, cell in cells.items() if key != lacking}
        assert not pages.is_whole(pages.performance_blocks(rest, "", "", EVERY_PEER))


def test_the_strength_page_needs_its_own_figures_alone(tmp_path):
    cells = numbered(keys_of(pages.MATCHES | pages.SEARCH))
    files = pages.strength_blocks(cells, "", "", EVERY_PEER)
    assert pages.is_whole(files)
    pages.write(files, tmp_path)
    for name in files:
        assert figures((tmp_path / name).read_text("utf-8"))["chess", "Ethereal"] == cells["chess", "Ethereal"].text
    del cells["iro", "the release"]
    assert not pages.is_whole(pages.strength_blocks(cells, "", "", EVERY_PEER))
    assert pages.is_whole(pages.strength_blocks(cells, "", "", pages.Given()))


def test_a_long_run_owes_the_strength_page_its_long_matches():
    given, short = EVERY_PEER._replace(long=True), pages.MATCHES | pages.SEARCH
    assert not pages.is_whole(pages.strength_blocks(numbered(keys_of(short)), "", "", given))
    cells = numbered(keys_of(short | pages.LONG_MATCHES))
    files = pages.strength_blocks(cells, "", "", given)
    assert pages.is_whole(files)
    shown = figures(files["docs/strength.md"]["long matches"] + "\n")
    assert shown["chess", "Ethereal, 200 ms"] == cells["chess", "Ethereal, 200 ms"].text


def test_a_benchmark_that_broke_off_is_shown_and_holds_no_other_back():
    cells = whole_run()
    del cells["chess", "bulk perft, start"]
    files = pages.performance_blocks(cells, "", "", pages.Given(), pages.FAILED)
    assert pages.is_whole(files)
    assert figures(files["README.md"]["figures"] + "\n")["chess", "bulk perft, start"] == pages.FAILED


@pytest.mark.parametrize(
    ("read_flag", "text", "complaint"),
    [
        (peers.source_file, "/no/such.cpp", "no file at /no/such.cpp"),
        (peers.program, "/no/such", "no program at /no/such"),
        (peers.build, "/bin/sh", "beside /bin/sh"),
        (peers.engine, "chess=/no/such", "'/no/such' is not in"),
        (peers.engine, sys.executable, "is not GAME=COMMAND"),
        (peers.engine, f"go={sys.executable}", "one of the games iro"),
        (peers.perft_program, f"chess={sys.executable} {{depth}}", "lacks {fen}"),
    ],
)
def test_a_bad_peer_is_refused(read_flag, text, complaint):
    with pytest.raises(ArgumentTypeError, match=re.escape(complaint)):
        read_flag(text)
